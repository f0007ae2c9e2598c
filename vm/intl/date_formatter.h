// Writes moments by one of ICU's patterns. Its source is the only one to include ICU's C++ classes
// for dates, without which a calendar cannot be given our offsets.
#pragma once

#include <memory>
#include <string>

#include "vm/intl/format_zone.h"
#include "vm/intl/formatted_text.h"
#include "vm/intl/language_tag.h"

namespace tickvm::js::intl {

// A locale and a pattern. It is costly to make, and serves any zone.
class PreparedPattern {
 public:
  PreparedPattern();
  ~PreparedPattern();
  Result<void> Open(Isolate& vm, const LanguageTag& locale, const std::u16string& pattern);

  const std::u16string& pattern() const { return pattern_; }
  const std::string& calendar() const { return calendar_; }
  const std::string& numbering_system() const { return numbering_system_; }

 private:
  friend class DateFormatter;
  struct IcuObjects;

  LanguageTag locale_;
  std::u16string pattern_;
  std::string calendar_;
  std::string numbering_system_;
  std::unique_ptr<IcuObjects> icu_;
};

// Times are whole milliseconds within the range of dates. With Output::kString the text has no
// fields.
class DateFormatter {
 public:
  DateFormatter(std::shared_ptr<PreparedPattern> prepared, const FormatZone& zone);
  DateFormatter(DateFormatter&&) noexcept;
  ~DateFormatter();

  const PreparedPattern& prepared() const { return *prepared_; }

  Result<FormattedText> Format(Isolate& vm, double time, Output output);
  Result<FormattedText> FormatRange(Isolate& vm, double start, double end);

 private:
  struct Calendars;

  std::shared_ptr<PreparedPattern> prepared_;
  std::unique_ptr<Calendars> calendars_;
};

}  // namespace tickvm::js::intl
