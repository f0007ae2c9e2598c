#include "vm/builtins/time_zone.h"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/ascii.h>
#include <absl/strings/str_format.h>
#include <absl/time/time.h>
#include <unicode/locid.h>
#include <unicode/timezone.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <memory>
#include <string_view>
#include <utility>

#include "vm/builtins/calendar.h"
#include "vm/heap/isolate.h"

namespace tickvm::js {
namespace {

int64_t UnixSecondsOf(double utc) { return static_cast<int64_t>(std::floor(utc / kMsPerSecond)); }

// Scripts choose names, and a name is a path, so it must not lead out of the zone directory.
bool LooksLikeZoneName(std::string_view id) {
  const auto is_allowed = [](char c) {
    return absl::ascii_isalnum(c) || c == '/' || c == '_' || c == '-' || c == '+';
  };
  return !id.empty() && absl::ascii_isupper(id.front()) && std::ranges::all_of(id, is_allowed);
}

// "Europe/Paris" for a path that leads to "/usr/share/zoneinfo/Europe/Paris"; or empty.
std::string ZoneNameOfFile(const std::string& path) {
  constexpr std::string_view kDirectory = "/zoneinfo/";
  std::error_code not_a_link;
  const std::string target = std::filesystem::read_symlink(path, not_a_link);
  const std::string& file = not_a_link ? path : target;
  const size_t at = file.rfind(kDirectory);
  return at == std::string::npos ? "" : file.substr(at + kDirectory.size());
}

// Null if ICU has no such zone.
std::shared_ptr<const icu::TimeZone> FindIcuZone(const std::string& id) {
  icu::UnicodeString canonical;
  UBool is_named = false;
  UErrorCode status = U_ZERO_ERROR;
  const icu::UnicodeString name = icu::UnicodeString::fromUTF8(id);
  icu::TimeZone::getCanonicalID(name, canonical, is_named, status);
  if (U_FAILURE(status) || !is_named) return nullptr;
  return std::shared_ptr<const icu::TimeZone>(icu::TimeZone::createTimeZone(name));
}

TimeZone::Offset OffsetInIcuZone(const icu::TimeZone& zone, int64_t seconds) {
  int32_t standard = 0;
  int32_t daylight = 0;
  UErrorCode status = U_ZERO_ERROR;
  zone.getOffset(static_cast<double>(seconds * kMsPerSecond), false, standard, daylight, status);
  return {static_cast<int32_t>((standard + daylight) / kMsPerSecond), daylight != 0};
}

// Empty if the system has no such file.
TimeZone::Rules RulesOfZoneFile(const std::string& name_or_path) {
  absl::TimeZone zone;
  if (!absl::LoadTimeZone(name_or_path, &zone)) return nullptr;
  return [zone](int64_t seconds) -> TimeZone::Offset {
    const absl::TimeZone::CivilInfo civil = zone.At(absl::FromUnixSeconds(seconds));
    return {civil.offset, civil.is_dst};
  };
}

// Only the C library reads a rule such as "CET-1CEST,M3.5.0,M10.5.0/3", and only from TZ.
TimeZone::Rules RulesOfCLibrary() {
  tzset();
  return [](int64_t seconds) -> TimeZone::Offset {
    const auto time = static_cast<std::time_t>(seconds);
    std::tm fields{};
    localtime_r(&time, &fields);
    return {static_cast<int32_t>(fields.tm_gmtoff), fields.tm_isdst > 0};
  };
}

class LocalZone : public Extension {
 public:
  explicit LocalZone(Isolate&) {}

  const TimeZone& zone() {
    if (!zone_) {
      zone_ = TimeZone::OfProcess();
      zone_->RememberDays();
    }
    return *zone_;
  }
  void Forget() {
    zone_.reset();
    last_time_ = NAN;
    names_.clear();
  }

  // Programs read the fields of one date in a row, so the last answer is kept.
  int32_t OffsetAt(double utc) {
    if (std::exchange(last_time_, utc) != utc) last_offset_ = zone().OffsetAt(utc);
    return last_offset_;
  }
  const std::string& NameAt(double utc) {
    // One offset can be daylight time in one year and standard time in another.
    const auto year = static_cast<int32_t>(FieldsFromTime(utc)[DateFields::kYear]);
    constexpr size_t kMaxNames = 512;
    if (names_.size() > kMaxNames) names_.clear();
    std::string& name = names_[{OffsetAt(utc), year}];
    if (name.empty()) name = zone().EnglishNameAt(utc);
    return name;
  }

 private:
  std::optional<TimeZone> zone_;
  double last_time_ = NAN;
  int32_t last_offset_ = 0;
  // By offset and year.
  absl::flat_hash_map<std::pair<int32_t, int32_t>, std::string> names_;
};

bool IsNearRangeOfDates(double time) { return std::abs(time) <= kMaxTimeValue + kMsPerDay; }

}  // namespace

std::optional<TimeZone> TimeZone::Named(const std::string& id) {
  if (!LooksLikeZoneName(id)) return std::nullopt;
  if (Rules rules = RulesOfZoneFile(id)) return TimeZone(id, std::move(rules));
  std::shared_ptr<const icu::TimeZone> zone = FindIcuZone(id);
  if (zone == nullptr) return std::nullopt;
  return TimeZone(id, [zone](int64_t seconds) { return OffsetInIcuZone(*zone, seconds); });
}

TimeZone TimeZone::OfProcess() {
  const char* const variable = std::getenv("TZ");
  std::string setting = variable != nullptr ? variable : "/etc/localtime";
  if (setting.starts_with(':')) setting.erase(0, 1);
  if (setting.empty()) setting = "UTC";
  if (setting.starts_with('/')) {
    Rules rules = RulesOfZoneFile(setting);
    return rules ? TimeZone(ZoneNameOfFile(setting), std::move(rules)) : *Named("UTC");
  }
  std::optional<TimeZone> named = Named(setting);
  return named ? *std::move(named) : TimeZone("", RulesOfCLibrary());
}

// No zone changes and changes back within a day, so a day that ends as it begins has one offset.
void TimeZone::RememberDays() {
  struct Day {
    int64_t start = 1;  // No day starts then.
    // Empty if the day has a change, or has been asked about only once.
    std::optional<Offset> offset;
  };
  constexpr int64_t kSecondsPerDay = kMsPerDay / kMsPerSecond;
  using Days = std::array<Day, 509>;
  rules_ = [rules = std::move(rules_), days = std::make_shared<Days>()](int64_t seconds) {
    const int64_t start = seconds - (seconds % kSecondsPerDay + kSecondsPerDay) % kSecondsPerDay;
    Day& day = (*days)[static_cast<uint64_t>(start / kSecondsPerDay) % days->size()];
    if (day.start != start) {
      day = {start, std::nullopt};
    } else if (!day.offset) {
      const Offset first = rules(start);
      const Offset last = rules(start + kSecondsPerDay - 1);
      if (first.seconds == last.seconds && first.is_daylight == last.is_daylight)
        day.offset = first;
    }
    return day.offset ? *day.offset : rules(seconds);
  };
}

int32_t TimeZone::OffsetAt(double utc) const {
  return static_cast<int32_t>(rules_(UnixSecondsOf(utc)).seconds * kMsPerSecond);
}

// No offset is as large as a day, so the instant lies between these two looks.
int32_t TimeZone::OffsetAtLocal(double local) const {
  const int32_t before = OffsetAt(local - kMsPerDay);
  const int32_t then = OffsetAt(local - before);
  const bool is_after_change = then != before && OffsetAt(local - then) == then;
  return is_after_change ? then : before;
}

bool TimeZone::IsDaylightAt(double utc) const {
  const Offset offset = rules_(UnixSecondsOf(utc));
  const std::shared_ptr<const icu::TimeZone> zone = FindIcuZone(id_);
  if (zone == nullptr) return offset.is_daylight;
  const Offset of_icu = OffsetInIcuZone(*zone, UnixSecondsOf(utc));
  // A zone that has made its summer offset its standard one still agrees with ICU in summer.
  constexpr double kHalfYear = 182 * kMsPerDay;
  const bool has_seasons =
      OffsetAt(utc - kHalfYear) != OffsetAt(utc) || OffsetAt(utc + kHalfYear) != OffsetAt(utc);
  return (has_seasons && of_icu.seconds == offset.seconds ? of_icu : offset).is_daylight;
}

std::string TimeZone::EnglishNameAt(double utc) const {
  const int32_t offset = OffsetAt(utc);
  if (const std::shared_ptr<const icu::TimeZone> zone = FindIcuZone(id_)) {
    const bool daylight = IsDaylightAt(utc);
    // A zone that has moved since ICU's data was made has left ICU's name behind.
    const int32_t savings = daylight ? std::max<int32_t>(zone->getDSTSavings(), kMsPerHour) : 0;
    const Offset of_icu = OffsetInIcuZone(*zone, UnixSecondsOf(utc));
    if (zone->getRawOffset() + savings == offset ||
        (of_icu.seconds * kMsPerSecond == offset && of_icu.is_daylight == daylight)) {
      icu::UnicodeString text;
      std::string name;
      return zone->getDisplayName(daylight, icu::TimeZone::LONG, icu::Locale::getEnglish(), text)
          .toUTF8String(name);
    }
  }
  const int64_t minutes = std::abs(offset) / kMsPerMinute;
  return absl::StrFormat("GMT%c%02d:%02d", offset < 0 ? '-' : '+', minutes / 60, minutes % 60);
}

const TimeZone& LocalTimeZone(Isolate& vm) { return vm.extension<LocalZone>().zone(); }

void ForgetLocalTimeZone(Isolate& vm) { vm.extension<LocalZone>().Forget(); }

double ToLocalTime(Isolate& vm, double utc) {
  return IsNearRangeOfDates(utc) ? utc + vm.extension<LocalZone>().OffsetAt(utc) : NAN;
}

double ToUtcTime(Isolate& vm, double local) {
  return IsNearRangeOfDates(local) ? local - LocalTimeZone(vm).OffsetAtLocal(local) : NAN;
}

std::string TimeZoneNameAt(Isolate& vm, double utc) {
  return vm.extension<LocalZone>().NameAt(utc);
}

}  // namespace tickvm::js
