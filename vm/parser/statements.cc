// Statements and declarations, other than loops.
#include <utility>

#include "vm/parser/grammar.h"

namespace tickvm::parser {

Statement* Grammar::ParseStatementListItem() {
  if (token() == Token::kFunction || IsAtAsyncFunction()) return ParseFunctionDeclaration();
  if (token() == Token::kClass) return ParseClassDeclaration();
  if (token() == Token::kConst || IsAtLetDeclaration()) return ParseVariableStatement();
  return ParseStatement(/*allows_labeled_function=*/true);
}

bool Grammar::IsAtLetDeclaration() {
  if (!current().IsContextual(Token::kLet)) return false;
  const Token next = lexer_.Peek().token;
  return next == Token::kIdentifier || next == Token::kLeftBracket || next == Token::kLeftBrace;
}

Statement* Grammar::ParseStatement(bool allows_labeled_function) {
  CheckStack();
  const Position start = position();
  switch (token()) {
    case Token::kLeftBrace:
      return ParseBlock();
    case Token::kSemicolon:
      lexer_.Advance();
      return Make<Empty>(start);
    case Token::kDebugger:
      lexer_.Advance();
      ExpectSemicolon();
      return Make<Empty>(start);
    case Token::kVar:
      return ParseVariableStatement();
    case Token::kIf:
      return ParseIf();
    case Token::kWhile:
      return ParseWhile();
    case Token::kDo:
      return ParseDoWhile();
    case Token::kFor:
      return ParseFor();
    case Token::kSwitch:
      return ParseSwitch();
    case Token::kBreak:
    case Token::kContinue:
      return ParseJump();
    case Token::kReturn:
      return ParseReturn();
    case Token::kThrow:
      return ParseThrow();
    case Token::kTry:
      return ParseTry();
    case Token::kWith:
      return ParseWith();
    case Token::kFunction:
      Fail(current().range,
           context_.is_strict
               ? "In strict mode code, functions can only be declared at top level or inside a "
                 "block."
               : "In non-strict mode code, functions can only be declared at top level, inside a "
                 "block, or as the body of an if statement.");
    case Token::kClass:
      FailUnexpected();
    default:
      return ParseExpressionStatement(allows_labeled_function);
  }
}

Block* Grammar::ParseBlock(ScopeKind kind, bool excludes_outer_names) {
  auto* block = Make<Block>(position());
  Expect(Token::kLeftBrace);
  scopes_.Open(kind, block->position)->excludes_outer_names = excludes_outer_names;
  ArenaList<Statement*> body;
  while (!Accept(Token::kRightBrace)) body.Add(arena_, ParseStatementListItem());
  block->body = body.span();
  block->scope = scopes_.Close();
  return block;
}

VariableDeclaration* Grammar::ParseDeclarations(In in) {
  auto* declaration = Make<VariableDeclaration>(position());
  declaration->mode = token() == Token::kVar     ? VariableMode::kVar
                      : token() == Token::kConst ? VariableMode::kConst
                                                 : VariableMode::kLet;
  lexer_.Advance();
  ArenaList<Binding> bindings;
  do {
    const Binding binding = ParseInitializer(ParseBindingTarget(declaration->mode), in);
    MarkInitialized(binding.target);
    bindings.Add(arena_, binding);
  } while (Accept(Token::kComma));
  declaration->bindings = bindings.span();
  return declaration;
}

VariableDeclaration* Grammar::ParseVariableStatement() {
  VariableDeclaration* declaration = ParseDeclarations(In::kIncluded);
  CheckInitializers(*declaration);
  ExpectSemicolon();
  return declaration;
}

void Grammar::CheckInitializers(const VariableDeclaration& declaration) const {
  for (const Binding& binding : declaration.bindings) {
    if (binding.initializer != nullptr) continue;
    const Position start = binding.target->position;
    const auto* name = binding.target->TryAs<Identifier>();
    if (name == nullptr)
      Fail({start, start + 1}, "Missing initializer in destructuring declaration");
    if (declaration.mode == VariableMode::kConst) {
      Fail(RangeOf(name->name, start), "Missing initializer in const declaration");
    }
  }
}

Statement* Grammar::ParseExpressionStatement(bool allows_labeled_function) {
  if (IsAtAsyncFunction()) {
    Fail(current().range,
         "Async functions can only be declared at the top level or inside a block.");
  }
  if (IsAtLetDeclaration()) {
    const Lexeme next = lexer_.Peek();
    if (next.token == Token::kLeftBracket || !next.follows_newline) {
      Fail(current().range, "Lexical declaration cannot appear in a single-statement context");
    }
  }
  const Position start = position();
  const bool starts_with_name = token() == Token::kIdentifier;
  const size_t reference_count = scopes_.reference_count();
  Expression* expression = ParseExpression();
  if (token() == Token::kColon && starts_with_name && expression->Is<Identifier>()) {
    scopes_.ForgetReferencesAfter(reference_count);
    return ParseLabeled(expression->As<Identifier>()->name, start, allows_labeled_function);
  }
  ExpectSemicolon();
  auto* statement = Make<ExpressionStatement>(start);
  statement->expression = expression;
  return statement;
}

// The current token is the colon.
Statement* Grammar::ParseLabeled(const Atom* label, Position start, bool allows_function) {
  for (const JumpTarget* target = context_.jump_targets; target; target = target->outer) {
    if (target->label == label) Fail(start, "Label '%s' has already been declared", label);
  }
  lexer_.Advance();
  if (token() == Token::kFunction && allows_function && !context_.is_strict) {
    return ParsePlainFunctionDeclaration();
  }
  auto* labeled = Make<Labeled>(start);
  JumpTarget target = {context_.jump_targets, labeled, nullptr, label, position()};
  context_.jump_targets = &target;
  labeled->body = ParseStatement(allows_function);
  context_.jump_targets = target.outer;
  return labeled;
}

// What sloppy code may have after a label or as a branch of an `if` (Annex B.3.2 and B.3.4).
Statement* Grammar::ParsePlainFunctionDeclaration() {
  if (lexer_.Peek().token == Token::kMul) {
    Fail(current().range, "Generators can only be declared at the top level or inside a block.");
  }
  return ParseFunctionDeclaration();
}

// Passes over a keyword and parses the parenthesized expression after it.
Expression* Grammar::ParseCondition() {
  lexer_.Advance();
  Expect(Token::kLeftParen);
  Expression* condition = ParseExpression();
  Expect(Token::kRightParen);
  return condition;
}

Statement* Grammar::ParseIf() {
  Statement* first = nullptr;
  Statement** link = &first;
  do {
    auto* statement = Make<If>(position());
    *link = statement;
    statement->condition = ParseCondition();
    statement->then = ParseIfBranch();
    if (!Accept(Token::kElse)) return first;
    link = &statement->otherwise;
  } while (token() == Token::kIf);
  *link = ParseIfBranch();
  return first;
}

Statement* Grammar::ParseIfBranch() {
  if (token() != Token::kFunction || context_.is_strict) return ParseStatement();
  auto* block = Make<Block>(position());
  scopes_.Open(ScopeKind::kBlock, position());
  Statement* declaration = ParsePlainFunctionDeclaration();
  block->body = {arena_.Copy(&declaration, 1), 1};
  block->scope = scopes_.Close();
  return block;
}

Statement* Grammar::ParseSwitch() {
  auto* statement = Make<Switch>(position());
  statement->discriminant = ParseCondition();
  scopes_.Open(ScopeKind::kSwitch, position());
  Expect(Token::kLeftBrace);
  JumpTarget target = {context_.jump_targets, statement};
  context_.jump_targets = &target;
  ArenaList<SwitchCase> cases;
  bool has_default = false;
  while (!Accept(Token::kRightBrace)) {
    Expression* test = nullptr;
    if (Accept(Token::kCase)) {
      test = ParseExpression();
    } else if (token() == Token::kDefault && std::exchange(has_default, true)) {
      Fail(current().range, "More than one default clause in switch statement");
    } else {
      Expect(Token::kDefault);
    }
    Expect(Token::kColon);
    ArenaList<Statement*> body;
    while (token() != Token::kCase && token() != Token::kDefault && token() != Token::kRightBrace) {
      body.Add(arena_, ParseStatementListItem());
    }
    cases.Add(arena_, {test, body.span()});
  }
  context_.jump_targets = target.outer;
  statement->cases = cases.span();
  statement->scope = scopes_.Close();
  return statement;
}

Statement* Grammar::ParseJump() {
  const Range keyword = current().range;
  const bool is_break = token() == Token::kBreak;
  lexer_.Advance();
  const JumpTarget* target = context_.jump_targets;
  if (token() == Token::kIdentifier && !current().follows_newline) {
    const Position start = position();
    const Atom* label = ParseWord();
    while (target != nullptr && target->label != label) target = target->outer;
    if (target == nullptr) Fail(start, "Undefined label '%s'", label);
    if (!is_break && target->loop == nullptr) {
      Fail(start, "Illegal continue statement: '%s' does not denote an iteration statement", label);
    }
  } else {
    while (target != nullptr && (target->label != nullptr || (!is_break && !target->loop))) {
      target = target->outer;
    }
    if (target == nullptr) {
      Fail(keyword, is_break ? "Illegal break statement"
                             : "Illegal continue statement: no surrounding iteration statement");
    }
  }
  ExpectSemicolon();
  if (is_break) {
    auto* jump = Make<Break>(keyword.start);
    jump->target = target->statement;
    return jump;
  }
  auto* jump = Make<Continue>(keyword.start);
  jump->target = target->loop;
  return jump;
}

Statement* Grammar::ParseReturn() {
  if (!context_.allows_return) Fail(current().range, "Illegal return statement");
  auto* statement = Make<Return>(position());
  lexer_.Advance();
  if (!current().follows_newline && token() != Token::kSemicolon && token() != Token::kRightBrace &&
      token() != Token::kEnd) {
    statement->value = ParseExpression();
  }
  ExpectSemicolon();
  return statement;
}

Statement* Grammar::ParseThrow() {
  auto* statement = Make<Throw>(position());
  lexer_.Advance();
  if (current().follows_newline)
    Fail(RangeFrom(statement->position), "Illegal newline after throw");
  statement->value = ParseExpression();
  ExpectSemicolon();
  return statement;
}

Statement* Grammar::ParseTry() {
  auto* statement = Make<Try>(position());
  lexer_.Advance();
  statement->block = ParseBlock();
  if (token() != Token::kCatch && token() != Token::kFinally) {
    Fail(current().range, "Missing catch or finally after try");
  }
  if (Accept(Token::kCatch)) {
    const Scope* scope = scopes_.Open(ScopeKind::kCatch, position());
    if (Accept(Token::kLeftParen)) {
      statement->catch_parameter = ParseBindingTarget(VariableMode::kCatchParameter);
      if (!statement->catch_parameter->Is<Identifier>()) {
        MarkInitialized(statement->catch_parameter);
        for (Variable* v = scope->variables; v != nullptr; v = v->next)
          v->mode = VariableMode::kLet;
      }
      Expect(Token::kRightParen);
    }
    statement->catch_block = ParseBlock(ScopeKind::kBlock, /*excludes_outer_names=*/true);
    statement->catch_scope = scopes_.Close();
  }
  if (Accept(Token::kFinally)) statement->finally_block = ParseBlock();
  return statement;
}

Statement* Grammar::ParseWith() {
  if (context_.is_strict)
    Fail(current().range, "Strict mode code may not include a with statement");
  auto* statement = Make<With>(position());
  statement->object = ParseCondition();
  scopes_.Open(ScopeKind::kWith, position());
  statement->body = ParseStatement();
  statement->scope = scopes_.Close();
  return statement;
}

}  // namespace tickvm::parser
