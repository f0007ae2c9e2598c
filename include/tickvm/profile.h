// A finished profile: samples, and the tables of stacks, frames and functions they refer to.
//
// Invariants:
//  - A profile owns all its data, so it outlives its VM, its threads and its code.
//  - Tables hold no duplicates, and a stack's caller comes before it.
//  - Samples are in order of time, on the monotonic clock.
//
// An allocation profile is the same with another unit: where a CPU profile has a nanosecond of
// weight or of time in a sum, it has a byte.
//
// ProfileBuilder makes one, CallTree sums one up, and tickvm/export.h writes one out.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tickvm/profiler_types.h"
#include "tickvm/signal_source.h"

namespace tickvm {

using Nanoseconds = std::chrono::nanoseconds;

// Positions in a profile's tables.
enum class ScriptId : uint32_t { kNone };
enum class FunctionId : uint32_t {};
enum class FrameId : uint32_t {};
enum class StackId : uint32_t { kEmpty };
enum class TrackId : uint32_t {};
enum class LabelSetId : uint32_t { kEmpty };

enum class SampleClock : uint8_t { kCpu, kWall };

enum class ProfileUnit : uint8_t { kTime, kBytes };

// Of an allocation profile's bytes: those still alive at its end, or all that were allocated.
enum class HeapKind : uint8_t { kLive, kAllocated };

constexpr Nanoseconds WeightOfBytes(int64_t bytes) { return Nanoseconds(bytes); }
constexpr int64_t BytesOfWeight(Nanoseconds weight) { return weight.count(); }

enum class FunctionKind : uint8_t {
  kScript,   // Written in the VM's language.
  kBuiltin,  // Provided by the VM, stubs included.
  kRegExp,
  kNative,    // C++. Its script is its source file or, if that is unknown, its library.
  kGc,        // "(garbage collector)"
  kCompiler,  // "(compiler)"
  kIdle,      // "(idle)"
  kOther,     // "(program)", a host's phase, the mark of a cut stack.
};

// kNone is for code that has only one form.
enum class Tier : uint8_t { kNone, kInterpreted, kBaseline, kOptimized };
inline constexpr size_t kTierCount = 4;

std::string_view TierName(Tier tier);
std::string_view HeapKindName(HeapKind kind);
// Takes "live" or "allocated".
std::optional<HeapKind> ParseHeapKind(std::string_view name);
std::string_view VmStateName(VmState state);

class Profile {
 public:
  // The key of the label that gives a sampled object's type.
  static constexpr std::string_view kObjectTypeLabel = "object";

  struct Script {
    std::string url;                            // A path or a URL.
    std::shared_ptr<const std::string> source;  // UTF-8; null if not at hand.
    uint32_t version = 0;                       // Tells apart scripts that have one URL.
    std::optional<uint32_t> checksum{};  // The CRC-32 of the source that ran, if not at hand.
    bool is_original = false;            // Named by a source map, so it never ran as it is.
    bool is_outdated = false;            // Known to differ from the file at `url`.
  };

  struct Function {
    std::string name;  // UTF-8; empty if anonymous.
    FunctionKind kind = FunctionKind::kScript;
    ScriptId script = ScriptId::kNone;
    int line = kNoPosition;
    int column = kNoPosition;
    std::string library{};  // The binary's file name, for C++ whose script is a source file.
  };

  // A place in a function: where it was running, or where it made a call.
  struct Frame {
    FunctionId function{};
    Tier tier = Tier::kNone;
    int line = kNoPosition;
    int column = kNoPosition;
  };

  // `frame` on top of `caller`. Neither has a meaning in StackId::kEmpty.
  struct Stack {
    StackId caller = StackId::kEmpty;
    FrameId frame{};
  };

  // One thread's timeline.
  struct Track {
    std::string name;
    ThreadId thread = 0;
  };

  // One tick, or in a profile without a timeline several that differ only in time.
  struct Sample {
    Nanoseconds time{};
    Nanoseconds weight{};  // The time it stands for, on the profile's clock.
    StackId stack = StackId::kEmpty;
    LabelSetId labels = LabelSetId::kEmpty;
    TrackId track{};
    VmState state = VmState::kJs;
    uint16_t ticks = 1;

    // The rest is for allocation profiles.
    uint64_t object_size : 62 = 0;  // Zero if unknown.
    bool is_alive : 1 = false;
    bool is_earlier : 1 = false;  // Allocated before a rotated profile's start, and still alive.

    int64_t bytes() const { return BytesOfWeight(weight); }
    bool Is(HeapKind kind) const { return kind == HeapKind::kLive ? is_alive : !is_earlier; }
  };

  // An instant if `start` equals `end`.
  struct Marker {
    std::string name;
    Nanoseconds start{};
    Nanoseconds end{};
    TrackId track{};
    StackId stack = StackId::kEmpty;
    FunctionKind kind = FunctionKind::kOther;
    std::string detail{};
  };

  enum class SiteKind : uint8_t { kDeopt, kMegamorphic };

  // A place where the VM's optimizations failed, and how often they did so for one reason.
  struct Site {
    SiteKind kind = SiteKind::kDeopt;
    FrameId frame{};
    std::string type;    // The sort of exit, such as "deopt-eager", or of cache, such as "LoadIC".
    std::string detail;  // The reason for the exit, or the property's name.
    uint64_t count = 1;
  };

  // What the profile's input could tell. A view must not show more.
  struct Facts {
    // Samples have their own times. If not, only sums over the whole profile mean anything.
    bool timeline = true;
    // Callers' frames have the lines of their calls, so a line has a total as well as a self time.
    bool caller_lines = true;
    // Each sample has its own line and tier. If not, the input gave counts for each call path,
    // which were dealt out to its samples: they hold for the whole run, but for no part of it.
    bool lines_by_sample = true;
    // Inlined functions have frames. If not, they are counted in their callers.
    bool inlined_frames = true;
    // A function's position is that of its parameter list, by which a changed source is noticed.
    bool starts_at_parameters = true;
  };

  struct HeapInfo {
    uint64_t interval = 0;            // The mean bytes between samples. Zero if unknown.
    HeapKind kind = HeapKind::kLive;  // What a view or a format with one value shows.
    bool has_both_kinds = true;       // If not, it can tell only of `kind`.
  };

  struct Info {
    std::string title;
    SampleClock clock = SampleClock::kCpu;
    Nanoseconds interval = std::chrono::milliseconds(1);
    Nanoseconds start{};
    Nanoseconds end{};
    Nanoseconds unix_start{};  // `start` as time since 1970; zero if unknown.
    uint32_t process_id = 0;
    uint64_t dropped_ticks = 0;     // Lost before they could be processed.
    uint64_t unresolved_ticks = 0;  // Kept, but taken in code that has no name.
    Nanoseconds unix_saved{};       // When the file that it was read from was written, or zero.
    Facts facts{};
    // The process's CPU time that no sample stands for, chiefly that of threads that were not
    // sampled. Zero if unknown.
    Nanoseconds unseen_cpu_time{};
    std::set<SignalSource> sources{};  // Those that took its samples. Empty if unknown.
    std::optional<HeapInfo> heap{};    // Set in an allocation profile.
  };

  void set_title(std::string title) { info_.title = std::move(title); }
  void set_unix_saved(Nanoseconds time) { info_.unix_saved = time; }

  // Returns false if this is no allocation profile that can tell of `kind`.
  bool SetHeapKind(HeapKind kind);

  const Info& info() const { return info_; }
  ProfileUnit unit() const { return info_.heap ? ProfileUnit::kBytes : ProfileUnit::kTime; }
  std::span<const Sample> samples() const { return samples_; }
  std::span<const Marker> markers() const { return markers_; }
  std::span<const Site> sites() const { return sites_; }
  std::span<const Script> scripts() const { return scripts_; }
  std::span<const Function> functions() const { return functions_; }
  std::span<const Frame> frames() const { return frames_; }
  std::span<const Stack> stacks() const { return stacks_; }
  std::span<const Track> tracks() const { return tracks_; }
  std::span<const std::vector<Label>> label_sets() const { return label_sets_; }

  const Script& operator[](ScriptId id) const { return scripts_[static_cast<size_t>(id)]; }
  const Function& operator[](FunctionId id) const { return functions_[static_cast<size_t>(id)]; }
  const Frame& operator[](FrameId id) const { return frames_[static_cast<size_t>(id)]; }
  const Stack& operator[](StackId id) const { return stacks_[static_cast<size_t>(id)]; }
  const Track& operator[](TrackId id) const { return tracks_[static_cast<size_t>(id)]; }
  const std::vector<Label>& operator[](LabelSetId id) const {
    return label_sets_[static_cast<size_t>(id)];
  }

  // Indexed by VmState.
  std::array<uint64_t, kVmStateCount> TicksByState() const;

  // Copies that keep only some samples, and only the stacks and functions those need. A span of
  // time has no sites, and has lines and tiers only if they are known by sample.
  Profile OnlyState(VmState state) const;
  // For an allocation profile: the samples of `info().heap->kind`, whose weights can be summed.
  Profile OnlyShownBytes() const;
  Profile Between(Nanoseconds start, Nanoseconds end) const;

 private:
  friend class ProfileBuilder;

  Info info_;
  std::vector<Sample> samples_;
  std::vector<Marker> markers_;
  std::vector<Site> sites_;
  std::vector<Script> scripts_ = std::vector<Script>(1);
  std::vector<Function> functions_;
  std::vector<Frame> frames_;
  std::vector<Stack> stacks_ = std::vector<Stack>(1);
  std::vector<Track> tracks_;
  std::vector<std::vector<Label>> label_sets_ = std::vector<std::vector<Label>>(1);
};

// One profile with the samples of all. Those that were taken at the same time, such as a process's
// workers', become threads side by side. The rest are laid end to end, and there threads of one
// name share a track.
Profile MergeProfiles(std::span<const Profile> profiles);

}  // namespace tickvm
