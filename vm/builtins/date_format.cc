#include <cmath>
#include <cstdlib>

#include "vm/builtins/calendar.h"
#include "vm/builtins/date_text.h"
#include "vm/builtins/time_zone.h"

namespace tickvm::js {
namespace {

// Each public method appends, and returns the printer.
class DatePrinter {
 public:
  explicit DatePrinter(double time) : fields_(FieldsFromTime(time)), week_day_(WeekDayOf(time)) {
    constexpr size_t kUsualLength = 72;
    text_.reserve(kUsualLength);
  }

  DatePrinter& Text(std::string_view text) {
    for (const char c : text) text_ += c;
    return *this;
  }
  DatePrinter& Date() {
    return WeekDay().Text(" ").Month().Text(" ").Padded(kDay).Text(" ").Year();
  }
  DatePrinter& Clock() { return Padded(kHour).MinutesAndSeconds(); }
  DatePrinter& Zone(Isolate& vm, double time) {
    const auto offset = static_cast<int64_t>(ToLocalTime(vm, time) - time);
    const auto minutes = static_cast<int>(std::abs(offset) / kMsPerMinute);
    Text(offset < 0 ? " GMT-" : " GMT+").Number(minutes / 60, 2).Number(minutes % 60, 2);
    return Text(" (").Text(TimeZoneNameAt(vm, time)).Text(")");
  }
  DatePrinter& LocaleDate() {
    Number(Get(kMonth) + 1).Text("/").Number(Get(kDay)).Text("/");
    return Number(Get(kYear) > 0 ? Get(kYear) : 1 - Get(kYear));
  }
  DatePrinter& LocaleClock() {
    return Number((Get(kHour) + 11) % 12 + 1)
        .MinutesAndSeconds()
        .Text(Get(kHour) < 12 ? " AM" : " PM");
  }
  DatePrinter& Utc() {
    WeekDay().Text(", ").Padded(kDay).Text(" ").Month().Text(" ").Year();
    return Text(" ").Clock().Text(" GMT");
  }
  DatePrinter& Iso() {
    const int year = Get(kYear);
    if (year >= 0 && year <= 9999) {
      Year();
    } else {
      Text(year < 0 ? "-" : "+").Number(std::abs(year), 6);
    }
    Text("-").Number(Get(kMonth) + 1, 2).Text("-").Padded(kDay);
    return Text("T").Clock().Text(".").Number(Get(kMillisecond), 3).Text("Z");
  }
  std::string Finish() { return std::move(text_); }

 private:
  using enum DateFields::Index;

  int Get(DateFields::Index index) const { return static_cast<int>(fields_[index]); }
  // `number` is not negative.
  DatePrinter& Number(int number, int least_digits = 1) {
    if (number >= 10 || least_digits > 1) Number(number / 10, least_digits - 1);
    text_ += static_cast<char>('0' + number % 10);
    return *this;
  }
  DatePrinter& Padded(DateFields::Index index) { return Number(Get(index), 2); }
  DatePrinter& MinutesAndSeconds() { return Text(":").Padded(kMinute).Text(":").Padded(kSecond); }
  DatePrinter& Year() { return Text(Get(kYear) < 0 ? "-" : "").Number(std::abs(Get(kYear)), 4); }
  DatePrinter& Month() { return Text(kMonthNames[Get(kMonth)]); }
  DatePrinter& WeekDay() {
    return Text(std::array{"Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"}[week_day_]);
  }

  DateFields fields_;
  int week_day_;
  std::string text_;
};

}  // namespace

std::string FormatDate(Isolate& vm, double time, DateLayout layout) {
  using enum DateLayout;
  if (std::isnan(time)) return "Invalid Date";
  DatePrinter printer(layout == kUtc || layout == kIso ? time : ToLocalTime(vm, time));
  switch (layout) {
    case kDateAndTime:
      return printer.Date().Text(" ").Clock().Zone(vm, time).Finish();
    case kDate:
      return printer.Date().Finish();
    case kTime:
      return printer.Clock().Zone(vm, time).Finish();
    case kLocaleDateAndTime:
      return printer.LocaleDate().Text(", ").LocaleClock().Finish();
    case kLocaleDate:
      return printer.LocaleDate().Finish();
    case kLocaleTime:
      return printer.LocaleClock().Finish();
    case kUtc:
      return printer.Utc().Finish();
    case kIso:
      break;
  }
  return printer.Iso().Finish();
}

}  // namespace tickvm::js
