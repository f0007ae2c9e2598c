// Carries all but ticks to the processing thread.
//
// Invariants:
//  - Events are numbered as they are posted, and each tick notes how many came before it.
//  - It is open only while a profile runs. At other times events are discarded.
//
// Guarded by ProfilerLocks::code.

#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "profiler/stream/stream.h"
#include "tickvm/allocation_reporter.h"
#include "tickvm/thread_state.h"

namespace tickvm {

struct ThreadRecord;

// A sample taken outside the signal handler.
struct CapturedSample {
  std::vector<Address> words;  // SampleWords.
  VmState state = VmState::kExternal;
  const ProfiledVm* vm = nullptr;  // To compare only.
};

struct CodeCreation {
  AddressRange range;
  CodeInfo info;
};

struct CodeMove {
  Address from;
  Address to;
};

struct CodeDeletion {
  Address start;
};

struct CodeExit {
  Nanoseconds time;
  const ProfiledVm* vm;  // To compare only.
  AddressRange code;
  InliningId inlining;
  std::shared_ptr<const FunctionInfo> function;
  int line;
  int column;
  std::string reason;
};

struct RawMarker {
  MarkerKind kind;
  std::string name;
  std::string detail;
  Nanoseconds start;
  Nanoseconds end{};
  ThreadRecord* thread = nullptr;
  CapturedSample sample{};
};

struct RawAllocation {
  AllocationId id;
  uint64_t bytes;
  uint64_t interval;  // The one at which it was sampled.
  bool is_alive;
  std::string_view type;       // A literal, or empty.
  const ProfiledVm* vm;        // To compare only.
  std::vector<Address> words;  // SampleWords.
};

struct HeapLimitEvent {
  const ProfiledVm* vm;  // To compare only.
};

// The sampler thread found a thread blocked.
struct ThreadWait {
  ThreadRecord* thread;
  Nanoseconds time;
  Nanoseconds duration;                    // Since it last looked.
  std::unique_ptr<CapturedSample> sample;  // Null if the thread has not run since the last one.
};

// A thread's CPU clock, which tells of time that no tick has accounted for.
struct CpuReading {
  enum class Occasion : bool { kRoutine, kLast };  // The last of a thread, or of a profile.

  ThreadRecord* thread;
  Occasion occasion;
  Nanoseconds time;
  Nanoseconds cpu_time;
};

struct ReportedFrame {
  Address place;                // Stands for the frame in a RawStack.
  Address native_function = 0;  // If the frame is that of one.
};

// An interpreter's frames, innermost first, at each of the thread's ticks since its last report.
struct InterpreterReport {
  ThreadRecord* thread;
  std::vector<ReportedFrame> frames;
};

// Runs on the processing thread, at its place in the stream.
using ProcessorTask = std::function<void()>;

using QueuedEvent = std::variant<CodeCreation, CodeMove, CodeDeletion, std::unique_ptr<CodeExit>,
                                 std::unique_ptr<RawMarker>, ThreadWait, CpuReading,
                                 InterpreterReport, ProcessorTask, std::unique_ptr<RawAllocation>,
                                 std::vector<AllocationNews>, HeapLimitEvent>;

class EventQueue {
 public:
  static EventQueue& Get();

  // Needs no lock, and may then be out of date.
  bool is_open() const { return open_.load(std::memory_order_relaxed); }
  void Open() { open_ = true; }
  void Close();
  // Whether a CPU profile is running. Only those have markers and deoptimizations.
  bool is_timing() const { return timing_.load(std::memory_order_relaxed); }
  void set_timing(bool timing) { timing_ = timing; }

  void Post(QueuedEvent event);
  // If the processing thread is far behind, the marker loses its stack.
  void PostMarker(std::unique_ptr<RawMarker> marker);
  void PostAllocation(std::unique_ptr<RawAllocation> allocation);
  // If so, the processing thread has been woken.
  bool IsFullOfStacks() const;

  // Replaces the contents of the empty `events`, and returns how many came before the first.
  uint64_t Take(std::vector<QueuedEvent>& events);

 private:
  void CountStack(const std::vector<Address>& words);

  std::atomic<bool> open_ = false;
  std::atomic<bool> timing_ = false;
  std::vector<QueuedEvent> events_;
  size_t stack_words_ = 0;
  size_t allocation_count_ = 0;
};

void WakeProcessor();

}  // namespace tickvm
