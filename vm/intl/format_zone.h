// The time zone in which a DateTimeFormat shows times. Its offsets are Date's, from the system's
// zone data; ICU's own data, which is often years older, supplies only the names.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "vm/base/result.h"
#include "vm/builtins/time_zone.h"

namespace tickvm::js::intl {

class FormatZone {
 public:
  static FormatZone Local(Isolate& vm);
  // An IANA name in any case, or an offset such as "+05:30". Else a RangeError.
  static Result<FormatZone> Named(Isolate& vm, const std::string& name);

  // Canonical, as `resolvedOptions` gives it.
  const std::string& name() const { return name_; }
  // Null for a fixed offset.
  const TimeZone* rules() const { return rules_ ? &*rules_ : nullptr; }
  // In milliseconds, as those of TimeZone.
  int32_t OffsetAt(double utc) const { return rules_ ? rules_->OffsetAt(utc) : fixed_offset_; }
  int32_t OffsetAtLocal(double local) const {
    return rules_ ? rules_->OffsetAtLocal(local) : fixed_offset_;
  }

 private:
  std::string name_;
  std::optional<TimeZone> rules_;
  int32_t fixed_offset_ = 0;
};

}  // namespace tickvm::js::intl
