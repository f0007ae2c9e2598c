// Intl.RelativeTimeFormat.
#include <unicode/unum.h>
#include <unicode/ureldatefmt.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <memory>
#include <string>

#include "vm/intl/classes.h"
#include "vm/intl/formatted_text.h"
#include "vm/intl/negotiation.h"
#include "vm/intl/number_formatter.h"
#include "vm/intl/options.h"
#include "vm/intl/service.h"
#include "vm/intl/supported_values.h"
#include "vm/runtime/conversions.h"

namespace tickvm::js::intl {
namespace {

struct TimeUnit {
  std::string_view name;
  URelativeDateTimeUnit id;
};

constexpr TimeUnit kTimeUnits[] = {
    {"second", UDAT_REL_UNIT_SECOND},   {"minute", UDAT_REL_UNIT_MINUTE},
    {"hour", UDAT_REL_UNIT_HOUR},       {"day", UDAT_REL_UNIT_DAY},
    {"week", UDAT_REL_UNIT_WEEK},       {"month", UDAT_REL_UNIT_MONTH},
    {"quarter", UDAT_REL_UNIT_QUARTER}, {"year", UDAT_REL_UNIT_YEAR}};

// In the singular or the plural.
Result<const TimeUnit*> FindTimeUnit(Isolate& vm, std::string_view name) {
  const std::string_view singular = name.substr(0, name.size() - (name.ends_with('s') ? 1 : 0));
  const TimeUnit* const unit = std::ranges::find(kTimeUnits, singular, &TimeUnit::name);
  if (unit == std::end(kTimeUnits)) return ThrowRangeError(vm, "Invalid unit of time: ", name);
  return unit;
}

struct RelativeTimeFormatter {
  Result<void> Open(Isolate& vm, const LanguageTag& locale, Choice style) {
    locale_id = locale.IcuId();
    IcuStatus status;
    UNumberFormat* const numbers =
        unum_open(UNUM_DECIMAL, nullptr, 0, locale_id.c_str(), nullptr, status);
    TRY(status.Check(vm));
    // As a NumberFormat with no options would.
    unum_setAttribute(numbers, UNUM_MINIMUM_GROUPING_DIGITS, UNUM_MINIMUM_GROUPING_DIGITS_AUTO);
    unum_setAttribute(numbers, UNUM_ROUNDING_MODE, UNUM_ROUND_HALFUP);
    formatter.reset(ureldatefmt_open(locale_id.c_str(), numbers,
                                     style == "long"    ? UDAT_STYLE_LONG
                                     : style == "short" ? UDAT_STYLE_SHORT
                                                        : UDAT_STYLE_NARROW,
                                     UDISPCTX_CAPITALIZATION_NONE, status));
    result.reset(ureldatefmt_openResult(status));
    return status.Check(vm);
  }

  std::string locale_id;
  IcuHandle<URelativeDateTimeFormatter, ureldatefmt_close> formatter;
  IcuHandle<UFormattedRelativeDateTime, ureldatefmt_closeResult> result;
};

class RelativeTimeFormat {
 public:
  static Result<RelativeTimeFormat> Create(Isolate& vm, Handle<> locales, Handle<> bag) {
    ResolvedLocale locale(TRY(ToLocaleList(vm, locales)));
    const Options options = TRY(Options::From(vm, bag, Options::Primitives::kWrap));
    TRY(options.CheckLocaleMatcher());
    locale.Settle("nu", TRY(options.Text("numberingSystem", IsKeywordValue)), IsNumberingSystem);

    RelativeTimeFormat format;
    format.locale_ = locale.name();
    format.style_ = TRY(options.Choose("style", {"long", "short", "narrow"}, "long"));
    format.numeric_ = TRY(options.Choose("numeric", {"always", "auto"}, "always"));
    format.icu_ =
        TRY(Cached<RelativeTimeFormatter>(vm, KeyOf({locale.effective().ToString(), format.style_}),
                                          [&](RelativeTimeFormatter& made) {
                                            return made.Open(vm, locale.effective(), format.style_);
                                          }));
    return format;
  }

  void Describe(Record& record) const {
    record.Add("locale", locale_);
    record.Add("style", style_);
    record.Add("numeric", numeric_);
    record.Add("numberingSystem", DefaultNumberingSystem(icu_->locale_id));
  }

  template <Output output>
  static Result<Value> Format(Isolate& vm, Arguments args) {
    const RelativeTimeFormat* const self = TRY(ReceiverState<RelativeTimeFormat>(vm, args));
    const double amount = TRY(ToNumber(vm, args[0]));
    const std::string unit_name = TRY(ToString(vm, args[1]))->ToUtf8();
    if (!std::isfinite(amount)) return ThrowRangeError(vm, "The amount of time must be finite");
    const TimeUnit* const unit = TRY(FindTimeUnit(vm, unit_name));

    IcuStatus status;
    // ICU would also say "today" for an amount that is merely close to zero.
    const bool may_use_words = self->numeric_ == "auto" && amount == std::trunc(amount);
    (may_use_words ? ureldatefmt_formatToResult : ureldatefmt_formatNumericToResult)(
        self->icu_->formatter.get(), amount, unit->id, self->icu_->result.get(), status);
    const UFormattedValue* const result =
        ureldatefmt_resultAsValue(self->icu_->result.get(), status);
    TRY(status.Check(vm));
    if (output == Output::kString) return String::FromUtf16(vm, TextOf(result));
    return FormattedText::From(
               result, UFIELD_CATEGORY_NUMBER,
               [&](int32_t field, int32_t) { return NumberPartType(field, amount); })
        .ToParts(vm, unit->name);
  }

 private:
  std::string locale_;
  Choice style_;
  Choice numeric_;
  std::shared_ptr<RelativeTimeFormatter> icu_;
};

}  // namespace

void InstallRelativeTimeFormat(Isolate& vm, Installer& intl) {
  Installer prototype =
      InstallService(vm, intl, "RelativeTimeFormat", 0, ConstructService<RelativeTimeFormat>,
                     ResolvedOptions<RelativeTimeFormat>);
  prototype.Method("format", 2, RelativeTimeFormat::Format<Output::kString>);
  prototype.Method("formatToParts", 2, RelativeTimeFormat::Format<Output::kParts>);
}

}  // namespace tickvm::js::intl
