// `yield` and `await`. See vm/runtime/coroutine_frame.h for how a function is left and resumed.
#include "vm/compiler/function_compiler.h"
#include "vm/objects/names.h"
#include "vm/runtime/async.h"
#include "vm/runtime/generators.h"

namespace tickvm::js {

void FunctionCompiler::CompileAsyncFunction() {
  const Register promise = coroutine(CoroutineRegister::kOwner);
  CallRuntime(promise, runtime::StartAsyncFunction, {});
  const Label start = Here();
  CompileParametersAndBody();
  const Register exception = NewTemporary();
  BeginHandler(start, Here(), exception);
  CallRuntime(promise, runtime::RejectAsyncFunction, {promise, exception});
  Emit(kReturn, promise);
}

void FunctionCompiler::EmitReturn(Register value) {
  if (!info_.is_async || info_.is_generator) return Emit(kReturn, value);
  const Register promise = coroutine(CoroutineRegister::kOwner);
  CallRuntime(promise, runtime::ResolveAsyncFunction, {promise, value});
  Emit(kReturn, promise);
}

void FunctionCompiler::StartGenerator() {
  const Register frame = coroutine(CoroutineRegister::kFrame);
  const Register generator = coroutine(CoroutineRegister::kOwner);
  Emit(kLoadCallee, frame);
  CallRuntime(frame, info_.is_async ? runtime::CreateAsyncGenerator : runtime::CreateGenerator,
              {frame});
  Emit(kLoadSlot, generator, frame, 0,
       static_cast<int32_t>(static_cast<uint32_t>(generator) - kContextFirstSlotIndex));
  Suspend(CoroutineSignal::kStart, generator);
}

void FunctionCompiler::Suspend(CoroutineSignal reason, Register result) {
  if (!builder_.reachable()) return;
  Emit(kLoadInt, coroutine(CoroutineRegister::kResumePoint),
       static_cast<int32_t>(resume_points_.size()));
  Emit(kLoadInt, coroutine(CoroutineRegister::kSignal), static_cast<int32_t>(reason));
  Emit(kSaveRegisters, coroutine(CoroutineRegister::kFrame));
  Emit(kReturn, result);
  builder_.BindEntry(resume_points_.emplace_back(NewLabel()));
}

void FunctionCompiler::JumpIfResumedBy(bool sense, CoroutineSignal signal, Label target) {
  Emit(sense ? kJumpIfStrictEqualInt : kJumpIfNotStrictEqualInt,
       coroutine(CoroutineRegister::kSignal), static_cast<int32_t>(signal), target);
}

void FunctionCompiler::EmitAwait(Register to, Register value) {
  const Register frame = coroutine(CoroutineRegister::kFrame);
  const Register sent = coroutine(CoroutineRegister::kSent);
  if (info_.is_generator) {
    CallRuntime(frame, runtime::AwaitInGenerator, {frame, value});
  } else {
    const Temporaries temporaries(*this);
    const Register function = NewTemporary();
    Emit(kLoadCallee, function);
    CallRuntime(frame, runtime::AwaitInFunction, {frame, value, function});
  }
  Suspend(CoroutineSignal::kAwait, coroutine(CoroutineRegister::kOwner));
  const Label fulfilled = NewLabel();
  JumpIfResumedBy(true, CoroutineSignal::kNext, fulfilled);
  Emit(kThrow, sent);
  Bind(fulfilled);
  Move(to, sent);
}

void FunctionCompiler::Visit(Register to, ast::Await& node) {
  const Register value = Evaluate(node.operand, to);
  At(&node);
  EmitAwait(to, value);
}

void FunctionCompiler::Visit(Register to, ast::Yield& node) {
  if (node.is_delegating) return CompileDelegation(to, node);
  const Register sent = coroutine(CoroutineRegister::kSent);
  Register value = node.operand ? Evaluate(node.operand, to) : Constant(Value::Undefined());
  At(&node);
  if (info_.is_async) EmitAwait(sent, std::exchange(value, sent));
  Suspend(CoroutineSignal::kYield, value);

  const Label go_on = NewLabel();
  const Label do_return = NewLabel();
  JumpIfResumedBy(true, CoroutineSignal::kNext, go_on);
  JumpIfResumedBy(true, CoroutineSignal::kReturn, do_return);
  Emit(kThrow, sent);
  Bind(do_return);
  if (info_.is_async) EmitAwait(sent, sent);
  Leave({ast::NodeKind::kReturn}, sent);
  Bind(go_on);
  Move(to, sent);
}

void FunctionCompiler::CompileDelegation(Register to, ast::Yield& node) {
  const Register sent = coroutine(CoroutineRegister::kSent);
  const Register result = Scratch(to);
  const Register iterable = Evaluate(node.operand, result);
  At(&node);
  const Iterator iterator = OpenIterator(iterable, info_.is_async);
  Load(sent, Value::Undefined());
  Emit(kLoadInt, coroutine(CoroutineRegister::kSignal),
       static_cast<int32_t>(CoroutineSignal::kNext));

  const Label do_throw = NewLabel();
  const Label do_return = NewLabel();
  const Label cannot_throw = NewLabel();
  const Label leave = NewLabel();
  const Label check_result = NewLabel();
  const Label pass_on = NewLabel();
  const Label done = NewLabel();
  const Label header = BeginLoop(node);
  JumpIfResumedBy(true, CoroutineSignal::kThrow, do_throw);
  JumpIfResumedBy(true, CoroutineSignal::kReturn, do_return);
  Emit(kCall, result, iterator.next, iterator.object, List({sent}));
  if (info_.is_async) EmitAwait(result, result);
  Emit(kJump, check_result);

  Bind(do_return);
  if (info_.is_async) {
    // A rejection here is thrown into the inner iterator.
    const Label start = Here();
    EmitAwait(sent, sent);
    const Label end = Here();
    const Label awaited = NewLabel();
    Emit(kJump, awaited);
    BeginHandler(start, end, sent);
    Emit(kJump, do_throw);
    Bind(awaited);
  }
  CallIteratorMethod(result, iterator, Name<"return">(vm_), {sent}, leave);
  JumpIfDone(false, result, pass_on);
  GetNamed(result, result, Name<"value">(vm_));
  Leave({ast::NodeKind::kReturn}, result);
  Bind(leave);
  if (info_.is_async) EmitAwait(sent, sent);
  Leave({ast::NodeKind::kReturn}, sent);

  Bind(do_throw);
  CallIteratorMethod(result, iterator, Name<"throw">(vm_), {sent}, cannot_throw);
  Bind(check_result);
  JumpIfDone(true, result, done);
  Bind(pass_on);
  if (info_.is_async) GetNamed(result, result, Name<"value">(vm_));
  Suspend(info_.is_async ? CoroutineSignal::kYield : CoroutineSignal::kYieldResult, result);
  Emit(kJump, header);

  Bind(cannot_throw);
  CloseIterator(iterator);
  EmitThrow(ErrorType::kTypeError, "The iterator does not provide a 'throw' method");
  Bind(done);
  GetNamed(to, result, Name<"value">(vm_));
}

}  // namespace tickvm::js
