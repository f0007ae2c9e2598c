// The sources of signals, and what this machine lets tests expect of them.

#pragma once

#include <cstdint>
#include <string>

#include "tickvm/signal_source.h"

namespace toy {

inline constexpr tickvm::SignalSource kEverySource[] = {
    tickvm::SignalSource::kTaskClock, tickvm::SignalSource::kSamplerThread,
    tickvm::SignalSource::kPosixThread, tickvm::SignalSource::kCpuTimer};

std::string TestNameOf(tickvm::SignalSource source);

// `asked`, unless that is the task clock and the kernel refuses one. This asks the kernel itself,
// so a profiler that fails to open a task clock where it could is found out.
tickvm::SignalSource SourceThatServes(tickvm::SignalSource asked);

// Adds a seccomp filter that answers one system call with `action`, in all threads.
bool FilterSystemCall(int number, uint32_t action);

}  // namespace toy
