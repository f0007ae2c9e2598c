// Takes samples outside the signal handler, with the handler's own walk.

#pragma once

#include "platform/threads.h"
#include "profiler/events/event_queue.h"
#include "profiler/signal/safe_stack_iterator.h"

namespace tickvm {

CapturedSample CaptureSample(const signal_safe::WalkRequest& request,
                             const signal_safe::Registers& registers);

enum class CaptureFrom : bool { kHere, kExitFrame };

CapturedSample CaptureThisThread(signal_safe::NativeFrames native_frames,
                                 CaptureFrom from = CaptureFrom::kHere);

}  // namespace tickvm
