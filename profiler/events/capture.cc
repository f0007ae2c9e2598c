#include "profiler/events/capture.h"

namespace tickvm {

CapturedSample CaptureSample(const signal_safe::WalkRequest& request,
                             const signal_safe::Registers& registers) {
  constexpr size_t kFirstGuess = 64;
  constexpr size_t kGrowth = 8;
  for (size_t size = kFirstGuess;; size *= kGrowth) {
    std::vector<Address> words(size);
    const signal_safe::WalkResult walk = signal_safe::WalkStack(request, registers, words);
    if (walk.overflowed) continue;
    words.resize(walk.size);
    if (size > kFirstGuess) words.shrink_to_fit();
    return {std::move(words), walk.state, walk.vm};
  }
}

CapturedSample CaptureThisThread(signal_safe::NativeFrames native_frames, CaptureFrom from) {
  const signal_safe::WalkRequest request{&internal::this_thread, platform::StackOfThisThread(),
                                         native_frames, from == CaptureFrom::kExitFrame};
  return CaptureSample(request, signal_safe::Registers::Here());
}

}  // namespace tickvm
