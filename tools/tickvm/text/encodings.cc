#include "tools/tickvm/text/encodings.h"

#include <algorithm>
#include <cstring>
#include <memory>
#include <variant>

#include "tools/tickvm/text/digits.h"
#include "tools/tickvm/text/utf8.h"

namespace shell {
namespace {

// Keeps the low byte of each unit, as Node does for the encodings that are not Unicode.
size_t WriteLowBytes(CodeUnits text, std::span<char> out) {
  return std::visit(
      [out](auto units) {
        const size_t count = std::min(units.size(), out.size());
        std::copy_n(units.begin(), count, out.begin());
        return count;
      },
      text);
}

size_t WriteUtf16(CodeUnits text, std::span<char> out) {
  return std::visit(
      [out](auto units) {
        const size_t count = std::min(units.size(), out.size() / 2);
        for (size_t i = 0; i < count; ++i) {
          const char16_t unit = UnitAt(units, i);
          std::memcpy(&out[2 * i], &unit, 2);
        }
        return 2 * count;
      },
      text);
}

size_t WriteDigits(CodeUnits text, Encoding encoding, std::span<char> out) {
  std::string narrowed;
  if (const auto* const wide = std::get_if<std::u16string_view>(&text)) {
    narrowed.assign(wide->begin(), wide->end());
    text = narrowed;
  }
  const std::string_view digits = std::get<std::string_view>(text);
  return encoding == Encoding::kHex ? DecodeHex(digits, out) : DecodeBase64(digits, out);
}

// `fill` writes at most `capacity` units, and says how many.
template <typename Unit, typename Fill>
absl::StatusOr<Value> NewFilledString(Vm& vm, size_t capacity, const Fill& fill) {
  constexpr size_t kOnStack = 512;
  Unit small[kOnStack];
  const auto large =
      capacity > kOnStack ? std::make_unique_for_overwrite<Unit[]>(capacity) : nullptr;
  Unit* const units = large ? large.get() : small;
  return NewStringOfUnits(vm, std::basic_string_view<Unit>(units, fill(units)));
}

}  // namespace

size_t WriteEncoded(CodeUnits text, Encoding encoding, std::span<char> out) {
  switch (encoding) {
    case Encoding::kUtf8:
      return WriteUtf8(text, out);
    case Encoding::kLatin1:
    case Encoding::kAscii:
      return WriteLowBytes(text, out);
    case Encoding::kUtf16:
      return WriteUtf16(text, out);
    default:
      return WriteDigits(text, encoding, out);
  }
}

absl::StatusOr<Value> NewDecodedString(Vm& vm, std::string_view bytes, Encoding encoding) {
  const size_t size = bytes.size();
  switch (encoding) {
    case Encoding::kUtf8:
      if (IsAsciiText(bytes)) return NewStringOfUnits(vm, bytes);
      return NewFilledString<char16_t>(vm, size,
                                       [&](char16_t* out) { return ReadUtf8(bytes, out); });
    case Encoding::kLatin1:
      return NewStringOfUnits(vm, bytes);
    case Encoding::kAscii:
      return NewFilledString<char>(vm, size, [&](char* out) {
        std::transform(bytes.begin(), bytes.end(), out, [](char byte) { return byte & 0x7F; });
        return size;
      });
    case Encoding::kUtf16:
      return NewFilledString<char16_t>(vm, size / 2, [&](char16_t* out) {
        bytes.copy(reinterpret_cast<char*>(out), size / 2 * 2);
        return size / 2;
      });
    case Encoding::kHex:
      return NewFilledString<char>(vm, 2 * size, [&](char* out) { return EncodeHex(bytes, out); });
    default:
      return NewFilledString<char>(vm, (size + 2) / 3 * 4, [&](char* out) {
        return EncodeBase64(bytes, encoding == Encoding::kBase64Url, out);
      });
  }
}

std::string_view Utf8OrBytesOf(const Value& value, std::string& storage) {
  const std::optional<CodeUnits> text = UnitsOf(value);
  if (!text) {
    const std::span<char> bytes = BytesOf(value).value_or(std::span<char>());
    return {bytes.data(), bytes.size()};
  }
  const auto* const latin1 = std::get_if<std::string_view>(&*text);
  if (latin1 != nullptr && IsAsciiText(*latin1)) return *latin1;
  storage.resize(Utf8LengthOf(*text));
  WriteUtf8(*text, storage);
  return storage;
}

}  // namespace shell
