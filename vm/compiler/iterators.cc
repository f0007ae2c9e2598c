// The iterator protocol. It is inline, so that each site has its own caches.
#include "vm/compiler/function_compiler.h"
#include "vm/compiler/upcalls.h"
#include "vm/objects/names.h"
#include "vm/runtime/async.h"
#include "vm/runtime/iteration.h"
#include "vm/runtime/language.h"

namespace tickvm::js {

FunctionCompiler::Iterator FunctionCompiler::OpenIterator(Register iterable, bool is_async) {
  const Iterator iterator{NewTemporary(), NewTemporary(), is_async};
  if (is_async) {
    CallRuntime(iterator.object, runtime::GetAsyncIterator, {iterable});
  } else {
    CallForIterator(iterator, iterable, [] {});
  }
  GetNamed(iterator.next, iterator.object, Name<"next">(vm_));
  return iterator;
}

void FunctionCompiler::CallForIterator(const Iterator& iterator, Register iterable,
                                       absl::FunctionRef<void()> before_call) {
  const Label unusable = NewLabel();
  const Label opened = NewLabel();
  Emit(kJumpIfNullish, iterable, unusable);
  GetNamed(iterator.next, iterable, Name<"@@iterator">(vm_));
  before_call();
  Emit(kJumpIfNotType, iterator.next, TypeTest::kFunction, unusable);
  Emit(kCall, iterator.object, iterator.next, iterable, List({}));
  Emit(kJumpIfType, iterator.object, TypeTest::kReceiver, opened);
  Bind(unusable);
  CallRuntime(iterator.object, runtime::NewNotIterableError, {iterable});
  Emit(kThrow, iterator.object);
  Bind(opened);
}

void FunctionCompiler::LoadArrayIterationGuard(Register to) {
  Load(to, RenewArrayIterationGuard(vm_));
  Emit(kLoadSlot, to, to, 0, 0);
}

void FunctionCompiler::LoadNextMethod(const Iterator& iterator) {
  const Label loaded = NewLabel();
  GetNamed(iterator.next, iterator.object, Name<"next">(vm_));
  // A number would be taken for an index. Its string cannot be called either.
  Emit(kJumpIfNotType, iterator.next, TypeTest::kNumber, loaded);
  Emit(kAdd, iterator.next, iterator.next, Constant(vm_.empty_string));
  Bind(loaded);
}

FunctionCompiler::Iterator FunctionCompiler::OpenSteppedIterator(Register iterable) {
  const Iterator iterator{
      .object = NewTemporary(), .next = NewTemporary(), .is_async = false, .may_use_index = true};
  const Temporaries temporaries(*this);
  const Label opened = NewLabel();
  CallForIterator(iterator, iterable, [&] {
    const Label observable = NewLabel();
    LoadArrayIterationGuard(iterator.object);
    Emit(kJumpIfSpecial, iterator.object, Special::kHole, observable);
    Emit(kJumpIfNotStrictEqual, iterator.next, iterator.object, observable);
    Emit(kJumpIfNotType, iterable, TypeTest::kReceiver, observable);
    Move(iterator.object, iterable);
    Load(iterator.next, Value::Int32(0));
    Emit(kJump, opened);
    Bind(observable);
  });
  LoadNextMethod(iterator);
  Bind(opened);
  return iterator;
}

FunctionCompiler::Iterator FunctionCompiler::OpenListIterator(const Registers& values) {
  const Iterator iterator{.object = NewTemporary(),
                          .next = NewTemporary(),
                          .is_async = false,
                          .may_use_index = true,
                          .listed = values};
  const Temporaries temporaries(*this);
  const Register array = NewTemporary();
  const Label opened = NewLabel();
  Load(iterator.object, Value::Undefined());
  Load(iterator.next, Value::Int32(0));
  LoadArrayIterationGuard(array);
  Emit(kJumpIfNotSpecial, array, Special::kHole, opened);
  Emit(kNewArray, array, List(values));
  CallForIterator(iterator, array, [] {});
  LoadNextMethod(iterator);
  Bind(opened);
  return iterator;
}

void FunctionCompiler::StepIterator(Register to, const Iterator& iterator) {
  const Label done = NewLabel();
  Emit(kIteratorStep, to, iterator.object, iterator.next);
  Emit(kJumpIfNotType, iterator.next, TypeTest::kNumber, done);
  Emit(kAddInt, iterator.next, iterator.next, 1);
  Bind(done);
}

void FunctionCompiler::PrepareToClose(const Iterator& iterator, Label needless) {
  if (iterator.last_value) Emit(kJumpIfSpecial, *iterator.last_value, Special::kHole, needless);
  if (!iterator.may_use_index) return;
  const Temporaries temporaries(*this);
  const Register guard = NewTemporary();
  const Label has_iterator = NewLabel();
  Emit(kJumpIfNotType, iterator.next, TypeTest::kNumber, has_iterator);
  LoadArrayIterationGuard(guard);
  Emit(kJumpIfNotSpecial, guard, Special::kHole, needless);
  // Array iterators may have got a `return` method since this iteration began.
  if (!iterator.listed.empty()) Emit(kNewArray, iterator.object, List(iterator.listed));
  CallRuntime(iterator.object, runtime::CreateIteratorAtIndex, {iterator.object, iterator.next});
  Bind(has_iterator);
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
  PrepareToClose(iterator, done);
  CallIteratorMethod(result, iterator, Name<"return">(vm_), {}, done);
  CheckIteratorResult(result);
  Bind(done);
}

void FunctionCompiler::CloseIteratorAndThrow(const Iterator& iterator, Register exception) {
  const Temporaries temporaries(*this);
  const Register ignored = NewTemporary();
  const Label closed = NewLabel();
  PrepareToClose(iterator, closed);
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
  CallRuntime(result, runtime::NewBadResultError, {result});
  Emit(kThrow, result);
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
