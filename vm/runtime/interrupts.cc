// Does the work that waits for a safepoint.

#include <string>

#include "vm/heap/heap.h"
#include "vm/heap/isolate.h"
#include "vm/heap/snapshot_hook.h"
#include "vm/heap/spaces.h"
#include "vm/heap/upcalls.h"
#include "vm/runtime/errors.h"

namespace tickvm::js {

Thrown TerminateOutOfMemory(Isolate& vm) {
  vm.heap().spaces().sampler.OnHeapLimit();
  const std::string message = "Out of memory: the heap is limited to " +
                              std::to_string(vm.heap().max_bytes() >> 20) + " MB";
  return vm.Terminate(NewError(vm, ErrorType::kRangeError, message));
}

Result<void> HandleInterrupts(Isolate& vm) {
  // In this order, a request from another thread is either taken now or trips the limit again.
  vm.stack_limit = vm.real_stack_limit;
  uint32_t requests = vm.interrupts.exchange(0);
  if ((requests & kRefreshSampler) != 0) vm.heap().spaces().sampler.Refresh();
  if ((requests & (kCollectNursery | kCollectAll)) == kCollectNursery) {
    vm.heap().CollectNursery();
    requests |= vm.interrupts.fetch_and(~kCollectAll) & kCollectAll;
  }
  if ((requests & kCollectAll) != 0) {
    vm.heap().CollectAll();
    if (const auto& hook = vm.extension<SnapshotHook>().after_full_collection) hook();
  }
  if ((requests & kTerminate) != 0) {
    return vm.Terminate(NewError(vm, ErrorType::kError, "The script was terminated"));
  }
  if ((requests & kCollectAll) != 0 && vm.heap().exhausted()) return TerminateOutOfMemory(vm);
  return {};
}

}  // namespace tickvm::js
