#include "vm/builtins/receiver.h"

#include "vm/runtime/errors.h"

namespace tickvm::js {

Thrown ThrowIncompatibleReceiver(Isolate& vm, Arguments args) {
  return ThrowTypeError(vm, "Method ", args.callee()->info->profile_name(),
                        " called on incompatible receiver ", Describe(vm, *args.receiver()));
}

Result<void> RequireNew(Isolate& vm, Arguments args) {
  if (!args.new_target()->IsUndefined()) return {};
  return ThrowTypeError(vm, "Constructor ", args.callee()->info->profile_name(), " requires 'new'");
}

Result<void> RequireCallable(Isolate& vm, Value value) {
  if (IsCallable(value)) return {};
  return ThrowTypeError(vm, Describe(vm, value), " is not a function");
}

Result<void> RequireConstructor(Isolate& vm, Value value) {
  if (IsConstructor(value)) return {};
  return ThrowTypeError(vm, Describe(vm, value), " is not a constructor");
}

Result<Handle<JSObject>> ObjectArgument(Isolate& vm, Arguments args) {
  if (args[0]->IsObject()) return args[0].Cast<JSObject>();
  return ThrowTypeError(vm, args.callee()->info->profile_name(), " called on non-object");
}

}  // namespace tickvm::js
