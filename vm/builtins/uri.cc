// The global functions that percent-encode and decode text.

#include <absl/strings/ascii.h>
#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include <optional>
#include <string_view>

#include "vm/builtins/families.h"
#include "vm/builtins/installer.h"
#include "vm/objects/string_units.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/errors.h"

namespace tickvm::js {
namespace {

constexpr std::string_view kUriMarks = "-_.!~*'()";
constexpr std::string_view kUriDelimiters = ";/?:@&=+$,#";
constexpr std::string_view kEscapeMarks = "@*_+-./";
// The length of "%XX".
constexpr uint32_t kEscapedByteLength = 3;

// In a whole URI the delimiters keep their meaning, so they are left as they are.
enum class UriPart : bool { kComponent, kWhole };

bool IsOneOfAscii(char32_t character, std::string_view set) {
  return character < 0x80 && set.find(static_cast<char>(character)) != set.npos;
}

bool IsAlphanumericOr(char32_t character, std::string_view marks) {
  return (character < 0x80 && absl::ascii_isalnum(character)) || IsOneOfAscii(character, marks);
}

void AppendPercentEscape(StringBuilder& out, std::string_view prefix, uint32_t value, int digits) {
  out.Append(prefix);
  while (digits-- > 0) out.AppendCodeUnit("0123456789ABCDEF"[value >> 4 * digits & 0xF]);
}

// The value of `prefix` and that many hexadecimal digits at `start`, if they are there.
std::optional<uint32_t> ReadPercentEscape(StringView text, uint32_t start, std::string_view prefix,
                                          uint32_t digits) {
  if (start + prefix.size() + digits > text.length) return std::nullopt;
  for (const char expected : prefix) {
    if (text[start++] != expected) return std::nullopt;
  }
  uint32_t value = 0;
  for (; digits > 0; --digits) {
    const int digit = DigitValue(text[start++]);
    if (digit >= 16) return std::nullopt;
    value = value * 16 + digit;
  }
  return value;
}

Thrown ThrowMalformedUri(Isolate& vm) {
  return ThrowError(vm, ErrorType::kUriError, {"URI malformed"});
}

template <UriPart part>
Result<Value> EncodeUri(Isolate& vm, Arguments args) {
  const StringView text = TRY(ToString(vm, args[0]))->View();
  StringBuilder out;
  for (uint32_t i = 0; i < text.length;) {
    UChar32 code_point;
    U16_NEXT(text, i, text.length, code_point);
    if (IsAlphanumericOr(code_point, kUriMarks) ||
        (part == UriPart::kWhole && IsOneOfAscii(code_point, kUriDelimiters))) {
      out.AppendCodeUnit(code_point);
      continue;
    }
    if (U_IS_SURROGATE(code_point)) return ThrowMalformedUri(vm);
    uint8_t bytes[U8_MAX_LENGTH];
    size_t count = 0;
    U8_APPEND_UNSAFE(bytes, count, code_point);
    for (const uint8_t byte : std::span(bytes, count)) AppendPercentEscape(out, "%", byte, 2);
  }
  return out.Finish(vm);
}

// Reads the escaped UTF-8 of one code point and moves `position` past it. Negative if malformed.
UChar32 ReadEscapedCodePoint(StringView text, uint32_t& position) {
  uint8_t bytes[U8_MAX_LENGTH];
  int count = 0;
  do {
    const std::optional<uint32_t> byte = ReadPercentEscape(text, position, "%", 2);
    if (!byte) return U_SENTINEL;
    bytes[count++] = *byte;
    position += kEscapedByteLength;
  } while (count <= U8_COUNT_TRAIL_BYTES(bytes[0]));
  UChar32 code_point;
  int read = 0;
  U8_NEXT(bytes, read, count, code_point);
  return code_point;
}

template <UriPart part>
Result<Value> DecodeUri(Isolate& vm, Arguments args) {
  const StringView text = TRY(ToString(vm, args[0]))->View();
  StringBuilder out;
  for (uint32_t i = 0; i < text.length;) {
    if (text[i] != '%') {
      out.AppendCodeUnit(text[i++]);
      continue;
    }
    const UChar32 code_point = ReadEscapedCodePoint(text, i);
    if (code_point < 0) return ThrowMalformedUri(vm);
    if (part == UriPart::kWhole && IsOneOfAscii(code_point, kUriDelimiters)) {
      out.Append(text.Sub(i - kEscapedByteLength, kEscapedByteLength));
    } else {
      out.AppendCodePoint(code_point);
    }
  }
  return out.Finish(vm);
}

Result<Value> GlobalEscape(Isolate& vm, Arguments args) {
  const StringView text = TRY(ToString(vm, args[0]))->View();
  StringBuilder out;
  for (uint32_t i = 0; i < text.length; ++i) {
    const char16_t unit = text[i];
    if (IsAlphanumericOr(unit, kEscapeMarks)) {
      out.AppendCodeUnit(unit);
    } else if (unit <= 0xFF) {
      AppendPercentEscape(out, "%", unit, 2);
    } else {
      AppendPercentEscape(out, "%u", unit, 4);
    }
  }
  return out.Finish(vm);
}

Result<Value> GlobalUnescape(Isolate& vm, Arguments args) {
  const StringView text = TRY(ToString(vm, args[0]))->View();
  StringBuilder out;
  for (uint32_t i = 0; i < text.length;) {
    if (const std::optional<uint32_t> unit = ReadPercentEscape(text, i, "%u", 4)) {
      out.AppendCodeUnit(*unit);
      i += std::string_view("%uXXXX").size();
    } else if (const std::optional<uint32_t> byte = ReadPercentEscape(text, i, "%", 2)) {
      out.AppendCodeUnit(*byte);
      i += kEscapedByteLength;
    } else {
      out.AppendCodeUnit(text[i++]);
    }
  }
  return out.Finish(vm);
}

}  // namespace

void InstallUri(Isolate& vm) {
  Installer global(vm, Intrinsic::kGlobalObject, "");
  global.Method("decodeURI", 1, DecodeUri<UriPart::kWhole>);
  global.Method("decodeURIComponent", 1, DecodeUri<UriPart::kComponent>);
  global.Method("encodeURI", 1, EncodeUri<UriPart::kWhole>);
  global.Method("encodeURIComponent", 1, EncodeUri<UriPart::kComponent>);
  global.Method("escape", 1, GlobalEscape);
  global.Method("unescape", 1, GlobalUnescape);
}

}  // namespace tickvm::js
