// ArrayBuffer: bytes outside the heap, which therefore never move.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "vm/base/result.h"
#include "vm/objects/array.h"
#include "vm/objects/weak_list.h"

namespace tickvm::js {

struct JSArrayBuffer : ObjectOfType<CellType::kArrayBuffer> {
  // So that every index of every view is an array index.
  static constexpr uint64_t kMaxByteLength = PropertyKey::kMaxIndex;

  // Zeroed; a RangeError if the heap's limit or the system refuses. Does not collect.
  static Result<JSArrayBuffer*> New(Isolate& vm, uint64_t byte_length,
                                    JSObject* prototype = nullptr);

  // One that can be resized up to `max_byte_length`, for which it takes addresses at once.
  static Result<JSArrayBuffer*> NewResizable(Isolate& vm, uint64_t byte_length,
                                             uint64_t max_byte_length,
                                             JSObject* prototype = nullptr);

  // One over the host's memory, which `owner` keeps valid.
  static Result<JSArrayBuffer*> NewOver(Isolate& vm, std::span<std::byte> bytes,
                                        std::shared_ptr<void> owner);
  // Keeps `data` valid, whatever becomes of the buffer. Null if it is detached.
  std::shared_ptr<void> ShareMemory();

  bool detached() const { return data == nullptr; }
  // To be called for each new typed array over this buffer.
  void AddView(JSTypedArray* view);
  // Empties the buffer and its views. AllowDetachingBuffers() must have been called.
  void Detach();

  std::byte* data;
  uint64_t byte_length;
  uint64_t max_byte_length;
  uint64_t is_resizable;
  // Frees `data` when it dies.
  Field<Cell> owner;
  // Whose lengths must follow the buffer's. Null if there is none, or none can need to change.
  Field<WeakList> views;
};

struct JSDataView : ObjectOfType<CellType::kDataView> {
  // Nothing if the buffer is detached, or has shrunk from under the view.
  std::optional<uint64_t> Length() const {
    const bool tracks = fixed_length == JSTypedArray::kTracksBuffer;
    if (buffer->detached() || byte_offset + (tracks ? 0 : fixed_length) > buffer->byte_length) {
      return std::nullopt;
    }
    return tracks ? buffer->byte_length - byte_offset : fixed_length;
  }

  Field<JSArrayBuffer> buffer;
  uint64_t byte_offset;
  // Or JSTypedArray::kTracksBuffer.
  uint64_t fixed_length;
};

// Few programs ever detach a buffer, so buffers do not list their views until this has been
// called. The first call collects, and finds the views that exist.
void AllowDetachingBuffers(Isolate& vm);
// A TypeError if the buffer is detached.
Result<void> RequireAttached(Isolate& vm, const JSArrayBuffer* buffer);

void InstallArrayBuffer(Isolate& vm);

}  // namespace tickvm::js
