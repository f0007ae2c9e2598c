// A profile's samples summed by call path, with one node per function and path whatever the
// tier or line. Nodes name functions by their ids in that profile.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "tickvm/profile.h"

namespace tickvm {

class CallTree {
 public:
  enum class NodeId : uint32_t { kRoot };

  struct LineTicks {
    int line;
    uint64_t ticks;
  };

  struct Node {
    std::optional<FunctionId> function;  // Empty for the root.
    NodeId parent = NodeId::kRoot;
    std::vector<NodeId> children;  // Heaviest first.
    uint64_t self_ticks = 0;
    uint64_t total_ticks = 0;
    Nanoseconds self_time{};
    Nanoseconds total_time{};
    std::vector<LineTicks> line_ticks;              // Self ticks, in order of line.
    std::array<uint64_t, kTierCount> tier_ticks{};  // Self ticks, indexed by Tier.
  };

  // Children are callees.
  static CallTree TopDown(const Profile& profile);

  // The root's children are the functions that were running and hold all self ticks. Below
  // them, children are callers, to `max_depth` levels in all.
  static CallTree BottomUp(const Profile& profile,
                           size_t max_depth = std::numeric_limits<size_t>::max());

  const Node& root() const { return nodes_.front(); }
  const Node& operator[](NodeId id) const { return nodes_[static_cast<size_t>(id)]; }

  // The node that holds the self ticks of the samples with `stack`.
  NodeId NodeOf(StackId stack) const { return node_of_stack_[static_cast<size_t>(stack)]; }

  // A parent comes before its children.
  std::span<const Node> nodes() const { return nodes_; }

 private:
  class Builder;

  std::vector<Node> nodes_;
  std::vector<NodeId> node_of_stack_;
};

}  // namespace tickvm
