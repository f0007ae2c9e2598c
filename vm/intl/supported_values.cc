#include "vm/intl/supported_values.h"

#include <absl/strings/ascii.h>
#include <unicode/ucal.h>
#include <unicode/ucol.h>
#include <unicode/ucurr.h>
#include <unicode/uenum.h>
#include <unicode/uloc.h>
#include <unicode/unumsys.h>

#include <algorithm>
#include <iterator>

#include "vm/intl/icu_calls.h"

namespace tickvm::js::intl {
namespace {

// The units that ECMA-402 sanctions.
// clang-format off
constexpr std::string_view kUnits[] = {
    "acre", "bit", "byte", "celsius", "centimeter", "day", "degree", "fahrenheit", "fluid-ounce",
    "foot", "gallon", "gigabit", "gigabyte", "gram", "hectare", "hour", "inch", "kilobit",
    "kilobyte", "kilogram", "kilometer", "liter", "megabit", "megabyte", "meter", "microsecond",
    "mile", "mile-scandinavian", "milliliter", "millimeter", "millisecond", "minute", "month",
    "nanosecond", "ounce", "percent", "petabyte", "pound", "second", "stone", "terabit", "terabyte",
    "week", "yard", "year"};
// clang-format on

// Closes `list`. With a `key`, ICU's own names for its values become those of language tags.
Names TakeNames(UEnumeration* list, const char* key = nullptr) {
  const IcuHandle<UEnumeration, uenum_close> owner(list);
  Names names;
  IcuStatus status;
  while (const char* const name = uenum_next(list, nullptr, status)) {
    const char* const renamed = key != nullptr ? uloc_toUnicodeLocaleType(key, name) : name;
    if (renamed != nullptr) names.emplace_back(renamed);
  }
  return names;
}

Names Sorted(Names names) {
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

// These two are chosen by the `usage` option, and never by name.
Names NamedCollations(UEnumeration* list) {
  Names names = Sorted(TakeNames(list, "co"));
  std::erase_if(names,
                [](const std::string& name) { return name == "standard" || name == "search"; });
  return names;
}

Names TimeZonesIn(const char* region) {
  return Sorted(TakeNames(ucal_openTimeZoneIDEnumeration(UCAL_ZONE_TYPE_CANONICAL_LOCATION, region,
                                                         nullptr, IcuStatus())));
}

bool HasCurrencyName(const std::string& code) {
  const std::u16string wide(code.begin(), code.end());
  int32_t length = 0;
  // ICU gives back the code itself when it has no name.
  return ucurr_getName(wide.c_str(), "en", UCURR_LONG_NAME, nullptr, &length, IcuStatus()) !=
         wide.c_str();
}

bool IsSimpleUnit(std::string_view name) { return std::ranges::binary_search(kUnits, name); }

}  // namespace

Names AllCalendars() {
  return Sorted(TakeNames(
      ucal_getKeywordValuesForLocale("calendar", "und", /*commonlyUsed=*/false, IcuStatus()),
      "ca"));
}

Names AllCollations() { return NamedCollations(ucol_getKeywordValues("collation", IcuStatus())); }

Names AllCurrencies() {
  Names codes = Sorted(TakeNames(ucurr_openISOCurrencies(UCURR_ALL, IcuStatus())));
  std::erase_if(codes, [](const std::string& code) { return !HasCurrencyName(code); });
  return codes;
}

Names AllNumberingSystems() {
  Names names = Sorted(TakeNames(unumsys_openAvailableNames(IcuStatus())));
  std::erase_if(names, [](const std::string& name) { return !IsNumberingSystem(name); });
  return names;
}

Names AllTimeZones() { return TimeZonesIn(nullptr); }

Names AllUnits() { return {std::begin(kUnits), std::end(kUnits)}; }

Names CalendarsInUse(const std::string& locale_id) {
  return TakeNames(ucal_getKeywordValuesForLocale("calendar", locale_id.c_str(),
                                                  /*commonlyUsed=*/true, IcuStatus()),
                   "ca");
}

Names CollationsOf(const std::string& locale_id) {
  return NamedCollations(ucol_getKeywordValuesForLocale("collation", locale_id.c_str(),
                                                        /*commonlyUsed=*/false, IcuStatus()));
}

std::string DefaultNumberingSystem(const std::string& locale_id) {
  const IcuHandle<UNumberingSystem, unumsys_close> system(
      unumsys_open(locale_id.c_str(), IcuStatus()));
  return system ? unumsys_getName(system.get()) : "latn";
}

Names TimeZonesOfRegion(const std::string& region) { return TimeZonesIn(region.c_str()); }

bool IsCalendar(const std::string& name) {
  static const Names& calendars = *new Names(AllCalendars());
  return std::ranges::binary_search(calendars, name);
}

bool IsNumberingSystem(const std::string& name) {
  const IcuHandle<UNumberingSystem, unumsys_close> system(
      unumsys_openByName(name.c_str(), IcuStatus()));
  return system && !unumsys_isAlgorithmic(system.get());
}

bool IsCurrencyCode(std::string_view code) {
  return code.size() == 3 && std::ranges::all_of(code, absl::ascii_isalpha);
}

bool IsUnit(std::string_view name) {
  constexpr std::string_view kPer = "-per-";
  const size_t per = name.find(kPer);
  return IsSimpleUnit(name.substr(0, per)) &&
         (per == name.npos || IsSimpleUnit(name.substr(per + kPer.size())));
}

}  // namespace tickvm::js::intl
