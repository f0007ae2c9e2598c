#include "tools/tickvm/host_script.h"

#include <utility>

#include "tickvm/status_macros.h"

namespace tickvm::shell {

absl::Status HostScript::CaptureBuiltIns() {
  for (const char* name :
       {"Array", "ArrayBuffer", "BigInt", "Boolean",    "DataView", "Date",    "Error",
        "JSON",  "Map",         "Math",   "Number",     "Object",   "RegExp",  "Reflect",
        "Set",   "String",      "Symbol", "Uint8Array", "WeakMap",  "WeakRef", "WeakSet"}) {
    parameters_.push_back(TICKVM_TRY(vm_.Get(vm_.global(), name)));
    parameter_names_.emplace_back(name);
  }
  return absl::OkStatus();
}

void HostScript::AddHelper(std::string_view name, HostFunction helper) {
  parameters_.push_back(vm_.NewFunction(name, std::move(helper)));
  parameter_names_.push_back(name);
}

absl::StatusOr<Value> HostScript::Call(std::string_view function,
                                       absl::Span<const Value> arguments) {
  if (functions_.IsUndefined()) {
    const Value body =
        TICKVM_TRY(vm_.CompileFunction(std::string(source_), url_, parameter_names_));
    functions_ = TICKVM_TRY(vm_.Call(body, parameters_));
  }
  return vm_.Call(TICKVM_TRY(vm_.Get(functions_, function)), arguments);
}

HostFunction HostScript::Forwarder(std::string_view function) {
  return [this, function](const HostCall& call) { return Call(function, call.arguments()); };
}

}  // namespace tickvm::shell
