// Starting and stopping allocation profiles, and the heap's statistics.
#include "tickvm/heap_profiler.h"

#include <memory>
#include <utility>

#include "c_api/boundary.h"
#include "c_api/handles.h"
#include "c_api/profile.h"
#include "c_api/running_profile.h"
#include "tickvm/status_macros.h"
#include "tickvm/tickvm.h"

struct tickvm_heap_profiler {
  tickvm::HeapProfiler profiler;
  tickvm::HeapProfileId id{};
};

namespace tickvm::c_api {
namespace {

absl::StatusOr<HeapProfileOptions> HeapOptionsFrom(const tickvm_heap_options& given) {
  HeapProfileOptions options = TICKVM_TRY(SharedOptionsFrom<HeapProfileOptions>(given));
  if (given.interval_bytes != 0) options.interval = given.interval_bytes;
  if (given.show_allocated) options.kind = HeapKind::kAllocated;
  options.freeze_at_heap_limit = given.freeze_at_heap_limit;
  return options;
}

}  // namespace

extern "C" {

tickvm_heap_profiler* tickvm_heap_profiler_start(const tickvm_heap_options* options) {
  return StartRunning<tickvm_heap_profiler>(options, HeapOptionsFrom);
}

tickvm_profile* tickvm_heap_profiler_peek(tickvm_heap_profiler* profiler) {
  return PeekAtRunning(profiler);
}

tickvm_status tickvm_heap_profiler_stop(tickvm_heap_profiler* profiler, tickvm_profile** profile) {
  if (profile != nullptr) *profile = nullptr;
  return Guard<tickvm_status>([&]() -> absl::Status {
    const std::unique_ptr<tickvm_heap_profiler> owned(&Require(profiler));
    Profile finished = TICKVM_TRY(owned->profiler.Stop(owned->id));
    if (profile != nullptr) *profile = NewProfileHandle(std::move(finished));
    return absl::OkStatus();
  });
}

tickvm_heap_statistics tickvm_get_heap_statistics(tickvm_vm* vm) {
  return Guard<tickvm_heap_statistics>([&] {
    const HeapStatistics heap = VmOf(vm).heap_statistics();
    return tickvm_heap_statistics{.limit_bytes = heap.limit_bytes,
                                  .used_bytes = heap.used_bytes,
                                  .young_bytes = heap.young_bytes,
                                  .external_bytes = heap.external_bytes,
                                  .allocated_bytes = heap.allocated_bytes,
                                  .nursery_collections = heap.nursery_collections,
                                  .full_collections = heap.full_collections};
  });
}

}  // extern "C"

}  // namespace tickvm::c_api
