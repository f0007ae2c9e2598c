#include "vm/runtime/generators.h"

#include "vm/objects/names.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/iteration.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {
namespace {

template <typename Generator>
Result<Value> CreateGeneratorFrame(Isolate& vm, Handle<> function, Intrinsic default_prototype) {
  // A generator function's `prototype` cannot be reconfigured, so it stays in this field.
  JSObject* const known = function->As<JSFunction>()->prototype_property->TryAs<JSObject>();
  auto* const generator = NewObject<Generator>(
      vm,
      known != nullptr ? known : TRY(GetPrototypeFromConstructor(vm, function, default_prototype)));
  CoroutineFrame* const frame = CoroutineFrame::New(vm, function->As<JSFunction>());
  generator->frame = frame;
  (*frame)[CoroutineRegister::kOwner] = generator;
  return frame;
}

// Gives what it yields or returns.
[[gnu::always_inline]] inline Result<Value> RunGenerator(Isolate& vm, Handle<JSGenerator> generator,
                                                         CoroutineSignal signal, Value sent) {
  if (generator->is_running) return ThrowTypeError(vm, "Generator is already running");
  CoroutineFrame* const frame = generator->frame;
  if (frame == nullptr ||
      (signal != CoroutineSignal::kNext && frame->signal() == CoroutineSignal::kStart)) {
    generator->frame = nullptr;
    if (signal == CoroutineSignal::kThrow) return vm.Throw(sent);
    return signal == CoroutineSignal::kReturn ? sent : Value::Undefined();
  }
  generator->is_running = true;
  const Result<Value> outcome = CoroutineFrame::Resume(vm, frame, signal, sent);
  generator->is_running = false;
  if (generator->frame->HasFinished()) generator->frame = nullptr;
  return outcome;
}

}  // namespace

Result<Value> JSGenerator::Resume(Isolate& vm, Handle<JSGenerator> generator,
                                  CoroutineSignal signal, Handle<> sent) {
  const Value value = TRY(RunGenerator(vm, generator, signal, *sent));
  CoroutineFrame* const frame = generator->frame;
  if (frame != nullptr && frame->signal() == CoroutineSignal::kYieldResult) return value;
  return NewIteratorResult(vm, value, /*done=*/frame == nullptr);
}

Result<Value> JSGenerator::Step(Isolate& vm, Handle<JSGenerator> generator) {
  const Value value = TRY(RunGenerator(vm, generator, CoroutineSignal::kNext, Value::Undefined()));
  CoroutineFrame* const frame = generator->frame;
  if (frame == nullptr) return Value::Hole();
  if (frame->signal() != CoroutineSignal::kYieldResult) return value;
  return ValueOfIteratorResult(vm, Root(vm, value.As<JSObject>()));
}

Result<Value> runtime::CreateGenerator(Isolate& vm, Arguments args) {
  return CreateGeneratorFrame<JSGenerator>(vm, args[0], Intrinsic::kGeneratorPrototype);
}

Result<Value> runtime::CreateAsyncGenerator(Isolate& vm, Arguments args) {
  return CreateGeneratorFrame<JSAsyncGenerator>(vm, args[0], Intrinsic::kAsyncGeneratorPrototype);
}

}  // namespace tickvm::js
