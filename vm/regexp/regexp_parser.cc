#include "vm/regexp/regexp_parser.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <unicode/uchar.h>
#include <unicode/utf16.h>

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "platform/threads.h"
#include "vm/base/utf.h"
#include "vm/regexp/char_classes.h"
#include "vm/regexp/class_set.h"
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

// Recursive descent. The first error moves the cursor to the end, which unwinds every loop.
class PatternParser {
 public:
  // The meaning of \1 and \k depends on groups that may come later, so a pattern that has such
  // escapes is parsed twice. `first_pass` is the result of the first time.
  PatternParser(std::u16string_view source, Flags flags, const PatternParser* first_pass)
      : source_(source), flags_(flags), unicode_(flags.EitherUnicode()), first_pass_(first_pass) {}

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
  struct OpenDisjunction {
    int32_t first_group;
    // Of the alternative that the cursor is in.
    int32_t first_group_of_alternative = 0;
  };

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

  [[gnu::always_inline]] bool Eat(std::u16string_view text) {
    if (Peek() != text.front() || !source_.substr(cursor_).starts_with(text)) return false;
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
    open_disjunctions_.push_back({.first_group = tree_.group_count});
    do {
      open_disjunctions_.back().first_group_of_alternative = tree_.group_count;
      node.children.push_back(ParseAlternative());
    } while (Eat(u"|"));
    open_disjunctions_.pop_back();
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
    // Each term takes a unit or more. Nodes are slow to move.
    constexpr size_t kUsualTerms = 8;
    const std::u16string_view ahead = source_.substr(cursor_, kUsualTerms);
    node.children.reserve(std::min(ahead.find_first_of(u"|)"), ahead.size()));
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
    const bool is_lookaround = Peek() == '(' && Peek(1) == '?' && IsOneOf(Peek(2), U"=!<");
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
    node.set = WordCharacters(flags_);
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
    if (Peek() == '?' && IsOneOf(Peek(1), U":ims-")) return ParseGroupWithModifiers();
    const bool was_backward = backward_;
    if (Eat(u"?=") || Eat(u"?!") || Eat(u"?<=") || Eat(u"?<!")) {
      node.negated = source_[cursor_ - 1] == '!';
      backward_ = node.backward = source_[cursor_ - 2] == '<';
    } else {
      node.kind = NodeKind::kGroup;
      ++tree_.group_count;
      if (Eat(u"?")) DeclareName(node.group);
    }
    node.children.push_back(ParseGroupBody());
    node.groups_end = tree_.group_count;
    backward_ = was_backward;
    return node;
  }

  // (?:...), or such as (?i-s:...).
  Node ParseGroupWithModifiers() {
    const Flags outer = flags_;
    Flags named;
    bool removes = false;
    for (Next(false); !Eat(u":") && error_.empty();) {
      const char32_t letter = Next(false);
      if (letter == '-' && !removes) {
        removes = true;
      } else if (IsOneOf(letter, U"ims")) {
        const auto flag = static_cast<Flag>(Flags::kLetters.find(letter));
        if (named.Has(flag)) Fail("Repeated flag in flag group");
        named = named.With(flag);
        flags_ = removes ? flags_.Without(flag) : flags_.With(flag);
      } else {
        Fail("Invalid group");
      }
    }
    if (removes && named.bits() == 0) Fail("Invalid flag group");
    Node body = ParseGroupBody();
    flags_ = outer;
    return body;
  }

  void Nest() {
    if (++depth_ > kMaxGroupNesting) {
      Fail(absl::StrCat("Groups nest deeper than ", kMaxGroupNesting));
    }
    // Less than any thread leaves to C++, so only deep nesting comes this close to the end.
    constexpr size_t kStackMargin = 24 << 10;
    const Address here = AddressOf(__builtin_frame_address(0));
    if (here - platform::StackOfThisThread().start < kStackMargin) {
      Fail("Groups nest too deeply for this thread's stack");
    }
  }

  Node ParseGroupBody() {
    Nest();
    Node body = ParseDisjunction();
    --depth_;
    if (!Eat(u")")) Fail("Unterminated group");
    return body;
  }

  // Whether no match can pass through both `group` and the cursor.
  bool IsInEarlierAlternative(int32_t group) const {
    return std::ranges::any_of(open_disjunctions_, [group](const OpenDisjunction& open) {
      return group >= open.first_group && group < open.first_group_of_alternative;
    });
  }

  void DeclareName(int32_t group) {
    if (!Eat(u"<")) Fail("Invalid group");
    const std::u16string name = ParseName();
    std::vector<int32_t>& namesakes = groups_by_name_[name];
    if (!namesakes.empty() && !IsInEarlierAlternative(namesakes.back())) {
      Fail("Duplicate capture group name");
    }
    namesakes.push_back(group);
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
    if (Eat(u"[")) return has_sets() ? NodeOf(ParseNestedClass()) : CharacterNode(ParseClass());
    if (Eat(u"\\")) return ParseAtomEscape();
    if (Node stray(NodeKind::kRepeat); ParseQuantifier(stray)) Fail("Nothing to repeat");
    if (unicode_ && IsOneOf(Peek(), U"{}]")) Fail("Lone quantifier brackets");
    return Literal(Next(unicode_));
  }

  bool has_sets() const { return flags_.Has(Flag::kUnicodeSets); }
  bool ignores_case() const { return flags_.Has(Flag::kIgnoreCase); }

  Node NodeOf(const ClassSet& set) const { return set.ToNode(ignores_case(), backward_); }

  Node Literal(char32_t c) const { return CharacterNode(WithCaseVariants({{c, c}})); }

  CharSet WithCaseVariants(const CharSet& set) const {
    return ignores_case() ? CloseOverCase(set, unicode_) : set;
  }

  Node ParseAtomEscape() {
    if (Peek() == 'k' && HasNamedReferences()) return ParseNamedReference();
    if (const std::optional<int32_t> group = ParseBackreference()) {
      return Backreference(*group);
    }
    if (const std::optional<ClassSet> set = ParseClassEscape()) return NodeOf(*set);
    return Literal(ParseCharacterEscape());
  }

  Node Backreference(int32_t group) {
    Node node(NodeKind::kBackreference);
    node.group = group;
    node.ignore_case = ignores_case();
    tree_.has_backreferences = true;
    return node;
  }

  // Whether \k introduces a name, as far as this pass can tell.
  bool HasNamedReferences() {
    needs_second_pass_ = first_pass_ == nullptr;
    return unicode_ || (first_pass_ != nullptr && !first_pass_->groups_by_name_.empty());
  }

  // At most one of the groups with a name is set, and the others match the empty string.
  Node ParseNamedReference() {
    if (!Eat(u"k<")) Fail("Invalid named reference");
    const std::u16string name = ParseName();
    Node sequence(NodeKind::kSequence);
    if (first_pass_ == nullptr) return sequence;
    const auto found = first_pass_->groups_by_name_.find(name);
    if (found == first_pass_->groups_by_name_.end()) {
      Fail("Invalid named capture referenced");
    } else if ((named_reference_count_ += found->second.size()) > kMaxPatternLength) {
      Fail("Too many references to groups that share a name");
    } else {
      for (const int32_t group : found->second) sequence.children.push_back(Backreference(group));
    }
    return sequence;
  }

  std::optional<int32_t> ParseBackreference() {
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
  std::optional<ClassSet> ParseClassEscape() {
    if (!IsOneOf(Peek(), unicode_ ? U"dDsSwWpP" : U"dDsSwW")) return std::nullopt;
    const char letter = static_cast<char>(Next(false));
    const auto signed_set = [&](const ClassSet& set) {
      return absl::ascii_isupper(letter) ? Negate(set) : set;
    };
    switch (absl::ascii_tolower(letter)) {
      case 'd':
        return signed_set({Digits()});
      case 's':
        return signed_set({WhiteSpace()});
      case 'w':
        return signed_set({WordCharacters(flags_)});
      default:
        // The u flag negates a property before folding case, and the v flag after.
        return has_sets() ? signed_set(FoldCase(ParseProperty()))
                          : FoldCase(signed_set(ParseProperty()));
    }
  }

  ClassSet ParseProperty() {
    std::string expression;
    const bool is_open = Eat(u"{");
    while (Peek() < 0x80 && Peek() != '}') expression.push_back(static_cast<char>(Next(false)));
    if (is_open && Eat(u"}")) {
      if (std::optional<CharSet> set = UnicodeProperty(expression)) return {*std::move(set)};
      std::optional<ClassSet> set = has_sets() ? UnicodeStringProperty(expression) : std::nullopt;
      if (set) return *std::move(set);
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
    const std::optional<ClassSet> set = ParseClassEscape();
    if (!set) return ParseCharacterEscape();
    escapes = escapes.Union(set->characters);
    return std::nullopt;
  }

  // A class under the v flag. The cursor is just past the bracket.
  ClassSet ParseNestedClass() {
    Nest();
    const bool negated = Eat(u"^");
    ClassSet set = ParseSetExpression();
    if (!Eat(u"]")) {
      Fail(Peek() == kEndOfPattern ? "Unterminated character class"
                                   : "Invalid set operation in character class");
    }
    --depth_;
    return negated ? Negate(set) : set;
  }

  ClassSet Negate(const ClassSet& set) {
    if (set.may_contain_strings) Fail("Negated character class may contain strings");
    return {set.characters.Complement()};
  }

  // A union, an intersection or a difference. The three cannot be mixed.
  ClassSet ParseSetExpression() {
    ClassSet set;
    CharSet::Ranges literals;
    for (bool is_first = true; Peek() != ']' && Peek() != kEndOfPattern; is_first = false) {
      const std::optional<char32_t> first = ParseSetOperand(set);
      if (first && Peek(1) != '-' && Eat(u"-")) {
        const std::optional<char32_t> last = ParseSetOperand(set);
        if (!last) Fail("Invalid character class");
        if (last && *first > *last) Fail("Range out of order in character class");
        if (error_.empty()) literals.push_back({*first, *last});
        continue;
      }
      if (first) literals.push_back({*first, *first});
      if (is_first && IsOneOf(Peek(), U"&-") && Peek(1) == Peek()) break;
    }
    set.Add({WithCaseVariants(CharSet(std::move(literals)))});

    const bool intersects = Peek() == '&';
    while (Eat(intersects ? u"&&" : u"--")) {
      if (intersects && Peek() == '&') Fail("Invalid character in character class");
      ClassSet operand;
      if (const std::optional<char32_t> c = ParseSetOperand(operand)) {
        operand.characters = WithCaseVariants({{*c, *c}});
      }
      intersects ? set.KeepOnly(operand) : set.Remove(operand);
    }
    return set;
  }

  // Returns a character, or adds any other operand to `set`.
  std::optional<char32_t> ParseSetOperand(ClassSet& set) {
    if (Eat(u"[")) {
      set.Add(ParseNestedClass());
    } else if (Eat(u"\\q{")) {
      set.Add(ParseClassStrings());
    } else if (Peek() == '\\' && IsOneOf(Peek(1), U"dDsSwWpP")) {
      Next(false);
      set.Add(*ParseClassEscape());
    } else {
      return ParseSetCharacter();
    }
    return std::nullopt;
  }

  char32_t ParseSetCharacter() {
    if (Eat(u"\\b")) return '\b';
    if (Eat(u"\\"))
      return IsOneOf(Peek(), U"&-!#%,:;<=>@`~") ? Next(false) : ParseCharacterEscape();
    const bool is_doubled = Peek() == Peek(1) && IsOneOf(Peek(), U"&!#$%*+,.:;<=>?@^`~");
    if (is_doubled || Peek() == kEndOfPattern || IsOneOf(Peek(), U"()[]{}/-|")) {
      Fail("Invalid character in character class");
      return 0;
    }
    return Next(true);
  }

  // The cursor is just past \q{.
  ClassSet ParseClassStrings() {
    ClassSet set;
    CharSet::Ranges singles;
    do {
      std::u32string text;
      while (error_.empty() && Peek() != '|' && Peek() != '}') text += ParseSetCharacter();
      if (text.size() > ClassSet::kMaxStringLength) {
        Fail(absl::StrCat("A string in a class is longer than ", ClassSet::kMaxStringLength));
      } else if (text.size() == 1) {
        singles.push_back({text[0], text[0]});
      } else {
        set.strings.insert(std::move(text));
        set.may_contain_strings = true;
      }
    } while (Eat(u"|"));
    Eat(u"}");
    set.characters = CharSet(std::move(singles));
    return FoldCase(std::move(set));
  }

  ClassSet FoldCase(ClassSet set) const {
    if (!ignores_case()) return set;
    set.characters = WithCaseVariants(set.characters);
    for (std::u32string text : std::exchange(set.strings, {})) {
      for (char32_t& c : text) c = Canonicalize(c, /*unicode=*/true);
      set.strings.insert(std::move(text));
    }
    return set;
  }

  const std::u16string_view source_;
  // As the modifiers around the cursor have changed them.
  Flags flags_;
  const bool unicode_;
  const PatternParser* const first_pass_;
  size_t cursor_ = 0;
  int depth_ = 0;
  bool backward_ = false;
  size_t named_reference_count_ = 0;
  std::vector<OpenDisjunction> open_disjunctions_;
  bool needs_second_pass_ = false;
  Tree tree_;
  std::map<std::u16string, std::vector<int32_t>> groups_by_name_;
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
    if (unit == '\n' || unit == '\r') {
      shown += unit == '\n' ? u"\\n" : u"\\r";
    } else {
      shown += unit;
    }
  }
  if (pattern.size() > kMaxShown) shown += u"...";
  return Utf16ToUtf8(shown);
}

}  // namespace tickvm::regexp
