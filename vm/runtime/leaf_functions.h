// C++ that generated code calls with its registers still live (Stub::kCallLeaf).
// None of it collects, throws or looks at frames.
#pragma once

#include <cstddef>
#include <cstdint>

#include "vm/objects/object.h"
#include "vm/objects/string.h"

namespace tickvm::js::leaf {

double Remainder(double dividend, double divisor);
bool ToBoolean(Isolate& vm, Value value);
// For a sloppy function's receiver that is not an object or undefined.
JSObject* ReceiverAsObject(Isolate& vm, Value receiver);

bool StringsEqual(Isolate& vm, String* left, String* right);
int CompareStrings(Isolate& vm, String* left, String* right);
void Flatten(Isolate& vm, String* rope);
String* StringOfCodeUnit(Isolate& vm, uint32_t unit);

void ReserveNextSlot(Isolate& vm, JSObject* object);
// Makes room for the element, unless it is too far out to be dense.
bool GrowElements(Isolate& vm, JSObject* object, uint32_t index);
void OnRememberedSlotsFull(Isolate& vm);

void SaveRegisters(Isolate& vm, std::byte* frame, FixedArray* saved);
void RestoreRegisters(Isolate& vm, std::byte* frame, FixedArray* saved);

}  // namespace tickvm::js::leaf
