// Time zones, by the system's zone data, and the one that a VM's local time is in.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>

namespace tickvm::js {

class Isolate;

// Times are milliseconds since 1970, within a few days of the range of dates.
class TimeZone {
 public:
  struct Offset {
    int32_t seconds;
    bool is_daylight;
  };
  using Rules = std::function<Offset(int64_t unix_seconds)>;

  // For an IANA name, such as "Europe/Paris". ICU's own data, which is older, serves only for a
  // zone that the system lacks.
  static std::optional<TimeZone> Named(const std::string& id);
  // What the variable TZ says now, or else /etc/localtime.
  static TimeZone OfProcess();

  // Has it keep the offsets of recent days, since finding one costs more than all else that a date
  // does. It and its copies then belong to one thread at a time.
  void RememberDays();

  // Empty for a zone that has no IANA name, such as a POSIX rule.
  const std::string& id() const { return id_; }
  // Milliseconds east of Greenwich.
  int32_t OffsetAt(double utc) const;
  // A local time that is skipped or repeated has the offset from before the change.
  int32_t OffsetAtLocal(double local) const;
  // In the sense of ICU's names: Ireland's data has its winter as the exception, and ICU its
  // summer.
  bool IsDaylightAt(double utc) const;
  // Such as "Central European Summer Time" or "GMT+05:00".
  std::string EnglishNameAt(double utc) const;

 private:
  TimeZone(std::string id, Rules rules) : id_(std::move(id)), rules_(std::move(rules)) {}

  std::string id_;
  Rules rules_;
};

// The process's zone, as it was when this VM first asked.
const TimeZone& LocalTimeZone(Isolate& vm);
// Makes the next use ask again.
void ForgetLocalTimeZone(Isolate& vm);

// NaN, and a time far outside the range of dates, give NaN.
double ToLocalTime(Isolate& vm, double utc);
double ToUtcTime(Isolate& vm, double local);
std::string TimeZoneNameAt(Isolate& vm, double utc);

}  // namespace tickvm::js
