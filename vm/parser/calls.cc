// Member accesses, calls, `new`, `super` and `import` in expressions.
#include <utility>

#include "vm/parser/grammar.h"

namespace tickvm::parser {
namespace {

// As in V8, whose limit real programs keep to. Spread arguments do not count.
constexpr uint32_t kMaxArguments = 65535;

bool IsBareName(const Expression* expression, Token keyword) {
  const auto* identifier = expression->TryAs<Identifier>();
  return identifier != nullptr && identifier->name->keyword == keyword;
}

}  // namespace

Expression* Grammar::ParseLeftHandSide() {
  Expression* expression = ParseMemberHead();
  OptionalChain* chain = nullptr;
  while (true) {
    if (token() == Token::kLeftParen) {
      expression = ParseCall(expression, /*is_optional=*/false);
    } else if (token() == Token::kQuestionDot) {
      if (chain == nullptr) chain = Make<OptionalChain>(position());
      lexer_.Advance();
      if (token() == Token::kLeftParen) {
        expression = ParseCall(expression, /*is_optional=*/true);
      } else if (token() == Token::kLeftBracket) {
        expression = ParseIndex(expression, /*is_optional=*/true);
      } else if (token() != Token::kBacktick) {
        expression = ParseAfterDot(expression, /*is_optional=*/true);
      }
    } else if (token() == Token::kBacktick && chain != nullptr) {
      Fail(current().range, "Invalid tagged template on optional chain");
    } else if (Expression* longer = ParseMemberSuffix(expression)) {
      expression = longer;
    } else {
      break;
    }
  }
  if (chain == nullptr) return expression;
  chain->chain = expression;
  return chain;
}

Expression* Grammar::ParseMemberHead() {
  switch (token()) {
    case Token::kNew:
      return ParseNew();
    case Token::kSuper:
      return ParseSuper();
    case Token::kImport:
      return ParseImportExpression();
    default:
      return ParsePrimary();
  }
}

// Returns null if no `.name`, `[key]` or template follows.
Expression* Grammar::ParseMemberSuffix(Expression* object) {
  if (Accept(Token::kDot)) return ParseAfterDot(object, /*is_optional=*/false);
  if (token() == Token::kLeftBracket) return ParseIndex(object, /*is_optional=*/false);
  if (token() != Token::kBacktick) return nullptr;

  auto* call = Make<Call>(position());
  auto* strings = Make<TemplateObject>(position());
  const TemplateLiteral* literal = ParseTemplate(/*is_tagged=*/true);
  strings->strings = literal->strings;
  ArenaList<Expression*> arguments;
  arguments.Add(arena_, strings);
  for (Expression* substitution : literal->substitutions) arguments.Add(arena_, substitution);
  call->callee = object;
  call->arguments.values = arguments.span();
  return call;
}

Expression* Grammar::ParseAfterDot(Expression* object, bool is_optional) {
  if (token() == Token::kPrivateName) {
    auto* member = Make<PrivateMember>(position());
    member->object = object;
    member->name = scopes_.ReferencePrivate(current().name, position());
    member->is_optional = is_optional;
    lexer_.Advance();
    return member;
  }
  auto* member = Make<Member>(position());
  member->object = object;
  member->name = ParseWord();
  member->is_optional = is_optional;
  return member;
}

Expression* Grammar::ParseIndex(Expression* object, bool is_optional) {
  auto* index = Make<Index>(position());
  lexer_.Advance();
  index->object = object;
  index->key = ParseExpression();
  index->is_optional = is_optional;
  Expect(Token::kRightBracket);
  return index;
}

Expression* Grammar::ParseCall(Expression* callee, bool is_optional) {
  const bool is_named =
      (callee->Is<Identifier>() || callee->Is<Member>() || callee->Is<PrivateMember>()) &&
      !callee->is_parenthesized;
  auto* call = Make<Call>(is_named ? callee->position : position());
  call->callee = callee;
  call->is_optional = is_optional;
  call->arguments = ParseArguments(/*may_be_parameters=*/IsBareName(callee, Token::kAsync));
  if (!is_optional && IsBareName(callee, Token::kEval)) {
    call->is_possibly_eval = true;
    scopes_.RecordDirectEval(context_.is_strict);
  }
  return call;
}

Arguments Grammar::ParseArguments(bool may_be_parameters) {
  const Position start = position();
  Expect(Token::kLeftParen);
  Arguments arguments;
  ArenaList<Expression*> values;
  while (token() != Token::kRightParen) {
    arguments.has_spread |= token() == Token::kEllipsis;
    values.Add(arena_, ParseElement());
    if (!may_be_parameters) ReportCoverError();
    if (!Accept(Token::kComma)) break;
  }
  if (!Accept(Token::kRightParen)) Fail(current().range, "missing ) after argument list");
  if (values.size() > kMaxArguments) {
    Fail({start, start + 1}, "Too many arguments in function call (only 65535 allowed)");
  }
  arguments.values = values.span();
  return arguments;
}

Expression* Grammar::ParseNew() {
  CheckStack();
  const Position start = position();
  lexer_.Advance();
  if (Accept(Token::kDot)) {
    ExpectContextual(Token::kTarget);
    if (!context_.allows_new_target) {
      Fail(RangeFrom(start), "new.target expression is not allowed here");
    }
    return scopes_.Reference(scopes_.names().new_target, start);
  }

  auto* construction = Make<New>(start);
  Expression* callee = ParseMemberHead();
  if (!callee->is_parenthesized) {
    if (callee->Is<ImportCall>()) Fail(RangeFrom(start), "Cannot use new with import");
    if (callee->Is<SuperCall>()) Fail(RangeFrom(start), "'super' keyword unexpected here");
  }
  while (Expression* longer = ParseMemberSuffix(callee)) callee = longer;
  construction->callee = callee;
  if (token() == Token::kLeftParen) {
    construction->arguments = ParseArguments();
  } else if (token() == Token::kQuestionDot) {
    Fail(current().range, "Invalid optional chain from new expression");
  }
  return construction;
}

Expression* Grammar::ParseSuper() {
  const Range keyword = current().range;
  const HiddenNames& names = scopes_.names();
  lexer_.Advance();
  if (token() == Token::kLeftParen && context_.allows_super_call) {
    auto* call = Make<SuperCall>(keyword.start);
    call->arguments = ParseArguments();
    call->active_function = scopes_.Reference(names.active_function, keyword.start);
    call->new_target = scopes_.Reference(names.new_target, keyword.start);
    call->receiver = scopes_.Reference(names.receiver, keyword.start);
    call->initializer_copy = scopes_.Reference(names.initializer_copy, keyword.start);
    return call;
  }
  if ((token() != Token::kDot && token() != Token::kLeftBracket) || !context_.allows_super_member) {
    Fail(keyword, "'super' keyword unexpected here");
  }

  auto* member = Make<SuperMember>(position());
  if (Accept(Token::kDot)) {
    member->position = position();
    auto* key = Make<StringLiteral>(position());
    key->value = ParseWord()->text;
    member->key = key;
  } else {
    lexer_.Advance();
    member->key = ParseExpression();
    Expect(Token::kRightBracket);
  }
  member->receiver = scopes_.Reference(names.receiver, keyword.start);
  member->home_object = scopes_.Reference(names.home_object, keyword.start);
  return member;
}

Expression* Grammar::ParseImportExpression() {
  const Range keyword = current().range;
  lexer_.Advance();
  if (Accept(Token::kDot)) {
    ExpectContextual(Token::kMeta);
    if (!script_.is_module) {
      Fail(RangeFrom(keyword.start), "Cannot use 'import.meta' outside a module");
    }
    return Make<ImportMeta>(keyword.start);
  }
  if (token() != Token::kLeftParen && !script_.is_module) {
    Fail(keyword, "Cannot use import statement outside a module");
  }
  Expect(Token::kLeftParen);
  auto* call = Make<ImportCall>(keyword.start);
  call->specifier = ParseAssignment();
  if (Accept(Token::kComma) && token() != Token::kRightParen) {
    call->options = ParseAssignment();
    Accept(Token::kComma);
  }
  Expect(Token::kRightParen);
  return call;
}

}  // namespace tickvm::parser
