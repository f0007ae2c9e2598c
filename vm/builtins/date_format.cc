#include <absl/strings/str_format.h>

#include <cmath>
#include <cstdlib>

#include "vm/builtins/calendar.h"
#include "vm/builtins/date_text.h"
#include "vm/builtins/time_zone.h"

namespace tickvm::js {
namespace {

class DatePrinter {
 public:
  explicit DatePrinter(double time) : fields_(FieldsFromTime(time)), week_day_(WeekDayOf(time)) {}

  std::string Date() const {
    return absl::StrFormat("%s %s %02d %s", WeekDay(), Month(), Get(kDay), Year());
  }
  std::string Clock() const {
    return absl::StrFormat("%02d:%02d:%02d", Get(kHour), Get(kMinute), Get(kSecond));
  }
  std::string LocaleDate() const {
    return absl::StrFormat("%d/%d/%d", Get(kMonth) + 1, Get(kDay),
                           Get(kYear) > 0 ? Get(kYear) : 1 - Get(kYear));
  }
  std::string LocaleClock() const {
    return absl::StrFormat("%d:%02d:%02d %s", (Get(kHour) + 11) % 12 + 1, Get(kMinute),
                           Get(kSecond), Get(kHour) < 12 ? "AM" : "PM");
  }
  std::string Utc() const {
    return absl::StrFormat("%s, %02d %s %s %s GMT", WeekDay(), Get(kDay), Month(), Year(), Clock());
  }
  std::string Iso() const {
    const int year = Get(kYear);
    return absl::StrFormat("%s-%02d-%02dT%s.%03dZ",
                           year >= 0 && year <= 9999 ? Year() : absl::StrFormat("%+07d", year),
                           Get(kMonth) + 1, Get(kDay), Clock(), Get(kMillisecond));
  }

 private:
  using enum DateFields::Index;

  int Get(DateFields::Index index) const { return static_cast<int>(fields_[index]); }
  std::string Year() const {
    return absl::StrFormat("%s%04d", Get(kYear) < 0 ? "-" : "", std::abs(Get(kYear)));
  }
  std::string Month() const { return std::string(kMonthNames[Get(kMonth)]); }
  const char* WeekDay() const {
    return std::array{"Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"}[week_day_];
  }

  DateFields fields_;
  int week_day_;
};

std::string DescribeTimeZone(Isolate& vm, double time) {
  const auto offset = static_cast<int64_t>(ToLocalTime(vm, time) - time);
  const int64_t minutes = std::abs(offset) / kMsPerMinute;
  return absl::StrFormat(" GMT%c%02d%02d (%s)", offset < 0 ? '-' : '+', minutes / 60, minutes % 60,
                         TimeZoneNameAt(vm, time));
}

}  // namespace

std::string FormatDate(Isolate& vm, double time, DateLayout layout) {
  using enum DateLayout;
  if (std::isnan(time)) return "Invalid Date";
  const DatePrinter printer(layout == kUtc || layout == kIso ? time : ToLocalTime(vm, time));
  switch (layout) {
    case kDateAndTime:
      return printer.Date() + " " + printer.Clock() + DescribeTimeZone(vm, time);
    case kDate:
      return printer.Date();
    case kTime:
      return printer.Clock() + DescribeTimeZone(vm, time);
    case kLocaleDateAndTime:
      return printer.LocaleDate() + ", " + printer.LocaleClock();
    case kLocaleDate:
      return printer.LocaleDate();
    case kLocaleTime:
      return printer.LocaleClock();
    case kUtc:
      return printer.Utc();
    case kIso:
      break;
  }
  return printer.Iso();
}

}  // namespace tickvm::js
