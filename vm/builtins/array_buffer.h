// ArrayBuffer: bytes outside the heap, which therefore never move.
#pragma once

#include <cstddef>
#include <cstdint>

#include "vm/base/result.h"
#include "vm/objects/array.h"

namespace tickvm::js {

struct JSArrayBuffer : ObjectOfType<CellType::kArrayBuffer> {
  // So that every index of every view is an array index.
  static constexpr uint64_t kMaxByteLength = PropertyKey::kMaxIndex;

  // Zeroed; a RangeError if the heap's limit or the system refuses. Does not collect.
  static Result<JSArrayBuffer*> New(Isolate& vm, uint64_t byte_length,
                                    JSObject* prototype = nullptr);

  bool detached() const { return data == nullptr; }
  // To be called for each new typed array over this buffer.
  void AddView(JSTypedArray* view);
  // Empties the buffer and its views. It must have been made after AllowDetachingBuffers().
  void Detach();

  std::byte* data;
  uint64_t byte_length;
  // Frees `data` when it dies.
  Field<Cell> owner;
  // Null unless the buffer can be detached.
  Field<JSArray> views;
};

// Only a host can detach a buffer. It asks first, as each buffer then keeps its views alive.
void AllowDetachingBuffers(Isolate& vm);

// A TypeError if the buffer is detached.
Result<void> RequireAttached(Isolate& vm, const JSArrayBuffer* buffer);

void InstallArrayBuffer(Isolate& vm);

}  // namespace tickvm::js
