#include "vm/intl/negotiation.h"

#include <absl/container/flat_hash_set.h>
#include <unicode/uenum.h>
#include <unicode/uloc.h>

#include <algorithm>
#include <utility>

#include "vm/builtins/array_elements.h"
#include "vm/intl/cache.h"
#include "vm/intl/icu_calls.h"
#include "vm/intl/options.h"
#include "vm/intl/service.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/properties.h"

namespace tickvm::js::intl {
namespace {

// Far more than any real tag needs, which bounds what the cache of tags can hold.
constexpr uint32_t kMaxTagLength = 4096;

const absl::flat_hash_set<std::string>& AvailableLocales() {
  static const auto& names = *[] {
    auto* const all = new absl::flat_hash_set<std::string>;
    IcuStatus status;
    // The aliases are such as zh_TW, for zh_Hant_TW.
    const IcuHandle<UEnumeration, uenum_close> ids(
        uloc_openAvailableByType(ULOC_AVAILABLE_WITH_LEGACY_ALIASES, status));
    while (const char* const id = uenum_next(ids.get(), nullptr, status)) {
      std::string name = id;
      std::ranges::replace(name, '_', '-');
      all->insert(std::move(name));
    }
    return all;
  }();
  return names;
}

std::optional<LanguageTag> FindAvailable(const LanguageTag& tag) {
  for (LanguageTag candidate : {LanguageTag{tag.language, tag.script, tag.region},
                                LanguageTag{tag.language, tag.script}, LanguageTag{tag.language}}) {
    if (AvailableLocales().contains(candidate.BaseName())) return candidate;
  }
  return std::nullopt;
}

}  // namespace

Result<LanguageTag> ToLanguageTag(Isolate& vm, Handle<> locale) {
  if (const LanguageTag* const tag = StateOf<LanguageTag>(*locale)) return *tag;
  if (!locale->IsString() && !locale->IsObject()) {
    return ThrowTypeError(vm, "A locale must be a string or an object, not ",
                          Describe(vm, *locale));
  }
  String* const string = TRY(ToString(vm, locale));
  if (string->length > kMaxTagLength) return ThrowRangeError(vm, "The language tag is too long");
  const std::string text = string->ToUtf8();
  return *TRY(Cached<LanguageTag>(vm, text, [&](LanguageTag& canonical) -> Result<void> {
    const std::optional<LanguageTag> tag = LanguageTag::Parse(text);
    if (!tag) return ThrowRangeError(vm, "Invalid language tag: ", text);
    canonical = tag->Canonical();
    return {};
  }));
}

Result<LocaleList> ToLocaleList(Isolate& vm, Handle<> locales) {
  LocaleList tags;
  if (locales->IsUndefined()) return tags;
  if (locales->IsString() || StateOf<LanguageTag>(*locales) != nullptr) {
    tags.push_back(TRY(ToLanguageTag(vm, locales)));
    return tags;
  }
  const Root list(vm, TRY(ToObject(vm, *locales)));
  absl::flat_hash_set<std::string> seen;
  ElementCursor cursor(vm, list, 0, TRY(LengthOfArrayLike(vm, list)), Holes::kSkip);
  while (TRY(cursor.Next())) {
    LanguageTag tag = TRY(ToLanguageTag(vm, cursor.value()));
    if (seen.insert(tag.ToString()).second) tags.push_back(std::move(tag));
  }
  return tags;
}

const LanguageTag& DefaultLocale() {
  static const LanguageTag& tag =
      *new LanguageTag(FindAvailable(LanguageTag::FromIcuId(uloc_getDefault()).Canonical())
                           .value_or(LanguageTag{.language = "en", .region = "US"}));
  return tag;
}

ResolvedLocale::ResolvedLocale(const LocaleList& requested) {
  for (const LanguageTag& tag : requested) {
    if (const std::optional<LanguageTag> available = FindAvailable(tag)) {
      requested_keywords_ = tag.keywords;
      shown_ = effective_ = *available;
      return;
    }
  }
  shown_ = effective_ = DefaultLocale();
}

std::optional<std::string> ResolvedLocale::Settle(
    const std::string& key, std::optional<std::string> option,
    absl::FunctionRef<bool(const std::string&)> is_supported) {
  if (option) option = CanonicalKeywordValue(key, *option);
  if (option && !is_supported(*option)) option.reset();
  const auto requested = requested_keywords_.find(key);
  if (requested != requested_keywords_.end() && is_supported(requested->second) &&
      option.value_or(requested->second) == requested->second) {
    option = shown_.keywords[key] = requested->second;
  }
  if (option) effective_.keywords[key] = *option;
  return option;
}

Result<Value> SupportedLocalesOf(Isolate& vm, Arguments args) {
  const LocaleList requested = TRY(ToLocaleList(vm, args[0]));
  TRY(TRY(Options::From(vm, args[1], Options::Primitives::kWrap)).CheckLocaleMatcher());
  std::vector<std::string> supported;
  for (const LanguageTag& tag : requested) {
    if (FindAvailable(tag)) supported.push_back(tag.ToString());
  }
  return NewArrayOfNames(vm, supported);
}

}  // namespace tickvm::js::intl
