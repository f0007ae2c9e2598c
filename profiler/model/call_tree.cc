#include "tickvm/call_tree.h"

#include <algorithm>
#include <utility>

#include "profiler/model/child_index.h"
#include "profiler/model/ids.h"

namespace tickvm {

class CallTree::Builder {
 public:
  struct Cost {
    uint64_t ticks = 0;
    Nanoseconds time{};
  };

  explicit Builder(const Profile& profile) : profile_(profile), costs_(profile.stacks().size()) {
    tree_.nodes_.emplace_back();
    tree_.node_of_stack_.resize(profile.stacks().size(), NodeId::kRoot);
    for (const Profile::Sample& sample : profile.samples()) {
      Cost& cost = costs_[IndexOf(sample.stack)];
      cost.ticks += sample.ticks;
      cost.time += sample.weight;
    }
  }

  CallTree TopDown() && {
    tree_.nodes_.reserve(costs_.size());
    // A stack that only a marker uses gets no node.
    std::vector<bool> sampled(costs_.size());
    for (size_t i = costs_.size(); i-- > 1;) {
      if (costs_[i].ticks > 0) sampled[i] = true;
      if (sampled[i]) sampled[IndexOf(profile_.stacks()[i].caller)] = true;
    }
    for (size_t i = 1; i < costs_.size(); ++i) {
      const auto stack = static_cast<StackId>(i);
      if (sampled[i]) ChargeSelf(Child(tree_.NodeOf(profile_[stack].caller), stack), stack);
    }
    for (size_t i = tree_.nodes_.size(); i-- > 1;) {
      const Node& node = tree_.nodes_[i];
      ChargeTotal(node.parent, {node.total_ticks, node.total_time});
    }
    return Finish();
  }

  CallTree BottomUp(size_t max_depth) && {
    for (size_t i = 1; i < costs_.size(); ++i) {
      if (costs_[i].ticks == 0) continue;
      auto stack = static_cast<StackId>(i);
      NodeId node = Child(NodeId::kRoot, stack);
      ChargeTotal(NodeId::kRoot, costs_[i]);
      ChargeSelf(node, stack);
      for (size_t depth = 1; depth < max_depth; ++depth) {
        stack = profile_[stack].caller;
        if (stack == StackId::kEmpty) break;
        node = Child(node, stack);
        ChargeTotal(node, costs_[i]);
      }
    }
    return Finish();
  }

 private:
  Node& At(NodeId id) { return tree_.nodes_[IndexOf(id)]; }

  // The child of `parent` for the function on top of `stack`.
  NodeId Child(NodeId parent, StackId stack) {
    const FunctionId function = profile_[profile_[stack].frame].function;
    const NodeId child = children_.FindOrAdd(parent, function);
    if (IndexOf(child) == tree_.nodes_.size()) {
      At(parent).children.push_back(child);
      Node& node = tree_.nodes_.emplace_back();
      node.function = function;
      node.parent = parent;
    }
    return child;
  }

  void ChargeTotal(NodeId id, Cost cost) {
    At(id).total_ticks += cost.ticks;
    At(id).total_time += cost.time;
  }

  void ChargeSelf(NodeId id, StackId stack) {
    tree_.node_of_stack_[IndexOf(stack)] = id;
    const Cost cost = costs_[IndexOf(stack)];
    if (cost.ticks == 0) return;
    const Profile::Frame& frame = profile_[profile_[stack].frame];
    Node& node = At(id);
    node.self_ticks += cost.ticks;
    node.self_time += cost.time;
    node.tier_ticks[IndexOf(frame.tier)] += cost.ticks;
    if (frame.line != kNoPosition) ChargeLine(node.line_ticks, frame.line, cost.ticks);
    ChargeTotal(id, cost);
  }

  static void ChargeLine(std::vector<LineTicks>& lines, int line, uint64_t ticks) {
    auto it = std::partition_point(lines.begin(), lines.end(),
                                   [&](const LineTicks& entry) { return entry.line < line; });
    if (it == lines.end() || it->line != line) it = lines.insert(it, {line, 0});
    it->ticks += ticks;
  }

  CallTree Finish() {
    for (Node& node : tree_.nodes_) {
      std::sort(node.children.begin(), node.children.end(), [&](NodeId a, NodeId b) {
        return std::pair(At(b).total_time, a) < std::pair(At(a).total_time, b);
      });
    }
    return std::move(tree_);
  }

  const Profile& profile_;
  std::vector<Cost> costs_;  // Of the samples that end in each stack.
  ChildIndex<NodeId, FunctionId> children_;
  CallTree tree_;
};

CallTree CallTree::TopDown(const Profile& profile) { return Builder(profile).TopDown(); }

CallTree CallTree::BottomUp(const Profile& profile, size_t max_depth) {
  return Builder(profile).BottomUp(max_depth);
}

}  // namespace tickvm
