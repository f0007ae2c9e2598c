#include "vm/runtime/call.h"

#include "vm/code/stubs.h"
#include "vm/heap/isolate.h"
#include "vm/runtime/construction.h"
#include "vm/runtime/errors.h"

namespace tickvm::js {
namespace {

Result<Value> EnterGeneratedCode(Isolate& vm, Value callee, Value receiver, Value new_target,
                                 std::span<const Value> arguments) {
  const auto stack = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  if (stack - arguments.size_bytes() < vm.real_stack_limit) return ThrowStackOverflow(vm);
  using Trampoline = Result<Value> (*)(Value callee, Value receiver, Value new_target,
                                       const Value* arguments, size_t count, Isolate* vm);
  const auto trampoline =
      reinterpret_cast<Trampoline>(reinterpret_cast<uintptr_t>(StubAddress(vm, Stub::kEnter)));
  return trampoline(callee, receiver, new_target, arguments.data(), arguments.size(), &vm);
}

}  // namespace

Result<Value> Call(Isolate& vm, Handle<> callee, Value receiver, std::span<const Value> arguments) {
  return EnterGeneratedCode(vm, *callee, receiver, Value::Undefined(), arguments);
}

Result<Value> Enter(Isolate& vm, JSFunction* function, Value new_target) {
  return EnterGeneratedCode(vm, function, Value::Undefined(), new_target, {});
}

Result<Value> Construct(Isolate& vm, Handle<> callee, std::span<const Value> arguments,
                        Handle<> new_target) {
  if (!IsConstructor(*callee)) {
    return ThrowTypeError(vm, Describe(vm, *callee), " is not a constructor");
  }
  // Making the receiver can run a getter or a proxy's trap.
  RootedVector rooted(vm);
  Root<> receiver(vm, TryNewReceiver(*callee, *new_target));
  if (receiver->IsHole()) {
    rooted.assign(arguments.begin(), arguments.end());
    arguments = rooted;
    receiver = TRY(NewReceiver(vm, callee, new_target));
  }
  const Value result = TRY(EnterGeneratedCode(vm, *callee, *receiver, *new_target, arguments));
  return result.IsObject() ? result : *receiver;
}

}  // namespace tickvm::js
