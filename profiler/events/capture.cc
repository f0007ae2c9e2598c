#include "profiler/events/capture.h"

#include <array>
#include <span>
#include <vector>

namespace tickvm {

CapturedSample CaptureSample(const signal_safe::WalkRequest& request,
                             const signal_safe::Registers& registers) {
  // Samples wait in a queue, where any spare room would cost fresh pages of memory.
  std::array<Address, 128> usual_room;
  std::vector<Address> more_room;
  for (std::span<Address> room = usual_room;; room = more_room) {
    const signal_safe::WalkResult walk = signal_safe::WalkStack(request, registers, room);
    if (!walk.overflowed) return {{room.data(), room.data() + walk.size}, walk.state, walk.vm};
    constexpr size_t kGrowth = 8;
    more_room.assign(room.size() * kGrowth, 0);
  }
}

CapturedSample CaptureThisThread(signal_safe::NativeFrames native_frames, CaptureFrom from) {
  const signal_safe::WalkRequest request{&internal::this_thread, platform::StackOfThisThread(),
                                         native_frames, from == CaptureFrom::kExitFrame};
  return CaptureSample(request, signal_safe::Registers::Here());
}

}  // namespace tickvm
