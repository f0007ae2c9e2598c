#include "vm/regexp/char_classes.h"

#include <unicode/uchar.h>
#include <unicode/uset.h>
#include <unicode/ustring.h>

#include <unicode/utf16.h>
#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

namespace tickvm::regexp {
namespace {

constexpr char32_t kMaxAscii = 0x7F;
// The only characters beyond ASCII that fold into it.
constexpr char32_t kLongS = 0x17F;
constexpr char32_t kKelvinSign = 0x212A;
// Unicode keeps every script that has case in its first two planes.
constexpr char32_t kMaxCased = 0x1FFFF;

// The binary properties that ECMAScript admits, besides Any, ASCII and Assigned.
// clang-format off
constexpr UProperty kBinaryProperties[] = {
    UCHAR_ALPHABETIC, UCHAR_ASCII_HEX_DIGIT, UCHAR_BIDI_CONTROL, UCHAR_BIDI_MIRRORED, UCHAR_CASED,
    UCHAR_CASE_IGNORABLE, UCHAR_CHANGES_WHEN_CASEFOLDED, UCHAR_CHANGES_WHEN_CASEMAPPED,
    UCHAR_CHANGES_WHEN_LOWERCASED, UCHAR_CHANGES_WHEN_NFKC_CASEFOLDED,
    UCHAR_CHANGES_WHEN_TITLECASED, UCHAR_CHANGES_WHEN_UPPERCASED, UCHAR_DASH,
    UCHAR_DEFAULT_IGNORABLE_CODE_POINT, UCHAR_DEPRECATED, UCHAR_DIACRITIC, UCHAR_EMOJI,
    UCHAR_EMOJI_COMPONENT, UCHAR_EMOJI_MODIFIER, UCHAR_EMOJI_MODIFIER_BASE,
    UCHAR_EMOJI_PRESENTATION, UCHAR_EXTENDED_PICTOGRAPHIC, UCHAR_EXTENDER, UCHAR_GRAPHEME_BASE,
    UCHAR_GRAPHEME_EXTEND, UCHAR_HEX_DIGIT, UCHAR_IDEOGRAPHIC, UCHAR_IDS_BINARY_OPERATOR,
    UCHAR_IDS_TRINARY_OPERATOR, UCHAR_ID_CONTINUE, UCHAR_ID_START, UCHAR_JOIN_CONTROL,
    UCHAR_LOGICAL_ORDER_EXCEPTION, UCHAR_LOWERCASE, UCHAR_MATH, UCHAR_NONCHARACTER_CODE_POINT,
    UCHAR_PATTERN_SYNTAX, UCHAR_PATTERN_WHITE_SPACE, UCHAR_QUOTATION_MARK, UCHAR_RADICAL,
    UCHAR_REGIONAL_INDICATOR, UCHAR_SOFT_DOTTED, UCHAR_S_TERM, UCHAR_TERMINAL_PUNCTUATION,
    UCHAR_UNIFIED_IDEOGRAPH, UCHAR_UPPERCASE, UCHAR_VARIATION_SELECTOR, UCHAR_WHITE_SPACE,
    UCHAR_XID_CONTINUE, UCHAR_XID_START};
// clang-format on

// ICU looks names up loosely, so what it finds is compared with each alias that it lists.
bool IsAlias(std::string_view name, auto alias_at) {
  for (int choice = U_SHORT_PROPERTY_NAME;; ++choice) {
    const char* alias = alias_at(static_cast<UPropertyNameChoice>(choice));
    if (alias == nullptr && choice > U_SHORT_PROPERTY_NAME) return false;
    if (alias != nullptr && name == alias) return true;
  }
}

ClassSet MembersWith(UProperty property, int32_t value) {
  const std::unique_ptr<USet, decltype(&uset_close)> set(uset_openEmpty(), uset_close);
  UErrorCode error = U_ZERO_ERROR;
  uset_applyIntPropertyValue(set.get(), property, value, &error);
  ClassSet members;
  CharSet::Ranges ranges;
  for (int32_t i = 0, count = uset_getItemCount(set.get()); i < count; ++i) {
    UChar32 first = 0;
    UChar32 last = 0;
    std::array<char16_t, ClassSet::kMaxStringLength> units;
    const int32_t length =
        uset_getItem(set.get(), i, &first, &last, units.data(), units.size(), &error);
    if (length == 0) ranges.push_back({static_cast<char32_t>(first), static_cast<char32_t>(last)});
    std::u32string text;
    for (int32_t next = 0; next < length;) {
      char32_t c = 0;
      U16_NEXT_UNSAFE(units, next, c);
      text.push_back(c);
    }
    if (length > 0) members.strings.insert(std::move(text));
  }
  members.characters = CharSet(std::move(ranges));
  return members;
}

CharSet CharactersWith(UProperty property, int32_t value) {
  return MembersWith(property, value).characters;
}

std::optional<CharSet> CharactersWithNamedValue(UProperty property, std::string_view name) {
  const UProperty names = property == UCHAR_SCRIPT_EXTENSIONS ? UCHAR_SCRIPT : property;
  const int32_t value = u_getPropertyValueEnum(names, std::string(name).c_str());
  if (!IsAlias(name, [&](auto choice) { return u_getPropertyValueName(names, value, choice); })) {
    return std::nullopt;
  }
  CharSet set = CharactersWith(property, value);
  // ICU also knows ISO 15924 scripts that Unicode does not encode.
  if (set.empty()) return std::nullopt;
  return set;
}

std::optional<CharSet> BinaryProperty(std::string_view name) {
  if (name == "Any") return CharSet{{0, kMaxCodePoint}};
  if (name == "ASCII") return CharSet{{0, kMaxAscii}};
  if (name == "Assigned") return CharactersWith(UCHAR_GENERAL_CATEGORY, U_UNASSIGNED).Complement();
  for (const UProperty property : kBinaryProperties) {
    if (IsAlias(name, [&](auto choice) { return u_getPropertyName(property, choice); })) {
      return CharactersWith(property, 1);
    }
  }
  return std::nullopt;
}

struct CasePair {
  char32_t variant;
  char32_t canonical;
};

// The characters that are not their own canonical form.
template <bool kUnicode>
const std::vector<CasePair>& CasePairs() {
  static const auto& pairs = *[] {
    auto* found = new std::vector<CasePair>;
    for (char32_t c = 0; c <= (kUnicode ? kMaxCased : kMaxUnit); ++c) {
      const char32_t canonical = Canonicalize(c, kUnicode);
      if (canonical != c) found->push_back({c, canonical});
    }
    return found;
  }();
  return pairs;
}

template <bool kUnicode>
const char16_t* CanonicalUnitTable() {
  static const char16_t* const table = [] {
    auto* units = new char16_t[kMaxUnit + 1];
    for (char32_t c = 0; c <= kMaxUnit; ++c) units[c] = Canonicalize(c, kUnicode);
    return units;
  }();
  return table;
}

CharSet CloseAsciiOverCase(const CharSet& set, bool unicode) {
  CharSet::Ranges ranges;
  set.AppendTo(ranges);
  for (const CharRange letters : {CharRange{'A', 'Z'}, CharRange{'a', 'z'}}) {
    const CharSet part = set.Within(letters);
    for (const CharRange range : part.ranges()) {
      ranges.push_back({range.first ^ ('a' - 'A'), range.last ^ ('a' - 'A')});
    }
  }
  if (unicode && (set.Contains('s') || set.Contains('S'))) ranges.push_back({kLongS, kLongS});
  if (unicode && (set.Contains('k') || set.Contains('K'))) {
    ranges.push_back({kKelvinSign, kKelvinSign});
  }
  return CharSet(std::move(ranges));
}

}  // namespace

CharSet Digits() { return {{'0', '9'}}; }

CharSet LineTerminators() { return {{'\n', '\n'}, {'\r', '\r'}, {0x2028, 0x2029}}; }

CharSet WhiteSpace() {
  return {{'\t', '\r'},     {' ', ' '},       {0xA0, 0xA0},     {0x1680, 0x1680}, {0x2000, 0x200A},
          {0x2028, 0x2029}, {0x202F, 0x202F}, {0x205F, 0x205F}, {0x3000, 0x3000}, {0xFEFF, 0xFEFF}};
}

CharSet WordCharacters(Flags flags) {
  const CharSet basic{{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}};
  return flags.Has(Flag::kIgnoreCase) && flags.EitherUnicode() ? CloseOverCase(basic, true) : basic;
}

namespace {

std::optional<CharSet> LookUpUnicodeProperty(std::string_view expression) {
  const size_t equals = expression.find('=');
  if (equals == expression.npos) {
    std::optional<CharSet> set = CharactersWithNamedValue(UCHAR_GENERAL_CATEGORY_MASK, expression);
    return set ? set : BinaryProperty(expression);
  }
  const std::string_view name = expression.substr(0, equals);
  const std::string_view value = expression.substr(equals + 1);
  if (name == "General_Category" || name == "gc") {
    return CharactersWithNamedValue(UCHAR_GENERAL_CATEGORY_MASK, value);
  }
  if (name == "Script" || name == "sc") return CharactersWithNamedValue(UCHAR_SCRIPT, value);
  if (name == "Script_Extensions" || name == "scx") {
    return CharactersWithNamedValue(UCHAR_SCRIPT_EXTENSIONS, value);
  }
  return std::nullopt;
}

}  // namespace

// ICU works a set out afresh each time, so the process keeps those that it has used.
std::optional<CharSet> UnicodeProperty(std::string_view expression) {
  static std::mutex mutex;
  static auto& known = *new std::map<std::string, CharSet, std::less<>>();
  const std::lock_guard lock(mutex);
  if (const auto found = known.find(expression); found != known.end()) return found->second;
  std::optional<CharSet> set = LookUpUnicodeProperty(expression);
  if (set) known.emplace(expression, *set);
  return set;
}

std::optional<ClassSet> UnicodeStringProperty(std::string_view name) {
  for (const UProperty property :
       {UCHAR_BASIC_EMOJI, UCHAR_EMOJI_KEYCAP_SEQUENCE, UCHAR_RGI_EMOJI_MODIFIER_SEQUENCE,
        UCHAR_RGI_EMOJI_FLAG_SEQUENCE, UCHAR_RGI_EMOJI_TAG_SEQUENCE, UCHAR_RGI_EMOJI_ZWJ_SEQUENCE,
        UCHAR_RGI_EMOJI}) {
    if (name != u_getPropertyName(property, U_LONG_PROPERTY_NAME)) continue;
    ClassSet members = MembersWith(property, 1);
    members.may_contain_strings = true;
    return members;
  }
  return std::nullopt;
}

char32_t Canonicalize(char32_t c, bool unicode) {
  const auto code = static_cast<UChar32>(c);
  if (unicode) return u_foldCase(code, U_FOLD_CASE_DEFAULT);
  const char32_t upper = u_toupper(code);
  if (upper == c || (c > kMaxAscii && upper <= kMaxAscii)) return c;
  // A character whose full upper case is longer than one unit stands alone.
  const char16_t unit = c;
  UErrorCode error = U_ZERO_ERROR;
  return u_strToUpper(nullptr, 0, &unit, 1, "", &error) == 1 ? upper : c;
}

const char16_t* CanonicalUnits(bool unicode) {
  return unicode ? CanonicalUnitTable<true>() : CanonicalUnitTable<false>();
}

CharSet CloseOverCase(const CharSet& set, bool unicode) {
  if (!set.Overlaps({kMaxAscii + 1, kMaxCodePoint})) return CloseAsciiOverCase(set, unicode);
  const std::vector<CasePair>& pairs = unicode ? CasePairs<true>() : CasePairs<false>();
  const auto extend = [&](const CharSet& base, char32_t CasePair::*from, char32_t CasePair::*to) {
    CharSet::Ranges ranges;
    base.AppendTo(ranges);
    for (const CasePair& pair : pairs) {
      if (base.Contains(pair.*from)) ranges.push_back({pair.*to, pair.*to});
    }
    return CharSet(std::move(ranges));
  };
  return extend(extend(set, &CasePair::variant, &CasePair::canonical), &CasePair::canonical,
                &CasePair::variant);
}

}  // namespace tickvm::regexp
