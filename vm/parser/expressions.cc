// Operators, from the comma down to the unary ones.
#include <utility>

#include "vm/parser/grammar.h"
#include "vm/parser/naming.h"

namespace tickvm::parser {
namespace {

bool IsBareOperation(const Expression* expression, Token op) {
  const auto* binary = expression->TryAs<Binary>();
  return binary != nullptr && !binary->is_parenthesized && binary->op == op;
}

// `??` does not mix with `&&` and `||` without parentheses.
bool MixesWithNullish(Token op, const Expression* operand) {
  if (op != Token::kNullish) return IsLogical(op) && IsBareOperation(operand, Token::kNullish);
  return IsBareOperation(operand, Token::kOr) || IsBareOperation(operand, Token::kAnd);
}

bool CanBeCondition(const Expression* expression) {
  const auto* function = expression->TryAs<Function>();
  const bool is_arrow = function != nullptr && function->info->kind == FunctionForm::kArrow;
  return expression->is_parenthesized ||
         !(is_arrow || expression->Is<Yield>() || expression->Is<Assignment>());
}

bool CanStartOperandOfYield(const Lexeme& next) {
  using enum Token;
  if (next.follows_newline) return false;
  for (const Token closer :
       {kEnd, kRightParen, kRightBracket, kRightBrace, kComma, kSemicolon, kColon, kIn}) {
    if (next.token == closer) return false;
  }
  return true;
}

}  // namespace

Expression* Grammar::ParseExpression(In in) { return ParseRestOfSequence(ParseAssignment(in), in); }

Expression* Grammar::ParseRestOfSequence(Expression* first, In in) {
  if (token() != Token::kComma) return first;
  auto* sequence = Make<Sequence>(first->position);
  ArenaList<Expression*> expressions;
  expressions.Add(arena_, first);
  while (Accept(Token::kComma)) expressions.Add(arena_, ParseAssignment(in));
  sequence->expressions = expressions.span();
  return sequence;
}

void Grammar::ReportCoverError() const {
  if (cover_error_.message != nullptr) Fail(cover_error_.range, cover_error_.message);
}

Expression* Grammar::ParseAssignment(In in, Extent extent) {
  // An error that is already pending belongs to a literal around this expression.
  const CoverError outer_error = std::exchange(cover_error_, {});
  Expression* expression = ParseAssignmentOrPattern(in, extent);
  ReportCoverError();
  cover_error_ = outer_error;
  return expression;
}

// Leaves a `cover_error_` if the result is a literal that is valid only as a pattern.
Expression* Grammar::ParseAssignmentOrPattern(In in, Extent extent) {
  CheckStack();
  if (context_.yield_is_operator && current().IsContextual(Token::kYield)) return ParseYield(in);
  if (IsAtKnownArrow()) return ParseArrow(in);

  const CoverError outer_error = std::exchange(cover_error_, {});
  const Position start = position();
  const Arena::Mark mark = arena_.mark();
  const size_t reference_count = scopes_.reference_count();
  const size_t function_count = script_.functions.size();
  Expression* expression = ParseBinary(1, in);
  if (token() == Token::kQuestion && extent == Extent::kWhole) {
    expression = ParseConditional(expression, in);
  }

  if (token() == Token::kArrow) {
    if (script_.functions.size() > function_count) known_arrows_.insert(start);
    script_.functions.resize(function_count);
    scopes_.ForgetReferencesAfter(reference_count);
    arena_.Rewind(mark);
    cover_error_ = {};
    lexer_.Seek(start);
    expression = ParseArrow(in);
  } else if (IsAssignment(token())) {
    expression = FinishAssignment(expression, start, in);
  } else if (!MayBePattern(expression)) {
    ReportCoverError();
  }
  if (outer_error.message != nullptr) cover_error_ = outer_error;
  return expression;
}

Expression* Grammar::FinishAssignment(Expression* target, Position start, In in) {
  auto* assignment = Make<Assignment>(position());
  const Token op = assignment->op = token();
  const bool is_logical = op != Token::kAssign && IsLogical(OperatorOf(op));
  if (op == Token::kAssign && MayBePattern(target)) {
    target = ToPattern(target);
    cover_error_ = {};
  } else {
    ReportCoverError();
    CheckSimpleTarget(target, RangeFrom(start), "Invalid left-hand side in assignment",
                      /*allows_call=*/!is_logical);
  }
  lexer_.Advance();
  assignment->target = target;
  assignment->value = ParseAssignment(in);
  if (op == Token::kAssign || is_logical) NameAfterTarget(assignment->value, target, script_.atoms);
  return assignment;
}

Expression* Grammar::ParseYield(In in) {
  if (context_.is_in_parameters) {
    Fail(current().range, "Yield expression not allowed in formal parameter");
  }
  auto* yield = Make<Yield>(position());
  lexer_.Advance();
  if (CanStartOperandOfYield(current())) {
    yield->is_delegating = Accept(Token::kMul);
    yield->operand = ParseAssignment(in);
  }
  return yield;
}

// Builds `a ? b : c ? d : e` in a loop, by parsing each alternative only up to its own '?'.
Expression* Grammar::ParseConditional(Expression* first_condition, In in) {
  Expression* result = first_condition;
  Expression** condition = &result;
  do {
    auto* conditional = Make<Conditional>(position());
    conditional->condition = std::exchange(*condition, conditional);
    lexer_.Advance();
    conditional->then = ParseAssignment();
    Expect(Token::kColon);
    conditional->otherwise = ParseAssignment(in, Extent::kUpToQuestion);
    condition = &conditional->otherwise;
  } while (token() == Token::kQuestion && CanBeCondition(*condition));
  return result;
}

Expression* Grammar::ParseBinary(int min_precedence, In in) {
  Expression* left =
      token() == Token::kPrivateName ? ParsePrivateIn(min_precedence, in) : ParseUnary();
  while (true) {
    const Token op = token();
    const int precedence = Precedence(op);
    if (precedence < min_precedence || (op == Token::kIn && in == In::kExcluded)) return left;
    const Range range = current().range;
    const bool is_exponent = op == Token::kExp;
    if (is_exponent && (left->Is<Unary>() || left->Is<Await>()) && !left->is_parenthesized) {
      Fail({left->position, range.end},
           "Unary operator used immediately before exponentiation expression. Parenthesis must be "
           "used to disambiguate operator precedence");
    }
    lexer_.Advance();
    auto* binary = Make<Binary>(range.start);
    binary->op = op;
    binary->left = left;
    binary->right = ParseBinary(is_exponent ? precedence : precedence + 1, in);
    if (IsLogical(op) && (MixesWithNullish(op, left) || MixesWithNullish(op, binary->right))) {
      Fail(range, "'?\?' cannot be mixed with '&&' or '||' without parentheses");
    }
    left = binary;
  }
}

Expression* Grammar::ParsePrivateIn(int min_precedence, In in) {
  constexpr int kPrecedence = Precedence(Token::kIn);
  if (in == In::kExcluded || min_precedence > kPrecedence || lexer_.Peek().token != Token::kIn) {
    FailUnexpected();
  }
  PrivateName* name = scopes_.ReferencePrivate(current().name, position());
  lexer_.Advance();
  auto* test = Make<PrivateIn>(position());
  lexer_.Advance();
  test->name = name;
  test->object = ParseBinary(kPrecedence + 1, in);
  return test;
}

Expression* Grammar::ParseUnary() {
  CheckStack();
  const Position start = position();
  switch (const Token op = token()) {
    case Token::kNot:
    case Token::kBitNot:
    case Token::kAdd:
    case Token::kSub:
    case Token::kTypeof:
    case Token::kVoid:
    case Token::kDelete: {
      lexer_.Advance();
      auto* unary = Make<Unary>(start);
      unary->op = op;
      unary->operand = ParseUnary();
      if (op == Token::kDelete) CheckDeleteOperand(unary->operand, RangeFrom(start));
      return unary;
    }
    case Token::kIncrement:
    case Token::kDecrement: {
      lexer_.Advance();
      Expression* target = ParseUnary();
      return MakeUpdate(op, target, RangeFrom(start), /*is_prefix=*/true);
    }
    default:
      break;
  }
  if (context_.await_is_operator && current().IsContextual(Token::kAwait)) return ParseAwait();

  Expression* operand = ParseLeftHandSide();
  const Token op = token();
  if ((op != Token::kIncrement && op != Token::kDecrement) || current().follows_newline) {
    return operand;
  }
  lexer_.Advance();
  return MakeUpdate(op, operand, RangeFrom(start), /*is_prefix=*/false);
}

Expression* Grammar::ParseAwait() {
  if (context_.is_in_parameters) {
    Fail(current().range, "Illegal await-expression in formal parameters of async function");
  }
  // This is what makes a module asynchronous; any other function here already is.
  scopes_.current()->function->info->is_async = true;
  auto* await = Make<Await>(position());
  lexer_.Advance();
  await->operand = ParseUnary();
  return await;
}

Expression* Grammar::MakeUpdate(Token op, Expression* target, Range range, bool is_prefix) {
  CheckSimpleTarget(target, range,
                    is_prefix ? "Invalid left-hand side expression in prefix operation"
                              : "Invalid left-hand side expression in postfix operation",
                    /*allows_call=*/true);
  auto* update = Make<Update>(range.start);
  update->op = op;
  update->is_prefix = is_prefix;
  update->target = target;
  return update;
}

void Grammar::CheckDeleteOperand(const Expression* operand, Range range) const {
  if (const auto* identifier = operand->TryAs<Identifier>()) {
    if (context_.is_strict && !scopes_.names().IsHidden(identifier->name)) {
      Fail(range, "Delete of an unqualified identifier in strict mode.");
    }
  }
  if (const auto* optional = operand->TryAs<OptionalChain>()) operand = optional->chain;
  if (operand->Is<PrivateMember>()) Fail(range, "Private fields can not be deleted");
}

}  // namespace tickvm::parser
