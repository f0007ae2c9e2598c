// Primary expressions: names, literals and parentheses.
#include <double-conversion/double-to-string.h>

#include <utility>

#include "vm/parser/grammar.h"
#include "vm/parser/naming.h"
#include "vm/regexp/regexp_parser.h"

namespace tickvm::parser {
namespace {

const Atom* InternNumber(double value, AtomTable& atoms) {
  char buffer[32];
  double_conversion::StringBuilder builder(buffer, sizeof(buffer));
  double_conversion::DoubleToStringConverter::EcmaScriptConverter().ToShortest(value, &builder);
  return atoms.Intern(builder.Finalize());
}

bool CanStartPropertyKey(Token token) {
  return IsWord(token) || (token >= Token::kNumber && token <= Token::kPrivateName) ||
         token == Token::kLeftBracket;
}

}  // namespace

Expression* Grammar::ParsePrimary() {
  const Position start = position();
  switch (const Token first = token()) {
    case Token::kIdentifier:
      return ParseIdentifierOrAsync();
    case Token::kThis:
      lexer_.Advance();
      return scopes_.Reference(scopes_.names().receiver, start);
    case Token::kNull:
    case Token::kTrue:
    case Token::kFalse: {
      lexer_.Advance();
      auto* literal = Make<KeywordLiteral>(start);
      literal->value = first;
      return literal;
    }
    case Token::kNumber:
    case Token::kBigInt:
    case Token::kString:
      return ParseSimpleLiteral();
    case Token::kDiv:
    case Token::kAssignDiv:
      return ParseRegExp();
    case Token::kBacktick:
      return ParseTemplate(/*is_tagged=*/false);
    case Token::kLeftParen:
      return ParseParenthesized();
    case Token::kLeftBracket:
      return ParseArrayLiteral();
    case Token::kLeftBrace:
      return ParseObjectLiteral();
    case Token::kFunction:
      return ParseFunctionExpression();
    case Token::kClass:
      return ParseClass(/*requires_name=*/false);
    default:
      FailUnexpected();
  }
}

Expression* Grammar::ParseIdentifierOrAsync() {
  if (current().IsContextual(Token::kAsync)) {
    if (IsAtAsyncFunction()) return ParseFunctionExpression();
    const Lexeme next = lexer_.Peek();
    // Of `async x =>`, pass over all but the arrow: it is about to be parsed again.
    if (next.token == Token::kIdentifier && !next.follows_newline &&
        lexer_.Peek(2).token == Token::kArrow) {
      lexer_.Advance();
    }
  }
  Identifier* identifier = ReferenceIdentifier(current().name, position());
  lexer_.Advance();
  return identifier;
}

Identifier* Grammar::ReferenceIdentifier(const Atom* name, Position position) {
  CheckIdentifier(name, position);
  if (context_.forbids_arguments && name->keyword == Token::kArguments) {
    Fail(position, "'%s' is not allowed in class field initializer or static initialization block",
         name);
  }
  return scopes_.Reference(name, position);
}

// Also passes over an arrow function's parameters, and then returns something meaningless.
Expression* Grammar::ParseParenthesized() {
  const Position start = position();
  lexer_.Advance();
  ArenaList<Expression*> elements;
  // The first token that only a parameter list may have.
  std::optional<Position> parameters_only;
  do {
    if (!parameters_only && (token() == Token::kRightParen || token() == Token::kEllipsis)) {
      parameters_only = position();
    }
    if (token() == Token::kRightParen) break;
    elements.Add(arena_, ParseElement());
  } while (Accept(Token::kComma));
  Expect(Token::kRightParen);

  if (token() != Token::kArrow) {
    ReportCoverError();
    if (parameters_only) {
      lexer_.Seek(*parameters_only);
      FailUnexpected();
    }
  }
  Expression* result = nullptr;
  if (elements.size() == 1) {
    result = elements.span()[0];
  } else {
    auto* sequence = Make<Sequence>(start);
    sequence->expressions = elements.span();
    result = sequence;
  }
  result->is_parenthesized = true;
  return result;
}

Expression* Grammar::ParseSimpleLiteral() {
  if (context_.is_strict && current().strict_error != nullptr) {
    Fail(current().range, current().strict_error);
  }
  Expression* result = nullptr;
  if (token() == Token::kNumber) {
    auto* number = Make<NumberLiteral>(position());
    number->value = lexer_.NumberValue();
    result = number;
  } else if (token() == Token::kBigInt) {
    auto* bigint = Make<BigIntLiteral>(position());
    bigint->digits = lexer_.BigIntDigits();
    result = bigint;
  } else {
    auto* string = Make<StringLiteral>(position());
    string->value = lexer_.StringValue();
    result = string;
  }
  lexer_.Advance();
  return result;
}

Expression* Grammar::ParseRegExp() {
  auto* literal = Make<RegExpLiteral>(position());
  lexer_.ScanRegExp(*literal);
  if (!next_known_function_) {
    const absl::Status status =
        regexp::CheckSyntax(literal->pattern.ToUtf16(), literal->flags.ToUtf16());
    if (!status.ok()) Fail(current().range, std::string(status.message()));
  }
  lexer_.Advance();
  return literal;
}

TemplateLiteral* Grammar::ParseTemplate(bool is_tagged) {
  auto* literal = Make<TemplateLiteral>(position());
  ArenaList<TemplateString> strings;
  ArenaList<Expression*> substitutions;
  while (true) {
    TemplateString string{};
    const bool has_substitution = lexer_.ScanTemplateString(string, is_tagged);
    strings.Add(arena_, string);
    lexer_.Advance();
    if (!has_substitution) break;
    substitutions.Add(arena_, ParseExpression());
    if (token() != Token::kRightBrace) Fail(current().range, "Missing } in template expression");
  }
  literal->strings = strings.span();
  literal->substitutions = substitutions.span();
  return literal;
}

// An element of a list that may turn out to be a pattern or parameters.
Expression* Grammar::ParseElement() {
  if (token() != Token::kEllipsis) return ParseAssignmentOrPattern(In::kIncluded);
  auto* spread = Make<Spread>(position());
  lexer_.Advance();
  spread->operand = ParseAssignmentOrPattern(In::kIncluded);
  spread->has_trailing_comma = token() == Token::kComma;
  return spread;
}

Expression* Grammar::ParseArrayLiteral() {
  auto* literal = Make<ArrayLiteral>(position());
  lexer_.Advance();
  ArenaList<Expression*> elements;
  while (token() != Token::kRightBracket) {
    elements.Add(arena_, token() == Token::kComma ? nullptr : ParseElement());
    if (!Accept(Token::kComma)) break;
  }
  Expect(Token::kRightBracket);
  literal->elements = elements.span();
  return literal;
}

Expression* Grammar::ParseObjectLiteral() {
  auto* literal = Make<ObjectLiteral>(position());
  lexer_.Advance();
  ArenaList<Property> properties;
  bool has_prototype = false;
  while (token() != Token::kRightBrace) {
    const Range first_token = current().range;
    const Property property = ParseProperty();
    if (property.kind == PropertyKind::kPrototype && std::exchange(has_prototype, true)) {
      cover_error_ = {"Duplicate __proto__ fields are not allowed in object literals", first_token};
    }
    properties.Add(arena_, property);
    if (!Accept(Token::kComma)) break;
    literal->ends_in_comma = token() == Token::kRightBrace;
  }
  Expect(Token::kRightBrace);
  literal->properties = properties.span();
  return literal;
}

Property Grammar::ParseProperty() {
  if (Accept(Token::kEllipsis)) return {PropertyKind::kSpread, {}, ParseAssignment()};
  const MemberHead head = ParsePropertyHead(/*is_in_class=*/false);
  if (head.kind != PropertyKind::kValue) return {head.kind, head.key, ParseMethod(head)};

  if (Accept(Token::kColon)) {
    Expression* value = ParseAssignmentOrPattern(In::kIncluded);
    if (head.key.name != nullptr && head.key.name->keyword == Token::kProto) {
      return {PropertyKind::kPrototype, head.key, value};
    }
    NameAfterKey(value, head.key);
    return {PropertyKind::kValue, head.key, value};
  }

  if (head.key_token.token != Token::kIdentifier) FailUnexpected();
  const Position start = head.key_token.range.start;
  Expression* value = ReferenceIdentifier(head.key.name, start);
  if (token() == Token::kAssign) {
    const CoverError error = {"Invalid shorthand property initializer", current().range};
    const CoverError earlier = std::exchange(cover_error_, {});
    value = FinishAssignment(value, start, In::kIncluded);
    cover_error_ = earlier.message != nullptr ? earlier : error;
  }
  return {PropertyKind::kValue, head.key, value};
}

Grammar::MemberHead Grammar::ParsePropertyHead(bool is_in_class) {
  MemberHead head;
  head.function.start = position();
  head.function.kind = FunctionForm::kMethod;
  if (current().IsContextual(Token::kAsync)) {
    const Lexeme next = lexer_.Peek();
    head.function.is_async =
        !next.follows_newline && (CanStartPropertyKey(next.token) || next.token == Token::kMul);
    if (head.function.is_async) lexer_.Advance();
  } else if (current().IsContextual(Token::kGet) || current().IsContextual(Token::kSet)) {
    if (CanStartPropertyKey(lexer_.Peek().token)) {
      const bool is_getter = ParseWord()->keyword == Token::kGet;
      head.kind = is_getter ? PropertyKind::kGetter : PropertyKind::kSetter;
      head.function.kind = is_getter ? FunctionForm::kGetter : FunctionForm::kSetter;
    }
  }
  head.function.is_generator = Accept(Token::kMul);

  head.key_token = current();
  if (!is_in_class || !Accept(Token::kPrivateName)) head.key = ParsePropertyKey();
  if (head.kind == PropertyKind::kValue &&
      (token() == Token::kLeftParen || head.function.is_async || head.function.is_generator)) {
    head.kind = PropertyKind::kMethod;
  }
  return head;
}

PropertyKey Grammar::ParsePropertyKey() {
  PropertyKey key;
  if (Accept(Token::kLeftBracket)) {
    key.computed = ParseAssignment();
    Expect(Token::kRightBracket);
  } else if (token() == Token::kString) {
    key.name = script_.atoms.Intern(ParseSimpleLiteral()->As<StringLiteral>()->value);
  } else if (token() == Token::kNumber) {
    key.name = InternNumber(ParseSimpleLiteral()->As<NumberLiteral>()->value, script_.atoms);
  } else if (token() == Token::kBigInt) {
    // Spelling it in decimal is left to the VM.
    key.computed = ParseSimpleLiteral();
  } else {
    key.name = ParseWord();
  }
  return key;
}

Function* Grammar::ParseMethod(const MemberHead& head) {
  Function* method = ParseFunction(head.function);
  NameAfterKey(method, head.key);
  return method;
}

}  // namespace tickvm::parser
