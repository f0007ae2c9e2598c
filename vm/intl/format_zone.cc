#include "vm/intl/format_zone.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_format.h>
#include <absl/time/clock.h>
#include <unicode/ucal.h>
#include <unicode/uenum.h>

#include <algorithm>
#include <cstdlib>

#include "vm/base/utf.h"
#include "vm/builtins/calendar.h"
#include "vm/intl/cache.h"
#include "vm/intl/icu_calls.h"

namespace tickvm::js::intl {
namespace {

// "+05", "+0530" or "+05:30".
std::optional<int32_t> ParseZoneOffset(std::string text) {
  if (text.size() == 6 && text[3] == ':') text.erase(3, 1);
  if (text.size() == 3) text += "00";
  if (text.size() != 5 || (text[0] != '+' && text[0] != '-') ||
      !std::all_of(text.begin() + 1, text.end(), absl::ascii_isdigit)) {
    return std::nullopt;
  }
  const int hours = std::stoi(text.substr(1, 2));
  const int minutes = std::stoi(text.substr(3));
  if (hours > 23 || minutes > 59) return std::nullopt;
  return (text[0] == '-' ? -1 : 1) * (hours * kMsPerHour + minutes * kMsPerMinute);
}

std::string ZoneOffsetText(int32_t offset) {
  const int64_t minutes = std::abs(offset) / kMsPerMinute;
  return absl::StrFormat("%c%02d:%02d", offset < 0 ? '-' : '+', minutes / 60, minutes % 60);
}

// As ICU spells it; or as it is, for a zone that is newer than ICU's data.
std::string RespellZoneName(const std::string& name) {
  IcuStatus status;
  const IcuHandle<UEnumeration, uenum_close> ids(ucal_openTimeZones(status));
  while (const char* const id = uenum_next(ids.get(), nullptr, status)) {
    if (absl::EqualsIgnoreCase(id, name)) return id;
  }
  return name;
}

std::string CanonicalZoneName(const std::string& name) {
  const std::u16string wide = Utf8ToUtf16(name);
  const std::string canonical =
      Utf16ToUtf8(ReadIcuString<char16_t>([&](char16_t* out, int32_t room, UErrorCode* status) {
        return ucal_getCanonicalTimeZoneID(wide.c_str(), -1, out, room, nullptr, status);
      }));
  if (canonical == "Etc/UTC" || canonical == "Etc/GMT") return "UTC";
  return canonical.empty() ? name : canonical;
}

}  // namespace

FormatZone FormatZone::Local(Isolate& vm) {
  FormatZone zone;
  zone.rules_ = LocalTimeZone(vm);
  const std::string& id = zone.rules_->id();
  // A rule with no name is known by the offset that it has now.
  zone.name_ =
      id.empty()
          ? ZoneOffsetText(zone.OffsetAt(static_cast<double>(absl::ToUnixMillis(absl::Now()))))
          : CanonicalZoneName(id);
  return zone;
}

Result<FormatZone> FormatZone::Named(Isolate& vm, const std::string& name) {
  return *TRY(Cached<FormatZone>(vm, name, [&](FormatZone& zone) -> Result<void> {
    if (const std::optional<int32_t> offset = ParseZoneOffset(name)) {
      zone.fixed_offset_ = *offset;
      zone.name_ = ZoneOffsetText(*offset);
      return {};
    }
    zone.rules_ = TimeZone::Named(name);
    if (!zone.rules_) zone.rules_ = TimeZone::Named(RespellZoneName(name));
    if (!zone.rules_) return ThrowRangeError(vm, "Invalid time zone specified: ", name);
    zone.name_ = CanonicalZoneName(zone.rules_->id());
    return {};
  }));
}

}  // namespace tickvm::js::intl
