// A Unicode locale identifier (UTS 35), such as "sr-Latn-RS-u-ca-gregory", taken apart.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace tickvm::js::intl {

// These take letters of either case.
bool IsLanguageSubtag(std::string_view text);
bool IsScriptSubtag(std::string_view text);
bool IsRegionSubtag(std::string_view text);
// One or more, joined by hyphens, and all different.
bool IsVariantList(std::string_view text);
// What may follow a key of the -u- extension, such as "islamic-civil".
bool IsKeywordValue(std::string_view text);

// In lower case and under its preferred name. "true" is the empty value.
std::string CanonicalKeywordValue(const std::string& key, std::string value);

// A part that is absent is empty.
struct LanguageTag {
  // Nothing if `text` is not well-formed.
  static std::optional<LanguageTag> Parse(std::string_view text);
  static LanguageTag FromIcuId(const std::string& id);

  // Replaces what CLDR has deprecated, such as "iw" by "he".
  LanguageTag Canonical() const;
  // With the likely script and region added, or removed.
  LanguageTag Maximized() const;
  LanguageTag Minimized() const;

  // Without the extensions.
  std::string BaseName() const;
  std::string ToString() const;
  // Such as "sr_Latn_RS@calendar=gregorian".
  std::string IcuId() const;
  std::optional<std::string> Keyword(const std::string& key) const;

  std::string language{};
  std::string script{};
  std::string region{};
  std::string variants{};
  // These two make up the -u- extension.
  std::string attributes{};
  std::map<std::string, std::string> keywords{};
  // The others, by their letters.
  std::map<char, std::string> extensions{};
  std::string private_use{};
};

}  // namespace tickvm::js::intl
