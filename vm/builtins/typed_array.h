// Making typed arrays, and their constructors.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "vm/builtins/array_buffer.h"
#include "vm/code/function.h"

namespace tickvm::js {

inline JSArrayBuffer* BufferOf(const JSTypedArray* array) {
  return static_cast<JSArrayBuffer*>(array->buffer.get());
}
// Whether its buffer is detached, or has shrunk from under it.
bool IsOutOfBounds(const JSTypedArray* array);
// Brings `length` up to date with the buffer's.
void FitViewToBuffer(JSTypedArray* array);
Thrown ThrowOutOfBounds(Isolate& vm, const JSArrayBuffer* buffer);
inline Result<void> RequireInBounds(Isolate& vm, const JSTypedArray* array) {
  if (array->length != 0 || !IsOutOfBounds(array)) return {};
  return ThrowOutOfBounds(vm, BufferOf(array));
}
// `this`, which must be a typed array that is in bounds.
Result<Handle<JSTypedArray>> TypedArrayReceiver(Isolate& vm, Arguments args);

// Such as "Uint8Array".
std::string_view TypedArrayName(CellType type);
// A TypeError unless both types hold BigInts, or both numbers.
Result<void> RequireSameContent(Isolate& vm, CellType first, CellType second);

// Zeroed, over a new buffer. Does not collect.
Result<JSTypedArray*> NewTypedArray(Isolate& vm, CellType type, uint64_t length,
                                    JSObject* prototype = nullptr);
// A Uint8Array over all of `buffer`.
JSTypedArray* NewByteArrayOver(Isolate& vm, JSArrayBuffer* buffer);
// A typed array of the species of `original`, with at least this length.
Result<JSTypedArray*> TypedArraySpeciesCreate(Isolate& vm, Handle<JSTypedArray> original,
                                              uint64_t length);
// One of that species over `length` elements of its buffer, or with no length over all the rest.
Result<JSTypedArray*> NewViewOfSpecies(Isolate& vm, Handle<JSTypedArray> original,
                                       uint64_t byte_offset, std::optional<uint64_t> length);

void InstallTypedArrays(Isolate& vm);
// Needs Array.
void InstallTypedArrayPrototype(Isolate& vm);

}  // namespace tickvm::js
