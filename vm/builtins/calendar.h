// Time values, which are milliseconds since 1970 or NaN, and their fields in the Gregorian
// calendar.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace tickvm::js {

inline constexpr int64_t kMsPerSecond = 1000;
inline constexpr int64_t kMsPerMinute = 60 * kMsPerSecond;
inline constexpr int64_t kMsPerHour = 60 * kMsPerMinute;
inline constexpr int64_t kMsPerDay = 24 * kMsPerHour;
inline constexpr double kMaxTimeValue = 8.64e15;

inline constexpr std::array<std::string_view, 12> kMonthNames = {
    "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};

// In the order of the Date constructor's parameters. Months count from 0, and days from 1.
struct DateFields {
  enum Index : uint8_t { kYear, kMonth, kDay, kHour, kMinute, kSecond, kMillisecond, kCount };

  double& operator[](size_t index) { return values[index]; }
  double operator[](size_t index) const { return values[index]; }

  std::array<double, kCount> values = {0, 0, 1, 0, 0, 0, 0};
};

// The fields may be any numbers: month 12 is January of the next year.
double TimeFromFields(const DateFields& fields);
// `time` is not NaN in these two. Sunday is day 0.
DateFields FieldsFromTime(double time);
int WeekDayOf(double time);
// A whole number within the range of dates, or NaN.
double TimeClip(double time);

}  // namespace tickvm::js
