#include "vm/regexp/regexp_parser.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <unicode/uchar.h>
#include <unicode/utf16.h>

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "vm/base/utf.h"
#include "vm/regexp/char_classes.h"
#include "vm/regexp/regexp_ast.h"

namespace tickvm::regexp {
namespace {

constexpr char32_t kEndOfPattern = kMaxCodePoint + 1;

bool IsOneOf(char32_t c, std::u32string_view choices) { return choices.find(c) != choices.npos; }
bool IsAsciiLetter(char32_t c) { return c < 0x80 && absl::ascii_isalpha(c); }

std::optional<int> DigitValue(char32_t c, int radix) {
  if (c >= 0x80 || !absl::ascii_isalnum(c)) return std::nullopt;
  const int value = c <= '9' ? c - '0' : absl::ascii_tolower(c) - 'a' + 10;
  return value < radix ? std::optional(value) : std::nullopt;
}

bool IsNameCharacter(char32_t c, bool is_first) {
  constexpr char32_t kZeroWidthNonJoiner = 0x200C;
  constexpr char32_t kZeroWidthJoiner = 0x200D;
  if (c == '$' || c == '_') return true;
  if (!is_first && (c == kZeroWidthNonJoiner || c == kZeroWidthJoiner)) return true;
  return u_hasBinaryProperty(static_cast<UChar32>(c),
                             is_first ? UCHAR_ID_START : UCHAR_ID_CONTINUE);
}

Node CharacterNode(CharSet set) {
  Node node(NodeKind::kCharacter);
  node.set = std::move(set);
  return node;
}

// Recursive descent. The first error moves the cursor to the end, which unwinds every loop.
class PatternParser {
 public:
  // The meaning of \1 and \k depends on groups that may come later, so a pattern that has such
  // escapes is parsed twice. `first_pass` is the result of the first time.
  PatternParser(std::u16string_view source, Flags flags, const PatternParser* first_pass)
      : source_(source),
        flags_(flags),
        unicode_(flags.Has(Flag::kUnicode)),
        first_pass_(first_pass) {}

  absl::StatusOr<Tree> Run() {
    if (source_.size() > kMaxPatternLength) {
      Fail(absl::StrCat("Longer than ", kMaxPatternLength, " characters"));
    }
    Node root = ParseDisjunction();
    if (Peek() != kEndOfPattern) Fail("Unmatched ')'");
    if (!error_.empty()) {
      return absl::InvalidArgumentError(
          absl::StrCat("Invalid regular expression: /", Abbreviate(source_), "/: ", error_));
    }
    if (needs_second_pass_) return PatternParser(source_, flags_, this).Run();
    tree_.root = std::move(root);
    return std::move(tree_);
  }

 private:
  char32_t Peek(size_t ahead = 0) const {
    return cursor_ + ahead < source_.size() ? source_[cursor_ + ahead] : kEndOfPattern;
  }

  char32_t Next(bool join_pairs) {
    const char32_t c = Peek();
    if (c == kEndOfPattern) return c;
    ++cursor_;
    if (!join_pairs || !U16_IS_LEAD(c) || !U16_IS_TRAIL(Peek())) return c;
    return U16_GET_SUPPLEMENTARY(c, source_[cursor_++]);
  }

  bool Eat(std::u16string_view text) {
    if (!source_.substr(cursor_).starts_with(text)) return false;
    cursor_ += text.size();
    return true;
  }

  void Fail(std::string_view reason) {
    if (error_.empty()) error_ = reason;
    cursor_ = source_.size();
  }

  // Saturates at kUnbounded. Consumes nothing if there are too few digits.
  std::optional<int32_t> ParseNumber(int radix, size_t min_digits = 1,
                                     size_t max_digits = kMaxPatternLength) {
    int64_t value = 0;
    size_t count = 0;
    for (; count < max_digits && DigitValue(Peek(count), radix); ++count) {
      value = std::min<int64_t>(value * radix + *DigitValue(Peek(count), radix), kUnbounded);
    }
    if (count < min_digits) return std::nullopt;
    cursor_ += count;
    return value;
  }

  Node ParseDisjunction() {
    Node node(NodeKind::kAlternation);
    do {
      node.children.push_back(ParseAlternative());
    } while (Eat(u"|"));
    if (node.children.size() == 1) return std::move(node.children.front());
    CharSet::Ranges ranges;
    for (const Node& child : node.children) {
      if (child.kind != NodeKind::kCharacter) return node;
      child.set.AppendTo(ranges);
    }
    return CharacterNode(CharSet(std::move(ranges)));
  }

  Node ParseAlternative() {
    Node node(NodeKind::kSequence);
    while (Peek() != kEndOfPattern && Peek() != '|' && Peek() != ')') {
      node.children.push_back(ParseTerm());
    }
    if (node.children.size() == 1) return std::move(node.children.front());
    return node;
  }

  Node ParseTerm() {
    if (std::optional<Node> anchor = ParseAnchor()) return *std::move(anchor);
    Node repeat(NodeKind::kRepeat);
    repeat.group = tree_.group_count;
    const bool is_lookaround = Peek() == '(' && Peek(1) == '?' && Peek(2) != ':';
    Node atom = Eat(u"(") ? ParseGroup() : ParseAtom();
    const bool can_repeat =
        !is_lookaround || atom.kind != NodeKind::kLookaround || !(unicode_ || atom.backward);
    if (!can_repeat || !ParseQuantifier(repeat)) return atom;
    repeat.lazy = Eat(u"?");
    repeat.groups_end = tree_.group_count;
    repeat.children.push_back(std::move(atom));
    return repeat;
  }

  std::optional<Node> ParseAnchor() {
    const bool multiline = flags_.Has(Flag::kMultiline);
    if (Eat(u"^")) return Node(multiline ? NodeKind::kLineStart : NodeKind::kInputStart);
    if (Eat(u"$")) return Node(multiline ? NodeKind::kLineEnd : NodeKind::kInputEnd);
    const bool negated = Eat(u"\\B");
    if (!negated && !Eat(u"\\b")) return std::nullopt;
    Node node(NodeKind::kWordBoundary);
    node.negated = negated;
    return node;
  }

  bool ParseQuantifier(Node& repeat) {
    if (IsOneOf(Peek(), U"*+?")) {
      const char32_t symbol = Next(false);
      repeat.min = symbol == '+' ? 1 : 0;
      repeat.max = symbol == '?' ? 1 : kUnbounded;
      return true;
    }
    const size_t start = cursor_;
    if (const std::optional<int32_t> min = Eat(u"{") ? ParseNumber(10) : std::nullopt) {
      repeat.min = *min;
      repeat.max = Eat(u",") ? ParseNumber(10).value_or(kUnbounded) : *min;
      if (Eat(u"}")) {
        if (repeat.min > repeat.max) Fail("numbers out of order in {} quantifier");
        return true;
      }
    }
    cursor_ = start;
    return false;
  }

  Node ParseGroup() {
    Node node(NodeKind::kLookaround);
    node.group = tree_.group_count;
    if (Eat(u"?:")) return ParseGroupBody();
    if (Eat(u"?=") || Eat(u"?!") || Eat(u"?<=") || Eat(u"?<!")) {
      node.negated = source_[cursor_ - 1] == '!';
      node.backward = source_[cursor_ - 2] == '<';
    } else {
      node.kind = NodeKind::kGroup;
      ++tree_.group_count;
      if (Eat(u"?")) DeclareName(node.group);
    }
    node.children.push_back(ParseGroupBody());
    node.groups_end = tree_.group_count;
    return node;
  }

  Node ParseGroupBody() {
    if (++depth_ > kMaxGroupNesting) {
      Fail(absl::StrCat("Groups nest deeper than ", kMaxGroupNesting));
    }
    Node body = ParseDisjunction();
    --depth_;
    if (!Eat(u")")) Fail("Unterminated group");
    return body;
  }

  void DeclareName(int32_t group) {
    if (!Eat(u"<")) Fail("Invalid group");
    const std::u16string name = ParseName();
    if (!groups_by_name_.emplace(name, group).second) Fail("Duplicate capture group name");
    tree_.names.push_back({name, group});
  }

  // Also consumes the closing '>'.
  std::u16string ParseName() {
    std::u16string name;
    do {
      const char32_t c = Eat(u"\\u") ? ParseUnicodeEscape(true).value_or(0) : Next(true);
      if (c == kEndOfPattern || !IsNameCharacter(c, name.empty())) {
        Fail("Invalid capture group name");
        break;
      }
      if (c > kMaxUnit) name.push_back(U16_LEAD(c));
      name.push_back(c > kMaxUnit ? U16_TRAIL(c) : c);
    } while (!Eat(u">"));
    return name;
  }

  Node ParseAtom() {
    if (Eat(u".")) {
      return CharacterNode(
          (flags_.Has(Flag::kDotAll) ? CharSet() : LineTerminators()).Complement());
    }
    if (Eat(u"[")) return CharacterNode(ParseClass());
    if (Eat(u"\\")) return ParseAtomEscape();
    if (Node stray(NodeKind::kRepeat); ParseQuantifier(stray)) Fail("Nothing to repeat");
    if (unicode_ && IsOneOf(Peek(), U"{}]")) Fail("Lone quantifier brackets");
    return Literal(Next(unicode_));
  }

  Node Literal(char32_t c) const { return CharacterNode(WithCaseVariants({{c, c}})); }

  CharSet WithCaseVariants(const CharSet& set) const {
    return flags_.Has(Flag::kIgnoreCase) ? CloseOverCase(set, unicode_) : set;
  }

  Node ParseAtomEscape() {
    if (const std::optional<int32_t> group = ParseBackreference()) {
      Node node(NodeKind::kBackreference);
      node.group = *group;
      tree_.has_backreferences = true;
      return node;
    }
    if (std::optional<CharSet> set = ParseClassEscape()) return CharacterNode(*std::move(set));
    return Literal(ParseCharacterEscape());
  }

  // Whether \k introduces a name, as far as this pass can tell.
  bool HasNamedReferences() {
    needs_second_pass_ = first_pass_ == nullptr;
    return unicode_ || (first_pass_ != nullptr && !first_pass_->groups_by_name_.empty());
  }

  std::optional<int32_t> ParseBackreference() {
    if (Peek() == 'k' && HasNamedReferences()) {
      if (!Eat(u"k<")) Fail("Invalid named reference");
      const std::u16string name = ParseName();
      if (first_pass_ == nullptr) return 0;
      const auto found = first_pass_->groups_by_name_.find(name);
      if (found != first_pass_->groups_by_name_.end()) return found->second;
      Fail("Invalid named capture referenced");
    }
    if (Peek() < '1' || Peek() > '9') return std::nullopt;
    const size_t start = cursor_;
    const int32_t group = *ParseNumber(10);
    if (group < tree_.group_count) return group;
    needs_second_pass_ = first_pass_ == nullptr;
    if (needs_second_pass_ || group < first_pass_->tree_.group_count) return group;
    cursor_ = start;
    return std::nullopt;
  }

  // \d, \s, \w, \p and their complements. The result is closed over case.
  std::optional<CharSet> ParseClassEscape() {
    if (!IsOneOf(Peek(), unicode_ ? U"dDsSwWpP" : U"dDsSwW")) return std::nullopt;
    const char letter = static_cast<char>(Next(false));
    const auto signed_set = [&](const CharSet& set) {
      return absl::ascii_isupper(letter) ? set.Complement() : set;
    };
    switch (absl::ascii_tolower(letter)) {
      case 'd':
        return signed_set(Digits());
      case 's':
        return signed_set(WhiteSpace());
      case 'w':
        return signed_set(WordCharacters(flags_));
      default:
        return WithCaseVariants(signed_set(ParseProperty()));
    }
  }

  CharSet ParseProperty() {
    if (Eat(u"{")) {
      std::string expression;
      while (Peek() < 0x80 && Peek() != '}') expression.push_back(static_cast<char>(Next(false)));
      std::optional<CharSet> set = UnicodeProperty(expression);
      if (set && Eat(u"}")) return *std::move(set);
    }
    Fail("Invalid property name");
    return {};
  }

  // The cursor is just past the backslash.
  char32_t ParseCharacterEscape() {
    if (const size_t index = std::u32string_view(U"tnvfr").find(Peek()); index != source_.npos) {
      ++cursor_;
      return '\t' + index;
    }
    if (Peek() == 'c') {
      if (IsAsciiLetter(Peek(1))) return ParseControlLetter();
      if (!unicode_) return '\\';
    }
    if (DigitValue(Peek(), 8) && (!unicode_ || (Peek() == '0' && !DigitValue(Peek(1), 10)))) {
      return *ParseNumber(8, 1, Peek() <= '3' ? 3 : 2);
    }
    const char32_t c = Next(unicode_);
    if (c == 'x' || c == 'u') {
      const auto value = c == 'x' ? ParseNumber(16, 2, 2) : ParseUnicodeEscape(unicode_);
      if (value) return *value;
    }
    if (c == kEndOfPattern) Fail("\\ at end of pattern");
    if (unicode_ ? !IsOneOf(c, U"^$\\.*+?()[]{}|/") : c == 'k' && HasNamedReferences()) {
      Fail("Invalid escape");
    }
    return c;
  }

  char32_t ParseControlLetter() {
    cursor_ += 2;
    return source_[cursor_ - 1] % 32;
  }

  // The cursor is just past \u.
  std::optional<int32_t> ParseUnicodeEscape(bool unicode) {
    if (unicode && Eat(u"{")) {
      const std::optional<int32_t> value = ParseNumber(16);
      return value && *value <= int32_t{kMaxCodePoint} && Eat(u"}") ? value : std::nullopt;
    }
    const std::optional<int32_t> unit = ParseNumber(16, 4, 4);
    const size_t end = cursor_;
    if (unicode && unit && U16_IS_LEAD(*unit) && Eat(u"\\u")) {
      const int32_t trail = ParseNumber(16, 4, 4).value_or(0);
      if (U16_IS_TRAIL(trail)) return U16_GET_SUPPLEMENTARY(*unit, trail);
      cursor_ = end;
    }
    return unit;
  }

  CharSet ParseClass() {
    const bool negated = Eat(u"^");
    CharSet::Ranges literals;
    CharSet escapes;
    while (!Eat(u"]")) {
      if (Peek() == kEndOfPattern) {
        Fail("Unterminated character class");
        return {};
      }
      const std::optional<char32_t> first = ParseClassAtom(escapes);
      if (first) literals.push_back({*first, *first});
      if (Peek(1) == ']' || !Eat(u"-")) continue;
      const std::optional<char32_t> last = ParseClassAtom(escapes);
      if (first && last) {
        if (*first > *last) Fail("Range out of order in character class");
        literals.back().last = *last;
        continue;
      }
      if (unicode_) Fail("Invalid character class");
      literals.push_back({'-', '-'});
      if (last) literals.push_back({*last, *last});
    }
    const CharSet set = WithCaseVariants(CharSet(std::move(literals))).Union(escapes);
    return negated ? set.Complement() : set;
  }

  // Returns a character, or adds a class escape to `escapes`.
  std::optional<char32_t> ParseClassAtom(CharSet& escapes) {
    if (!Eat(u"\\")) return Next(unicode_);
    if (Eat(u"b")) return '\b';
    if (Eat(u"-")) return '-';
    if (!unicode_ && Peek() == 'c' && (Peek(1) == '_' || DigitValue(Peek(1), 10))) {
      return ParseControlLetter();
    }
    const std::optional<CharSet> set = ParseClassEscape();
    if (!set) return ParseCharacterEscape();
    escapes = escapes.Union(*set);
    return std::nullopt;
  }

  const std::u16string_view source_;
  const Flags flags_;
  const bool unicode_;
  const PatternParser* const first_pass_;
  size_t cursor_ = 0;
  int depth_ = 0;
  bool needs_second_pass_ = false;
  Tree tree_;
  std::map<std::u16string, int32_t> groups_by_name_;
  std::string error_;
};

}  // namespace

absl::Status CheckSyntax(std::u16string_view pattern, std::u16string_view flags) {
  const std::optional<Flags> parsed = Flags::Parse(flags);
  if (!parsed) {
    return absl::InvalidArgumentError(
        absl::StrCat("Invalid regular expression flags '", Abbreviate(flags), "'"));
  }
  return Parse(pattern, *parsed).status();
}

absl::StatusOr<Tree> Parse(std::u16string_view pattern, Flags flags) {
  return PatternParser(pattern, flags, nullptr).Run();
}

std::string Abbreviate(std::u16string_view pattern) {
  constexpr size_t kMaxShown = 200;
  std::u16string shown;
  for (const char16_t unit : pattern.substr(0, kMaxShown)) {
    shown += unit == '\n' ? u"\\n" : unit == '\r' ? u"\\r" : std::u16string(1, unit);
  }
  if (pattern.size() > kMaxShown) shown += u"...";
  return Utf16ToUtf8(shown);
}

}  // namespace tickvm::regexp
