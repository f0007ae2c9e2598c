// Intl.DisplayNames.
#include <absl/strings/ascii.h>
#include <unicode/ucurr.h>
#include <unicode/udatpg.h>
#include <unicode/uldnames.h>
#include <unicode/uloc.h>

#include <algorithm>
#include <iterator>
#include <memory>
#include <optional>
#include <string>

#include "vm/intl/classes.h"
#include "vm/intl/icu_calls.h"
#include "vm/intl/negotiation.h"
#include "vm/intl/options.h"
#include "vm/intl/service.h"
#include "vm/intl/supported_values.h"
#include "vm/runtime/conversions.h"

namespace tickvm::js::intl {
namespace {

struct NamedDateField {
  std::string_view code;
  UDateTimePatternField id;
};

constexpr NamedDateField kNamedDateFields[] = {{"era", UDATPG_ERA_FIELD},
                                               {"year", UDATPG_YEAR_FIELD},
                                               {"quarter", UDATPG_QUARTER_FIELD},
                                               {"month", UDATPG_MONTH_FIELD},
                                               {"weekOfYear", UDATPG_WEEK_OF_YEAR_FIELD},
                                               {"weekday", UDATPG_WEEKDAY_FIELD},
                                               {"day", UDATPG_DAY_FIELD},
                                               {"dayPeriod", UDATPG_DAYPERIOD_FIELD},
                                               {"hour", UDATPG_HOUR_FIELD},
                                               {"minute", UDATPG_MINUTE_FIELD},
                                               {"second", UDATPG_SECOND_FIELD},
                                               {"timeZoneName", UDATPG_ZONE_FIELD}};

const NamedDateField* FindDateField(std::string_view code) {
  const NamedDateField* const field =
      std::ranges::find(kNamedDateFields, code, &NamedDateField::code);
  return field == std::end(kNamedDateFields) ? nullptr : field;
}

struct NameSource {
  std::string locale_id;
  IcuHandle<ULocaleDisplayNames, uldn_close> names;
  // Only for the names of a date's fields.
  IcuHandle<UDateTimePatternGenerator, udatpg_close> patterns;
};

class DisplayNames {
 public:
  static Result<DisplayNames> Create(Isolate& vm, Handle<> locales, Handle<> bag) {
    const ResolvedLocale locale(TRY(ToLocaleList(vm, locales)));
    const Options options = TRY(Options::From(vm, bag, Options::Primitives::kRefuse));
    TRY(options.CheckLocaleMatcher());
    DisplayNames names;
    names.locale_ = locale.name();
    names.style_ = TRY(options.Choose("style", {"narrow", "short", "long"}, "long"));
    names.type_ = TRY(options.Choose(
        "type", {"language", "region", "script", "currency", "calendar", "dateTimeField"}));
    if (names.type_.empty()) return ThrowTypeError(vm, "Intl.DisplayNames needs the option 'type'");
    names.fallback_ = TRY(options.Choose("fallback", {"code", "none"}, "code"));
    names.language_display_ =
        TRY(options.Choose("languageDisplay", {"dialect", "standard"}, "dialect"));
    names.source_ = TRY(Cached<NameSource>(
        vm, KeyOf({names.locale_, names.style_, names.type_, names.language_display_}),
        [&](NameSource& made) { return names.Open(vm, locale.effective(), made); }));
    return names;
  }

  void Describe(Record& record) const {
    record.Add("locale", locale_);
    record.Add("style", style_);
    record.Add("type", type_);
    record.Add("fallback", fallback_);
    if (type_ == "language") record.Add("languageDisplay", language_display_);
  }

  static Result<Value> Of(Isolate& vm, Arguments args) {
    const DisplayNames* const self = TRY(ReceiverState<DisplayNames>(vm, args));
    const std::string given = TRY(ToString(vm, args[0]))->ToUtf8();
    const std::optional<std::string> code = self->CanonicalCode(given);
    if (!code) return ThrowRangeError(vm, "Invalid code of a ", self->type_, ": ", given);
    const std::u16string name =
        self->type_ == "currency" ? self->CurrencyName(*code) : self->OtherName(*code);
    if (!name.empty()) return String::FromUtf16(vm, name);
    return self->fallback_ == "code" ? String::FromLatin1(vm, *code) : Value::Undefined();
  }

 private:
  Result<void> Open(Isolate& vm, const LanguageTag& locale, NameSource& source) const {
    UDisplayContext contexts[] = {
        language_display_ == "dialect" ? UDISPCTX_DIALECT_NAMES : UDISPCTX_STANDARD_NAMES,
        style_ == "long" ? UDISPCTX_LENGTH_FULL : UDISPCTX_LENGTH_SHORT,
        UDISPCTX_CAPITALIZATION_FOR_STANDALONE, UDISPCTX_NO_SUBSTITUTE};
    IcuStatus status;
    source.locale_id = locale.IcuId();
    source.names.reset(
        uldn_openForContext(source.locale_id.c_str(), contexts, std::ssize(contexts), status));
    if (type_ == "dateTimeField")
      source.patterns.reset(udatpg_open(source.locale_id.c_str(), status));
    return status.Check(vm);
  }

  std::optional<std::string> CanonicalCode(const std::string& code) const {
    if (type_ == "language") {
      const std::optional<LanguageTag> tag = LanguageTag::Parse(code);
      if (tag && tag->BaseName().size() == code.size()) return tag->Canonical().ToString();
    }
    if (type_ == "script" && IsScriptSubtag(code)) {
      return absl::ascii_toupper(code[0]) + absl::AsciiStrToLower(code.substr(1));
    }
    if (type_ == "region" && IsRegionSubtag(code)) return absl::AsciiStrToUpper(code);
    if (type_ == "currency" && IsCurrencyCode(code)) return absl::AsciiStrToUpper(code);
    if (type_ == "calendar" && IsKeywordValue(code)) return absl::AsciiStrToLower(code);
    if (type_ == "dateTimeField" && FindDateField(code) != nullptr) return code;
    return std::nullopt;
  }

  // These two give nothing if there is no name.
  std::u16string CurrencyName(const std::string& code) const {
    const std::u16string wide(code.begin(), code.end());
    int32_t length = 0;
    const char16_t* const name = ucurr_getName(wide.c_str(), source_->locale_id.c_str(),
                                               style_ == "long"    ? UCURR_LONG_NAME
                                               : style_ == "short" ? UCURR_SYMBOL_NAME
                                                                   : UCURR_NARROW_SYMBOL_NAME,
                                               nullptr, &length, IcuStatus());
    return name == nullptr || name == wide.c_str() ? u"" : std::u16string(name, length);
  }

  std::u16string OtherName(const std::string& code) const {
    return ReadIcuString<char16_t>([&](char16_t* out, int32_t room, UErrorCode* status) {
      const ULocaleDisplayNames* const names = source_->names.get();
      if (type_ == "region") return uldn_regionDisplayName(names, code.c_str(), out, room, status);
      if (type_ == "script") return uldn_scriptDisplayName(names, code.c_str(), out, room, status);
      if (type_ == "language") {
        return uldn_localeDisplayName(names, LanguageTag::Parse(code)->IcuId().c_str(), out, room,
                                      status);
      }
      if (type_ == "calendar") {
        const char* const icu_name = uloc_toLegacyType("ca", code.c_str());
        return uldn_keyValueDisplayName(
            names, "calendar", icu_name != nullptr ? icu_name : code.c_str(), out, room, status);
      }
      return udatpg_getFieldDisplayName(source_->patterns.get(), FindDateField(code)->id,
                                        style_ == "long"    ? UDATPG_WIDE
                                        : style_ == "short" ? UDATPG_ABBREVIATED
                                                            : UDATPG_NARROW,
                                        out, room, status);
    });
  }

  std::string locale_;
  Choice style_;
  Choice type_;
  Choice fallback_;
  Choice language_display_;
  std::shared_ptr<NameSource> source_;
};

}  // namespace

void InstallDisplayNames(Isolate& vm, Installer& intl) {
  InstallService(vm, intl, "DisplayNames", 2, ConstructService<DisplayNames>,
                 ResolvedOptions<DisplayNames>)
      .Method("of", 1, DisplayNames::Of);
}

}  // namespace tickvm::js::intl
