// Numbers, strings, templates and regular expressions.
#include <double-conversion/string-to-double.h>
#include <unicode/utf16.h>

#include <string>

#include "vm/parser/lexer.h"

namespace tickvm::parser {
namespace {

// 16 for anything that is not a hexadecimal digit.
int DigitValue(int32_t c) {
  if (IsDecimalDigit(c)) return c - '0';
  return (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (c | 0x20) - 'a' + 10 : 16;
}

int RadixOfPrefix(int32_t letter) {
  switch (letter | 0x20) {
    case 'x':
      return 16;
    case 'o':
      return 8;
    case 'b':
      return 2;
    default:
      return 10;
  }
}

// The converter reads no binary, so regroups the bits as octal, which it rounds correctly.
std::string BinaryToOctal(std::string_view bits) {
  std::string octal = "0";
  int digit = 0;
  for (size_t i = 0; i < bits.size(); ++i) {
    digit = 2 * digit + (bits[i] - '0');
    if ((bits.size() - i) % 3 == 1) {
      octal += static_cast<char>('0' + digit);
      digit = 0;
    }
  }
  return octal;
}

}  // namespace

Token Lexer::ScanNumber() {
  const int radix = At(cursor_) == '0' ? RadixOfPrefix(At(cursor_ + 1)) : 10;
  bool may_be_bigint = true;
  bool may_have_fraction = radix == 10;
  if (radix != 10) {
    cursor_ += 2;
    ScanDigits(radix);
  } else if (Match('0')) {
    if (IsDecimalDigit(At(cursor_))) {
      bool is_octal = true;
      for (; IsDecimalDigit(At(cursor_)); ++cursor_) is_octal &= At(cursor_) < '8';
      current_.strict_error = is_octal
                                  ? "Octal literals are not allowed in strict mode."
                                  : "Decimals with leading zeros are not allowed in strict mode.";
      may_be_bigint = false;
      may_have_fraction = !is_octal;
    }
  } else if (At(cursor_) != '.') {
    ScanDigits(10);
  }
  if (may_have_fraction && Match('.')) {
    may_be_bigint = false;
    if (IsDecimalDigit(At(cursor_))) ScanDigits(10);
  }
  if (may_have_fraction && (Match('e') || Match('E'))) {
    may_be_bigint = false;
    if (!Match('+')) Match('-');
    ScanDigits(10);
  }
  const Token token = may_be_bigint && Match('n') ? Token::kBigInt : Token::kNumber;
  if (IsAtIdentifierPart()) FailAtToken();
  return token;
}

void Lexer::ScanDigits(int radix) {
  if (DigitValue(At(cursor_)) >= radix) FailAtToken();
  while (true) {
    while (DigitValue(At(cursor_)) < radix) ++cursor_;
    if (!Match('_')) return;
    if (At(cursor_) == '_') FailAtToken("Only one underscore is allowed as numeric separator");
    if (DigitValue(At(cursor_)) >= radix) {
      FailAtToken("Numeric separators are not allowed at the end of numeric literals");
    }
  }
}

std::string Lexer::WithoutSeparators(Range range) const {
  std::string digits;
  for (Position i = range.start; i < range.end; ++i) {
    if (source_[i] != '_') digits += static_cast<char>(source_[i]);
  }
  return digits;
}

double Lexer::NumberValue() const {
  const Range range = current_.range;
  constexpr Position kExactDigits = 15;
  if (range.end - range.start <= kExactDigits && current_.strict_error == nullptr) {
    int64_t value = 0;
    Position i = range.start;
    for (; i < range.end && IsDecimalDigit(source_[i]); ++i) value = 10 * value + source_[i] - '0';
    if (i == range.end) return static_cast<double>(value);
  }

  std::string digits = WithoutSeparators(range);
  const int radix = digits[0] == '0' ? RadixOfPrefix(digits[1]) : 10;
  if (radix == 8) digits[1] = '0';
  if (radix == 2) digits = BinaryToOctal(std::string_view(digits).substr(2));
  using Converter = double_conversion::StringToDoubleConverter;
  const Converter converter(Converter::ALLOW_HEX | Converter::ALLOW_OCTALS, 0, 0, nullptr, nullptr);
  int length = 0;
  return converter.StringToDouble(digits.data(), static_cast<int>(digits.size()), &length);
}

Text Lexer::BigIntDigits() {
  return CopyText(arena_, Text(WithoutSeparators({current_.range.start, current_.range.end - 1})));
}

void Lexer::ScanString(char16_t quote) {
  while (true) {
    Position position = cursor_;
    int32_t c = At(position);
    while (c != quote && c != '\\' && c > '\r') c = At(++position);
    cursor_ = position;
    if (c == kEndOfInput || c == '\n' || c == '\r') FailAtToken();
    ++cursor_;
    if (c == quote) return;
    if (c != '\\') continue;
    current_.has_escape = true;
    const Escape escape = ScanEscape();
    if (escape.error != nullptr) Fail({position, cursor_}, escape.error);
    if (escape.strict_error != nullptr) current_.strict_error = escape.strict_error;
  }
}

Text Lexer::StringValue() {
  const Position start = current_.range.start + 1;
  const Position end = current_.range.end - 1;
  if (!current_.has_escape) return source_.Slice(start, end);
  buffer_.clear();
  for (cursor_ = start; cursor_ < end;) {
    if (!Match('\\')) {
      buffer_ += source_[cursor_++];
    } else if (const std::optional<char32_t> c = ScanEscape().code_point) {
      AppendToBuffer(*c);
    }
  }
  cursor_ = current_.range.end;
  return CopyText(arena_, Text(buffer_));
}

void Lexer::AppendToBuffer(char32_t code_point) {
  if (U_IS_BMP(code_point)) {
    buffer_ += static_cast<char16_t>(code_point);
  } else {
    buffer_ += {U16_LEAD(code_point), U16_TRAIL(code_point)};
  }
}

// The cursor is after the backslash.
Lexer::Escape Lexer::ScanEscape() {
  const int32_t c = At(cursor_);
  if (c == kEndOfInput) FailAtToken();
  ++cursor_;
  if (c == '\r') Match('\n');
  if (IsLineTerminator(c)) return {};
  if (c == '8' || c == '9') return {c, nullptr, "\\8 and \\9 are not allowed in strict mode."};
  if (IsDecimalDigit(c)) return ScanOctalEscape(c - '0');
  if (c == 'u') return ScanUnicodeEscape();
  if (c == 'x') {
    const std::optional<char32_t> value = ScanHexDigits(2);
    return {value, value ? nullptr : "Invalid hexadecimal escape sequence"};
  }
  // The letters of the control characters from U+0008 to U+000D.
  const size_t control = std::u16string_view(u"btnvfr").find(static_cast<char16_t>(c));
  return {control == std::u16string_view::npos ? c : '\b' + control};
}

Lexer::Escape Lexer::ScanOctalEscape(int first_digit) {
  if (first_digit == 0 && !IsDecimalDigit(At(cursor_))) return {0};
  char32_t value = first_digit;
  for (int more = first_digit < 4 ? 2 : 1; more > 0 && DigitValue(At(cursor_)) < 8; --more) {
    value = 8 * value + DigitValue(At(cursor_++));
  }
  return {value, nullptr, "Octal escape sequences are not allowed in strict mode."};
}

std::optional<char32_t> Lexer::ScanHexDigits(int count) {
  char32_t value = 0;
  for (int i = 0; i < count; ++i) {
    if (DigitValue(At(cursor_)) == 16) return std::nullopt;
    value = 16 * value + DigitValue(At(cursor_++));
  }
  return value;
}

// The cursor is after the "\u".
Lexer::Escape Lexer::ScanUnicodeEscape() {
  std::optional<char32_t> value;
  if (Match('{')) {
    while (const std::optional<char32_t> digit = ScanHexDigits(1)) {
      value = 16 * value.value_or(0) + *digit;
      if (*value > 0x10FFFF) return {std::nullopt, "Undefined Unicode code-point"};
    }
    if (!Match('}')) value.reset();
  } else {
    value = ScanHexDigits(4);
  }
  return {value, value ? nullptr : "Invalid Unicode escape sequence"};
}

bool Lexer::ScanTemplateString(TemplateString& string, bool is_tagged) {
  const Position start = cursor_;
  bool is_verbatim = true;
  string.has_cooked = true;
  buffer_.clear();
  while (At(cursor_) != '`' && !LooksAt("${")) {
    if (cursor_ == end_) FailAtToken("Unterminated template literal");
    const Position position = cursor_++;
    const char16_t c = source_[position];
    is_verbatim &= c != '\\' && c != '\r';
    if (c == '\r') {
      Match('\n');
      buffer_ += '\n';
    } else if (c != '\\') {
      buffer_ += c;
    } else if (const Escape escape = ScanEscape(); escape.error || escape.strict_error) {
      string.has_cooked = false;
      if (is_tagged) continue;
      Fail({position, cursor_}, escape.error
                                    ? escape.error
                                    : "Octal escape sequences are not allowed in template strings");
    } else if (escape.code_point) {
      AppendToBuffer(*escape.code_point);
    }
  }
  string.raw = string.cooked = source_.Slice(start, cursor_);
  if (!is_verbatim) {
    string.cooked = CopyText(arena_, Text(buffer_));
    string.raw = NormalizeLineEnds(string.raw);
  }
  const bool has_substitution = !Match('`');
  if (has_substitution) cursor_ += 2;
  current_.range.end = cursor_;
  return has_substitution;
}

Text Lexer::NormalizeLineEnds(Text raw) {
  buffer_.clear();
  for (uint32_t i = 0; i < raw.size(); ++i) {
    if (raw[i] == '\n' && i > 0 && raw[i - 1] == '\r') continue;
    buffer_ += raw[i] == '\r' ? u'\n' : raw[i];
  }
  return CopyText(arena_, Text(buffer_));
}

void Lexer::ScanRegExp(RegExpLiteral& literal) {
  const Position start = current_.range.start + 1;
  const auto next = [this] {
    const int32_t c = At(cursor_);
    if (c == kEndOfInput || IsLineTerminator(c)) {
      FailAtToken("Invalid regular expression: missing /");
    }
    ++cursor_;
    return c;
  };
  cursor_ = start;
  bool in_class = false;
  for (int32_t c = next(); c != '/' || in_class; c = next()) {
    if (c == '\\') next();
    if (c == '[' || c == ']') in_class = c == '[';
  }
  literal.pattern = source_.Slice(start, cursor_ - 1);
  const Position flags_start = cursor_;
  while (IsAtIdentifierPart()) ++cursor_;
  literal.flags = source_.Slice(flags_start, cursor_);
  current_.range.end = cursor_;
}

}  // namespace tickvm::parser
