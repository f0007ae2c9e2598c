// The iteration statements.
#include "vm/parser/grammar.h"

namespace tickvm::parser {

Statement* Grammar::ParseLoopBody(const Statement* loop) {
  // The labels that stand directly before the loop name it for `continue`.
  Position start = loop->position;
  for (JumpTarget* label = context_.jump_targets;
       label != nullptr && label->label != nullptr && label->labeled_position == start;
       label = label->outer) {
    label->loop = loop;
    start = label->statement->position;
  }
  JumpTarget target = {context_.jump_targets, loop, loop};
  context_.jump_targets = &target;
  Statement* body = ParseStatement();
  context_.jump_targets = target.outer;
  return body;
}

Statement* Grammar::ParseWhile() {
  auto* loop = Make<While>(position());
  loop->condition = ParseCondition();
  loop->body = ParseLoopBody(loop);
  return loop;
}

Statement* Grammar::ParseDoWhile() {
  auto* loop = Make<DoWhile>(position());
  lexer_.Advance();
  loop->body = ParseLoopBody(loop);
  if (token() != Token::kWhile) FailUnexpected();
  loop->condition = ParseCondition();
  Accept(Token::kSemicolon);
  return loop;
}

Statement* Grammar::ParseFor() {
  const Position start = position();
  lexer_.Advance();
  const bool is_await = context_.await_is_operator && AcceptContextual(Token::kAwait);
  if (is_await) scopes_.current()->function->info->is_async = true;
  Expect(Token::kLeftParen);
  if (token() == Token::kSemicolon) return ParseRestOfFor(start, nullptr, is_await);
  if (token() == Token::kVar || token() == Token::kConst || IsAtLetDeclaration()) {
    return ParseForWithDeclaration(start, is_await);
  }
  return ParseForWithExpression(start, is_await);
}

bool Grammar::IsAtInOrOf() const {
  return token() == Token::kIn || current().IsContextual(Token::kOf);
}

Statement* Grammar::ParseForWithDeclaration(Position start, bool is_await) {
  const bool is_var = token() == Token::kVar;
  AnalyzedScope* scope = is_var ? nullptr : scopes_.Open(ScopeKind::kBlock, start);
  VariableDeclaration* declaration = ParseDeclarations(In::kExcluded);
  if (!IsAtInOrOf()) {
    CheckInitializers(*declaration);
    For* loop = ParseRestOfFor(start, declaration, is_await);
    if (!is_var) loop->scope = scopes_.Close();
    return loop;
  }

  const bool is_in = token() == Token::kIn;
  const Range range = RangeFrom(declaration->position);
  if (declaration->bindings.size() != 1) {
    Fail(range, is_in ? "Invalid left-hand side in for-in loop: Must have a single binding."
                      : "Invalid left-hand side in for-of loop: Must have a single binding.");
  }
  const Binding& binding = declaration->bindings[0];
  // Annex B.3.6 allows `for (var x = 1 in y)`.
  if (binding.initializer != nullptr &&
      !(is_in && is_var && !context_.is_strict && binding.target->Is<Identifier>())) {
    Fail(range, is_in ? "for-in loop variable declaration may not have an initializer."
                      : "for-of loop variable declaration may not have an initializer.");
  }
  ForEach* loop = ParseSubject(start, binding.target, is_await);
  if (binding.initializer != nullptr) loop->initializer = declaration;
  MarkInitialized(binding.target);
  loop->body = ParseLoopBody(loop);
  if (!is_var) scopes_.Close();
  loop->scope = scope;
  return loop;
}

Statement* Grammar::ParseForWithExpression(Position start, bool is_await) {
  const Lexeme first = current();
  Expression* head = ParseAssignmentOrPattern(In::kExcluded);
  if (!IsAtInOrOf()) {
    ReportCoverError();
    auto* initializer = Make<ExpressionStatement>(first.range.start);
    initializer->expression = ParseRestOfSequence(head, In::kExcluded);
    return ParseRestOfFor(start, initializer, is_await);
  }

  if (token() != Token::kIn) {
    if (first.IsContextual(Token::kLet)) {
      Fail(first.range, "The left-hand side of a for-of loop may not start with 'let'.");
    }
    if (first.IsContextual(Token::kAsync) && head->Is<Identifier>() && !is_await) {
      Fail(first.range, "The left-hand side of a for-of loop may not be 'async'.");
    }
  }
  if (MayBePattern(head)) {
    head = ToPattern(head);
    cover_error_ = {};
  } else {
    CheckSimpleTarget(head, RangeFrom(first.range.start), "Invalid left-hand side in for-loop",
                      /*allows_call=*/true);
  }
  ForEach* loop = ParseSubject(start, head, is_await);
  loop->body = ParseLoopBody(loop);
  return loop;
}

For* Grammar::ParseRestOfFor(Position start, Statement* initializer, bool is_await) {
  if (is_await) FailUnexpected();
  auto* loop = Make<For>(start);
  loop->initializer = initializer;
  Expect(Token::kSemicolon);
  if (token() != Token::kSemicolon) loop->condition = ParseExpression();
  Expect(Token::kSemicolon);
  if (token() != Token::kRightParen) loop->update = ParseExpression();
  Expect(Token::kRightParen);
  loop->body = ParseLoopBody(loop);
  return loop;
}

// From the `in` or `of` to the closing parenthesis.
ForEach* Grammar::ParseSubject(Position start, Expression* target, bool is_await) {
  auto* loop = Make<ForEach>(start);
  loop->target = target;
  if (!is_await && Accept(Token::kIn)) {
    loop->iteration = ForEachKind::kIn;
    loop->subject = ParseExpression();
  } else {
    ExpectContextual(Token::kOf);
    loop->iteration = is_await ? ForEachKind::kAwaitOf : ForEachKind::kOf;
    loop->subject = ParseAssignment();
  }
  Expect(Token::kRightParen);
  return loop;
}

}  // namespace tickvm::parser
