// Making typed arrays, and their constructors.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "vm/builtins/array_buffer.h"
#include "vm/code/function.h"

namespace tickvm::js {

inline JSArrayBuffer* BufferOf(const JSTypedArray* array) {
  return static_cast<JSArrayBuffer*>(array->buffer.get());
}
inline Result<void> RequireAttached(Isolate& vm, const JSTypedArray* array) {
  return array->length != 0 ? Result<void>() : RequireAttached(vm, BufferOf(array));
}
// `this`, which must be a typed array whose buffer is not detached.
Result<Handle<JSTypedArray>> AttachedReceiver(Isolate& vm, Arguments args);

// Such as "Uint8Array".
std::string_view TypedArrayName(CellType type);
// A TypeError unless both types hold BigInts, or both numbers.
Result<void> RequireSameContent(Isolate& vm, CellType first, CellType second);

// Zeroed, over a new buffer. Does not collect.
Result<JSTypedArray*> NewTypedArray(Isolate& vm, CellType type, uint64_t length,
                                    JSObject* prototype = nullptr);
// A typed array of the species of `original`, with at least this length.
Result<JSTypedArray*> TypedArraySpeciesCreate(Isolate& vm, Handle<JSTypedArray> original,
                                              uint64_t length);
// One of that species over `length` elements of its buffer.
Result<JSTypedArray*> NewViewOfSpecies(Isolate& vm, Handle<JSTypedArray> original,
                                       uint64_t byte_offset, uint64_t length);

void InstallTypedArrays(Isolate& vm);
// Needs Array.
void InstallTypedArrayPrototype(Isolate& vm);

}  // namespace tickvm::js
