// What ICU has data for: calendars, collations and the rest, under the names that scripts use.
// Every list is sorted.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tickvm::js::intl {

using Names = std::vector<std::string>;

Names AllCalendars();
Names AllCollations();
Names AllCurrencies();
Names AllNumberingSystems();
// Those of places, and one name for each.
Names AllTimeZones();
Names AllUnits();

// These take ICU's identifiers of locales.
// Not sorted: the usual one is first.
Names CalendarsInUse(const std::string& locale_id);
Names CollationsOf(const std::string& locale_id);
std::string DefaultNumberingSystem(const std::string& locale_id);
Names TimeZonesOfRegion(const std::string& region);

bool IsCalendar(const std::string& name);
bool IsNumberingSystem(const std::string& name);
// Three letters, whether or not they are any currency's.
bool IsCurrencyCode(std::string_view code);
// One of AllUnits(), or two joined by "-per-".
bool IsUnit(std::string_view name);

}  // namespace tickvm::js::intl
