// Bytes that the host and a script share.
#include <cstddef>
#include <optional>
#include <span>
#include <utility>

#include "tickvm/vm.h"
#include "vm/api/engine.h"
#include "vm/builtins/array_buffer.h"
#include "vm/builtins/typed_array.h"
#include "vm/builtins/typed_array_elements.h"
#include "vm/runtime/errors.h"

namespace tickvm {
namespace {

// Null unless `value` is an ArrayBuffer or a view of one.
js::JSArrayBuffer* BufferBehind(js::Value value) {
  if (const auto* array = value.TryAs<js::JSTypedArray>()) return js::BufferOf(array);
  if (const auto* view = value.TryAs<js::JSDataView>()) return view->buffer;
  return value.TryAs<js::JSArrayBuffer>();
}

}  // namespace

std::optional<std::span<std::byte>> Value::AsSpan() const {
  const js::Value raw = internal::Engine::Raw(*this);
  const js::JSArrayBuffer* const buffer = BufferBehind(raw);
  if (buffer == nullptr) return std::nullopt;
  if (const auto* array = raw.TryAs<js::JSTypedArray>()) {
    return std::span(array->data, array->length * js::ElementSize(array->type));
  }
  const std::span<std::byte> all(buffer->data, buffer->byte_length);
  const auto* const view = raw.TryAs<js::JSDataView>();
  if (view == nullptr) return all;
  const std::optional<uint64_t> length = view->Length();
  return length ? all.subspan(view->byte_offset, *length) : std::span<std::byte>();
}

std::optional<SharedBytes> Value::ShareBytes() const {
  const std::optional<std::span<std::byte>> bytes = AsSpan();
  if (!bytes) return std::nullopt;
  return SharedBytes{*bytes, BufferBehind(internal::Engine::Raw(*this))->ShareMemory()};
}

absl::StatusOr<Value> Vm::NewBuffer(SharedBytes shared) {
  return engine_->Run([&](js::Isolate& vm) -> js::Result<js::Value> {
    return js::NewByteArrayOver(
        vm, TRY(js::JSArrayBuffer::NewOver(vm, shared.bytes, std::move(shared.owner))));
  });
}

absl::Status Vm::DetachBuffer(const Value& buffer) {
  return engine_->CleanUp([&](js::Isolate& vm) -> js::Result<void> {
    const js::Root target(vm, TRY(engine_->Unwrap(buffer)));
    if (BufferBehind(*target) == nullptr) {
      return js::ThrowTypeError(vm, js::Describe(vm, *target),
                                " is not an ArrayBuffer or a view of one");
    }
    js::AllowDetachingBuffers(vm);
    BufferBehind(*target)->Detach();
    return {};
  });
}

}  // namespace tickvm
