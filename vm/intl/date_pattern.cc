#include "vm/intl/date_pattern.h"

#include <unicode/udat.h>
#include <unicode/udatpg.h>

#include <algorithm>
#include <array>
#include <memory>
#include <string_view>

#include "vm/intl/icu_calls.h"

namespace tickvm::js::intl {
namespace {

using IcuPatternGenerator = IcuHandle<UDateTimePatternGenerator, udatpg_close>;

// In the order of UDateFormatHourCycle.
constexpr std::array<Choice, 4> kHourCycles = {"h11", "h12", "h23", "h24"};
constexpr std::u16string_view kHourLetters = u"KhHk";

struct Component {
  std::string_view name;
  // The first is the one to ask for.
  std::u16string_view letters;
  // By the length of a run of those letters, from one.
  std::array<Choice, 6> widths;
  // Asking for it shows that a script has chosen what it wants of these parts.
  std::optional<DateParts> decides;
};

// In the order of reading. Fractional seconds and the zone's name follow, and fit no such table.
constexpr Component kComponents[] = {
    {"weekday", u"Ece", {"short", "short", "short", "long", "narrow", "short"}, DateParts::kDate},
    {"era", u"G", {"short", "short", "short", "long", "narrow"}, std::nullopt},
    {"year", u"yYuUr", {"numeric", "2-digit", "numeric", "numeric"}, DateParts::kDate},
    {"month", u"ML", {"numeric", "2-digit", "short", "long", "narrow"}, DateParts::kDate},
    {"day", u"d", {"numeric", "2-digit"}, DateParts::kDate},
    {"dayPeriod", u"Bb", {"short", "short", "short", "long", "narrow"}, DateParts::kTime},
    {"hour", u"HhKk", {"numeric", "2-digit"}, DateParts::kTime},
    {"minute", u"m", {"numeric", "2-digit"}, DateParts::kTime},
    {"second", u"s", {"numeric", "2-digit"}, DateParts::kTime}};

struct ZoneNameStyle {
  Choice name;
  std::string_view letters;
};

constexpr ZoneNameStyle kZoneNameStyles[] = {{"short", "z"},        {"long", "zzzz"},
                                             {"shortOffset", "O"},  {"longOffset", "OOOO"},
                                             {"shortGeneric", "v"}, {"longGeneric", "vvvv"}};

// The first run of any of `letters` outside quotes, or nothing.
std::u16string_view FindField(std::u16string_view pattern, std::u16string_view letters) {
  bool is_quoted = false;
  for (size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] == '\'') is_quoted = !is_quoted;
    if (is_quoted || letters.find(pattern[i]) == letters.npos) continue;
    return pattern.substr(i, pattern.find_first_not_of(pattern[i], i) - i);
  }
  return {};
}

std::u16string WithHourCycle(std::u16string pattern, Choice cycle) {
  const char16_t letter = kHourLetters[std::ranges::find(kHourCycles, cycle) - kHourCycles.begin()];
  const std::u16string_view hour = FindField(pattern, kHourLetters);
  if (!hour.empty())
    std::fill_n(pattern.begin() + (hour.data() - pattern.data()), hour.size(), letter);
  return pattern;
}

bool IsTwelveHourCycle(Choice cycle) { return cycle == "h11" || cycle == "h12"; }

// Gives the component's part of a skeleton.
Result<std::string> ReadComponent(const Options& options, const Component& component) {
  const Root value(options.vm(), TRY(options.Read(component.name)));
  if (value->IsUndefined()) return std::string();
  const auto& widths = component.widths;
  const bool has_numbers = widths[0] == "numeric";
  const bool has_words = widths[2] == "short";
  const Choice width =
      TRY(!has_words     ? options.ToChoice(component.name, value, {"2-digit", "numeric"})
          : !has_numbers ? options.ToChoice(component.name, value, {"narrow", "short", "long"})
                         : options.ToChoice(component.name, value,
                                            {"2-digit", "numeric", "narrow", "short", "long"}));
  return std::string(std::ranges::find(widths, width) - widths.begin() + 1,
                     static_cast<char>(component.letters[0]));
}

Result<std::shared_ptr<IcuPatternGenerator>> PatternGeneratorOf(Isolate& vm, LanguageTag locale) {
  locale.keywords.erase("hc");
  return Cached<IcuPatternGenerator>(vm, locale.ToString(), [&](IcuPatternGenerator& made) {
    IcuStatus status;
    made.reset(udatpg_open(locale.IcuId().c_str(), status));
    return status.Check(vm);
  });
}

Result<Choice> SettleHourCycle(Isolate& vm, const LanguageTag& locale,
                               std::optional<bool> twelve_hours) {
  // In CLDR's data only Japan counts the hours of a half day from zero.
  if (twelve_hours)
    return Choice(!*twelve_hours ? "h23" : locale.Maximized().region == "JP" ? "h11" : "h12");
  const std::optional<std::string> chosen = locale.Keyword("hc");
  return chosen ? *std::ranges::find(kHourCycles, *chosen) : UsualHourCycle(vm, locale);
}

UDateFormatStyle IcuDateStyle(Choice style) {
  if (style.empty()) return UDAT_NONE;
  return style == "full"     ? UDAT_FULL
         : style == "long"   ? UDAT_LONG
         : style == "medium" ? UDAT_MEDIUM
                             : UDAT_SHORT;
}

Result<std::u16string> PatternOfStyles(Isolate& vm, LanguageTag locale, Choice date, Choice time) {
  locale.keywords.erase("hc");
  IcuStatus opened;
  const IcuHandle<UDateFormat, udat_close> format(udat_open(IcuDateStyle(time), IcuDateStyle(date),
                                                            locale.IcuId().c_str(), u"UTC", -1,
                                                            nullptr, 0, opened));
  TRY(opened.Check(vm));
  return ReadIcuString<char16_t>([&](char16_t* out, int32_t room, UErrorCode* status) {
    return udat_toPattern(format.get(), /*localized=*/false, out, room, status);
  });
}

}  // namespace

Result<DateRequest> DateRequest::Read(const Options& options, DateParts required, DateParts usual) {
  DateRequest request;
  bool is_decided = false;
  const auto note = [&](std::optional<DateParts> decided) {
    is_decided |= decided && (required == DateParts::kBoth || required == decided);
  };
  for (const Component& component : kComponents) {
    const std::string field = TRY(ReadComponent(options, component));
    if (!field.empty()) note(component.decides);
    request.skeleton_ += field;
  }
  if (const std::optional<int> digits = TRY(options.Integer("fractionalSecondDigits", 1, 3))) {
    note(DateParts::kTime);
    request.skeleton_.append(*digits, 'S');
  }
  const Choice zone =
      TRY(options.Choose("timeZoneName", {"short", "long", "shortOffset", "longOffset",
                                          "shortGeneric", "longGeneric"}));
  if (!zone.empty())
    request.skeleton_ += std::ranges::find(kZoneNameStyles, zone, &ZoneNameStyle::name)->letters;
  TRY(options.Choose("formatMatcher", {"basic", "best fit"}));
  request.date_style_ = TRY(options.Choose("dateStyle", {"full", "long", "medium", "short"}));
  request.time_style_ = TRY(options.Choose("timeStyle", {"full", "long", "medium", "short"}));

  if (!request.has_style()) {
    if (!is_decided && usual != DateParts::kTime) request.skeleton_ += "yMd";
    if (!is_decided && usual != DateParts::kDate) request.skeleton_ += "Hms";
  } else if (!request.skeleton_.empty()) {
    return ThrowTypeError(
        options.vm(), "dateStyle and timeStyle cannot be used with options for single components");
  } else if (required == DateParts::kDate && !request.time_style_.empty()) {
    return ThrowTypeError(options.vm(), "Invalid option : timeStyle");
  } else if (required == DateParts::kTime && !request.date_style_.empty()) {
    return ThrowTypeError(options.vm(), "Invalid option : dateStyle");
  }
  return request;
}

Result<std::u16string> DateRequest::ToPattern(Isolate& vm, const LanguageTag& locale,
                                              std::optional<bool> twelve_hours) const {
  if (time_style_.empty() && has_style())
    return PatternOfStyles(vm, locale, date_style_, time_style_);
  const Choice cycle = TRY(SettleHourCycle(vm, locale, twelve_hours));
  std::u16string skeleton(skeleton_.begin(), skeleton_.end());
  if (has_style()) {
    const std::u16string usual = TRY(PatternOfStyles(vm, locale, date_style_, time_style_));
    if (IsTwelveHourCycle(HourCycleOfPattern(usual)) == IsTwelveHourCycle(cycle))
      return WithHourCycle(usual, cycle);
    skeleton = SkeletonOfPattern(usual);
    std::erase_if(skeleton,
                  [](char16_t letter) { return letter == 'a' || letter == 'b' || letter == 'B'; });
  }
  skeleton = WithHourCycle(skeleton, cycle);
  const std::shared_ptr<IcuPatternGenerator> generator = TRY(PatternGeneratorOf(vm, locale));
  const auto find_best = [&](char16_t* out, int32_t room, UErrorCode* status) {
    return udatpg_getBestPatternWithOptions(generator->get(), skeleton.c_str(), -1,
                                            UDATPG_MATCH_HOUR_FIELD_LENGTH, out, room, status);
  };
  return WithHourCycle(ReadIcuString<char16_t>(find_best), cycle);
}

void DateRequest::Describe(Record& record, std::u16string_view pattern) const {
  if (const Choice cycle = HourCycleOfPattern(pattern); !cycle.empty()) {
    record.Add("hourCycle", cycle);
    record.Add("hour12", Value::Boolean(IsTwelveHourCycle(cycle)));
  }
  if (has_style()) {
    record.Add("dateStyle", date_style_);
    record.Add("timeStyle", time_style_);
    return;
  }
  for (const Component& component : kComponents) {
    const size_t length =
        std::min(FindField(pattern, component.letters).size(), component.widths.size());
    if (length != 0) record.Add(component.name, component.widths[length - 1]);
  }
  if (const size_t digits = FindField(pattern, u"S").size())
    record.Add("fractionalSecondDigits", static_cast<int>(digits));
  for (const ZoneNameStyle& style : kZoneNameStyles) {
    if (std::ranges::equal(FindField(pattern, u"zOv"), style.letters))
      record.Add("timeZoneName", style.name);
  }
}

bool IsHourCycle(const std::string& name) {
  return std::ranges::find(kHourCycles, name) != kHourCycles.end();
}

Result<Choice> UsualHourCycle(Isolate& vm, const LanguageTag& locale) {
  const std::shared_ptr<IcuPatternGenerator> generator = TRY(PatternGeneratorOf(vm, locale));
  return kHourCycles[udatpg_getDefaultHourCycle(generator->get(), IcuStatus())];
}

Choice HourCycleOfPattern(std::u16string_view pattern) {
  const std::u16string_view hour = FindField(pattern, kHourLetters);
  return hour.empty() ? Choice() : kHourCycles[kHourLetters.find(hour[0])];
}

bool ShowsZoneName(std::u16string_view pattern) { return !FindField(pattern, u"zvV").empty(); }

std::u16string SkeletonOfPattern(std::u16string_view pattern) {
  return ReadIcuString<char16_t>([&](char16_t* out, int32_t room, UErrorCode* status) {
    return udatpg_getSkeleton(nullptr, pattern.data(), static_cast<int32_t>(pattern.size()), out,
                              room, status);
  });
}

}  // namespace tickvm::js::intl
