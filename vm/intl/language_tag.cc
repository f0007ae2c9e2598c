#include "vm/intl/language_tag.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <unicode/locid.h>
#include <unicode/uloc.h>

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include "vm/intl/icu_calls.h"

namespace tickvm::js::intl {
namespace {

bool IsRunOf(bool (*is_member)(unsigned char), size_t least, size_t most, std::string_view text) {
  return text.size() >= least && text.size() <= most && std::ranges::all_of(text, is_member);
}

template <size_t least, size_t most>
bool IsAlphanumeric(std::string_view text) {
  return IsRunOf(absl::ascii_isalnum, least, most, text);
}

bool IsVariantSubtag(std::string_view text) {
  return IsAlphanumeric<5, 8>(text) || (IsAlphanumeric<4, 4>(text) && absl::ascii_isdigit(text[0]));
}

bool IsUnicodeKey(std::string_view text) {
  return IsAlphanumeric<2, 2>(text) && absl::ascii_isalpha(text[1]);
}

bool IsTransformKey(std::string_view text) {
  return text.size() == 2 && absl::ascii_isalpha(text[0]) && absl::ascii_isdigit(text[1]);
}

void AppendSubtags(std::string& text, const std::string& subtags) {
  if (!subtags.empty()) text.append(text.empty() ? "" : "-").append(subtags);
}

// Reads subtags in lower case. A read that finds nothing gives the empty string.
class SubtagReader {
 public:
  using Test = bool (*)(std::string_view);

  explicit SubtagReader(std::string_view text)
      : subtags_(absl::StrSplit(absl::AsciiStrToLower(std::string(text)), '-')) {}

  bool done() const { return next_ == subtags_.size(); }

  std::string Take(Test test) { return !done() && test(subtags_[next_]) ? subtags_[next_++] : ""; }

  std::string TakeAll(Test test) {
    std::string run;
    while (!done() && test(subtags_[next_])) AppendSubtags(run, subtags_[next_++]);
    return run;
  }

  // In order. Nothing if one is repeated.
  std::optional<std::string> TakeVariants() {
    std::set<std::string> variants;
    while (!done() && IsVariantSubtag(subtags_[next_])) {
      if (!variants.insert(subtags_[next_++]).second) return std::nullopt;
    }
    return absl::StrJoin(variants, "-");
  }

  std::optional<LanguageTag> TakeLanguageId() {
    LanguageTag tag{.language = Take(IsLanguageSubtag)};
    if (tag.language.empty()) return tag;
    tag.script = Take(IsScriptSubtag);
    if (!tag.script.empty()) tag.script[0] = absl::ascii_toupper(tag.script[0]);
    tag.region = absl::AsciiStrToUpper(Take(IsRegionSubtag));
    const std::optional<std::string> variants = TakeVariants();
    if (!variants) return std::nullopt;
    tag.variants = *variants;
    return tag;
  }

  // The cursor is just past the letter. These return whether the extension is well-formed.
  bool TakeUnicodeExtension(LanguageTag& tag) {
    std::set<std::string> attributes;
    for (std::string name; !(name = Take(IsAlphanumeric<3, 8>)).empty();) attributes.insert(name);
    tag.attributes = absl::StrJoin(attributes, "-");
    for (std::string key; !(key = Take(IsUnicodeKey)).empty();) {
      tag.keywords.try_emplace(key, TakeAll(IsAlphanumeric<3, 8>));
    }
    return !tag.attributes.empty() || !tag.keywords.empty();
  }

  bool TakeTransformExtension(std::string& extension) {
    const std::optional<LanguageTag> source = TakeLanguageId();
    if (!source) return false;
    extension = absl::AsciiStrToLower(source->BaseName());
    for (std::string key; !(key = Take(IsTransformKey)).empty();) {
      const std::string value = TakeAll(IsAlphanumeric<3, 8>);
      if (value.empty()) return false;
      AppendSubtags(extension, absl::StrCat(key, "-", value));
    }
    return !extension.empty();
  }

  bool TakeExtension(char letter, LanguageTag& tag) {
    if (letter == 'u') return TakeUnicodeExtension(tag);
    if (letter == 't') return TakeTransformExtension(tag.extensions[letter]);
    if (letter == 'x') return !(tag.private_use = TakeAll(IsAlphanumeric<1, 8>)).empty();
    return !(tag.extensions[letter] = TakeAll(IsAlphanumeric<2, 8>)).empty();
  }

 private:
  const std::vector<std::string> subtags_;
  size_t next_ = 0;
};

// `change` is one of ICU's two functions for likely subtags.
LanguageTag WithLikelySubtagsChanged(LanguageTag tag, decltype(&uloc_addLikelySubtags) change) {
  const std::string id = LanguageTag{tag.language, tag.script, tag.region}.IcuId();
  const std::string changed_id =
      ReadIcuString<char>([&](char* out, int32_t room, UErrorCode* status) {
        return change(id.c_str(), out, room, status);
      });
  if (changed_id.empty()) return tag;
  const LanguageTag changed = LanguageTag::FromIcuId(changed_id);
  tag.language = changed.language;
  tag.script = changed.script;
  tag.region = changed.region;
  return tag;
}

}  // namespace

bool IsLanguageSubtag(std::string_view text) {
  return IsRunOf(absl::ascii_isalpha, 2, 8, text) && !IsScriptSubtag(text);
}

bool IsScriptSubtag(std::string_view text) { return IsRunOf(absl::ascii_isalpha, 4, 4, text); }

bool IsRegionSubtag(std::string_view text) {
  return IsRunOf(absl::ascii_isalpha, 2, 2, text) || IsRunOf(absl::ascii_isdigit, 3, 3, text);
}

bool IsVariantList(std::string_view text) {
  SubtagReader reader(text);
  return reader.TakeVariants() && reader.done();
}

bool IsKeywordValue(std::string_view text) {
  SubtagReader reader(text);
  reader.TakeAll(IsAlphanumeric<3, 8>);
  return reader.done();
}

std::string CanonicalKeywordValue(const std::string& key, std::string value) {
  absl::AsciiStrToLower(&value);
  const char* const preferred =
      value.empty() ? nullptr : uloc_toUnicodeLocaleType(key.c_str(), value.c_str());
  const std::string canonical = preferred != nullptr ? preferred : value;
  return canonical == "true" ? "" : canonical;
}

std::optional<LanguageTag> LanguageTag::Parse(std::string_view text) {
  SubtagReader reader(text);
  std::optional<LanguageTag> tag = reader.TakeLanguageId();
  if (!tag || tag->language.empty()) return std::nullopt;
  for (std::set<char> letters; !reader.done();) {
    const std::string letter = reader.Take(IsAlphanumeric<1, 1>);
    if (letter.empty() || !letters.insert(letter[0]).second ||
        !reader.TakeExtension(letter[0], *tag)) {
      return std::nullopt;
    }
  }
  return tag;
}

LanguageTag LanguageTag::FromIcuId(const std::string& id) {
  const std::string text = ReadIcuString<char>([&](char* out, int32_t room, UErrorCode* status) {
    return uloc_toLanguageTag(id.c_str(), out, room, /*strict=*/false, status);
  });
  return Parse(text).value_or(LanguageTag{"und"});
}

LanguageTag LanguageTag::Canonical() const {
  // ICU is shown only what has aliases, since it limits the length of an identifier.
  LanguageTag aliased{language, script, region, variants};
  LanguageTag canonical = *this;
  if (extensions.contains('t')) aliased.extensions['t'] = extensions.at('t');
  for (auto& [key, value] : canonical.keywords) {
    value = CanonicalKeywordValue(key, value);
    if ((key == "rg" || key == "sd") && !value.empty()) aliased.keywords[key] = value;
  }
  IcuStatus status;
  icu::Locale locale = icu::Locale::forLanguageTag(aliased.ToString(), status);
  locale.canonicalize(status);
  const std::optional<LanguageTag> replaced = Parse(locale.toLanguageTag<std::string>(status));
  if (!replaced) return canonical;
  canonical.language = replaced->language;
  canonical.script = replaced->script;
  canonical.region = replaced->region;
  canonical.variants = replaced->variants;
  for (const auto& [key, value] : replaced->keywords) canonical.keywords[key] = value;
  for (const auto& [letter, text] : replaced->extensions) canonical.extensions[letter] = text;
  return canonical;
}

LanguageTag LanguageTag::Maximized() const {
  return WithLikelySubtagsChanged(*this, uloc_addLikelySubtags);
}

LanguageTag LanguageTag::Minimized() const {
  return WithLikelySubtagsChanged(Maximized(), uloc_minimizeSubtags);
}

std::string LanguageTag::BaseName() const {
  std::string text = language;
  for (const std::string* part : {&script, &region, &variants}) AppendSubtags(text, *part);
  return text;
}

std::string LanguageTag::ToString() const {
  std::string unicode = attributes;
  for (const auto& [key, value] : keywords) {
    AppendSubtags(unicode, key);
    AppendSubtags(unicode, value);
  }
  std::map<char, std::string> all = extensions;
  if (!unicode.empty()) all['u'] = std::move(unicode);
  std::string text = BaseName();
  for (const auto& [letter, extension] : all) text.append({'-', letter, '-'}).append(extension);
  if (!private_use.empty()) text.append("-x-").append(private_use);
  return text;
}

std::string LanguageTag::IcuId() const {
  const std::string text = ToString();
  return ReadIcuString<char>([&](char* out, int32_t room, UErrorCode* status) {
    return uloc_forLanguageTag(text.c_str(), out, room, nullptr, status);
  });
}

std::optional<std::string> LanguageTag::Keyword(const std::string& key) const {
  const auto found = keywords.find(key);
  return found == keywords.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace tickvm::js::intl
