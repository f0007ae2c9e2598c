// Turns the stream's ticks and markers into a Profile, live or from a log.
//
// A raw stack becomes what a user should see:
//  - An address in an inlined function becomes a frame for it and for each of its callers.
//  - Stubs and the VM's own C++ frames are left out, so their callers get their ticks.
//  - "(garbage collector)", "(compiler)" and "(idle)" are leaves under the stack that caused them.
//  - A stack that is cut, unfinished or in unknown code has a frame that says so.
//
// The owner gives code and library events to the CodeIndex, and the others to this sink, in the
// stream's order. Not thread-safe.

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "profiler/recorder/code_index.h"
#include "profiler/stream/stream.h"
#include "tickvm/profile_builder.h"

namespace tickvm {

struct RecorderOptions {
  std::string title;
  bool vm_frames = false;  // Show stubs and the VM's own C++ frames.
  bool timeline =
      true;  // If not, markers are left out and samples summed: see ProfileBuilder::SumSample.
  bool native_lines = true;  // Read debug information for C++ frames.
};

class ProfileRecorder final : public StreamSink {
 public:
  explicit ProfileRecorder(CodeIndex& index, RecorderOptions options = {});

  void OnStart(const StreamStart& start) override;
  void OnEnd(Nanoseconds time) override;
  void OnThread(ThreadId thread, std::string_view name) override;
  void OnSignalSource(SignalSource source) override { builder_.info().sources.insert(source); }
  void OnTick(const Tick& tick) override;
  void OnMarker(const MarkerEvent& marker) override;
  void OnDeopt(const DeoptEvent& deopt) override;
  void OnTicksDropped(ThreadId thread, DropReason reason, uint64_t count) override;

  // Names a stack that is no sample, such as a backtrace. The id is one of partial().
  StackId AddStack(RawStack stack, WalkEnd walk_end = WalkEnd::kComplete);
  const Profile& partial() const { return builder_.partial(); }

  // The inline cache at `address` has seen too many shapes. Only V8's logs tell of this. `line`
  // and `column` are its place, unless the code's positions put it in an inlined function.
  void AddMegamorphicSite(Address address, int line, int column, std::string_view cache,
                          std::string_view property);

  // Counts as idle a time in which the stream had no ticks.
  void AddWait(ThreadId thread, Nanoseconds start, Nanoseconds length);

  // For what is learned of a stream only as it goes, such as its true interval.
  Profile::Info& info() { return builder_.info(); }

  // Hands over the profile so far, and begins a new one at the time of the last OnEnd.
  Profile Take();

 private:
  // Whose native frames come next, going from the root towards the leaf.
  enum class Territory : uint8_t {
    kHostEntry,  // The host's, after any frames of the VM's that lead there.
    kHost,
    kVm,
  };

  // The outcome of naming a stack from its root down to one frame.
  struct Path {
    StackId stack = StackId::kEmpty;
    StackId cause = StackId::kEmpty;  // `stack` without the VM's native frames at its top.
    Territory territory = Territory::kHostEntry;
    bool in_script = false;
    bool resolved = true;
  };

  struct Thread {
    std::string name;
    std::optional<TrackId> track;
    // Consecutive stacks mostly share all but their top.
    std::vector<Address> last_stack;
    std::vector<Path> paths;  // Element n is for the n outermost frames of `last_stack`.
    uint64_t index_version = 0;
    Nanoseconds last_tick_time{};
  };

  // There are several if the place is in an inlined function.
  using Frames = absl::InlinedVector<FrameId, 4>;

  struct NativeFunction {
    std::optional<std::string> name;  // Empty for a mere thunk.
    std::optional<bool> in_vm;
  };

  Path RootOf(WalkEnd walk_end);
  Path NameStack(Thread& thread, RawStack stack, WalkEnd walk_end);
  bool HidesVmFrames() const { return !mangled_vm_namespace_.empty() && !options_.vm_frames; }
  Path Extend(Path path, Address address);
  void ExtendWithCode(Path& path, CodeIndex::Code& code, Address offset);
  void ExtendWithNative(Path& path, const NativeCode& code, Address address, Address offset);
  Frames NativeFramesAt(const NativeCode& code, Address address, Address offset);
  StackId AddWorkLeaf(const Path& path, FunctionKind work);

  FrameId CodeFrame(CodeKind kind, const SourcePosition& position);
  ScriptId ScriptOf(const std::shared_ptr<const ScriptInfo>& info);
  FrameId NoteFrame(std::string name);
  TrackId TrackOf(ThreadId id, Thread& thread);

  CodeIndex& index_;
  const RecorderOptions options_;
  std::string mangled_vm_namespace_;
  Path root_;
  ProfileBuilder builder_;
  absl::flat_hash_map<ThreadId, Thread> threads_;
  // By the code's serial and the offset.
  absl::flat_hash_map<std::pair<uint64_t, Address>, Frames> code_frames_;
  absl::flat_hash_map<std::pair<const NativeCode*, Address>, Frames> native_frames_;
  std::vector<NativeFunction> native_functions_;                               // By index.
  absl::flat_hash_map<std::shared_ptr<const std::string>, ScriptId> scripts_;  // By source.
  uint64_t unsampled_compilations_ = 0;
};

}  // namespace tickvm
