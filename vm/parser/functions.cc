// Functions of every kind: parsing them, and dropping or skipping their trees.
#include <algorithm>
#include <utility>

#include "vm/parser/grammar.h"

namespace tickvm::parser {
namespace {

constexpr uint32_t kMaxParameters = 65534;

bool IsUseStrict(Text source, Range token) {
  return source.Slice(token.start + 1, token.end - 1) == Text(std::string_view("use strict"));
}

}  // namespace

bool Grammar::IsAtAsyncFunction() {
  if (!current().IsContextual(Token::kAsync)) return false;
  const Lexeme next = lexer_.Peek();
  return next.token == Token::kFunction && !next.follows_newline;
}

Grammar::FunctionHeader Grammar::ParseFunctionKeywords() {
  FunctionHeader header;
  header.start = position();
  header.is_async = AcceptContextual(Token::kAsync);
  Expect(Token::kFunction);
  header.is_generator = Accept(Token::kMul);
  header.name_position = position();
  return header;
}

Expression* Grammar::ParseFunctionExpression() {
  FunctionHeader header = ParseFunctionKeywords();
  if (token() != Token::kLeftParen) {
    // The name is subject to the function's own rules.
    const Context outer = context_;
    context_.yield_is_operator = header.is_generator;
    context_.await_is_operator = header.is_async;
    context_.await_is_reserved = script_.is_module;
    header.name = ParseBindingName();
    context_ = outer;
  }
  return ParseFunction(header);
}

FunctionDeclaration* Grammar::ParseFunctionDeclaration(bool is_default_export) {
  FunctionHeader header = ParseFunctionKeywords();
  header.is_declaration = true;
  const bool is_anonymous = is_default_export && token() == Token::kLeftParen;
  if (!is_anonymous && token() == Token::kLeftParen) {
    Fail(RangeFrom(header.start), "Function statements require a function name");
  }
  header.name = is_anonymous ? script_.atoms.Intern("default") : ParseBindingName();
  auto* declaration = Make<FunctionDeclaration>(header.start);
  // No identifier can be `default`, so that serves as the variable's name.
  scopes_.DeclareFunction(*declaration, header.name, header.name_position,
                          !context_.is_strict && !header.is_async && !header.is_generator);
  declaration->function = ParseFunction(header);
  return declaration;
}

bool Grammar::IsAtKnownArrow() const {
  if (!next_known_function_) return !known_arrows_.empty() && known_arrows_.contains(position());
  if (*next_known_function_ == script_.functions.size()) return false;
  const FunctionSummary& next = *script_.functions[*next_known_function_];
  return next.start == position() && next.kind == FunctionForm::kArrow;
}

Expression* Grammar::ParseArrow(In in) {
  FunctionHeader header;
  header.kind = FunctionForm::kArrow;
  header.start = position();
  if (current().IsContextual(Token::kAsync)) {
    const Lexeme next = lexer_.Peek();
    header.is_async = next.token != Token::kArrow && !next.follows_newline;
    if (header.is_async) lexer_.Advance();
  }
  return ParseFunction(header, in);
}

FunctionSummary* Grammar::NewSummary(Arena& arena, const FunctionHeader& header) {
  auto* info = arena.New<FunctionSummary>();
  info->kind = header.kind;
  info->is_async = header.is_async;
  info->is_generator = header.is_generator;
  info->is_strict = context_.is_strict;
  info->is_declaration = header.is_declaration;
  info->name = header.name;
  info->binds_own_name = header.name != nullptr && !header.is_declaration;
  info->start = header.start;
  info->parameters_start = position();
  info->creation_position = header.is_declaration ? scopes_.current()->start : header.start;
  return info;
}

Function* Grammar::MakeFunction(FunctionSummary* info) {
  auto* function = Make<Function>(info->start);
  function->info = info;
  return function;
}

// Sets `next_known_function_` to the first function whose parameters start at or after `position`.
void Grammar::SeekKnownFunction(Position position) {
  const auto first = script_.functions.begin();
  next_known_function_ = std::partition_point(first, script_.functions.end(),
                                              [=](FunctionSummary* info) {
                                                return info->parameters_start < position;
                                              }) -
                         first;
}

// The current token begins the parameters.
Function* Grammar::ParseFunction(const FunctionHeader& header, In in) {
  if (next_known_function_) {
    Function* function = MakeFunction(script_.functions[(*next_known_function_)++]);
    if (function->info->is_eager) {
      ParseParametersAndBody(function, in);
    } else {
      scopes_.Skip(function);
      SeekKnownFunction(function->info->end);
      lexer_.Seek(function->info->end);
    }
    return function;
  }

  FunctionSummary* info = NewSummary(script_.arena, header);
  script_.functions.push_back(info);
  Function* function = MakeFunction(info);
  const Arena::Mark mark = arena_.mark();
  ParseParametersAndBody(function, in);
  if (info->is_strict && header.name != nullptr) {
    const bool was_strict = std::exchange(context_.is_strict, true);
    CheckBindingName(header.name, header.name_position);
    context_.is_strict = was_strict;
  }

  const bool is_expression = header.kind <= FunctionForm::kNormal && !header.is_declaration;
  info->is_eager = is_expression && IsCalledAtOnce();
  if (!info->is_eager) {
    const std::span<const FreeName> names = scopes_.DropTree(function, mark);
    info->free_names = {script_.arena.Copy(names.data(), names.size()), names.size()};
  }
  return function;
}

// Whether the function that has just ended is followed by `(`, `.call` or `.apply`, perhaps after
// a closing parenthesis.
bool Grammar::IsCalledAtOnce() {
  const int distance = token() == Token::kRightParen ? 1 : 0;
  const Token next = lexer_.Peek(distance).token;
  if (next != Token::kDot) return next == Token::kLeftParen;
  const Atom* method = lexer_.Peek(distance + 1).name;
  return method == script_.atoms.Intern("call") || method == script_.atoms.Intern("apply");
}

// Sets the context for the function's body.
void Grammar::EnterFunction(const FunctionSummary& info) {
  context_.yield_is_operator = info.is_generator;
  context_.await_is_operator = info.is_async;
  context_.await_is_reserved = script_.is_module;
  context_.is_in_parameters = false;
  context_.allows_return = info.kind != FunctionForm::kClassInitializer;
  context_.jump_targets = nullptr;
  if (info.kind == FunctionForm::kArrow) return;
  context_.allows_new_target = true;
  context_.allows_super_member = HasHomeObject(info.kind);
  context_.allows_super_call = info.kind == FunctionForm::kDerivedConstructor;
  context_.forbids_arguments = info.kind == FunctionForm::kClassInitializer;
}

void Grammar::ParseParametersAndBody(Function* function, In in) {
  CheckStack();
  FunctionSummary& info = *function->info;
  const Context outer = context_;
  const std::optional<Range> outer_duplicate = std::exchange(duplicate_parameter_, std::nullopt);
  const CoverError outer_error = std::exchange(cover_error_, {});
  scopes_.OpenFunction(function, ScopeKind::kFunction);
  if (IsClassConstructor(info.kind)) {
    function->instance_initializer =
        scopes_.Reference(scopes_.names().instance_initializer, info.start);
  }

  // An arrow function's parameters keep the rules for `yield` and `await` of the code around it.
  if (info.kind != FunctionForm::kArrow) EnterFunction(info);
  context_.await_is_operator |= info.is_async;
  context_.is_in_parameters = true;
  ParseParameters(function);
  FinishParameters(function);

  EnterFunction(info);
  ParseFunctionBody(function, in);
  info.end = lexer_.previous_end();
  CheckParameters(*function);
  scopes_.Close();
  context_ = outer;
  duplicate_parameter_ = outer_duplicate;
  cover_error_ = outer_error;
}

void Grammar::ParseParameters(Function* function) {
  constexpr VariableMode kMode = VariableMode::kParameter;
  const std::optional<Position> required_end = std::exchange(required_parameters_end_, {});
  ArenaList<Binding> parameters;
  if (function->info->kind == FunctionForm::kArrow && token() != Token::kLeftParen) {
    if (token() != Token::kIdentifier) {
      Fail(current().range, "Malformed arrow function parameter list");
    }
    parameters.Add(arena_, {ParseBindingTarget(kMode)});
    function->parameters = parameters.span();
    return;
  }

  Expect(Token::kLeftParen);
  while (token() != Token::kRightParen) {
    if (Accept(Token::kEllipsis)) {
      function->rest_parameter = ParseBindingTarget(kMode);
      MarkInitialized(function->rest_parameter);
      if (token() != Token::kRightParen) {
        Fail(current().range, "Rest parameter must be last formal parameter");
      }
      break;
    }
    const Binding parameter = ParseInitializer(ParseBindingTarget(kMode));
    MarkInitialized(parameter.target);
    parameters.Add(arena_, parameter);
    if (parameters.size() > kMaxParameters) {
      Fail(current().range, "Too many parameters in function definition (only 65534 allowed)");
    }
    if (!Accept(Token::kComma)) break;
  }
  if (token() != Token::kRightParen) Fail(current().range, "missing ) after formal parameters");
  if (required_end && position() != *required_end) {
    Fail(current().range, "Arg string terminates parameters early");
  }
  lexer_.Advance();
  function->parameters = parameters.span();
}

void Grammar::FinishParameters(Function* function) {
  FunctionSummary& info = *function->info;
  const std::span<Binding> parameters = function->parameters;
  const auto has_default = [](const Binding& parameter) {
    return parameter.initializer != nullptr;
  };
  const auto is_plain = [](const Binding& parameter) { return parameter.target->Is<Identifier>(); };
  info.parameter_count = static_cast<uint32_t>(parameters.size());
  info.length = static_cast<uint32_t>(
      std::find_if(parameters.begin(), parameters.end(), has_default) - parameters.begin());
  info.has_simple_parameters = function->rest_parameter == nullptr &&
                               info.length == info.parameter_count &&
                               std::all_of(parameters.begin(), parameters.end(), is_plain);
  if (!info.has_simple_parameters) {
    for (Variable* variable = function->scope->variables; variable; variable = variable->next) {
      if (variable->mode == VariableMode::kParameter) variable->mode = VariableMode::kLet;
    }
  }

  const Range range = RangeFrom(info.parameters_start);
  if (info.kind == FunctionForm::kGetter && (!parameters.empty() || function->rest_parameter)) {
    Fail(range, "Getter must not have any formal parameters.");
  }
  if (info.kind == FunctionForm::kSetter && (parameters.size() != 1 || function->rest_parameter)) {
    Fail(range, "Setter must have exactly one formal parameter.");
  }
}

// These checks wait for the body, which may make the function strict.
void Grammar::CheckParameters(const Function& function) const {
  const FunctionSummary& info = *function.info;
  if (duplicate_parameter_ &&
      (info.is_strict || !info.has_simple_parameters || info.kind != FunctionForm::kNormal)) {
    Fail(*duplicate_parameter_, "Duplicate parameter name not allowed in this context");
  }
  if (!info.is_strict || !info.has_simple_parameters) return;
  for (const Binding& parameter : function.parameters) {
    CheckBindingName(parameter.target->As<Identifier>()->name, parameter.target->position);
  }
}

void Grammar::ParseFunctionBody(Function* function, In in) {
  FunctionSummary& info = *function->info;
  const bool is_arrow = info.kind == FunctionForm::kArrow;
  if (is_arrow) {
    if (token() != Token::kArrow) {
      Fail(RangeFrom(info.start), "Malformed arrow function parameter list");
    }
    if (current().follows_newline) FailUnexpected();
    lexer_.Advance();
  }
  if (!info.has_simple_parameters) {
    scopes_.Open(ScopeKind::kBody, position())->excludes_outer_names = true;
  }
  if (is_arrow && token() != Token::kLeftBrace) {
    auto* result = Make<Return>(position());
    result->value = ParseAssignment(in);
    ArenaList<Statement*> body;
    body.Add(arena_, result);
    function->body = body.span();
  } else {
    Expect(Token::kLeftBrace);
    function->body = ParseDirectivesAndStatements(info, Token::kRightBrace);
    lexer_.Advance();
  }
  if (!info.has_simple_parameters) function->body_scope = scopes_.Close();
}

// Stops at `end`.
std::span<Statement*> Grammar::ParseDirectivesAndStatements(FunctionSummary& info, Token end) {
  ArenaList<Statement*> body;
  std::optional<Lexeme> sloppy_directive;
  while (token() == Token::kString) {
    const Lexeme directive = current();
    Statement* statement = ParseStatement();
    body.Add(arena_, statement);
    if (!statement->As<ExpressionStatement>()->expression->Is<StringLiteral>()) break;
    if (directive.strict_error != nullptr) sloppy_directive = directive;
    if (!IsUseStrict(source_, directive.range)) continue;
    if (!info.has_simple_parameters) {
      Fail(directive.range,
           "Illegal 'use strict' directive in function with non-simple parameter list");
    }
    if (sloppy_directive) Fail(sloppy_directive->range, sloppy_directive->strict_error);
    info.is_strict = context_.is_strict = true;
  }
  while (token() != end) body.Add(arena_, ParseStatementListItem());
  return body.span();
}

}  // namespace tickvm::parser
