// Starting and stopping allocation profiles, and the heap's statistics.
#include "tickvm/heap_profiler.h"

#include <memory>
#include <utility>

#include "c_api/boundary.h"
#include "c_api/handles.h"
#include "c_api/profile.h"
#include "tickvm/status_macros.h"
#include "tickvm/tickvm.h"

struct tickvm_heap_profiler {
  tickvm::HeapProfiler profiler;
  tickvm::HeapProfileId id{};
};

namespace tickvm::c_api {
namespace {

absl::StatusOr<HeapProfileOptions> HeapOptionsFrom(const tickvm_heap_options& given) {
  HeapProfileOptions options;
  options.title = TextAt(given.title);
  if (given.interval_bytes != 0) options.interval = given.interval_bytes;
  if (given.show_allocated) options.kind = HeapKind::kAllocated;
  options.outer_frames = !given.no_outer_frames;
  options.freeze_at_heap_limit = given.freeze_at_heap_limit;
  if (given.only_vm != nullptr) options.only_vm = VmOf(given.only_vm).profiled();
  options.output_path = TextAt(given.output_path);
  options.save_on_fatal_signal = given.save_on_fatal_signal;
  options.rotation_period = TICKVM_TRY(DurationOf(given.rotation_seconds));
  if (given.on_rotation != nullptr) {
    options.on_rotation = [given](Profile profile) {
      given.on_rotation(given.rotation_data, NewProfileHandle(std::move(profile)));
    };
  }
  return options;
}

}  // namespace

extern "C" {

tickvm_heap_profiler* tickvm_heap_profiler_start(const tickvm_heap_options* options) {
  return Guard<tickvm_heap_profiler*>([&]() -> absl::StatusOr<tickvm_heap_profiler*> {
    HeapProfileOptions converted =
        TICKVM_TRY(HeapOptionsFrom(options != nullptr ? *options : tickvm_heap_options{}));
    auto running = std::make_unique<tickvm_heap_profiler>();
    running->id = TICKVM_TRY(running->profiler.Start(std::move(converted)));
    return running.release();
  });
}

tickvm_profile* tickvm_heap_profiler_peek(tickvm_heap_profiler* profiler) {
  return Guard<tickvm_profile*>([&] { return Require(profiler).profiler.Peek(profiler->id); },
                                NewProfileHandle);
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
