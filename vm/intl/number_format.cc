// Intl.NumberFormat, and toLocaleString of numbers and BigInts.
#include <absl/strings/ascii.h>
#include <unicode/ucurr.h>
#include <unicode/unum.h>

#include <memory>
#include <string>

#include "vm/intl/classes.h"
#include "vm/intl/digit_options.h"
#include "vm/intl/formatted_text.h"
#include "vm/intl/negotiation.h"
#include "vm/intl/number_formatter.h"
#include "vm/intl/supported_values.h"
#include "vm/runtime/conversions.h"

namespace tickvm::js::intl {
namespace {

class NumberFormat {
 public:
  static constexpr bool kHasLegacyReceivers = true;

  static Result<NumberFormat> Create(Isolate& vm, Handle<> locales, Handle<> bag) {
    ResolvedLocale locale(TRY(ToLocaleList(vm, locales)));
    const Options options = TRY(Options::From(vm, bag, Options::Primitives::kWrap));
    TRY(options.CheckLocaleMatcher());
    locale.Settle("nu", TRY(options.Text("numberingSystem", IsKeywordValue)), IsNumberingSystem);

    NumberFormat format;
    format.locale_ = locale.name();
    TRY(format.ReadStyle(options));
    format.notation_ = TRY(ReadNotation(options));
    format.digits_ =
        TRY(DigitOptions::Read(options, format.UsualFractionDigits(), format.notation_));
    format.compact_display_ = TRY(options.Choose("compactDisplay", {"short", "long"}, "short"));
    format.grouping_ = TRY(ReadGrouping(options, format.notation_ == "compact" ? "min2" : "auto"));
    format.sign_display_ = TRY(options.Choose(
        "signDisplay", {"auto", "never", "always", "exceptZero", "negative"}, "auto"));
    format.formatter_ = TRY(NumberFormatter::For(vm, locale.effective(), format.Skeleton()));
    return format;
  }

  void Describe(Record& record) const {
    record.Add("locale", locale_);
    record.Add("numberingSystem", DefaultNumberingSystem(formatter_->locale_id()));
    record.Add("style", style_);
    if (style_ == "currency") {
      record.Add("currency", currency_);
      record.Add("currencyDisplay", currency_display_);
      record.Add("currencySign", currency_sign_);
    } else if (style_ == "unit") {
      record.Add("unit", unit_);
      record.Add("unitDisplay", unit_display_);
    }
    digits_.DescribeDigits(record);
    grouping_.empty() ? record.Add("useGrouping", Value::Boolean(false))
                      : record.Add("useGrouping", grouping_);
    record.Add("notation", notation_);
    if (notation_ == "compact") record.Add("compactDisplay", compact_display_);
    record.Add("signDisplay", sign_display_);
    digits_.DescribeRounding(record);
  }

  Result<Value> Format(Isolate& vm, Handle<> value, Output output) const {
    const ExactNumber number = TRY(ExactNumber::From(vm, value));
    const UFormattedValue* const result =
        unumf_resultAsValue(TRY(formatter_->Format(vm, number)), IcuStatus());
    if (output == Output::kString) return String::FromUtf16(vm, TextOf(result));
    return FormattedText::From(result, UFIELD_CATEGORY_NUMBER,
                               [&](int32_t field, int32_t) { return PartType(field, number); })
        .ToParts(vm);
  }

  Result<Value> FormatRange(Isolate& vm, Arguments args, Output output) const {
    if (args[0]->IsUndefined() || args[1]->IsUndefined())
      return ThrowTypeError(vm, "A range needs a start and an end");
    const ExactNumber start = TRY(ExactNumber::From(vm, args[0]));
    const ExactNumber end = TRY(ExactNumber::From(vm, args[1]));
    const UFormattedValue* const result =
        unumrf_resultAsValue(TRY(formatter_->FormatRange(vm, start, end)), IcuStatus());
    if (output == Output::kString) return String::FromUtf16(vm, TextOf(result));
    const FormattedText::Ends ends =
        FormattedText::EndsOf(result, UFIELD_CATEGORY_NUMBER_RANGE_SPAN);
    FormattedText text =
        FormattedText::From(result, UFIELD_CATEGORY_NUMBER, [&](int32_t field, int32_t at) {
          return PartType(field, ends[1].Contains(at) ? end : start);
        });
    text.ends = ends;
    return text.ToParts(vm);
  }

 private:
  Result<void> ReadStyle(const Options& options) {
    style_ = TRY(options.Choose("style", {"decimal", "percent", "currency", "unit"}, "decimal"));
    currency_ = absl::AsciiStrToUpper(TRY(options.Text("currency", IsCurrencyCode)).value_or(""));
    if (style_ == "currency" && currency_.empty()) {
      return ThrowTypeError(options.vm(), "Currency code is required with currency style.");
    }
    currency_display_ = TRY(
        options.Choose("currencyDisplay", {"code", "symbol", "narrowSymbol", "name"}, "symbol"));
    currency_sign_ = TRY(options.Choose("currencySign", {"standard", "accounting"}, "standard"));
    unit_ = TRY(options.Text("unit", IsUnit)).value_or("");
    if (style_ == "unit" && unit_.empty())
      return ThrowTypeError(options.vm(), "Unit is required with unit style.");
    unit_display_ = TRY(options.Choose("unitDisplay", {"short", "narrow", "long"}, "short"));
    return {};
  }

  // Empty for no grouping.
  static Result<Choice> ReadGrouping(const Options& options, Choice usual) {
    const Root value(options.vm(), TRY(options.Read("useGrouping")));
    if (value->IsUndefined()) return usual;
    if (value->IsTrue()) return Choice("always");
    if (!ToBoolean(*value)) return Choice();
    const Choice choice =
        TRY(options.ToChoice("useGrouping", value, {"min2", "auto", "always", "true", "false"}));
    return choice == "true" || choice == "false" ? usual : choice;
  }

  DigitOptions::Range UsualFractionDigits() const {
    if (style_ != "currency" || notation_ != "standard") return {0, style_ == "percent" ? 0 : 3};
    const std::u16string code(currency_.begin(), currency_.end());
    const int digits = ucurr_getDefaultFractionDigits(code.c_str(), IcuStatus());
    return {digits, digits};
  }

  std::string StyleSkeleton() const {
    if (style_ == "decimal") return "base-unit";
    if (style_ == "percent") return "percent scale/100";
    const Choice display = style_ == "unit" ? unit_display_ : currency_display_;
    const char* const width = display == "code"                                  ? "iso-code"
                              : display == "long" || display == "name"           ? "full-name"
                              : display == "narrow" || display == "narrowSymbol" ? "narrow"
                                                                                 : "short";
    return (style_ == "unit" ? "unit/" + unit_ : "currency/" + currency_) + " unit-width-" + width;
  }

  std::string SignSkeleton() const {
    const bool is_accounting =
        style_ == "currency" && currency_sign_ == "accounting" && sign_display_ != "never";
    if (is_accounting && sign_display_ == "auto") return "sign-accounting";
    return std::string(is_accounting ? "sign-accounting-" : "sign-")
        .append(sign_display_ == "exceptZero" ? "except-zero" : sign_display_);
  }

  std::string Skeleton() const {
    const Choice grouping = grouping_.empty()       ? "off"
                            : grouping_ == "always" ? "on-aligned"
                                                    : grouping_;
    return (StyleSkeleton() + ' ' + NotationSkeleton(notation_, compact_display_) + ' ' +
            digits_.Skeleton() + ' ' + SignSkeleton() + " group-")
        .append(grouping);
  }

  std::string_view PartType(int32_t field, const ExactNumber& of) const {
    return field == UNUM_PERCENT_FIELD && style_ == "unit" ? "unit"
                                                           : NumberPartType(field, of.number);
  }

  std::string locale_;
  Choice style_;
  std::string currency_;
  Choice currency_display_;
  Choice currency_sign_;
  std::string unit_;
  Choice unit_display_;
  Choice notation_;
  Choice compact_display_;
  Choice grouping_;
  Choice sign_display_;
  DigitOptions digits_;
  std::shared_ptr<NumberFormatter> formatter_;
};

Result<Value> FormatNumberToString(Isolate& vm, NumberFormat& format, Arguments args) {
  return format.Format(vm, args[0], Output::kString);
}

Result<Value> FormatNumberToParts(Isolate& vm, Arguments args) {
  return TRY(ReceiverState<NumberFormat>(vm, args))->Format(vm, args[0], Output::kParts);
}

template <Output output>
Result<Value> FormatNumberRange(Isolate& vm, Arguments args) {
  return TRY(ReceiverState<NumberFormat>(vm, args))->FormatRange(vm, args, output);
}

template <CellType wrapper, bool (Value::*is_primitive)() const>
Result<Value> NumericToLocaleString(Isolate& vm, Arguments args) {
  const Root number(vm, Unwrap(*args.receiver(), wrapper));
  if (!(number.get().*is_primitive)()) return ThrowIncompatibleReceiver(vm, args);
  return WithService<NumberFormat>(
      vm, args[0], args[1], "", [&] { return NumberFormat::Create(vm, args[0], args[1]); },
      [&](const NumberFormat& format) { return format.Format(vm, number, Output::kString); });
}

}  // namespace

void InstallNumberFormat(Isolate& vm, Installer& intl) {
  Installer prototype =
      InstallService(vm, intl, "NumberFormat", 0, ConstructLegacyService<NumberFormat>,
                     ResolvedOptions<NumberFormat>);
  prototype.Accessor("format", GetBoundMethod<NumberFormat, FormatNumberToString, 1>);
  prototype.Method("formatToParts", 1, FormatNumberToParts);
  prototype.Method("formatRange", 2, FormatNumberRange<Output::kString>);
  prototype.Method("formatRangeToParts", 2, FormatNumberRange<Output::kParts>);
}

void InstallNumberLocaleMethods(Isolate& vm) {
  Installer(vm, Intrinsic::kNumberPrototype, "Number.prototype")
      .Method("toLocaleString", 0,
              NumericToLocaleString<CellType::kNumberWrapper, &Value::IsNumber>);
  Installer(vm, Intrinsic::kBigIntPrototype, "BigInt.prototype")
      .Method("toLocaleString", 0,
              NumericToLocaleString<CellType::kBigIntWrapper, &Value::IsBigInt>);
}

}  // namespace tickvm::js::intl
