// One thread's V8 profile, gathered from the events of a trace.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "profiler/io/json.h"
#include "profiler/readers/node_tree.h"
#include "profiler/readers/sample_timer.h"
#include "profiler/readers/trace_thread.h"

namespace tickvm::exporter {

class ChunkedProfile {
 public:
  ChunkedProfile(ProfileBuilder& builder, TraceThread thread)
      : builder_(builder), tree_(builder), thread_(thread) {}

  // From the "Profile" event. It alone is on the profiled thread: another writes the chunks.
  void Start(TraceThread thread, int64_t microseconds);
  // Takes the "data" of a "ProfileChunk" event, or of a "CpuProfile" event, which is the only one.
  absl::Status AddChunk(int64_t microseconds, const JsonValue& data);

  TraceThread thread() const { return thread_; }
  bool has_samples() const { return !chunks_.empty(); }

  // Needs samples.
  int64_t start_microseconds() const;

  // Leaves out the samples before `covered_until`, which another profile of the thread has given,
  // and moves that on to the last of its own.
  absl::Status Finish(SampleTimer& timer, TrackId track, Nanoseconds& covered_until);

 private:
  struct Chunk {
    int64_t microseconds;
    // Varints. Each sample has its node and time delta, then its line and column if there are any.
    std::string samples{};
    bool has_lines = false;
    bool has_columns = false;
  };

  ProfileBuilder& builder_;
  NodeTree tree_;
  TraceThread thread_;
  std::optional<int64_t> start_microseconds_;
  std::vector<Chunk> chunks_;
};

}  // namespace tickvm::exporter
