// How the methods of String.prototype read `this`.
#pragma once

#include "vm/code/function.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/errors.h"

namespace tickvm::js {

inline Result<void> RequireCoercibleReceiver(Isolate& vm, Arguments args) {
  if (!args.receiver()->IsNullish()) return {};
  return ThrowTypeError(vm, args.callee()->info->profile_name(), " called on null or undefined");
}

inline Result<String*> ReceiverToString(Isolate& vm, Arguments args) {
  if (args.receiver()->IsString()) return args.receiver()->As<String>();
  TRY(RequireCoercibleReceiver(vm, args));
  return NonStringToString(vm, args.receiver());
}

}  // namespace tickvm::js
