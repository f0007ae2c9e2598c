// The methods of String.prototype that need Unicode's tables: case and normal forms.

#include <unicode/unorm2.h>
#include <unicode/ustring.h>
#include <unicode/utf16.h>

#include <algorithm>
#include <string>

#include "vm/builtins/families.h"
#include "vm/builtins/installer.h"
#include "vm/builtins/string_case.h"
#include "vm/builtins/string_receiver.h"
#include "vm/objects/string_units.h"

namespace tickvm::js {
namespace {

// `transform` is an ICU function of (output, capacity, input, length, status).
template <typename Transform>
Result<String*> TransformWithIcu(Isolate& vm, String* string, Transform transform) {
  const std::u16string input = string->ToUtf16();
  std::u16string output(input.size(), 0);
  for (;;) {
    UErrorCode status = U_ZERO_ERROR;
    const uint32_t length =
        transform(output.data(), output.size(), input.data(), input.size(), &status);
    if (U_SUCCESS(status)) return String::FromUtf16(vm, {output.data(), length});
    if (status != U_BUFFER_OVERFLOW_ERROR || length > String::kMaxLength) {
      return ThrowRangeError(vm, "Invalid string length");
    }
    output.resize(length);
  }
}

template <LetterCase wanted>
String* ConvertAsciiCase(Isolate& vm, String* string, std::span<const Latin1> units) {
  constexpr Latin1 kCaseBit = 'a' - 'A';
  const auto changes = [](Latin1 unit) {
    return static_cast<Latin1>(unit - (wanted == LetterCase::kLower ? 'A' : 'a')) <= 'z' - 'a';
  };
  if (std::none_of(units.begin(), units.end(), changes)) return string;
  if (units.size() == 1) return String::FromCodeUnit(vm, units[0] ^ kCaseBit);
  String* const converted = String::NewUninitialized(vm, units.size(), false);
  std::transform(units.begin(), units.end(), converted->sequential_units<Latin1>(),
                 [&](Latin1 unit) { return unit ^ (changes(unit) ? kCaseBit : 0); });
  return converted;
}

template <LetterCase wanted>
Result<Value> StringToCase(Isolate& vm, Arguments args) {
  return ConvertCase(vm, TRY(ReceiverToString(vm, args)), wanted, kNoLanguage);
}

Result<Value> StringNormalize(Isolate& vm, Arguments args) {
  const Root string(vm, TRY(ReceiverToString(vm, args)));
  const std::string form = args[0]->IsUndefined() ? "NFC" : TRY(ToString(vm, args[0]))->ToUtf8();
  if (form != "NFC" && form != "NFD" && form != "NFKC" && form != "NFKD") {
    return ThrowRangeError(vm, "The normalization form should be one of NFC, NFD, NFKC, NFKD.");
  }
  return TransformWithIcu(
      vm, *string,
      [&](UChar* out, int32_t room, const UChar* in, int32_t size, UErrorCode* status) {
        const UNormalizer2* const normalizer =
            unorm2_getInstance(nullptr, form[2] == 'K' ? "nfkc" : "nfc",
                               form.back() == 'C' ? UNORM2_COMPOSE : UNORM2_DECOMPOSE, status);
        return unorm2_normalize(normalizer, in, size, out, room, status);
      });
}

// Gives `string` itself if it has no lone surrogate.
String* ReplaceLoneSurrogates(Isolate& vm, String* string) {
  if (!string->two_byte()) return string;
  std::u16string units = string->ToUtf16();
  bool has_changed = false;
  for (size_t next = 0; next < units.size();) {
    UChar32 code_point = 0;
    U16_NEXT(units.data(), next, units.size(), code_point);
    if (!U_IS_SURROGATE(code_point)) continue;
    units[next - 1] = u'\uFFFD';
    has_changed = true;
  }
  return has_changed ? String::FromUtf16(vm, units) : string;
}

Result<Value> StringToWellFormed(Isolate& vm, Arguments args) {
  return ReplaceLoneSurrogates(vm, TRY(ReceiverToString(vm, args)));
}

Result<Value> StringIsWellFormed(Isolate& vm, Arguments args) {
  String* const string = TRY(ReceiverToString(vm, args));
  return Value::Boolean(ReplaceLoneSurrogates(vm, string) == string);
}

}  // namespace

Result<String*> ConvertCase(Isolate& vm, String* string, LetterCase wanted, const char* language) {
  const StringView text = string->View();
  if (*language == '\0' && !text.two_byte &&
      IsAscii({static_cast<const char*>(text.data), text.length})) {
    return wanted == LetterCase::kLower
               ? ConvertAsciiCase<LetterCase::kLower>(vm, string, text.latin1())
               : ConvertAsciiCase<LetterCase::kUpper>(vm, string, text.latin1());
  }
  return TransformWithIcu(
      vm, string, [=](UChar* out, int32_t room, const UChar* in, int32_t size, UErrorCode* status) {
        const auto convert = wanted == LetterCase::kLower ? u_strToLower : u_strToUpper;
        return convert(out, room, in, size, language, status);
      });
}

void InstallStringUnicode(Isolate& vm) {
  Installer prototype(vm, Intrinsic::kStringPrototype, "String.prototype");
  prototype.Method("isWellFormed", 0, StringIsWellFormed);
  prototype.Method("normalize", 0, StringNormalize);
  prototype.Method("toLowerCase", 0, StringToCase<LetterCase::kLower>);
  prototype.Method("toUpperCase", 0, StringToCase<LetterCase::kUpper>);
  prototype.Method("toWellFormed", 0, StringToWellFormed);
}

}  // namespace tickvm::js
