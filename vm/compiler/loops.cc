// The iteration statements.
#include "vm/compiler/function_compiler.h"
#include "vm/compiler/tree_queries.h"
#include "vm/objects/names.h"
#include "vm/runtime/language.h"

namespace tickvm::js {

Label FunctionCompiler::BeginLoop(const ast::Node& loop) {
  const Label header = Here();
  At(&loop);
  if (builder_.reachable()) Emit(kLoopHeader);
  return header;
}

void FunctionCompiler::CompileLoopBody(const ast::Statement& loop, ast::Statement* body) {
  const Label next = NewLabel();
  const Control on_continue(*this, {ast::NodeKind::kContinue, &loop}, next);
  Execute(body);
  Bind(next);
  At(&loop);
}

// A small condition is compiled twice, before the loop and at its end, so a turn takes one jump.
void FunctionCompiler::CompileLoop(const ast::Statement& loop, ast::Expression* condition,
                                   ast::Statement* body, absl::FunctionRef<void()> update) {
  const Label done = NewLabel();
  const Control on_break(*this, {ast::NodeKind::kBreak, &loop}, done);
  const bool tests_at_end = condition != nullptr && IsRepeatable(condition);
  ResetCompletion();
  if (tests_at_end) JumpIf(false, condition, done);
  const Label header = BeginLoop(loop);
  if (condition != nullptr && !tests_at_end) JumpIf(false, condition, done);
  CompileLoopBody(loop, body);
  update();
  if (tests_at_end) {
    JumpIf(true, condition, header);
  } else {
    Emit(kJump, header);
  }
  Bind(done);
}

void FunctionCompiler::Visit(ast::While& node) {
  CompileLoop(node, node.condition, node.body, [] {});
}

void FunctionCompiler::Visit(ast::DoWhile& node) {
  const Label done = NewLabel();
  const Control on_break(*this, {ast::NodeKind::kBreak, &node}, done);
  ResetCompletion();
  const Label header = BeginLoop(node);
  CompileLoopBody(node, node.body);
  JumpIf(true, node.condition, header);
  Bind(done);
}

void FunctionCompiler::Visit(ast::For& node) {
  const OpenScope scope(*this, node.scope);
  InitializeScope(node.scope);
  if (node.initializer != nullptr) Execute(node.initializer);
  const auto renew_variables = [&] {
    if (node.scope != nullptr && node.scope->needs_context()) CopyContext(*node.scope);
  };
  renew_variables();
  CompileLoop(node, node.condition, node.body, [&] {
    renew_variables();
    if (node.update != nullptr) EvaluateForEffect(node.update);
  });
}

void FunctionCompiler::Visit(ast::ForEach& node) {
  if (node.initializer != nullptr) Execute(node.initializer);
  const Register subject = NewTemporary();
  {
    const OpenScope scope(*this, node.scope);
    InitializeScope(node.scope);
    EvaluateInto(subject, node.subject);
  }
  ResetCompletion();
  const Label done = NewLabel();
  const Control on_break(*this, {ast::NodeKind::kBreak, &node}, done);
  At(node.subject);
  if (node.iteration == ast::ForEachKind::kIn) {
    CompileForIn(node, subject, done);
  } else {
    CompileForOf(node, subject, done);
  }
  Bind(done);
}

void FunctionCompiler::CompileIteration(ast::ForEach& loop, Register value) {
  const OpenScope scope(*this, loop.scope);
  InitializeScope(loop.scope);
  BindValue(loop.target, loop.scope ? BindMode::kInitialize : BindMode::kAssign, value);
  CompileLoopBody(loop, loop.body);
}

void FunctionCompiler::CompileForIn(ast::ForEach& loop, Register subject, Label done) {
  const Register key = NewTemporary();
  Emit(kJumpIfNullish, subject, done);
  CallRuntime(subject, runtime::StartForIn, {subject});
  const Label header = BeginLoop(loop);
  Emit(kIteratorStep, key, subject, subject);
  Emit(kJumpIfSpecial, key, Special::kHole, done);
  CompileIteration(loop, key);
  Emit(kJump, header);
}

void FunctionCompiler::CompileForOf(ast::ForEach& loop, Register subject, Label done) {
  const Iterator iterator = loop.iteration == ast::ForEachKind::kAwaitOf
                                ? OpenIterator(subject, /*is_async=*/true)
                                : OpenSteppedIterator(subject);
  const Register value = subject;
  // A `next` that the program has written is called from here, where the call has its own caches.
  const Register calls_next = Constant(Value::Boolean(false));
  if (!iterator.is_async) {
    const Label decided = NewLabel();
    Emit(kJumpIfType, iterator.next, TypeTest::kNumber, decided);
    CallRuntime(calls_next, runtime::IsWrittenInScript, {iterator.next});
    Bind(decided);
  }
  const Label header = BeginLoop(loop);
  const Label stepped = NewLabel();
  if (!iterator.is_async) {
    const Label call = NewLabel();
    Emit(kJumpIfSpecial, calls_next, Special::kTrue, call);
    StepIterator(value, iterator);
    Emit(kJumpIfNotSpecial, value, Special::kHole, stepped);
    Emit(kJump, done);
    Bind(call);
  }
  Emit(kCall, value, iterator.next, iterator.object, List({}));
  if (iterator.is_async) EmitAwait(value, value);
  JumpIfDone(true, value, done);
  GetNamed(value, value, Name<"value">(vm_));
  Bind(stepped);
  GuardIterator(iterator, [&] {
    CompileIteration(loop, value);
    Emit(kJump, header);
  });
}

}  // namespace tickvm::js
