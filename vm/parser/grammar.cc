// The goal symbols, and the rules for tokens and names that the rest of the grammar shares.
#include "vm/parser/grammar.h"

#include <absl/strings/str_cat.h>

#include "vm/parser/scope_info.h"

namespace tickvm::parser {

Grammar::Grammar(Text source, Position end, uintptr_t stack_limit, ScriptSummary& script,
                 Arena& arena, const std::shared_ptr<const ScopeInfo>& outer_scope)
    : source_(source),
      stack_limit_(stack_limit),
      script_(script),
      arena_(arena),
      lexer_(source, end, script, arena),
      scopes_(script, arena, outer_scope) {
  context_.is_strict = context_.await_is_reserved = script.is_module;
}

Function* Grammar::ParseProgram(const ParseOptions& options, ModuleInterface& module) {
  auto* info = script_.arena.New<FunctionSummary>();
  info->end = source_.size();
  info->kind = FunctionForm::kScript;
  ScopeKind scope_kind = ScopeKind::kScript;
  if (options.goal == Goal::kModule) {
    info->kind = FunctionForm::kModule;
    scope_kind = ScopeKind::kModule;
    context_.await_is_operator = true;
  } else if (options.goal == Goal::kDirectEval || options.goal == Goal::kIndirectEval) {
    info->kind = FunctionForm::kEval;
    scope_kind = ScopeKind::kEval;
    context_.is_strict = options.is_strict;
    InheritFromCaller(options.outer_scope.get());
  }
  info->is_strict = context_.is_strict;

  Function* program = MakeFunction(info);
  scopes_.OpenFunction(program, scope_kind);
  lexer_.Seek(0);
  if (options.goal == Goal::kModule) {
    program->body = ParseModuleBody(module);
  } else if (options.goal == Goal::kFunctionConstructor || options.goal == Goal::kFunctionBody) {
    auto* statement = Make<ExpressionStatement>(0);
    statement->expression = ParseWrappedFunction(options);
    program->body = {new (arena_.Allocate<Statement*>(1)) Statement*(statement), 1};
  } else {
    program->body = ParseDirectivesAndStatements(*info, Token::kEnd);
  }
  scopes_.Close();
  scopes_.Finish();
  return program;
}

// A direct eval may do what the nearest function that is not an arrow may.
void Grammar::InheritFromCaller(const ScopeInfo* scope) {
  for (; scope != nullptr; scope = scope->outer.get()) {
    if (!scope->function_kind || *scope->function_kind <= FunctionForm::kArrow) continue;
    const FunctionForm kind = *scope->function_kind;
    context_.allows_new_target = true;
    context_.allows_super_member = HasHomeObject(kind);
    context_.allows_super_call = kind == FunctionForm::kDerivedConstructor;
    context_.forbids_arguments = kind == FunctionForm::kClassInitializer;
    return;
  }
}

Function* Grammar::ParseWrappedFunction(const ParseOptions& options) {
  if (options.goal == Goal::kFunctionConstructor) {
    const FunctionHeader header = ParseFunctionKeywords();
    const Atom* name = ParseWord();
    required_parameters_end_ = options.parameters_end;
    Function* function = MakeFunction(NewSummary(script_.arena, header));
    function->info->name = name;
    ParseParametersAndBody(function, In::kIncluded);
    if (token() != Token::kEnd) FailUnexpected();
    return function;
  }

  FunctionSummary* info = NewSummary(script_.arena, {});
  info->parameters_start = 0;
  info->end = source_.size();
  Function* function = MakeFunction(info);
  EnterFunction(*info);
  scopes_.OpenFunction(function, ScopeKind::kFunction);
  ArenaList<Binding> parameters;
  for (const Text name : options.parameter_names) {
    parameters.Add(arena_,
                   {DeclareBinding(script_.atoms.Intern(name), 0, VariableMode::kParameter)});
  }
  function->parameters = parameters.span();
  FinishParameters(function);
  function->body = ParseDirectivesAndStatements(*info, Token::kEnd);
  scopes_.Close();
  return function;
}

Function* Grammar::ParseAgain(const FunctionSummary& info) {
  SeekKnownFunction(info.parameters_start);
  Function* function = MakeFunction(script_.functions[(*next_known_function_)++]);
  // The first parse has checked what an arrow function inherits.
  context_.is_strict = info.is_strict;
  context_.allows_new_target = context_.allows_super_member = context_.allows_super_call = true;
  lexer_.Seek(info.parameters_start);
  ParseParametersAndBody(function, In::kIncluded);
  scopes_.Finish();
  return function;
}

bool Grammar::AcceptContextual(Token keyword) {
  if (!current().IsContextual(keyword)) return false;
  lexer_.Advance();
  return true;
}

void Grammar::ExpectContextual(Token keyword) {
  if (!AcceptContextual(keyword)) FailUnexpected();
}

void Grammar::ExpectSemicolon() {
  if (Accept(Token::kSemicolon) || current().follows_newline || token() == Token::kRightBrace ||
      token() == Token::kEnd) {
    return;
  }
  constexpr std::string_view kAwait = "await";
  const Position end = lexer_.previous_end();
  if (!context_.await_is_operator && end >= kAwait.size()) {
    const Range word = {end - static_cast<Position>(kAwait.size()), end};
    if (source_.Slice(word.start, word.end) == Text(kAwait)) {
      Fail(word, "await is only valid in async functions and the top level bodies of modules");
    }
  }
  FailUnexpected();
}

void Grammar::FailUnexpected() const {
  const Range range = current().range;
  switch (token()) {
    case Token::kEnd:
      Fail(range, "Unexpected end of input");
    case Token::kNumber:
    case Token::kBigInt:
      Fail(range, "Unexpected number");
    case Token::kString:
      Fail(range, "Unexpected string");
    case Token::kBacktick:
      Fail(range, "Unexpected template string");
    case Token::kIdentifier:
    case Token::kPrivateName:
      Fail(range.start, "Unexpected identifier '%s'", current().name);
    case Token::kEscapedKeyword:
      Fail(range, "Keyword must not contain escaped characters");
    case Token::kEnum:
      Fail(range, "Unexpected reserved word");
    default:
      Fail(range, absl::StrCat("Unexpected token '", std::string(Spelling(token())), "'"));
  }
}

void Grammar::CheckIdentifier(const Atom* name, Position position) const {
  const Token keyword = name->keyword;
  if (keyword == Token::kIdentifier) return;
  const Range range = RangeOf(name, position);
  if (keyword == Token::kAwait && (context_.await_is_operator || context_.await_is_reserved)) {
    Fail(range, "Unexpected reserved word");
  }
  if (context_.is_strict && IsReservedInStrictCode(keyword)) {
    Fail(range, "Unexpected strict mode reserved word");
  }
  if (keyword == Token::kYield && context_.yield_is_operator) {
    Fail(range, "Unexpected identifier 'yield'");
  }
}

void Grammar::CheckBindingName(const Atom* name, Position position) const {
  if (!context_.is_strict) return;
  if (name->keyword == Token::kEval || name->keyword == Token::kArguments) {
    Fail(RangeOf(name, position), "Unexpected eval or arguments in strict mode");
  }
  if (IsReservedInStrictCode(name->keyword)) CheckIdentifier(name, position);
}

const Atom* Grammar::ParseBindingName() {
  if (token() != Token::kIdentifier) FailUnexpected();
  CheckIdentifier(current().name, position());
  CheckBindingName(current().name, position());
  return ParseWord();
}

const Atom* Grammar::ParseWord() {
  if (!IsWord(token())) FailUnexpected();
  const Atom* name = current().name;
  lexer_.Advance();
  return name;
}

}  // namespace tickvm::parser
