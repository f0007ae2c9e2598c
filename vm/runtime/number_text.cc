// Conversions between numbers and their text.

#include <double-conversion/double-conversion.h>

#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "vm/heap/isolate.h"
#include "vm/objects/string_units.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/decimal_prefix.h"

namespace tickvm::js {
namespace {

constexpr double kNotANumber = std::numeric_limits<double>::quiet_NaN();

// Keeps the leading bits and whether any later one is set, so the result is rounded only once.
double ParsePowerOfTwoDigits(StringView digits, int radix) {
  const int bits_per_digit = std::countr_zero(static_cast<unsigned>(radix));
  uint64_t leading = 0;
  double dropped_bits = 0;
  for (uint32_t i = 0; i < digits.length; ++i) {
    const int digit = DigitValue(digits[i]);
    if (digit >= radix) return kNotANumber;
    if (leading >> 60 == 0) {
      leading = leading << bits_per_digit | digit;
    } else {
      leading |= digit != 0 ? 1 : 0;
      dropped_bits += bits_per_digit;
    }
  }
  return static_cast<double>(leading) * std::exp2(dropped_bits);
}

}  // namespace

DecimalPrefix ParseDecimalPrefix(StringView text) {
  if (!text.two_byte && text.length != 0 && DigitValue(text[0]) < 10) {
    // The standard library is the faster, but reads signs and infinities differently.
    const auto* const start = static_cast<const char*>(text.data);
    double value = 0;
    const auto [end, error] = std::from_chars(start, start + text.length, value);
    if (error == std::errc()) return {value, static_cast<uint32_t>(end - start)};
  }
  using double_conversion::StringToDoubleConverter;
  const StringToDoubleConverter converter(StringToDoubleConverter::ALLOW_TRAILING_JUNK, kNotANumber,
                                          kNotANumber, "Infinity", nullptr);
  const auto length = static_cast<int>(text.length);
  int used = 0;
  const double value =
      text.two_byte
          ? converter.StringToDouble(static_cast<const uint16_t*>(text.data), length, &used)
          : converter.StringToDouble(static_cast<const char*>(text.data), length, &used);
  // The library narrows each unit to a byte when it looks for "Infinity".
  if (!FitsLatin1(text.Sub(0, used))) return {kNotANumber, 0};
  return {value, static_cast<uint32_t>(used)};
}

double StringToNumber(StringView text) {
  if (const std::optional<uint32_t> index = ParseArrayIndex(text)) return *index;
  text = TrimWhiteSpace(text);
  if (const int radix = RadixOfPrefix(text); radix != 10) {
    return ParsePowerOfTwoDigits(text.Sub(2, text.length - 2), radix);
  }
  if (text.length == 0) return 0;
  const DecimalPrefix prefix = ParseDecimalPrefix(text);
  return prefix.length == text.length ? prefix.value : kNotANumber;
}

std::string_view FormatNumber(Value number, NumberBuffer& buffer) {
  if (number.IsInt32()) {
    return {buffer.data(), std::to_chars(buffer.begin(), buffer.end(), number.AsInt32()).ptr};
  }
  const double real = number.AsNumber();
  if (std::abs(real) <= kMaxSafeInteger &&
      static_cast<double>(static_cast<int64_t>(real)) == real) {
    return {buffer.data(),
            std::to_chars(buffer.begin(), buffer.end(), static_cast<int64_t>(real)).ptr};
  }
  // In this range the standard library, which is the faster, writes what JavaScript does.
  if (std::abs(real) >= 1e-6 && std::abs(real) <= kMaxSafeInteger) {
    return {buffer.data(),
            std::to_chars(buffer.begin(), buffer.end(), real, std::chars_format::fixed).ptr};
  }
  double_conversion::StringBuilder builder(buffer.data(), static_cast<int>(buffer.size()));
  double_conversion::DoubleToStringConverter::EcmaScriptConverter().ToShortest(real, &builder);
  return {buffer.data(), static_cast<size_t>(builder.position())};
}

String* NumberToString(Isolate& vm, Value number) {
  if (number.IsInt32() && number.AsInt32() >= 0) return DecimalString(vm, number.AsInt32());
  NumberBuffer buffer;
  return String::FromLatin1(vm, FormatNumber(number, buffer));
}

}  // namespace tickvm::js
