// The "samples" and "stackFrames" of a trace, as Hermes writes them.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "profiler/io/json.h"
#include "profiler/readers/sample_timer.h"
#include "profiler/readers/trace_thread.h"

namespace tickvm::exporter {

class HermesSamples {
 public:
  explicit HermesSamples(ProfileBuilder& builder) : builder_(builder) {}

  // In any order.
  absl::Status AddSample(const JsonValue& json);
  void AddStackFrame(const std::string& id, const JsonValue& json);

  absl::Status Finish(SampleTimer& timer, const std::function<TrackId(TraceThread)>& track_of);

 private:
  using NodeIndex = uint32_t;

  // An entry of "stackFrames".
  struct Node {
    bool is_defined = false;
    std::optional<NodeIndex> parent{};
    std::optional<FrameId> frame{};  // Empty for the root.
    std::optional<StackId> stack{};
  };

  struct Sample {
    Nanoseconds time;
    NodeIndex node;
  };

  NodeIndex IndexOfNode(const std::string& id);
  NodeIndex IndexOfNode(const JsonValue& id);
  FrameId AddFrame(const JsonValue& json);
  absl::StatusOr<StackId> StackOf(NodeIndex index);

  ProfileBuilder& builder_;
  absl::flat_hash_map<std::string, NodeIndex> indexes_;
  std::vector<Node> nodes_;
  std::map<TraceThread, std::deque<Sample>> threads_;
};

}  // namespace tickvm::exporter
