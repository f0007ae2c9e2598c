#include "vm/builtins/time_zone.h"

#include <unicode/basictz.h>
#include <unicode/locid.h>

#include <cmath>
#include <memory>

#include "vm/builtins/calendar.h"
#include "vm/heap/isolate.h"

namespace tickvm::js {
namespace {

class LocalTimeZone : public Extension {
 public:
  explicit LocalTimeZone(Isolate&)
      : zone_(static_cast<icu::BasicTimeZone*>(icu::TimeZone::createDefault())) {}

  int32_t OffsetAt(double utc) {
    Look(utc);
    return standard_ + daylight_;
  }

  int32_t OffsetAtLocal(double local) const {
    int32_t standard = 0;
    int32_t daylight = 0;
    UErrorCode status = U_ZERO_ERROR;
    zone_->getOffsetFromLocal(local, UCAL_TZ_LOCAL_FORMER, UCAL_TZ_LOCAL_FORMER, standard, daylight,
                              status);
    return standard + daylight;
  }

  const std::string& NameAt(double utc) {
    Look(utc);
    std::string& name = names_[daylight_ != 0];
    if (name.empty()) {
      icu::UnicodeString text;
      zone_->getDisplayName(daylight_ != 0, icu::TimeZone::LONG, icu::Locale::getEnglish(), text)
          .toUTF8String(name);
    }
    return name;
  }

 private:
  // Programs read the fields of one date in a row, so the last answer is kept.
  void Look(double utc) {
    if (utc == last_time_) return;
    UErrorCode status = U_ZERO_ERROR;
    zone_->getOffset(utc, false, standard_, daylight_, status);
    last_time_ = utc;
  }

  const std::unique_ptr<icu::BasicTimeZone> zone_;
  double last_time_ = NAN;
  int32_t standard_ = 0;
  int32_t daylight_ = 0;
  std::string names_[2];
};

bool IsNearRangeOfDates(double time) { return std::abs(time) <= kMaxTimeValue + kMsPerDay; }

}  // namespace

double ToLocalTime(Isolate& vm, double utc) {
  return IsNearRangeOfDates(utc) ? utc + vm.extension<LocalTimeZone>().OffsetAt(utc) : NAN;
}

double ToUtcTime(Isolate& vm, double local) {
  if (!IsNearRangeOfDates(local)) return NAN;
  return local - vm.extension<LocalTimeZone>().OffsetAtLocal(local);
}

std::string TimeZoneNameAt(Isolate& vm, double utc) {
  return vm.extension<LocalTimeZone>().NameAt(utc);
}

}  // namespace tickvm::js
