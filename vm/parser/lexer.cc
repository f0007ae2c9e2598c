// White space, comments, punctuation and names.
#include "vm/parser/lexer.h"

#include <unicode/uchar.h>
#include <unicode/utf16.h>

#include <array>

namespace tickvm::parser {
namespace {

constexpr std::array<bool, 256> kAsciiIdentifierParts = [] {
  std::array<bool, 256> table{};
  for (int c = 0; c < 128; ++c) {
    table[c] =
        ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || IsDecimalDigit(c) || c == '$' || c == '_';
  }
  return table;
}();

// The ASCII characters that begin neither white space nor a comment.
constexpr std::array<bool, 128> kOnlyStartsToken = [] {
  std::array<bool, 128> table{};
  for (int c = '!'; c < 128; ++c) table[c] = c != '/' && c != '<' && c != '-';
  return table;
}();

bool IsIdentifierPart(char32_t c) {
  if (c < 128) return kAsciiIdentifierParts[c];
  return c == 0x200C || c == 0x200D ||
         u_hasBinaryProperty(static_cast<UChar32>(c), UCHAR_ID_CONTINUE);
}

bool IsIdentifierStart(char32_t c) {
  if (c < 128) return kAsciiIdentifierParts[c] && !IsDecimalDigit(static_cast<int32_t>(c));
  return u_hasBinaryProperty(static_cast<UChar32>(c), UCHAR_ID_START);
}

}  // namespace

Lexer::Lexer(Text source, Position end, ScriptSummary& script, Arena& arena)
    : source_(source),
      end_(end),
      allows_html_comments_(!script.is_module),
      atoms_(script.atoms),
      source_url_(script.source_url),
      arena_(arena) {}

void Lexer::Advance() {
  previous_end_ = cursor_;
  current_ = {};
  SkipSpaceAndComments();
  current_.range.start = cursor_;
  current_.token = ScanToken();
  current_.range.end = cursor_;
}

void Lexer::Seek(Position position) {
  cursor_ = position;
  if (position == 0 && LooksAt("#!")) SkipLine();
  Advance();
}

Lexeme Lexer::Peek(int distance) {
  const Lexeme saved = current_;
  const Position saved_previous_end = previous_end_;
  for (int i = 0; i < distance; ++i) Advance();
  const Lexeme result = current_;
  current_ = saved;
  cursor_ = saved.range.end;
  previous_end_ = saved_previous_end;
  return result;
}

bool Lexer::LooksAt(std::string_view text) const {
  for (Position i = 0; i < text.size(); ++i) {
    if (At(cursor_ + i) != text[i]) return false;
  }
  return true;
}

char32_t Lexer::CodePointAt(Position position) const {
  const int32_t first = At(position);
  if (first == kEndOfInput) return 0;
  const int32_t second = At(position + 1);
  return U16_IS_LEAD(first) && U16_IS_TRAIL(second) ? U16_GET_SUPPLEMENTARY(first, second) : first;
}

bool Lexer::IsAtIdentifierPart() const {
  return At(cursor_) == '\\' || IsIdentifierPart(CodePointAt(cursor_));
}

void Lexer::FailAtToken(const char* message) const {
  Fail({current_.range.start, std::min(cursor_, end_)}, message);
}

inline void Lexer::SkipSpaceAndComments() {
  while (true) {
    const int32_t c = At(cursor_);
    if (c == ' ') {
      ++cursor_;
    } else if (c == '\n') {
      current_.follows_newline = true;
      cursor_ = SkipWhile(cursor_ + 1, [](char16_t unit) { return unit == ' '; });
    } else if ((static_cast<uint32_t>(c) < 128 && kOnlyStartsToken[c]) ||
               !SkipUnusualSpaceOrComment()) {
      return;
    }
  }
}

bool Lexer::SkipUnusualSpaceOrComment() {
  const int32_t c = At(cursor_);
  const bool is_at_line_start = current_.follows_newline || previous_end_ == 0;
  if (c == '/' && At(cursor_ + 1) == '*') {
    SkipBlockComment();
  } else if ((c == '/' && At(cursor_ + 1) == '/') ||
             (allows_html_comments_ && (LooksAt("<!--") || (is_at_line_start && LooksAt("-->"))))) {
    if (LooksAt("//#") || LooksAt("//@")) NoteSourceUrl();
    SkipLine();
  } else if (IsLineTerminator(c)) {
    current_.follows_newline = true;
    ++cursor_;
  } else if (c == '\t' || c == '\v' || c == '\f' || c == 0xFEFF ||
             (c >= 128 && u_charType(c) == U_SPACE_SEPARATOR)) {
    ++cursor_;
  } else {
    return false;
  }
  return true;
}

void Lexer::SkipLine() {
  cursor_ = SkipWhile(cursor_, [](char16_t unit) { return !IsLineTerminator(unit); });
}

// At "//#" or "//@". Reads part of the comment.
void Lexer::NoteSourceUrl() {
  constexpr std::string_view kKey = "sourceURL=";
  const auto is_blank = [](char16_t unit) { return unit == ' ' || unit == '\t'; };
  cursor_ = SkipWhile(cursor_ + 3, is_blank);
  if (!LooksAt(kKey)) return;
  const Position start = SkipWhile(cursor_ + kKey.size(), is_blank);
  const Position end =
      SkipWhile(start, [](char16_t unit) { return unit > ' ' && !IsLineTerminator(unit); });
  cursor_ = SkipWhile(end, is_blank);
  if (cursor_ == end_ || IsLineTerminator(At(cursor_))) {
    source_url_ = source_.Slice(start, end).ToUtf8();
  }
}

void Lexer::SkipBlockComment() {
  bool has_newline = false;
  for (Position position = cursor_ + 2; position < end_; ++position) {
    const char16_t c = source_[position];
    if (c == '*' && At(position + 1) == '/') {
      cursor_ = position + 2;
      current_.follows_newline |= has_newline;
      return;
    }
    has_newline |= IsLineTerminator(c);
  }
  Fail({cursor_, cursor_ + 2}, "Invalid or unexpected token");
}

inline Token Lexer::ScanToken() {
  const int32_t c = At(cursor_);
  if (c == kEndOfInput) return Token::kEnd;
  if (IsDecimalDigit(c)) return ScanNumber();
  if (c >= 128 || kAsciiIdentifierParts[c]) return ScanWord();
  ++cursor_;
  switch (c) {
    case '(':
      return Token::kLeftParen;
    case ')':
      return Token::kRightParen;
    case '[':
      return Token::kLeftBracket;
    case ']':
      return Token::kRightBracket;
    case '{':
      return Token::kLeftBrace;
    case '}':
      return Token::kRightBrace;
    case ';':
      return Token::kSemicolon;
    case ',':
      return Token::kComma;
    case ':':
      return Token::kColon;
    case '~':
      return Token::kBitNot;
    case '`':
      return Token::kBacktick;
    case '.':
      if (IsDecimalDigit(At(cursor_))) {
        --cursor_;
        return ScanNumber();
      }
      if (!LooksAt("..")) return Token::kDot;
      cursor_ += 2;
      return Token::kEllipsis;
    case '"':
    case '\'':
      ScanString(static_cast<char16_t>(c));
      return Token::kString;
    case '#':
      current_.name = ScanUnusualName(cursor_);
      return Token::kPrivateName;
    case '\\':
      --cursor_;
      return ScanWord();
    default:
      return ScanOperator(static_cast<char>(c));
  }
}

Token Lexer::ScanOperator(char first) {
  using enum Token;
  const auto or_assign = [this](Token plain, Token assign) { return Match('=') ? assign : plain; };
  switch (first) {
    case '=':
      if (Match('>')) return kArrow;
      return Match('=') ? or_assign(kEqual, kStrictEqual) : kAssign;
    case '!':
      return Match('=') ? or_assign(kNotEqual, kStrictNotEqual) : kNot;
    case '+':
      return Match('+') ? kIncrement : or_assign(kAdd, kAssignAdd);
    case '-':
      return Match('-') ? kDecrement : or_assign(kSub, kAssignSub);
    case '*':
      return Match('*') ? or_assign(kExp, kAssignExp) : or_assign(kMul, kAssignMul);
    case '/':
      return or_assign(kDiv, kAssignDiv);
    case '%':
      return or_assign(kMod, kAssignMod);
    case '^':
      return or_assign(kBitXor, kAssignBitXor);
    case '&':
      return Match('&') ? or_assign(kAnd, kAssignAnd) : or_assign(kBitAnd, kAssignBitAnd);
    case '|':
      return Match('|') ? or_assign(kOr, kAssignOr) : or_assign(kBitOr, kAssignBitOr);
    case '<':
      return Match('<') ? or_assign(kShl, kAssignShl) : or_assign(kLess, kLessEqual);
    case '>':
      if (!Match('>')) return or_assign(kGreater, kGreaterEqual);
      return Match('>') ? or_assign(kShr, kAssignShr) : or_assign(kSar, kAssignSar);
    case '?':
      if (Match('?')) return or_assign(kNullish, kAssignNullish);
      // `a ?.5 : b` is a conditional.
      return !IsDecimalDigit(At(cursor_ + 1)) && Match('.') ? kQuestionDot : kQuestion;
    default:
      FailAtToken();
  }
}

Token Lexer::ScanWord() {
  const Position start = cursor_;
  uint32_t hash = kEmptyHash;
  const Position position = SkipWhile(start, [&hash](char16_t unit) {
    if (unit > 0xFF || !kAsciiIdentifierParts[unit]) return false;
    hash = ExtendHash(hash, unit);
    return true;
  });
  const int32_t c = At(position);
  if (c >= 128 || c == '\\') {
    current_.name = ScanUnusualName(start);
  } else {
    cursor_ = position;
    current_.name = atoms_.Intern(source_.Slice(start, position), hash);
  }
  const Token keyword = current_.name->keyword;
  if (keyword >= Token::kIdentifier) return Token::kIdentifier;
  return current_.has_escape ? Token::kEscapedKeyword : keyword;
}

// Scans a name that is private or may have escapes or non-ASCII letters.
const Atom* Lexer::ScanUnusualName(Position name_start) {
  buffer_ = source_.Slice(current_.range.start, name_start).ToUtf16();
  cursor_ = name_start;
  do {
    const bool is_first = cursor_ == name_start;
    char32_t c = CodePointAt(cursor_);
    cursor_ += U16_LENGTH(c);
    if (c == '\\') {
      if (!Match('u')) FailAtToken("Invalid Unicode escape sequence");
      const Escape escape = ScanUnicodeEscape();
      if (escape.error != nullptr) FailAtToken(escape.error);
      c = *escape.code_point;
      current_.has_escape = true;
    }
    if (!(is_first ? IsIdentifierStart(c) : IsIdentifierPart(c))) FailAtToken();
    AppendToBuffer(c);
  } while (IsAtIdentifierPart());
  return atoms_.Intern(Text(buffer_));
}

}  // namespace tickvm::parser
