#include "vm/intl/date_formatter.h"

#include <unicode/dtitvfmt.h>
#include <unicode/fpositer.h>
#include <unicode/gregocal.h>
#include <unicode/smpdtfmt.h>
#include <unicode/timezone.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "vm/builtins/calendar.h"
#include "vm/intl/date_pattern.h"
#include "vm/intl/icu_calls.h"
#include "vm/intl/supported_values.h"

namespace tickvm::js::intl {

// Shows ICU a FormatZone. ICU finds a zone's names by its id, and writes a zone that has none as
// an offset from GMT.
class ZoneAdapter : public icu::TimeZone {
 public:
  // `namesake` is ICU's own zone of that name, or null for a zone without names.
  ZoneAdapter(std::shared_ptr<const FormatZone> zone, std::shared_ptr<const icu::TimeZone> namesake)
      : zone_(std::move(zone)), namesake_(std::move(namesake)) {
    icu::UnicodeString id;
    setID(namesake_ ? namesake_->getID(id) : id);
  }

  // Not if the zone has moved since ICU's data was made, and left ICU's names behind.
  bool NamesFitAt(UDate utc) const {
    const int32_t daylight = DaylightAt(utc);
    if (daylight == 0) return true;
    if (!AgreesWithIcuAt(utc)) return daylight == kMsPerHour && zone_->rules()->IsDaylightAt(utc);
    // A zone that has made its summer offset its standard one agrees only in summer.
    constexpr double kHalfYear = 182 * kMsPerDay;
    return AgreesWithIcuAt(utc - kHalfYear) || AgreesWithIcuAt(utc + kHalfYear);
  }

  void getOffset(UDate time, UBool is_local, int32_t& standard, int32_t& daylight,
                 UErrorCode&) const override {
    const UDate utc = is_local ? time - zone_->OffsetAtLocal(time) : time;
    const int32_t offset = zone_->OffsetAt(utc);
    standard = namesake_ ? IcuOffsetAt(utc).standard : offset;
    daylight = offset - standard;
  }
  UBool inDaylightTime(UDate utc, UErrorCode&) const override { return DaylightAt(utc) != 0; }
  UBool useDaylightTime() const override { return namesake_ && namesake_->useDaylightTime(); }
  int32_t getRawOffset() const override {
    return namesake_ ? namesake_->getRawOffset() : zone_->OffsetAt(0);
  }
  ZoneAdapter* clone() const override { return new ZoneAdapter(*this); }
  UClassID getDynamicClassID() const override { return nullptr; }

  // Formatting uses none of these.
  int32_t getOffset(uint8_t, int32_t, int32_t, int32_t, uint8_t, int32_t,
                    UErrorCode& status) const override {
    status = U_UNSUPPORTED_ERROR;
    return 0;
  }
  int32_t getOffset(uint8_t, int32_t, int32_t, int32_t, uint8_t, int32_t, int32_t,
                    UErrorCode& status) const override {
    status = U_UNSUPPORTED_ERROR;
    return 0;
  }
  void setRawOffset(int32_t) override {}

 private:
  struct IcuOffset {
    int32_t standard = 0;
    int32_t daylight = 0;
  };

  IcuOffset IcuOffsetAt(UDate utc) const {
    IcuOffset offset;
    namesake_->getOffset(utc, /*local=*/false, offset.standard, offset.daylight, IcuStatus());
    return offset;
  }

  bool AgreesWithIcuAt(UDate utc) const {
    const IcuOffset offset = IcuOffsetAt(utc);
    return offset.standard + offset.daylight == zone_->OffsetAt(utc);
  }

  // How much of the offset is daylight saving, in the sense of ICU's names.
  int32_t DaylightAt(UDate utc) const {
    return namesake_ ? zone_->OffsetAt(utc) - IcuOffsetAt(utc).standard : 0;
  }

  std::shared_ptr<const FormatZone> zone_;
  std::shared_ptr<const icu::TimeZone> namesake_;
};

namespace {

std::string_view DatePartType(int32_t field) {
  switch (field) {
    case UDAT_ERA_FIELD:
      return "era";
    case UDAT_YEAR_FIELD:
    case UDAT_YEAR_WOY_FIELD:
    case UDAT_EXTENDED_YEAR_FIELD:
      return "year";
    case UDAT_YEAR_NAME_FIELD:
      return "yearName";
    case UDAT_RELATED_YEAR_FIELD:
      return "relatedYear";
    case UDAT_MONTH_FIELD:
    case UDAT_STANDALONE_MONTH_FIELD:
      return "month";
    case UDAT_DATE_FIELD:
      return "day";
    case UDAT_DAY_OF_WEEK_FIELD:
    case UDAT_DOW_LOCAL_FIELD:
    case UDAT_STANDALONE_DAY_FIELD:
      return "weekday";
    case UDAT_AM_PM_FIELD:
    case UDAT_AM_PM_MIDNIGHT_NOON_FIELD:
    case UDAT_FLEXIBLE_DAY_PERIOD_FIELD:
      return "dayPeriod";
    case UDAT_HOUR_OF_DAY0_FIELD:
    case UDAT_HOUR_OF_DAY1_FIELD:
    case UDAT_HOUR0_FIELD:
    case UDAT_HOUR1_FIELD:
      return "hour";
    case UDAT_MINUTE_FIELD:
      return "minute";
    case UDAT_SECOND_FIELD:
      return "second";
    case UDAT_FRACTIONAL_SECOND_FIELD:
      return "fractionalSecond";
    case UDAT_TIMEZONE_FIELD:
    case UDAT_TIMEZONE_GENERIC_FIELD:
    case UDAT_TIMEZONE_SPECIAL_FIELD:
    case UDAT_TIMEZONE_LOCALIZED_GMT_OFFSET_FIELD:
      return "timeZoneName";
    default:
      return {};
  }
}

// CLDR 42 put a narrow space before AM and PM. That broke so many programs that engines undo it.
void UsePlainSpaces(std::u16string& text) { std::ranges::replace(text, u'\u202F', u' '); }

icu::UnicodeString ToIcuText(const std::u16string& text) {
  return {text.data(), static_cast<int32_t>(text.size())};
}

std::u16string FromIcuText(const icu::UnicodeString& text) {
  return {text.getBuffer(), static_cast<size_t>(text.length())};
}

}  // namespace

struct PreparedPattern::IcuObjects {
  std::unique_ptr<icu::SimpleDateFormat> single;
  // Made on first use.
  std::unique_ptr<icu::DateIntervalFormat> range;
};

PreparedPattern::PreparedPattern() : icu_(std::make_unique<IcuObjects>()) {}
PreparedPattern::~PreparedPattern() = default;

Result<void> PreparedPattern::Open(Isolate& vm, const LanguageTag& locale,
                                   const std::u16string& pattern) {
  const std::string id = locale.IcuId();
  IcuStatus status;
  icu_->single =
      std::make_unique<icu::SimpleDateFormat>(ToIcuText(pattern), icu::Locale(id.c_str()), status);
  TRY(status.Check(vm));
  std::unique_ptr<icu::Calendar> calendar(icu_->single->getCalendar()->clone());
  // Date's calendar is Gregorian before 1582 too.
  if (auto* const gregorian = dynamic_cast<icu::GregorianCalendar*>(calendar.get())) {
    gregorian->setGregorianChange(-2 * kMaxTimeValue, status);
  }
  calendar_ = locale.Keyword("ca").value_or(CanonicalKeywordValue("ca", calendar->getType()));
  icu_->single->adoptCalendar(calendar.release());
  numbering_system_ = DefaultNumberingSystem(id);
  locale_ = locale;
  pattern_ = pattern;
  return status.Check(vm);
}

struct DateFormatter::Calendars {
  // Makes the calendar's zone have names only if they are right at all of these times.
  icu::Calendar& For(std::initializer_list<double> times) {
    const bool names_fit =
        named && std::ranges::all_of(times, [&](double time) { return named->NamesFitAt(time); });
    if (std::exchange(has_names, names_fit) != names_fit)
      calendar->setTimeZone(names_fit ? *named : nameless);
    return *calendar;
  }

  std::unique_ptr<icu::Calendar> calendar;
  ZoneAdapter nameless;
  // Only if the pattern shows a name.
  std::optional<ZoneAdapter> named{};
  bool has_names = false;
};

DateFormatter::DateFormatter(std::shared_ptr<PreparedPattern> prepared, const FormatZone& zone)
    : prepared_(std::move(prepared)) {
  const auto shared_zone = std::make_shared<const FormatZone>(zone);
  calendars_ = std::make_unique<Calendars>(
      Calendars{std::unique_ptr<icu::Calendar>(prepared_->icu_->single->getCalendar()->clone()),
                {shared_zone, nullptr}});
  calendars_->calendar->setTimeZone(calendars_->nameless);
  if (zone.rules() == nullptr || !ShowsZoneName(prepared_->pattern_)) return;
  const std::shared_ptr<const icu::TimeZone> namesake(
      icu::TimeZone::createTimeZone(icu::UnicodeString::fromUTF8(zone.name())));
  if (*namesake != icu::TimeZone::getUnknown()) calendars_->named.emplace(shared_zone, namesake);
}

DateFormatter::DateFormatter(DateFormatter&&) noexcept = default;
DateFormatter::~DateFormatter() = default;

Result<FormattedText> DateFormatter::Format(Isolate& vm, double time, Output output) {
  IcuStatus status;
  icu::Calendar& calendar = calendars_->For({time});
  calendar.setTime(time, status);
  icu::UnicodeString text;
  icu::FieldPositionIterator positions;
  prepared_->icu_->single->format(calendar, text, output == Output::kParts ? &positions : nullptr,
                                  status);
  TRY(status.Check(vm));
  FormattedText formatted{.text = FromIcuText(text)};
  UsePlainSpaces(formatted.text);
  for (icu::FieldPosition position; positions.next(position);) {
    formatted.fields.push_back(
        {DatePartType(position.getField()), position.getBeginIndex(), position.getEndIndex()});
  }
  return formatted;
}

Result<FormattedText> DateFormatter::FormatRange(Isolate& vm, double start, double end) {
  IcuStatus status;
  std::unique_ptr<icu::DateIntervalFormat>& format = prepared_->icu_->range;
  if (!format) {
    LanguageTag locale = prepared_->locale_;
    if (const Choice cycle = HourCycleOfPattern(prepared_->pattern_); !cycle.empty())
      locale.keywords["hc"] = cycle;
    format.reset(
        icu::DateIntervalFormat::createInstance(ToIcuText(SkeletonOfPattern(prepared_->pattern_)),
                                                icu::Locale(locale.IcuId().c_str()), status));
    TRY(status.Check(vm));
  }
  icu::Calendar& from = calendars_->For({start, end});
  const std::unique_ptr<icu::Calendar> to(from.clone());
  from.setTime(start, status);
  to->setTime(end, status);
  const icu::FormattedDateInterval range = format->formatToValue(from, *to, status);

  FormattedText formatted{.text = FromIcuText(range.toTempString(status))};
  UsePlainSpaces(formatted.text);
  FormattedText::Ends ends;
  for (icu::ConstrainedFieldPosition position; range.nextPosition(position, status);) {
    if (position.getCategory() == UFIELD_CATEGORY_DATE_INTERVAL_SPAN) {
      ends.at(position.getField()) = {.begin = position.getStart(), .end = position.getLimit()};
    } else {
      formatted.fields.push_back(
          {DatePartType(position.getField()), position.getStart(), position.getLimit()});
    }
  }
  TRY(status.Check(vm));
  // Two moments that read alike are written as either would be alone.
  if (ends[1].end == 0) formatted = TRY(Format(vm, start, Output::kParts));
  formatted.ends = ends;
  return formatted;
}

}  // namespace tickvm::js::intl
