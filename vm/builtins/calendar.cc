#include "vm/builtins/calendar.h"

#include <algorithm>
#include <cmath>

namespace tickvm::js {
namespace {

// No count of days brings a year beyond this back to a valid date with its precision intact.
constexpr double kMaxCalendarYear = 1e9;

// The calendar repeats every 400 years. Counting from 1 March 0000 puts each leap day last.
constexpr int64_t kDaysPer400Years = 146097;
constexpr int64_t kDaysFromMarchOfYear0 = 719468;

int64_t FloorDivide(int64_t dividend, int64_t divisor) {
  return dividend / divisor - (dividend % divisor < 0);
}

// In days since 1970. January is month 0.
int64_t FirstDayOfMonth(int64_t year, int month) {
  const int64_t years = year - (month < 2 ? 1 : 0);
  const int64_t leap_days =
      FloorDivide(years, 4) - FloorDivide(years, 100) + FloorDivide(years, 400);
  return 365 * years + leap_days + (153 * ((month + 10) % 12) + 2) / 5 - kDaysFromMarchOfYear0;
}

}  // namespace

double TimeFromFields(const DateFields& fields) {
  using enum DateFields::Index;
  if (!std::ranges::all_of(fields.values, [](double field) { return std::isfinite(field); })) {
    return NAN;
  }
  const auto whole = [&](DateFields::Index index) { return std::trunc(fields[index]); };
  const double year = whole(kYear) + std::floor(whole(kMonth) / 12);
  if (std::abs(year) > kMaxCalendarYear) return NAN;
  const bool is_in_year = whole(kMonth) >= 0 && whole(kMonth) < 12;
  const int month = is_in_year ? static_cast<int>(whole(kMonth))
                               : (static_cast<int>(std::fmod(whole(kMonth), 12)) + 12) % 12;
  const int64_t first_of_month = FirstDayOfMonth(static_cast<int64_t>(year), month);
  const double day = first_of_month + whole(kDay) - 1;
  const double time = whole(kHour) * kMsPerHour + whole(kMinute) * kMsPerMinute +
                      whole(kSecond) * kMsPerSecond + whole(kMillisecond);
  return day * kMsPerDay + time;
}

// absl::CivilDay would find the year by a loop, at several times the cost of a whole getter.
DateFields FieldsFromTime(double time) {
  const int64_t days = FloorDivide(static_cast<int64_t>(time), kMsPerDay);
  const int64_t ms = static_cast<int64_t>(time) - days * kMsPerDay;

  const int64_t quarter_days = 4 * (days + kDaysFromMarchOfYear0) + 3;
  const int64_t century = FloorDivide(quarter_days, kDaysPer400Years);
  const int64_t quarters_into_century = (quarter_days - century * kDaysPer400Years) | 3;
  constexpr int64_t kQuarterDaysPerYear = 4 * 365 + 1;
  const int64_t day_of_year = quarters_into_century % kQuarterDaysPerYear / 4;
  // From March on, every five months have 153 days.
  const int64_t months_from_march = (5 * day_of_year + 2) / 153;
  const int64_t month = (months_from_march + 2) % 12;
  const int64_t year = 100 * century + quarters_into_century / kQuarterDaysPerYear + (month < 2);

  DateFields fields;
  std::ranges::copy(
      std::array{year, month, day_of_year - (153 * months_from_march + 2) / 5 + 1, ms / kMsPerHour,
                 ms / kMsPerMinute % 60, ms / kMsPerSecond % 60, ms % kMsPerSecond},
      fields.values.begin());
  return fields;
}

int WeekDayOf(double time) {
  constexpr int64_t kThursday = 4;
  const int64_t days = FloorDivide(static_cast<int64_t>(time), kMsPerDay) + kThursday;
  return static_cast<int>(days - 7 * FloorDivide(days, 7));
}

double TimeClip(double time) {
  // Adding zero turns -0 into 0.
  return std::abs(time) <= kMaxTimeValue ? std::trunc(time) + 0.0 : NAN;
}

}  // namespace tickvm::js
