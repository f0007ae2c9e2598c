// Statements other than loops, and the exits that leave them.
#include <algorithm>

#include "vm/compiler/function_compiler.h"
#include "vm/runtime/language.h"

namespace tickvm::js {
namespace {

constexpr size_t kMinCasesForTable = 4;
constexpr int64_t kMaxTableEntriesPerCase = 12;

}  // namespace

FunctionCompiler::Control::Control(FunctionCompiler& compiler, Exit exit, Label label)
    : innermost(compiler.control_), outer(std::exchange(innermost, this)), exits{{exit, label}} {}

FunctionCompiler::Control::Control(FunctionCompiler& compiler, Register result_register)
    : innermost(compiler.control_),
      outer(std::exchange(innermost, this)),
      result(result_register) {}

void FunctionCompiler::Leave(Exit exit, Register result) {
  for (Control* control = control_; control != nullptr; control = control->outer) {
    auto route = std::ranges::find(control->exits, exit, &std::pair<Exit, Label>::first);
    if (route == control->exits.end()) {
      if (!control->result) continue;
      route = control->exits.emplace(route, exit, NewLabel());
    }
    if (exit.kind == ast::NodeKind::kReturn) Move(*control->result, result);
    return Emit(kJump, route->second);
  }
  EmitReturn(result);
}

void FunctionCompiler::Execute(std::span<ast::Statement*> statements) {
  for (ast::Statement* const statement : statements) Execute(statement);
}

void FunctionCompiler::Execute(ast::Statement* statement) {
  if (!builder_.reachable()) return;
  CheckNesting();
  const Temporaries temporaries(*this);
  At(statement);
  switch (statement->kind) {
#define VM_NODE_CASE(name)     \
  case ast::NodeKind::k##name: \
    return Visit(*statement->As<ast::name>());
    TICKVM_STATEMENT_LIST(VM_NODE_CASE)
#undef VM_NODE_CASE
    default:
      VM_FATAL("a node that is no statement");
  }
}

void FunctionCompiler::ResetCompletion() {
  if (completion_) Load(*completion_, Value::Undefined());
}

void FunctionCompiler::Visit(ast::Empty&) {}

void FunctionCompiler::Visit(ast::ExpressionStatement& node) {
  if (completion_) return EvaluateInto(*completion_, node.expression);
  EvaluateForEffect(node.expression);
}

void FunctionCompiler::Visit(ast::Block& node) {
  const OpenScope scope(*this, node.scope);
  InitializeScope(node.scope);
  Execute(node.body);
}

void FunctionCompiler::Visit(ast::VariableDeclaration& node) {
  const BindMode mode =
      node.mode == ast::VariableMode::kVar ? BindMode::kAssign : BindMode::kInitialize;
  for (const ast::Binding& binding : node.bindings) {
    const Temporaries temporaries(*this);
    At(binding.target);
    if (binding.initializer == nullptr) {
      if (mode == BindMode::kAssign) continue;
      BindElement(binding, mode, [this](Register to) { Load(to, Value::Undefined()); });
    } else if (binding.target->Is<ast::Identifier>()) {
      BindElement({binding.target}, mode,
                  [&](Register to) { EvaluateInto(to, binding.initializer); });
    } else {
      BindValue(binding.target, mode, EvaluateBefore(binding.initializer, {&binding.target, 1}));
    }
  }
}

void FunctionCompiler::Visit(ast::FunctionDeclaration& node) {
  if (node.alias != nullptr) InitializeVariable(*node.alias, ReadVariable(*node.variable));
}

void FunctionCompiler::Visit(ast::If& node) {
  ResetCompletion();
  const Label done = NewLabel();
  ast::Statement* rest = &node;
  while (const ast::If* const choice = rest ? rest->TryAs<ast::If>() : nullptr) {
    const Label otherwise = NewLabel();
    At(choice);
    if (const std::optional<Label> target = DirectTargetOf(choice->then)) {
      JumpIf(true, choice->condition, *target);
    } else {
      JumpIf(false, choice->condition, otherwise);
      Execute(choice->then);
      if (choice->otherwise != nullptr) Emit(kJump, done);
    }
    Bind(otherwise);
    rest = choice->otherwise;
  }
  if (rest != nullptr) Execute(rest);
  Bind(done);
}

std::optional<Label> FunctionCompiler::DirectTargetOf(const ast::Statement* statement) const {
  const auto* const block = statement->TryAs<ast::Block>();
  if (block != nullptr && block->body.size() == 1) statement = block->body[0];
  Exit exit{statement->kind};
  if (const auto* const leave = statement->TryAs<ast::Break>()) exit.target = leave->target;
  if (const auto* const repeat = statement->TryAs<ast::Continue>()) exit.target = repeat->target;
  if (exit.target == nullptr) return std::nullopt;
  for (const Control* control = control_; !control->result; control = control->outer) {
    if (control->exits[0].first == exit) return control->exits[0].second;
  }
  return std::nullopt;
}

void FunctionCompiler::Visit(ast::Switch& node) {
  absl::InlinedVector<ast::Expression*, 8> tests;
  absl::InlinedVector<Label, 8> labels;
  const Label done = NewLabel();
  Label otherwise = done;
  for (const ast::SwitchCase& clause : node.cases) {
    labels.push_back(NewLabel());
    if (clause.test == nullptr) otherwise = labels.back();
    if (clause.test != nullptr) tests.push_back(clause.test);
  }
  ResetCompletion();
  const Register value = EvaluateBefore(node.discriminant, tests);
  const OpenScope scope(*this, node.scope);
  InitializeScope(node.scope);
  At(&node);
  if (!TryJumpThroughTable(node, value, labels, otherwise)) {
    for (size_t i = 0; i < labels.size(); ++i) {
      ast::Expression* const test = node.cases[i].test;
      if (test) JumpIfRelation(true, ast::Token::kStrictEqual, value, test, test, labels[i]);
    }
  }
  Emit(kJump, otherwise);

  const Control on_break(*this, {ast::NodeKind::kBreak, &node}, done);
  for (size_t i = 0; i < labels.size(); ++i) {
    Bind(labels[i]);
    Execute(node.cases[i].body);
  }
  Bind(done);
}

bool FunctionCompiler::TryJumpThroughTable(ast::Switch& node, Register value,
                                           std::span<const Label> labels, Label otherwise) {
  std::vector<std::pair<int32_t, Label>> cases;
  for (size_t i = 0; i < labels.size(); ++i) {
    if (node.cases[i].test == nullptr) continue;
    const std::optional<int32_t> number = Int32Of(node.cases[i].test);
    if (!number) return false;
    cases.emplace_back(*number, labels[i]);
  }
  if (cases.size() < kMinCasesForTable) return false;
  const auto [lowest, highest] = std::ranges::minmax(cases);
  const int64_t size = int64_t{highest.first} - lowest.first + 1;
  if (size > std::ssize(cases) * kMaxTableEntriesPerCase) return false;
  std::vector<Label> table(size, otherwise);
  // Of equal cases, the first wins.
  for (auto it = cases.rbegin(); it != cases.rend(); ++it)
    table[it->first - lowest.first] = it->second;
  Emit(kSwitch, value, lowest.first, std::span<const Label>(table));
  return true;
}

void FunctionCompiler::Visit(ast::Labeled& node) {
  const Label done = NewLabel();
  const Control on_break(*this, {ast::NodeKind::kBreak, &node}, done);
  Execute(node.body);
  Bind(done);
}

void FunctionCompiler::Visit(ast::Break& node) { Leave({node.kind, node.target}); }

void FunctionCompiler::Visit(ast::Continue& node) { Leave({node.kind, node.target}); }

void FunctionCompiler::Visit(ast::Return& node) {
  Register value = node.value != nullptr ? Evaluate(node.value) : Constant(Value::Undefined());
  At(&node);
  if (node.value != nullptr && info_.is_async && info_.is_generator) {
    const Register awaited = std::exchange(value, Scratch(value));
    EmitAwait(value, awaited);
  }
  Leave({node.kind}, value);
}

void FunctionCompiler::Visit(ast::Throw& node) {
  const Register exception = Evaluate(node.value);
  At(&node);
  Emit(kThrow, exception);
}

void FunctionCompiler::CompileTryCatch(ast::Try& node) {
  ResetCompletion();
  if (node.catch_block == nullptr) return Execute(node.block);
  const Label done = NewLabel();
  const Label start = Here();
  Execute(node.block);
  const Label end = Here();
  Emit(kJump, done);

  const Register exception = NewTemporary();
  At(node.catch_block);
  BeginHandler(start, end, exception);
  ResetCompletion();
  const OpenScope scope(*this, node.catch_scope);
  InitializeScope(node.catch_scope);
  if (node.catch_parameter) BindValue(node.catch_parameter, BindMode::kInitialize, exception);
  Execute(node.catch_block);
  Bind(done);
}

// The `finally` block is compiled once. Each way into it leaves a number that says how to go on.
void FunctionCompiler::Visit(ast::Try& node) {
  if (node.finally_block == nullptr) return CompileTryCatch(node);
  constexpr int32_t kGoOn = -1;
  constexpr int32_t kRethrow = -2;
  const Register way = NewTemporary();
  const Register result = Constant(Value::Undefined());
  const Label finally = NewLabel();
  const auto enter_finally = [&](int32_t number) {
    Emit(kLoadInt, way, number);
    Emit(kJump, finally);
  };

  Control cleanup(*this, result);
  const Label start = Here();
  CompileTryCatch(node);
  const Label end = Here();
  cleanup.End();
  const bool can_go_on = builder_.reachable();
  At(node.finally_block);
  enter_finally(kGoOn);
  const auto exit_count = static_cast<int32_t>(cleanup.exits.size());
  for (int32_t i = 0; i < exit_count; ++i) {
    Bind(cleanup.exits[i].second);
    enter_finally(i);
  }
  BeginHandler(start, end, result);
  Emit(kLoadInt, way, kRethrow);

  Bind(finally);
  const Register kept_completion = completion_ ? NewTemporary() : Register{};
  if (completion_) Move(kept_completion, *completion_);
  ResetCompletion();
  Execute(node.finally_block);
  if (completion_) Move(*completion_, kept_completion);

  const Label done = NewLabel();
  if (can_go_on) Emit(kJumpIfStrictEqualInt, way, kGoOn, done);
  for (int32_t i = 0; i < exit_count; ++i) {
    const Label other = NewLabel();
    Emit(kJumpIfNotStrictEqualInt, way, i, other);
    Leave(cleanup.exits[i].first, result);
    Bind(other);
  }
  Emit(kThrow, result);
  Bind(done);
}

void FunctionCompiler::Visit(ast::With& node) {
  const Register object = NewTemporary();
  CallRuntime(object, runtime::ConvertToObject, {Evaluate(node.object, object)});
  ResetCompletion();
  const OpenScope scope(*this, node.scope);
  InitializeVariable(*node.scope->dynamic_object, object);
  Execute(node.body);
}

}  // namespace tickvm::js
