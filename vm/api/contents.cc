#include "tickvm/contents.h"

#include "vm/api/engine.h"
#include "vm/builtins/typed_array.h"
#include "vm/builtins/typed_array_elements.h"
#include "vm/runtime/errors.h"

namespace tickvm {

std::optional<std::span<char>> BytesOf(const Value& value) {
  const js::Value raw = internal::Engine::Raw(value);
  if (const auto* const array = raw.TryAs<js::JSTypedArray>()) {
    return std::span(reinterpret_cast<char*>(array->data),
                     array->length * js::ElementSize(array->type));
  }
  const auto* const buffer = raw.TryAs<js::JSArrayBuffer>();
  if (buffer == nullptr) return std::nullopt;
  return std::span(reinterpret_cast<char*>(buffer->data), buffer->byte_length);
}

absl::StatusOr<Value> NewZeroedBytes(Vm& vm, size_t size) {
  return internal::Engine::Of(vm).Run([&](js::Isolate& isolate) -> js::Result<js::Value> {
    return TRY(js::NewTypedArray(isolate, js::CellType::kUint8Array, size));
  });
}

std::optional<CodeUnits> UnitsOf(const Value& value) {
  auto* const string = internal::Engine::Raw(value).TryAs<js::String>();
  if (string == nullptr) return std::nullopt;
  const js::StringView text = string->View();
  if (text.two_byte) return std::u16string_view(text.utf16().data(), text.length);
  return std::string_view(static_cast<const char*>(text.data), text.length);
}

absl::StatusOr<Value> NewStringOfUnits(Vm& vm, CodeUnits units) {
  return internal::Engine::Of(vm).Run([&](js::Isolate& isolate) -> js::Result<js::Value> {
    if (std::visit([](auto text) { return text.size(); }, units) > js::String::kMaxLength) {
      return js::ThrowRangeError(isolate, "Invalid string length");
    }
    if (const auto* const latin1 = std::get_if<std::string_view>(&units)) {
      return js::String::FromLatin1(isolate, *latin1);
    }
    return js::String::FromUtf16(isolate, std::get<std::u16string_view>(units));
  });
}

}  // namespace tickvm
