// Splits the source into tokens, one at a time.
//
// It never reads past the current token, so where a '/' or a '}' turns out to begin a regular
// expression or to continue a template, the parser can have it scan on in that way. It knows
// nothing of strict mode: a token records what strict code forbids, for the parser to judge.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "vm/parser/arena.h"
#include "vm/parser/ast.h"
#include "vm/parser/failure.h"
#include "vm/parser/script_summary.h"

namespace tickvm::parser {

struct Lexeme {
  // An unescaped contextual keyword, such as `of` or `let`.
  bool IsContextual(Token keyword) const {
    return token == Token::kIdentifier && name->keyword == keyword && !has_escape;
  }

  Token token = Token::kEnd;
  bool follows_newline = false;
  bool has_escape = false;
  Range range;
  const Atom* name = nullptr;  // Of a word or a private name.
  // Of a number or a string: the error that it is in strict code, if any.
  const char* strict_error = nullptr;
};

class Lexer {
 public:
  // Tokens end at `end`, at the latest.
  Lexer(Text source, Position end, ScriptSummary& script, Arena& arena);

  const Lexeme& current() const { return current_; }
  Position previous_end() const { return previous_end_; }

  void Advance();
  // Makes the first token at or after `position` current.
  void Seek(Position position);
  // The token that is `distance` tokens ahead.
  Lexeme Peek(int distance = 1);

  // The value of the current token.
  double NumberValue() const;
  Text BigIntDigits();
  Text StringValue();

  // The current token is a '/' or '/='; extends it to the whole literal.
  void ScanRegExp(RegExpLiteral& literal);
  // The current token is a '`' or a '}'; extends it past the next '`' or '${'.
  // Returns whether a substitution follows.
  bool ScanTemplateString(TemplateString& string, bool is_tagged);

 private:
  static constexpr int32_t kEndOfInput = -1;

  // What a backslash stands for.
  struct Escape {
    std::optional<char32_t> code_point;  // None for a line continuation.
    const char* error = nullptr;
    const char* strict_error = nullptr;
  };

  int32_t At(Position position) const { return position < end_ ? source_[position] : kEndOfInput; }
  // The first position from `start` on whose unit is not `accepted`, or the end.
  template <typename Predicate>
  Position SkipWhile(Position start, const Predicate& accepted) const {
    const auto skip = [&](const auto* units) {
      size_t position = start;
      while (position < end_ && accepted(units[position])) ++position;
      return static_cast<Position>(position);
    };
    return source_.is_two_byte() ? skip(source_.utf16().data())
                                 : skip(reinterpret_cast<const uint8_t*>(source_.latin1().data()));
  }
  bool Match(char expected) {
    if (At(cursor_) != expected) return false;
    ++cursor_;
    return true;
  }
  bool LooksAt(std::string_view text) const;
  char32_t CodePointAt(Position position) const;
  bool IsAtIdentifierPart() const;
  [[noreturn]] void FailAtToken(const char* message = "Invalid or unexpected token") const;

  void SkipSpaceAndComments();
  bool SkipUnusualSpaceOrComment();
  void SkipLine();
  void NoteSourceUrl();
  void SkipBlockComment();
  Token ScanToken();
  Token ScanOperator(char first);
  Token ScanWord();
  const Atom* ScanUnusualName(Position name_start);

  // In lexer_literals.cc.
  Token ScanNumber();
  void ScanDigits(int radix);
  void ScanString(char16_t quote);
  Escape ScanEscape();
  Escape ScanOctalEscape(int first_digit);
  std::optional<char32_t> ScanHexDigits(int count);
  Escape ScanUnicodeEscape();
  std::string WithoutSeparators(Range range) const;
  Text NormalizeLineEnds(Text raw);
  void AppendToBuffer(char32_t code_point);

  const Text source_;
  const Position end_;
  const bool allows_html_comments_;
  AtomTable& atoms_;
  std::string& source_url_;
  Arena& arena_;

  Position cursor_ = 0;
  Position previous_end_ = 0;
  Lexeme current_;
  std::u16string buffer_;
};

constexpr bool IsLineTerminator(int32_t c) {
  return c == '\n' || c == '\r' || c == 0x2028 || c == 0x2029;
}
constexpr bool IsDecimalDigit(int32_t c) { return c >= '0' && c <= '9'; }

}  // namespace tickvm::parser
