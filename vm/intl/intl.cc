#include "vm/intl/intl.h"

#include <algorithm>
#include <iterator>
#include <string>
#include <string_view>

#include "vm/builtins/string_case.h"
#include "vm/builtins/string_receiver.h"
#include "vm/intl/classes.h"
#include "vm/intl/negotiation.h"
#include "vm/intl/service.h"
#include "vm/intl/supported_values.h"
#include "vm/objects/array.h"

namespace tickvm::js::intl {
namespace {

Result<Value> GetCanonicalLocales(Isolate& vm, Arguments args) {
  Names names;
  for (const LanguageTag& tag : TRY(ToLocaleList(vm, args[0]))) names.push_back(tag.ToString());
  return NewArrayOfNames(vm, names);
}

Result<Value> SupportedValuesOf(Isolate& vm, Arguments args) {
  struct Kind {
    std::string_view key;
    Names (*list)();
  };
  static constexpr Kind kKinds[] = {
      {"calendar", AllCalendars},  {"collation", AllCollations},
      {"currency", AllCurrencies}, {"numberingSystem", AllNumberingSystems},
      {"timeZone", AllTimeZones},  {"unit", AllUnits}};
  const std::string key = TRY(ToString(vm, args[0]))->ToUtf8();
  const Kind* const kind = std::ranges::find(kKinds, key, &Kind::key);
  if (kind == std::end(kKinds)) return ThrowRangeError(vm, "Invalid key: ", key);
  return NewArrayOfNames(vm, kind->list());
}

template <LetterCase wanted>
Result<Value> StringToLocaleCase(Isolate& vm, Arguments args) {
  const Root string(vm, TRY(ReceiverToString(vm, args)));
  const LocaleList requested = TRY(ToLocaleList(vm, args[0]));
  const std::string& language = (requested.empty() ? DefaultLocale() : requested.front()).language;
  // The languages that Unicode or ICU has rules of case for.
  constexpr std::string_view kSpecial[] = {"az", "el", "hy", "lt", "tr"};
  const bool is_special = std::ranges::find(kSpecial, language) != std::end(kSpecial);
  return ConvertCase(vm, *string, wanted, is_special ? language.c_str() : kNoLanguage);
}

JSObject* NewIntl(Isolate& vm) {
  Installer intl(vm, JSObject::NewPlain(vm), "Intl");
  intl.Method("getCanonicalLocales", 1, GetCanonicalLocales);
  intl.Method("supportedValuesOf", 1, SupportedValuesOf);
  for (const auto install : {InstallDateTimeFormat, InstallNumberFormat, InstallCollator,
                             InstallPluralRules, InstallRelativeTimeFormat, InstallListFormat,
                             InstallLocale, InstallDisplayNames, InstallSegmenter}) {
    install(vm, intl);
  }
  intl.ToStringTag("Intl");
  return intl.target();
}

}  // namespace
}  // namespace tickvm::js::intl

namespace tickvm::js {

void InstallIntl(Isolate& vm) {
  DeferGlobal(vm, "Intl", intl::NewIntl);
  intl::InstallLocaleCompare(vm);
  intl::InstallNumberLocaleMethods(vm);
  intl::InstallDateLocaleMethods(vm);
  Installer strings(vm, Intrinsic::kStringPrototype, "String.prototype");
  strings.Method("toLocaleLowerCase", 0, intl::StringToLocaleCase<LetterCase::kLower>);
  strings.Method("toLocaleUpperCase", 0, intl::StringToLocaleCase<LetterCase::kUpper>);
}

}  // namespace tickvm::js
