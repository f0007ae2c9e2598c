// ICU's converters, for the encodings of TextDecoder.
#include <unicode/ucnv.h>

#include <memory>
#include <string>

#include "tools/tickvm/bindings/binding.h"

namespace shell {
namespace {

using Converter = icu::LocalUConverterPointer;

// Undefined if ICU has no such encoding.
Value OpenConverter(Vm& vm, const std::string& name, bool is_fatal) {
  UErrorCode error = U_ZERO_ERROR;
  auto converter = std::make_shared<Converter>(ucnv_open(name.c_str(), &error));
  const auto substitute = [](const void*, UConverterToUnicodeArgs* arguments, const char*, int32_t,
                             UConverterCallbackReason reason, UErrorCode* status) {
    if (reason > UCNV_IRREGULAR) return;
    *status = U_ZERO_ERROR;
    *arguments->target++ = u'\uFFFD';
  };
  ucnv_setToUCallBack(converter->getAlias(), is_fatal ? UCNV_TO_U_CALLBACK_STOP : +substitute,
                      nullptr, nullptr, nullptr, &error);
  return U_SUCCESS(error) ? vm.NewHostObject(std::move(converter)) : Value();
}

// Undefined if a fatal converter meets bad input.
absl::StatusOr<Value> ConvertToText(Vm& vm, const Value& handle, Bytes bytes, bool is_last) {
  UConverter* const converter = handle.AsHostObject<Converter>()->getAlias();
  // No byte gives more than two units, and the converter holds back only a few from earlier calls.
  constexpr size_t kMaxHeldBack = 32;
  std::u16string text(2 * (bytes.size() + kMaxHeldBack), 0);
  char16_t* target = text.data();
  const char* source = bytes.empty() ? "" : bytes.data();
  UErrorCode error = U_ZERO_ERROR;
  ucnv_toUnicode(converter, &target, target + text.size(), &source, source + bytes.size(), nullptr,
                 static_cast<UBool>(is_last), &error);
  if (is_last || U_FAILURE(error)) ucnv_reset(converter);
  if (U_FAILURE(error)) return Value();
  return NewStringOfUnits(vm, std::u16string_view(text.data(), target));
}

}  // namespace

void BindDecoders(Binding& binding) {
  binding.Add("open", OpenConverter);
  binding.Add("decode", ConvertToText);
}

}  // namespace shell
