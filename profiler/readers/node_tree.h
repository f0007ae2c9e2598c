// V8's tree of profile nodes, as a .cpuprofile has it whole and a trace has it in chunks. Turns a
// node's id into a stack.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "profiler/io/json.h"
#include "tickvm/profile_builder.h"

namespace tickvm::exporter {

// A line or column counted from `base`, as one counted from 1.
int PositionOf(const JsonValue& value, int base);

// The function that one of V8's call frames names. Its URL replaces that of `script`. Only a C++
// function has a `library`, which may be empty.
FunctionId AddCallFrame(ProfileBuilder& builder, const JsonValue& call_frame,
                        Profile::Script script = {}, std::optional<std::string_view> library = {},
                        int base = 0);

// The state that a sample must have been in, if this is all that is known of it.
VmState StateOfLeaf(FunctionKind kind);

// An InvalidArgument error for a .cpuprofile, in a file or in a trace.
absl::Status BadCpuProfile(std::string_view cause);

class NodeTree {
 public:
  enum class NodeId : int64_t {};
  static NodeId IdOf(const JsonValue& value) { return NodeId{IntegerOf(value).value_or(-1)}; }

  // What is known of scripts beyond their URLs, by the ids in call frames.
  using Scripts = absl::flat_hash_map<int64_t, Profile::Script>;

  explicit NodeTree(ProfileBuilder& builder, Scripts scripts = {})
      : builder_(builder), scripts_(std::move(scripts)) {}

  // Nodes come in any order, and name either their children or their parents.
  absl::Status AddNodes(JsonValue::ConstArray nodes);
  // The older layout, in which a node holds its children.
  absl::Status AddNested(const JsonValue& head);
  // Call after the last node. If `whole`, a link to a node that never came is an error.
  absl::Status Link(bool whole);

  // A sample of the node, with no time, or nothing if there is no such node. A node may count its
  // lines and tiers only in total. Then its samples get them in order, which keeps each total
  // right.
  std::optional<Profile::Sample> NextSample(NodeId id, int line = kNoPosition,
                                            int column = kNoPosition);

  // Samples with no times, as many as the nodes' hit counts. One may have many ticks.
  std::vector<Profile::Sample> SamplesOfHitCounts();
  int64_t hit_count() const { return hit_count_; }

  // Whether any node has counts of lines or tiers to deal out.
  bool deals_counts() const { return deals_counts_; }

  // Nothing for the root, and if there is no such node.
  std::optional<FunctionId> FunctionOf(NodeId id) const;

 private:
  // Hands out each value as many times as it was counted, and then the default.
  template <typename T>
  class Dealer {
   public:
    void Add(T value, std::optional<int64_t> ticks) {
      if (ticks > 0) counts_.push_back({value, *ticks});
    }
    // How many more times the same value comes.
    int64_t run() const { return next_ < counts_.size() ? counts_[next_].second : INT64_MAX; }
    T Deal(int64_t ticks) {
      if (next_ == counts_.size()) return T{};
      const T value = counts_[next_].first;
      if ((counts_[next_].second -= ticks) == 0) ++next_;
      return value;
    }

   private:
    std::vector<std::pair<T, int64_t>> counts_;
    size_t next_ = 0;
  };

  struct Counts {
    Dealer<int> lines;
    Dealer<Tier> tiers;
  };

  struct Node {
    std::optional<NodeId> parent{};
    int64_t hit_count = 0;
    std::unique_ptr<Counts> counts{};
    std::optional<FunctionId> function{};  // Empty for the root.
    std::optional<StackId> caller{};       // Set by Link.
    // Of the latest sample, since the next is mostly the same.
    Profile::Frame frame{};
    StackId stack = StackId::kEmpty;
    VmState state = VmState::kOther;
  };

  absl::Status AddNode(const JsonValue& json, NodeId id, std::optional<NodeId> parent, int base);
  FunctionId AddFunction(const JsonValue& call_frame, std::optional<std::string_view> library,
                         int base);
  void AddCounts(const JsonValue& json, Node& node);
  Node* Find(NodeId id);
  StackId StackOf(Node& node, Tier tier, int line, int column);
  Profile::Sample SampleOf(Node& node, int line, int column, uint16_t ticks);

  ProfileBuilder& builder_;
  const Scripts scripts_;
  std::vector<Node> nodes_;
  absl::flat_hash_map<NodeId, uint32_t> indexes_;
  std::vector<std::pair<NodeId, NodeId>> child_links_;  // Parent, then child.
  std::optional<NodeId> without_call_frame_;
  int64_t hit_count_ = 0;
  bool deals_counts_ = false;
};

}  // namespace tickvm::exporter
