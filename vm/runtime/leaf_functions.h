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
// For an allocation from the nursery's top to `end`, which is past the allocation limit. If the
// nursery has room, these sample it and move that limit, so that it succeeds when tried again.
bool SampleCell(Isolate& vm, std::byte* end);
// The same for an array followed by its elements, either of which may outlive the other.
bool SampleArray(Isolate& vm, std::byte* end);

void SaveRegisters(Isolate& vm, std::byte* frame, FixedArray* saved);
void RestoreRegisters(Isolate& vm, std::byte* frame, FixedArray* saved);

}  // namespace tickvm::js::leaf
