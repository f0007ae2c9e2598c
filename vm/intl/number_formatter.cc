#include "vm/intl/number_formatter.h"

#include <unicode/unum.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "vm/intl/cache.h"
#include "vm/objects/bigint.h"
#include "vm/objects/string_units.h"
#include "vm/runtime/conversions.h"

namespace tickvm::js::intl {
namespace {

std::string DecimalOf(const ExactNumber& value) {
  if (!value.decimal.empty()) return value.decimal;
  if (value.number == 0 && std::signbit(value.number)) return "-0";
  NumberBuffer buffer;
  return std::string(FormatNumber(Value::Number(value.number), buffer));
}

}  // namespace

Result<ExactNumber> ExactNumber::From(Isolate& vm, Handle<> value) {
  if (value->IsNumber()) return ExactNumber{value->AsNumber()};
  const Root primitive(vm, TRY(ToPrimitive(vm, value, PrimitiveHint::kNumber)));
  if (const auto* const integer = primitive->TryAs<BigInt>()) {
    constexpr double kLargest = std::numeric_limits<double>::max();
    return ExactNumber{std::clamp(integer->ToDouble(), -kLargest, kLargest),
                       TRY(ToString(vm, primitive))->ToUtf8()};
  }
  const double number = TRY(ToNumber(vm, primitive));
  if (!primitive->IsString() || !std::isfinite(number) || number == 0) return ExactNumber{number};
  const StringView text = TrimWhiteSpace(primitive->As<String>()->View());
  String* const decimal =
      RadixOfPrefix(text) == 10 ? String::New(vm, text) : TRY(BigInt::Parse(vm, text))->ToString();
  return ExactNumber{number, decimal->ToUtf8()};
}

std::string_view NumberPartType(int32_t field, double number) {
  switch (field) {
    case UNUM_INTEGER_FIELD:
      return std::isnan(number) ? "nan" : std::isinf(number) ? "infinity" : "integer";
    case UNUM_FRACTION_FIELD:
      return "fraction";
    case UNUM_DECIMAL_SEPARATOR_FIELD:
      return "decimal";
    case UNUM_GROUPING_SEPARATOR_FIELD:
      return "group";
    case UNUM_SIGN_FIELD:
      return std::signbit(number) && !std::isnan(number) ? "minusSign" : "plusSign";
    case UNUM_CURRENCY_FIELD:
      return "currency";
    case UNUM_PERCENT_FIELD:
      return "percentSign";
    case UNUM_EXPONENT_SYMBOL_FIELD:
      return "exponentSeparator";
    case UNUM_EXPONENT_SIGN_FIELD:
      return "exponentMinusSign";
    case UNUM_EXPONENT_FIELD:
      return "exponentInteger";
    case UNUM_MEASURE_UNIT_FIELD:
      return "unit";
    case UNUM_COMPACT_FIELD:
      return "compact";
    case UNUM_APPROXIMATELY_SIGN_FIELD:
      return "approximatelySign";
    default:
      return {};
  }
}

Result<std::shared_ptr<NumberFormatter>> NumberFormatter::For(Isolate& vm,
                                                              const LanguageTag& locale,
                                                              const std::string& skeleton) {
  return Cached<NumberFormatter>(
      vm, KeyOf({locale.ToString(), skeleton}), [&](NumberFormatter& made) {
        IcuStatus status;
        made.locale_id_ = locale.IcuId();
        made.skeleton_.assign(skeleton.begin(), skeleton.end());
        made.single_.reset(unumf_openForSkeletonAndLocale(made.skeleton_.c_str(), -1,
                                                          made.locale_id_.c_str(), status));
        made.single_result_.reset(unumf_openResult(status));
        return status.Check(vm);
      });
}

Result<const UFormattedNumber*> NumberFormatter::Format(Isolate& vm, const ExactNumber& value) {
  IcuStatus status;
  if (value.decimal.empty()) {
    unumf_formatDouble(single_.get(), value.number, single_result_.get(), status);
  } else {
    unumf_formatDecimal(single_.get(), value.decimal.c_str(), std::ssize(value.decimal),
                        single_result_.get(), status);
  }
  TRY(status.Check(vm));
  return single_result_.get();
}

Result<const UFormattedNumberRange*> NumberFormatter::FormatRange(Isolate& vm,
                                                                  const ExactNumber& start,
                                                                  const ExactNumber& end) {
  if (std::isnan(start.number) || std::isnan(end.number))
    return ThrowRangeError(vm, "A range cannot start or end at NaN");
  IcuStatus status;
  if (!range_) {
    range_result_.reset(unumrf_openResult(status));
    range_.reset(unumrf_openForSkeletonWithCollapseAndIdentityFallback(
        skeleton_.c_str(), -1, UNUM_RANGE_COLLAPSE_AUTO, UNUM_IDENTITY_FALLBACK_APPROXIMATELY,
        locale_id_.c_str(), nullptr, status));
  }
  if (start.decimal.empty() && end.decimal.empty()) {
    unumrf_formatDoubleRange(range_.get(), start.number, end.number, range_result_.get(), status);
  } else {
    const std::string first = DecimalOf(start);
    const std::string last = DecimalOf(end);
    unumrf_formatDecimalRange(range_.get(), first.c_str(), std::ssize(first), last.c_str(),
                              std::ssize(last), range_result_.get(), status);
  }
  TRY(status.Check(vm));
  return range_result_.get();
}

}  // namespace tickvm::js::intl
