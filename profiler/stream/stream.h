// The ordered stream of all that a profile is made from. The live profiler and the log reader
// produce it; the tick log writer and the profile builder consume it.
//
// Invariants:
//  - Order is meaning: a stack comes after the code events it depends on and before later moves.
//    Times never reorder anything.
//  - Views and spans in an event are valid only during the call that delivers it.
//  - A sink is called by one thread at a time.

#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "tickvm/profiler_types.h"
#include "tickvm/signal_source.h"

namespace tickvm {

// A reading of the monotonic clock, or a difference between two.
using Nanoseconds = std::chrono::nanoseconds;

// One address per frame, innermost first. Each lies inside the instruction or bytecode that its
// frame is executing, so for a caller in machine code it is the return address minus one. A frame
// without code of its own, such as a built-in or a host phase, has an address in a range that a
// code event reserved for it. An awaiting caller is an ordinary frame.
using RawStack = std::span<const Address>;

// Stands in a RawStack for the frames that a depth limit left out.
inline constexpr Address kOmittedFrames = 1;

// Node's report gives an address one frame. So that it shows inlined functions too, a tick log has
// a stand-in for each at an address from here on. They are no part of the stream.
inline constexpr Address kFirstStandIn = Address{1} << 49;

struct StreamStart {
  Nanoseconds time{};
  Nanoseconds unix_time{};  // The same moment on the calendar.
  Nanoseconds interval{};
  bool wall_clock = false;  // Whether ticks measure real time instead of CPU time.
  uint32_t process_id = 0;
  // The top-level C++ namespace of the VM, such as "tickvm". If set, profiles can hide the VM's
  // own native frames: those in this namespace, and all that the VM's code calls other than
  // through a CodeKind::kHostFunction frame.
  std::string vm_namespace;
  // If false, the native frames outside the outermost script frame count as the VM's too.
  bool outer_frames = true;
};

// Tells apart the builds of a binary that has no build id.
enum class FileChecksum : uint32_t {};

class LibraryImage;

struct SharedLibrary {
  std::string path;  // "[vdso]" for the kernel's.
  // Starts at the executable mapping's address minus its file offset, as in V8's log.
  AddressRange range;
  std::string build_id;  // Lower-case hex, or empty if unknown.
  // Where its symbols are, if not at `path`. Empty if in no file that can be read.
  std::optional<std::string> symbol_file{};
  std::optional<FileChecksum> checksum{};
  std::weak_ptr<const LibraryImage> image{};  // Only in the process that loaded it.
};

struct Tick {
  Nanoseconds time{};
  Nanoseconds cpu_delta{};  // CPU time that the thread used since its previous tick.
  ThreadId thread = 0;
  VmState state = VmState::kJs;
  WalkEnd walk_end = WalkEnd::kComplete;
  RawStack stack;  // During a collection or compilation, the stack that caused it.
  std::span<const Label> labels;
};

struct MarkerEvent {
  MarkerKind kind = MarkerKind::kUser;
  std::string_view name;
  std::string_view detail;
  ThreadId thread = 0;
  Nanoseconds start{};
  Nanoseconds end{};  // Equals `start` for an instant.
  RawStack stack;     // May be empty.
};

// Execution left optimized code for a lower tier.
struct DeoptEvent {
  Nanoseconds time{};
  AddressRange code;  // The code that was left. Send the event before that code is deleted.
  InliningId inlining = InliningId::kNone;  // Which of the code's functions the place is in.
  std::string_view url;                     // Of that function's script.
  int line = kNoPosition;
  int column = kNoPosition;
  std::string_view type = "deopt-eager";  // V8's word for a failed check. "deopt-lazy" is for
                                          // code that was discarded under a running frame.
  std::string_view reason;
};

enum class DropReason : uint8_t {
  kBufferFull,  // The thread's buffer had no room.
  kMissed,      // The signal source fell behind.
};
inline constexpr int kDropReasonCount = 2;

class StreamSink {
 public:
  virtual ~StreamSink() = default;

  virtual void OnStart(const StreamStart&) {}
  virtual void OnEnd(Nanoseconds /*time*/) {}

  // New or moved code evicts the code it overlaps, and a library the libraries.
  virtual void OnLibraryLoaded(const SharedLibrary&) {}
  virtual void OnCodeCreated(AddressRange, const CodeInfo&) {}
  virtual void OnCodeMoved(Address /*from*/, Address /*to*/) {}
  virtual void OnCodeDeleted(Address /*start*/) {}

  // Names a thread. A tick may also come from a thread that was never named.
  virtual void OnThread(ThreadId, std::string_view /*name*/) {}
  // Comes before the first tick that this source took, and may come again.
  virtual void OnSignalSource(SignalSource) {}
  virtual void OnTick(const Tick&) {}
  virtual void OnMarker(const MarkerEvent&) {}
  virtual void OnDeopt(const DeoptEvent&) {}
  virtual void OnTicksDropped(ThreadId, DropReason, uint64_t /*count*/) {}
};

}  // namespace tickvm
