// Turns DateTimeFormat's options into one of ICU's patterns, such as "M/d/y, h:mm a", and a
// pattern back into the options that `resolvedOptions` lists.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "vm/intl/language_tag.h"
#include "vm/intl/options.h"
#include "vm/intl/service.h"

namespace tickvm::js::intl {

// Which parts of a moment a method shows unless it is told.
enum class DateParts : uint8_t { kDate, kTime, kBoth };

// What a script has asked to see: either some components, or the two styles.
class DateRequest {
 public:
  // Unless some component of `required` is asked for, those of `usual` are added.
  static Result<DateRequest> Read(const Options& options, DateParts required, DateParts usual);

  // The locale has the calendar, numbering system and hour cycle that have been settled.
  // `twelve_hours` overrides the last.
  Result<std::u16string> ToPattern(Isolate& vm, const LanguageTag& locale,
                                   std::optional<bool> twelve_hours) const;
  // Differs between any two requests.
  std::string Key() const { return KeyOf({skeleton_, date_style_, time_style_}); }
  void Describe(Record& record, std::u16string_view pattern) const;

 private:
  bool has_style() const { return !date_style_.empty() || !time_style_.empty(); }

  // In ICU's letters, with H for the hour in any cycle.
  std::string skeleton_;
  Choice date_style_;
  Choice time_style_;
};

// Such as "h23".
bool IsHourCycle(const std::string& name);
Result<Choice> UsualHourCycle(Isolate& vm, const LanguageTag& locale);
// Empty if the pattern shows no hour.
Choice HourCycleOfPattern(std::u16string_view pattern);
bool ShowsZoneName(std::u16string_view pattern);
// Its fields without their order or the text between them.
std::u16string SkeletonOfPattern(std::u16string_view pattern);

}  // namespace tickvm::js::intl
