// Number and its prototype, with parseInt and parseFloat.

#include <double-conversion/double-conversion.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <string>
#include <string_view>

#include "vm/builtins/families.h"
#include "vm/builtins/installer.h"
#include "vm/builtins/receiver.h"
#include "vm/objects/bigint.h"
#include "vm/objects/string_units.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/decimal_prefix.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {
namespace {

using double_conversion::DoubleToStringConverter;
using DoubleLimits = std::numeric_limits<double>;

constexpr int kLargestRadix = 36;
constexpr int kMaxFormatDigits = 100;
constexpr std::string_view kRadixDigits = "0123456789abcdefghijklmnopqrstuvwxyz";

Result<Value> NumberConstructor(Isolate& vm, Arguments args) {
  Value value = args.size() == 0 ? Value::Int32(0) : TRY(ToNumeric(vm, args[0]));
  if (value.IsBigInt()) value = Value::Number(value.As<BigInt>()->ToDouble());
  if (args.new_target()->IsUndefined()) return value;
  return WrapPrimitive(
      vm, value,
      TRY(GetPrototypeFromConstructor(vm, args.new_target(), Intrinsic::kNumberPrototype)));
}

bool IsFiniteNumber(double x) { return std::isfinite(x); }
bool IsNanNumber(double x) { return std::isnan(x); }
bool IsWholeNumber(double x) { return std::isfinite(x) && std::trunc(x) == x; }
bool IsSafeWholeNumber(double x) { return IsWholeNumber(x) && std::abs(x) <= kMaxSafeInteger; }

template <bool (*test)(double)>
Result<Value> NumberTest(Isolate&, Arguments args) {
  return Value::Boolean(args[0]->IsNumber() && test(args[0]->AsNumber()));
}

template <bool (*test)(double)>
Result<Value> ConvertingNumberTest(Isolate& vm, Arguments args) {
  return Value::Boolean(test(TRY(ToNumber(vm, args[0]))));
}

Result<Value> NumberValueOf(Isolate& vm, Arguments args) {
  const Value value = Unwrap(*args.receiver(), CellType::kNumberWrapper);
  if (!value.IsNumber()) return ThrowIncompatibleReceiver(vm, args);
  return value;
}

// Appends just enough digits of `fraction` to tell the number from its neighbours, which are
// 2 * `tolerance` away. Returns whether rounding carried into the whole part.
bool AppendFractionDigits(double fraction, double tolerance, int radix, std::string& digits) {
  while (fraction >= tolerance) {
    fraction *= radix;
    tolerance *= radix;
    const int digit = static_cast<int>(fraction);
    digits += kRadixDigits[digit];
    fraction -= digit;
    const bool rounds_up = fraction > 0.5 || (fraction == 0.5 && digit % 2 == 1);
    if (!rounds_up || fraction + tolerance <= 1) continue;
    while (!digits.empty() && digits.back() == kRadixDigits[radix - 1]) digits.pop_back();
    if (digits.empty()) return true;
    digits.back() = kRadixDigits[kRadixDigits.find(digits.back()) + 1];
    break;
  }
  return false;
}

std::string FiniteToRadixString(double number, int radix) {
  const double magnitude = std::abs(number);
  double whole = std::floor(magnitude);
  std::string fraction;
  if (whole != magnitude) {
    const double gap = std::nextafter(magnitude, DoubleLimits::infinity()) - magnitude;
    const double tolerance = std::max(gap / 2, DoubleLimits::denorm_min());
    if (AppendFractionDigits(magnitude - whole, tolerance, radix, fraction)) ++whole;
  }
  // Digits below a double's precision are zeros.
  size_t zeros = 0;
  for (; whole / radix > kMaxSafeInteger; whole /= radix) ++zeros;

  char buffer[std::numeric_limits<uint64_t>::digits];
  std::string text = number < 0 ? "-" : "";
  text.append(buffer,
              std::to_chars(buffer, std::end(buffer), static_cast<uint64_t>(whole), radix).ptr);
  text.append(zeros, '0');
  return fraction.empty() ? text : text + "." + fraction;
}

Result<Value> NumberPrototypeToString(Isolate& vm, Arguments args) {
  const Value value = TRY(NumberValueOf(vm, args));
  const double radix = args[0]->IsUndefined() ? 10 : TRY(ToIntegerOrInfinity(vm, args[0]));
  if (radix < 2 || radix > kLargestRadix) {
    return ThrowRangeError(vm, "toString() radix must be between 2 and 36");
  }
  if (radix == 10 || !std::isfinite(value.AsNumber())) return NumberToString(vm, value);
  if (value.IsInt32()) {
    char buffer[sizeof("-") + 32];
    const char* const end =
        std::to_chars(buffer, std::end(buffer), value.AsInt32(), static_cast<int>(radix)).ptr;
    return String::FromLatin1(vm, {buffer, end});
  }
  return String::FromLatin1(vm, FiniteToRadixString(value.AsNumber(), static_cast<int>(radix)));
}

using DigitFormat = bool (DoubleToStringConverter::*)(double, int,
                                                      double_conversion::StringBuilder*) const;

String* FormatWithDigits(Isolate& vm, DigitFormat format, double number, double digits) {
  char buffer[2 * kMaxFormatDigits];
  double_conversion::StringBuilder text(buffer, sizeof buffer);
  (DoubleToStringConverter::EcmaScriptConverter().*format)(number, static_cast<int>(digits), &text);
  return String::FromLatin1(vm, {buffer, static_cast<size_t>(text.position())});
}

Result<void> CheckDigitCount(Isolate& vm, std::string_view method, double digits, int least) {
  if (digits >= least && digits <= kMaxFormatDigits) return {};
  return ThrowRangeError(vm, method, " argument must be between ", std::to_string(least),
                         " and 100");
}

Result<Value> NumberToFixed(Isolate& vm, Arguments args) {
  const Value value = TRY(NumberValueOf(vm, args));
  const double digits = TRY(ToIntegerOrInfinity(vm, args[0]));
  TRY(CheckDigitCount(vm, "toFixed() digits", digits, 0));
  if (!(std::abs(value.AsNumber()) < 1e21)) return NumberToString(vm, value);
  return FormatWithDigits(vm, &DoubleToStringConverter::ToFixed, value.AsNumber(), digits);
}

Result<Value> NumberToExponential(Isolate& vm, Arguments args) {
  constexpr int kAsManyAsNeeded = -1;
  const Value value = TRY(NumberValueOf(vm, args));
  const double digits = TRY(ToIntegerOrInfinity(vm, args[0]));
  if (!std::isfinite(value.AsNumber())) return NumberToString(vm, value);
  TRY(CheckDigitCount(vm, "toExponential()", digits, 0));
  return FormatWithDigits(vm, &DoubleToStringConverter::ToExponential, value.AsNumber(),
                          args[0]->IsUndefined() ? kAsManyAsNeeded : digits);
}

Result<Value> NumberToPrecision(Isolate& vm, Arguments args) {
  const Value value = TRY(NumberValueOf(vm, args));
  if (args[0]->IsUndefined()) return NumberToString(vm, value);
  const double digits = TRY(ToIntegerOrInfinity(vm, args[0]));
  if (!std::isfinite(value.AsNumber())) return NumberToString(vm, value);
  TRY(CheckDigitCount(vm, "toPrecision()", digits, 1));
  return FormatWithDigits(vm, &DoubleToStringConverter::ToPrecision, value.AsNumber(), digits);
}

Result<Value> GlobalParseFloat(Isolate& vm, Arguments args) {
  if (args[0]->IsInt32()) return *args[0];
  const StringView text = TrimWhiteSpace(TRY(ToString(vm, args[0]))->View());
  return Value::Number(ParseDecimalPrefix(text).value);
}

// The digits that start `text`, or NaN. Correctly rounded in base 10 and powers of two.
double ParseDigitsPrefix(StringView text, int radix) {
  constexpr uint64_t kRoomForADigit = std::numeric_limits<uint64_t>::max() / (2 * kLargestRadix);
  uint64_t leading = 0;
  uint32_t dropped = 0;
  uint32_t end = 0;
  for (; end < text.length; ++end) {
    const int digit = DigitValue(text[end]);
    if (digit >= radix) break;
    if (leading < kRoomForADigit) {
      leading = leading * radix + digit;
    } else {
      // The lowest bit is below a double's precision, and breaks a tie as the lost digits would.
      leading |= digit != 0;
      ++dropped;
    }
  }
  if (end == 0) return DoubleLimits::quiet_NaN();
  if (dropped == 0) return static_cast<double>(leading);
  if (radix == 10) return ParseDecimalPrefix(text.Sub(0, end)).value;
  return static_cast<double>(leading) * std::pow(radix, dropped);
}

Result<Value> GlobalParseInt(Isolate& vm, Arguments args) {
  if (args[0]->IsInt32() && (args[1]->IsUndefined() || *args[1] == Value::Int32(10))) {
    return *args[0];
  }
  const Root string(vm, TRY(ToString(vm, args[0])));
  int radix = args[1]->IsUndefined() ? 0 : TRY(ToInt32(vm, args[1]));
  if (radix != 0 && (radix < 2 || radix > kLargestRadix)) {
    return Value::Double(DoubleLimits::quiet_NaN());
  }
  StringView text = TrimWhiteSpace(string->View());
  const bool negative = text.length > 0 && text[0] == '-';
  if (negative || (text.length > 0 && text[0] == '+')) text = text.Sub(1, text.length - 1);
  if ((radix == 0 || radix == 16) && text.length >= 2 && text[0] == '0' &&
      (text[1] | 0x20) == 'x') {
    text = text.Sub(2, text.length - 2);
    radix = 16;
  }
  const double magnitude = ParseDigitsPrefix(text, radix == 0 ? 10 : radix);
  return Value::Number(negative ? -magnitude : magnitude);
}

}  // namespace

void InstallNumber(Isolate& vm) {
  Installer global(vm, Intrinsic::kGlobalObject, "");
  global.Method("isFinite", 1, ConvertingNumberTest<IsFiniteNumber>,
                InlineBuiltin::kNumberIsFinite);
  global.Method("isNaN", 1, ConvertingNumberTest<IsNanNumber>, InlineBuiltin::kNumberIsNan);

  Installer number =
      InstallConstructor(vm, "Number", 1, NumberConstructor, Intrinsic::kNumberPrototype);
  number.Method("isFinite", 1, NumberTest<IsFiniteNumber>, InlineBuiltin::kNumberIsFinite);
  number.Method("isInteger", 1, NumberTest<IsWholeNumber>, InlineBuiltin::kNumberIsInteger);
  number.Method("isNaN", 1, NumberTest<IsNanNumber>, InlineBuiltin::kNumberIsNan);
  number.Method("isSafeInteger", 1, NumberTest<IsSafeWholeNumber>);
  number.Property("parseFloat", global.Method("parseFloat", 1, GlobalParseFloat));
  number.Property("parseInt", global.Method("parseInt", 2, GlobalParseInt));
  number.Constant("MAX_VALUE", DoubleLimits::max());
  number.Constant("MIN_VALUE", DoubleLimits::denorm_min());
  number.Constant("NaN", DoubleLimits::quiet_NaN());
  number.Constant("NEGATIVE_INFINITY", -DoubleLimits::infinity());
  number.Constant("POSITIVE_INFINITY", DoubleLimits::infinity());
  number.Constant("MAX_SAFE_INTEGER", kMaxSafeInteger);
  number.Constant("MIN_SAFE_INTEGER", -static_cast<double>(kMaxSafeInteger));
  number.Constant("EPSILON", DoubleLimits::epsilon());

  Installer prototype(vm, Intrinsic::kNumberPrototype, "Number.prototype");
  prototype.Method("toExponential", 1, NumberToExponential);
  prototype.Method("toFixed", 1, NumberToFixed);
  prototype.Method("toPrecision", 1, NumberToPrecision);
  prototype.Method("toString", 1, NumberPrototypeToString);
  prototype.Method("valueOf", 0, NumberValueOf);
}

}  // namespace tickvm::js
