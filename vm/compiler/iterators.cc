// The iterator protocol. It is inline, so that each site has its own caches.
#include "vm/compiler/function_compiler.h"
#include "vm/compiler/upcalls.h"
#include "vm/objects/names.h"
#include "vm/runtime/async.h"
#include "vm/runtime/language.h"

namespace tickvm::js {

FunctionCompiler::Iterator FunctionCompiler::OpenIterator(Register iterable, bool is_async) {
  const Iterator iterator{NewTemporary(), NewTemporary(), is_async};
  if (is_async) {
    CallRuntime(iterator.object, runtime::GetAsyncIterator, {iterable});
  } else {
    const Label unusable = NewLabel();
    const Label opened = NewLabel();
    Emit(kJumpIfNullish, iterable, unusable);
    GetNamed(iterator.next, iterable, Name<"@@iterator">(vm_));
    Emit(kJumpIfNotType, iterator.next, TypeTest::kFunction, unusable);
    Emit(kCall, iterator.object, iterator.next, iterable, List({}));
    Emit(kJumpIfType, iterator.object, TypeTest::kReceiver, opened);
    Bind(unusable);
    CallRuntime(iterator.object, runtime::NewNotIterableError, {iterable});
    Emit(kThrow, iterator.object);
    Bind(opened);
  }
  GetNamed(iterator.next, iterator.object, Name<"next">(vm_));
  return iterator;
}

void FunctionCompiler::GuardIterator(const Iterator& iterator, absl::FunctionRef<void()> body) {
  const Temporaries temporaries(*this);
  const Register result = NewTemporary();
  const Label done = NewLabel();
  Control cleanup(*this, result);
  const Label start = Here();
  body();
  const Label end = Here();
  cleanup.End();
  Emit(kJump, done);
  for (const auto& [exit, label] : cleanup.exits) {
    Bind(label);
    CloseIterator(iterator);
    Leave(exit, result);
  }
  BeginHandler(start, end, result);
  CloseIteratorAndThrow(iterator, result);
  Bind(done);
}

void FunctionCompiler::CallIteratorMethod(Register to, const Iterator& iterator, PropertyKey name,
                                          const Registers& arguments, Label if_absent) {
  GetNamed(to, iterator.object, name);
  Emit(kJumpIfNullish, to, if_absent);
  Emit(kCall, to, to, iterator.object, List(arguments));
  if (iterator.is_async) EmitAwait(to, to);
}

void FunctionCompiler::CloseIterator(const Iterator& iterator) {
  const Temporaries temporaries(*this);
  const Register result = NewTemporary();
  const Label done = NewLabel();
  if (iterator.last_value) Emit(kJumpIfSpecial, *iterator.last_value, Special::kHole, done);
  CallIteratorMethod(result, iterator, Name<"return">(vm_), {}, done);
  CheckIteratorResult(result);
  Bind(done);
}

void FunctionCompiler::CloseIteratorAndThrow(const Iterator& iterator, Register exception) {
  const Temporaries temporaries(*this);
  const Register ignored = NewTemporary();
  const Label closed = NewLabel();
  if (iterator.last_value) Emit(kJumpIfSpecial, *iterator.last_value, Special::kHole, closed);
  const Label start = Here();
  CallIteratorMethod(ignored, iterator, Name<"return">(vm_), {}, closed);
  Bind(closed);
  Emit(kThrow, exception);
  BeginHandler(start, closed, ignored);
  Emit(kThrow, exception);
}

void FunctionCompiler::CheckIteratorResult(Register result) {
  const Label is_object = NewLabel();
  Emit(kJumpIfType, result, TypeTest::kReceiver, is_object);
  EmitThrow(ErrorType::kTypeError, "Iterator result is not an object");
  Bind(is_object);
}

void FunctionCompiler::JumpIfDone(bool sense, Register result, Label target) {
  const Temporaries temporaries(*this);
  const Register done = NewTemporary();
  CheckIteratorResult(result);
  GetNamed(done, result, Name<"done">(vm_));
  Emit(sense ? kJumpIfTrue : kJumpIfFalse, done, target);
}

}  // namespace tickvm::js
