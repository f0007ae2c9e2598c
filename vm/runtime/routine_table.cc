// Gives each Routine its address.

#include "vm/code/instruction.h"
#include "vm/code/routines.h"
#include "vm/code/upcalls.h"
#include "vm/runtime/call_preparation.h"
#include "vm/runtime/leaf_functions.h"
#include "vm/runtime/slow_paths.h"
#include "vm/runtime/unwinding.h"

namespace tickvm::js {

void InstallRoutines(IsolateData& vm) {
#define VM_ROUTINE(name, function) reinterpret_cast<const std::byte*>(&function),
  vm.routines = {VM_ROUTINES(VM_ROUTINE)};
#undef VM_ROUTINE
}

}  // namespace tickvm::js
