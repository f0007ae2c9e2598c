// What running CPU profiles and allocation profiles have in common.
#pragma once

#include <memory>
#include <utility>

#include "c_api/boundary.h"
#include "c_api/handles.h"
#include "c_api/profile.h"
#include "tickvm/status_macros.h"

namespace tickvm::c_api {

// Converts the members that tickvm_cpu_options and tickvm_heap_options share.
template <typename Options, typename Given>
absl::StatusOr<Options> SharedOptionsFrom(const Given& given) {
  Options options;
  options.title = TextAt(given.title);
  options.outer_frames = !given.no_outer_frames;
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

// A `Running` has a `profiler`, and the `id` of its one profile.
template <typename Running, typename Given, typename Convert>
Running* StartRunning(const Given* given, Convert convert) {
  return Guard<Running*>([&]() -> absl::StatusOr<Running*> {
    auto options = TICKVM_TRY(convert(given != nullptr ? *given : Given{}));
    auto running = std::make_unique<Running>();
    running->id = TICKVM_TRY(running->profiler.Start(std::move(options)));
    return running.release();
  });
}

template <typename Running>
tickvm_profile* PeekAtRunning(Running* running) {
  return Guard<tickvm_profile*>([&] { return Require(running).profiler.Peek(running->id); },
                                NewProfileHandle);
}

}  // namespace tickvm::c_api
