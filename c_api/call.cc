// tickvm_call. For speed, it alone goes around the public C++ API, to the code behind Vm::Call.
#include "c_api/boundary.h"
#include "c_api/handles.h"
#include "tickvm/tickvm.h"
#include "vm/api/calls.h"

namespace tickvm::c_api {

extern "C" [[gnu::flatten]] tickvm_value tickvm_call(tickvm_vm* vm, tickvm_value function,
                                                     tickvm_value receiver, size_t count,
                                                     const tickvm_value* arguments) {
  return GuardValue([&] {
    internal::Engine& engine = internal::Engine::Of(VmOf(vm));
    const auto unwrap = [&](tickvm_value handle) -> js::Result<js::Value> {
      if (CHandles::IsWord(handle)) return js::Value::FromBits(handle);
      return engine.Unwrap(Require(CHandles::Target(handle)));
    };
    return internal::CallForHost<tickvm_value>(engine, function, {arguments, count}, receiver,
                                               unwrap);
  });
}

}  // namespace tickvm::c_api
