// Intl.Locale. The state of an instance is a canonical LanguageTag.
#include <absl/strings/ascii.h>
#include <unicode/ucal.h>
#include <unicode/uloc.h>

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "vm/intl/classes.h"
#include "vm/intl/date_pattern.h"
#include "vm/intl/icu_calls.h"
#include "vm/intl/negotiation.h"
#include "vm/intl/options.h"
#include "vm/intl/service.h"
#include "vm/intl/supported_values.h"
#include "vm/objects/array.h"
#include "vm/objects/names.h"

namespace tickvm::js::intl {
namespace {

// Scripts count from 1 for Monday, and also take 0 for Sunday.
constexpr std::array<std::string_view, 8> kWeekDayCodes = {"sun", "mon", "tue", "wed",
                                                           "thu", "fri", "sat", "sun"};

Result<void> ApplySubtagOptions(const Options& options, LanguageTag& tag) {
  tag.language = TRY(options.Text("language", IsLanguageSubtag)).value_or(tag.language);
  tag.script = TRY(options.Text("script", IsScriptSubtag)).value_or(tag.script);
  tag.region = TRY(options.Text("region", IsRegionSubtag)).value_or(tag.region);
  tag.variants = TRY(options.Text("variants", IsVariantList)).value_or(tag.variants);
  return {};
}

Result<void> ApplyKeywordOptions(const Options& options, LanguageTag& tag) {
  const auto set = [&](const char* key, std::string_view value) {
    if (!value.empty()) tag.keywords[key] = value;
  };
  set("ca", TRY(options.Text("calendar", IsKeywordValue)).value_or(""));
  set("co", TRY(options.Text("collation", IsKeywordValue)).value_or(""));
  if (std::optional<std::string> day = TRY(options.Text("firstDayOfWeek"))) {
    if (day->size() == 1 && day->front() >= '0' && day->front() <= '7')
      day = kWeekDayCodes[day->front() - '0'];
    if (!IsKeywordValue(*day)) return options.Refuse("firstDayOfWeek", *day);
    set("fw", *day);
  }
  set("hc", TRY(options.Choose("hourCycle", {"h11", "h12", "h23", "h24"})));
  set("kf", TRY(options.Choose("caseFirst", {"upper", "lower", "false"})));
  if (const std::optional<bool> numeric = TRY(options.Flag("numeric")))
    set("kn", *numeric ? "true" : "false");
  set("nu", TRY(options.Text("numberingSystem", IsKeywordValue)).value_or(""));
  return {};
}

Result<Value> LocaleConstructor(Isolate& vm, Arguments args) {
  TRY(RequireNew(vm, args));
  const Root prototype(vm, TRY(PrototypeForNewObject(vm, args)));
  LanguageTag tag = TRY(ToLanguageTag(vm, args[0]));
  if (!args[1]->IsUndefined()) {
    const Options options = TRY(Options::From(vm, args[1], Options::Primitives::kWrap));
    TRY(ApplySubtagOptions(options, tag));
    TRY(ApplyKeywordOptions(options, tag));
    tag = TRY(ToLanguageTag(vm, Root(vm, String::FromLatin1(vm, tag.ToString()))));
  }
  return NewIntlObject(vm, *prototype, std::move(tag), /*owned_bytes=*/0);
}

template <Value (*read)(Isolate&, const LanguageTag&)>
Result<Value> LocaleMethod(Isolate& vm, Arguments args) {
  return read(vm, *TRY(ReceiverState<LanguageTag>(vm, args)));
}

template <auto part>
Value PartOfTag(Isolate& vm, const LanguageTag& tag) {
  const std::string text = std::invoke(part, tag);
  return text.empty() ? Value::Undefined() : String::FromLatin1(vm, text);
}

template <NameLiteral key>
Value KeywordOfTag(Isolate& vm, const LanguageTag& tag) {
  const std::optional<std::string> value = tag.Keyword(key.text);
  return value ? String::FromLatin1(vm, *value) : Value::Undefined();
}

Value IsNumericLocale(Isolate&, const LanguageTag& tag) {
  return Value::Boolean(tag.Keyword("kn") == "");
}

// The function's context is Intl.Locale.prototype.
template <LanguageTag (LanguageTag::*change)() const>
Result<Value> ChangeLikelySubtags(Isolate& vm, Arguments args) {
  const LanguageTag* const tag = TRY(ReceiverState<LanguageTag>(vm, args));
  return NewIntlObject(vm, args.callee()->context->As<JSObject>(), (tag->*change)(),
                       /*owned_bytes=*/0);
}

// The tag's language, in the region whose customs it follows.
LanguageTag WithRegionOfCustoms(const LanguageTag& tag) {
  // The value of these keys is a region and then a subdivision, as in "gbsct" or "uszzzz".
  const auto region_in = [&](const char* key) {
    const std::string value = absl::AsciiStrToUpper(tag.Keyword(key).value_or(""));
    const std::string region =
        value.substr(0, !value.empty() && absl::ascii_isdigit(value[0]) ? 3 : 2);
    return IsRegionSubtag(region) && value.size() > region.size() ? region : "";
  };
  for (const std::string& region :
       {region_in("rg"), tag.region, region_in("sd"), tag.Maximized().region}) {
    if (!region.empty()) return {.language = tag.language, .region = region};
  }
  return {.language = tag.language, .region = "001"};
}

// The tag's own choice for `key`, or else what is usual.
Value ChosenOrUsual(Isolate& vm, const LanguageTag& tag, const char* key, const Names& usual) {
  const std::optional<std::string> chosen = tag.Keyword(key);
  return NewArrayOfNames(vm, chosen ? Names{*chosen} : usual);
}

Value CalendarsOfLocale(Isolate& vm, const LanguageTag& tag) {
  return ChosenOrUsual(vm, tag, "ca", CalendarsInUse(WithRegionOfCustoms(tag).IcuId()));
}

Value CollationsOfLocale(Isolate& vm, const LanguageTag& tag) {
  return ChosenOrUsual(vm, tag, "co", CollationsOf(tag.IcuId()));
}

Result<Value> HourCyclesOfLocale(Isolate& vm, Arguments args) {
  const LanguageTag& tag = *TRY(ReceiverState<LanguageTag>(vm, args));
  return ChosenOrUsual(vm, tag, "hc",
                       {std::string(TRY(UsualHourCycle(vm, WithRegionOfCustoms(tag))))});
}

Value NumberingSystemsOfLocale(Isolate& vm, const LanguageTag& tag) {
  return ChosenOrUsual(vm, tag, "nu", {DefaultNumberingSystem(tag.IcuId())});
}

Value TimeZonesOfLocale(Isolate& vm, const LanguageTag& tag) {
  return tag.region.empty() ? Value::Undefined()
                            : NewArrayOfNames(vm, TimeZonesOfRegion(tag.region));
}

Value TextInfoOfLocale(Isolate& vm, const LanguageTag& tag) {
  Record info(vm);
  info.Add("direction", uloc_isRightToLeft(tag.IcuId().c_str()) ? "rtl" : "ltr");
  return info.object();
}

Result<Value> WeekInfoOfLocale(Isolate& vm, Arguments args) {
  const LanguageTag& tag = *TRY(ReceiverState<LanguageTag>(vm, args));
  IcuStatus status;
  const IcuHandle<UCalendar, ucal_close> calendar(
      ucal_open(u"UTC", -1, WithRegionOfCustoms(tag).IcuId().c_str(), UCAL_GREGORIAN, status));
  TRY(status.Check(vm));
  JSArray* const weekend = JSArray::New(vm);
  std::optional<int> chosen_first;
  std::optional<int> usual_first;
  for (int day = 1; day <= 7; ++day) {
    const auto icu_day = static_cast<UCalendarDaysOfWeek>(UCAL_SUNDAY + day % 7);
    if (ucal_getDayOfWeekType(calendar.get(), icu_day, status) != UCAL_WEEKDAY)
      weekend->Append(Value::Int32(day));
    if (tag.Keyword("fw") == kWeekDayCodes[day]) chosen_first = day;
    if (ucal_getAttribute(calendar.get(), UCAL_FIRST_DAY_OF_WEEK) == icu_day) usual_first = day;
  }
  Record info(vm);
  info.Add("firstDay", chosen_first ? chosen_first : usual_first);
  info.Add("weekend", weekend);
  return info.object();
}

}  // namespace

void InstallLocale(Isolate& vm, Installer& intl) {
  Installer prototype = InstallClass(vm, intl, "Locale", 1, LocaleConstructor);
  prototype.Method("toString", 0, LocaleMethod<PartOfTag<&LanguageTag::ToString>>);
  prototype.Method("maximize", 0, ChangeLikelySubtags<&LanguageTag::Maximized>)->context =
      prototype.target();
  prototype.Method("minimize", 0, ChangeLikelySubtags<&LanguageTag::Minimized>)->context =
      prototype.target();
  prototype.Accessor("language", LocaleMethod<PartOfTag<&LanguageTag::language>>);
  prototype.Accessor("script", LocaleMethod<PartOfTag<&LanguageTag::script>>);
  prototype.Accessor("region", LocaleMethod<PartOfTag<&LanguageTag::region>>);
  prototype.Accessor("variants", LocaleMethod<PartOfTag<&LanguageTag::variants>>);
  prototype.Accessor("baseName", LocaleMethod<PartOfTag<&LanguageTag::BaseName>>);
  prototype.Accessor("calendar", LocaleMethod<KeywordOfTag<"ca">>);
  prototype.Accessor("caseFirst", LocaleMethod<KeywordOfTag<"kf">>);
  prototype.Accessor("collation", LocaleMethod<KeywordOfTag<"co">>);
  prototype.Accessor("firstDayOfWeek", LocaleMethod<KeywordOfTag<"fw">>);
  prototype.Accessor("hourCycle", LocaleMethod<KeywordOfTag<"hc">>);
  prototype.Accessor("numeric", LocaleMethod<IsNumericLocale>);
  prototype.Accessor("numberingSystem", LocaleMethod<KeywordOfTag<"nu">>);
  prototype.Method("getCalendars", 0, LocaleMethod<CalendarsOfLocale>);
  prototype.Method("getCollations", 0, LocaleMethod<CollationsOfLocale>);
  prototype.Method("getHourCycles", 0, HourCyclesOfLocale);
  prototype.Method("getNumberingSystems", 0, LocaleMethod<NumberingSystemsOfLocale>);
  prototype.Method("getTimeZones", 0, LocaleMethod<TimeZonesOfLocale>);
  prototype.Method("getTextInfo", 0, LocaleMethod<TextInfoOfLocale>);
  prototype.Method("getWeekInfo", 0, WeekInfoOfLocale);
}

}  // namespace tickvm::js::intl
