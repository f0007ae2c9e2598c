// The ways in which a running thread can be interrupted for a sample. docs/own-vm.md compares them.

#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace tickvm {

// Where the system refuses one, a thread falls back to the next that works.
enum class SignalSource : uint8_t {
  // perf_event_open: precise everywhere outside the kernel.
  kTaskClock,
  // A thread of the profiler's, which signals only threads that are running VM code.
  kSamplerThread,
  // The same with POSIX's calls alone, and no help from the CPU timer. The host's time goes to the
  // host function that the script called, without its C++ frames.
  kPosixThread,
  // The thread's CPU-time timer, which fires only on the kernel's own tick. It is the cheapest, but
  // misjudges a program that keeps step with that tick. It also covers the blind spots of the
  // first two.
  kCpuTimer,
  // A choice only: the task clock, and at long intervals the CPU timer for each thread that has
  // been seen not to keep step with the kernel's tick.
  kAutomatic,
};

// Indexed by SignalSource.
inline constexpr std::array<std::string_view, 5> kSignalSourceNames = {
    "task-clock", "sampler-thread", "posix-thread", "cpu-timer", "automatic"};

constexpr std::string_view SignalSourceName(SignalSource source) {
  return kSignalSourceNames[static_cast<size_t>(source)];
}

constexpr std::optional<SignalSource> ParseSignalSource(std::string_view name) {
  for (size_t i = 0; i < kSignalSourceNames.size(); ++i) {
    if (kSignalSourceNames[i] == name) return static_cast<SignalSource>(i);
  }
  return std::nullopt;
}

}  // namespace tickvm
