// Intl.DateTimeFormat, and the `toLocale` methods of dates.
#include <absl/time/clock.h>

#include <cmath>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "vm/builtins/calendar.h"
#include "vm/builtins/date.h"
#include "vm/intl/classes.h"
#include "vm/intl/date_formatter.h"
#include "vm/intl/date_pattern.h"
#include "vm/intl/negotiation.h"
#include "vm/intl/supported_values.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/errors.h"

namespace tickvm::js::intl {
namespace {

Result<double> ToFormattableTime(Isolate& vm, double number) {
  const double time = TimeClip(number);
  if (std::isnan(time)) return ThrowRangeError(vm, "Invalid time value");
  return time;
}

Value ToOutput(Isolate& vm, const FormattedText& formatted, Output output) {
  return output == Output::kString ? Value(String::FromUtf16(vm, formatted.text))
                                   : formatted.ToParts(vm);
}

class DateTimeFormat {
 public:
  static constexpr bool kHasLegacyReceivers = true;

  static Result<DateTimeFormat> Create(Isolate& vm, Handle<> locales, Handle<> bag,
                                       DateParts required = DateParts::kBoth,
                                       DateParts usual = DateParts::kDate) {
    ResolvedLocale locale(TRY(ToLocaleList(vm, locales)));
    const Options options = TRY(Options::From(vm, bag, Options::Primitives::kWrap));
    TRY(options.CheckLocaleMatcher());
    locale.Settle("ca", TRY(options.Text("calendar", IsKeywordValue)), IsCalendar);
    locale.Settle("nu", TRY(options.Text("numberingSystem", IsKeywordValue)), IsNumberingSystem);
    const std::optional<bool> twelve_hours = TRY(options.Flag("hour12"));
    const Choice cycle = TRY(options.Choose("hourCycle", {"h11", "h12", "h23", "h24"}));
    if (!twelve_hours) {
      locale.Settle("hc", cycle.empty() ? std::nullopt : std::optional<std::string>(cycle),
                    IsHourCycle);
    }
    const std::optional<std::string> zone_name = TRY(options.Text("timeZone"));
    const FormatZone zone =
        zone_name ? TRY(FormatZone::Named(vm, *zone_name)) : FormatZone::Local(vm);
    DateRequest request = TRY(DateRequest::Read(options, required, usual));

    const std::string key = KeyOf({locale.effective().ToString(), request.Key(),
                                   !twelve_hours   ? ""
                                   : *twelve_hours ? "12"
                                                   : "24"});
    std::shared_ptr<PreparedPattern> prepared =
        TRY(Cached<PreparedPattern>(vm, key, [&](PreparedPattern& made) -> Result<void> {
          return made.Open(vm, locale.effective(),
                           TRY(request.ToPattern(vm, locale.effective(), twelve_hours)));
        }));
    return DateTimeFormat(locale.name(), std::move(request), std::move(prepared), zone);
  }

  void Describe(Record& record) const {
    record.Add("locale", locale_);
    record.Add("calendar", formatter_.prepared().calendar());
    record.Add("numberingSystem", formatter_.prepared().numbering_system());
    record.Add("timeZone", zone_name_);
    request_.Describe(record, formatter_.prepared().pattern());
  }

  // Undefined is now.
  Result<Value> Format(Isolate& vm, Handle<> date, Output output) {
    const double time = date->IsUndefined() ? static_cast<double>(absl::ToUnixMillis(absl::Now()))
                                            : TRY(ToNumber(vm, date));
    return ToOutput(vm, TRY(formatter_.Format(vm, TRY(ToFormattableTime(vm, time)), output)),
                    output);
  }

  Result<Value> FormatRange(Isolate& vm, Arguments args, Output output) {
    if (args[0]->IsUndefined() || args[1]->IsUndefined())
      return ThrowTypeError(vm, "A range needs a start and an end");
    const double first = TRY(ToNumber(vm, args[0]));
    const double second = TRY(ToNumber(vm, args[1]));
    const double start = TRY(ToFormattableTime(vm, first));
    const double end = TRY(ToFormattableTime(vm, second));
    return ToOutput(vm, TRY(formatter_.FormatRange(vm, start, end)), output);
  }

 private:
  DateTimeFormat(std::string locale, DateRequest request, std::shared_ptr<PreparedPattern> prepared,
                 const FormatZone& zone)
      : locale_(std::move(locale)),
        zone_name_(zone.name()),
        request_(std::move(request)),
        formatter_(std::move(prepared), zone) {}

  std::string locale_;
  std::string zone_name_;
  DateRequest request_;
  DateFormatter formatter_;
};

Result<Value> FormatDateToString(Isolate& vm, DateTimeFormat& format, Arguments args) {
  return format.Format(vm, args[0], Output::kString);
}

Result<Value> FormatDateToParts(Isolate& vm, Arguments args) {
  return TRY(ReceiverState<DateTimeFormat>(vm, args))->Format(vm, args[0], Output::kParts);
}

template <Output output>
Result<Value> FormatDateRange(Isolate& vm, Arguments args) {
  return TRY(ReceiverState<DateTimeFormat>(vm, args))->FormatRange(vm, args, output);
}

template <DateParts parts>
Result<Value> DateToLocaleString(Isolate& vm, Arguments args) {
  const Root time(vm, Value::Number(TRY(ReceiverAs<JSDate>(vm, args))->time()));
  if (std::isnan(time->AsNumber())) return String::FromLatin1(vm, "Invalid Date");
  // The host may change the local zone.
  const std::string variant = static_cast<char>(parts) + LocalTimeZone(vm).id();
  return WithService<DateTimeFormat>(
      vm, args[0], args[1], variant,
      [&] { return DateTimeFormat::Create(vm, args[0], args[1], parts, parts); },
      [&](DateTimeFormat& format) { return format.Format(vm, time, Output::kString); });
}

}  // namespace

void InstallDateTimeFormat(Isolate& vm, Installer& intl) {
  Installer prototype =
      InstallService(vm, intl, "DateTimeFormat", 0, ConstructLegacyService<DateTimeFormat>,
                     ResolvedOptions<DateTimeFormat>);
  prototype.Accessor("format", GetBoundMethod<DateTimeFormat, FormatDateToString, 1>);
  prototype.Method("formatToParts", 1, FormatDateToParts);
  prototype.Method("formatRange", 2, FormatDateRange<Output::kString>);
  prototype.Method("formatRangeToParts", 2, FormatDateRange<Output::kParts>);
}

void InstallDateLocaleMethods(Isolate& vm) {
  Installer prototype(vm, Intrinsic::kDatePrototype, "Date.prototype");
  prototype.Method("toLocaleString", 0, DateToLocaleString<DateParts::kBoth>);
  prototype.Method("toLocaleDateString", 0, DateToLocaleString<DateParts::kDate>);
  prototype.Method("toLocaleTimeString", 0, DateToLocaleString<DateParts::kTime>);
}

}  // namespace tickvm::js::intl
