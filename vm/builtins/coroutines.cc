#include "vm/builtins/coroutines.h"

#include "vm/builtins/installer.h"
#include "vm/builtins/receiver.h"
#include "vm/compiler/compiler.h"
#include "vm/objects/own_property.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/generators.h"
#include "vm/runtime/promise_capability.h"

namespace tickvm::js {
namespace {

template <CoroutineSignal signal>
Result<Value> GeneratorMethod(Isolate& vm, Arguments args) {
  return JSGenerator::Resume(vm, TRY(ReceiverAs<JSGenerator>(vm, args)), signal, args[0]);
}

Result<Value> StepGenerator(Isolate& vm, Handle<> iterator) {
  if (iterator->Is<JSGenerator>()) return JSGenerator::Step(vm, iterator.Cast<JSGenerator>());
  return ThrowTypeError(vm, Describe(vm, *iterator), " is not a Generator");
}

template <CoroutineSignal signal>
Result<Value> AsyncGeneratorMethod(Isolate& vm, Arguments args) {
  const Root promise(vm, JSPromise::New(vm));
  const Result<Handle<JSAsyncGenerator>> generator = ReceiverAs<JSAsyncGenerator>(vm, args);
  TRY(generator.ok() ? JSAsyncGenerator::Request(vm, generator.value(), *promise, signal, *args[0])
                     : RejectWithException(vm, promise));
  return *promise;
}

template <ClosureKind kind>
Result<Value> ConstructCoroutineFunction(Isolate& vm, Arguments args) {
  return CreateDynamicFunction(vm, args, kind);
}

// Gives the installer of its prototype, which all functions of the kind inherit from.
Installer InstallFunctionKind(Isolate& vm, std::string_view name, NativeFunction native,
                              Intrinsic prototype) {
  JSFunction* const constructor = NewConstructor(vm, name, 1, native, prototype);
  ChangePrototype(constructor, *vm.intrinsic(Intrinsic::kFunctionConstructor));
  Installer functions(vm, prototype, name);
  functions.Property("constructor", constructor, kConfigurable);
  functions.ToStringTag(name);
  return functions;
}

void LinkGeneratorPrototype(Installer functions, Installer& generators, std::string_view tag) {
  functions.Property("prototype", generators.target(), kConfigurable);
  generators.Property("constructor", functions.target(), kConfigurable);
  generators.ToStringTag(tag);
}

}  // namespace

void InstallCoroutines(Isolate& vm) {
  using enum CoroutineSignal;
  InstallFunctionKind(vm, "AsyncFunction", ConstructCoroutineFunction<ClosureKind::kAsync>,
                      Intrinsic::kAsyncFunctionPrototype);

  Installer generators(vm, Intrinsic::kGeneratorPrototype, "Generator.prototype");
  LinkGeneratorPrototype(InstallFunctionKind(vm, "GeneratorFunction",
                                             ConstructCoroutineFunction<ClosureKind::kGenerator>,
                                             Intrinsic::kGeneratorFunctionPrototype),
                         generators, "Generator");
  generators.Method("next", 1, GeneratorMethod<kNext>)->info->iterator_step = StepGenerator;
  generators.Method("return", 1, GeneratorMethod<kReturn>);
  generators.Method("throw", 1, GeneratorMethod<kThrow>);

  Installer(vm, Intrinsic::kAsyncIteratorPrototype, "AsyncIterator.prototype")
      .Method("@@asyncIterator", 0, ReturnReceiver);
  Installer async_generators(vm, Intrinsic::kAsyncGeneratorPrototype, "AsyncGenerator.prototype");
  LinkGeneratorPrototype(
      InstallFunctionKind(vm, "AsyncGeneratorFunction",
                          ConstructCoroutineFunction<ClosureKind::kAsyncGenerator>,
                          Intrinsic::kAsyncGeneratorFunctionPrototype),
      async_generators, "AsyncGenerator");
  async_generators.Method("next", 1, AsyncGeneratorMethod<kNext>);
  async_generators.Method("return", 1, AsyncGeneratorMethod<kReturn>);
  async_generators.Method("throw", 1, AsyncGeneratorMethod<kThrow>);
}

}  // namespace tickvm::js
