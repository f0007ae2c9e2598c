// A heap snapshot as it is read: columns of four bytes a row, which take less room than the file's
// text. Node 0 is the root.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"

namespace tickvm::snapshot {

using NodeIndex = uint32_t;
inline constexpr NodeIndex kRootNode = 0;
inline constexpr NodeIndex kNoNode = UINT32_MAX;

enum class NodeKind : uint32_t {
  kHidden,
  kArray,
  kString,
  kJoinedString,
  kObject,
  kCode,
  kClosure,
  kRegExp,
  kNumber,
  kNative,
  kSynthetic,
  kSymbol,
  kBigInt,
  kShape
};
enum class EdgeKind : uint32_t {
  kVariable,
  kElement,
  kProperty,
  kInternal,
  kHidden,
  kShortcut,
  kWeak
};

// An element's index that is any larger is stored as this.
inline constexpr uint32_t kMaxName = (1 << 28) - 1;

struct NodeLabel {
  NodeLabel(NodeKind of_kind, uint32_t with_name) : kind(of_kind), name(with_name) {}

  NodeKind kind : 4;
  uint32_t name : 28;  // In the string table.
};

struct EdgeLabel {
  EdgeLabel() = default;
  EdgeLabel(EdgeKind of_kind, uint32_t with_name) : kind(of_kind), name(with_name) {}
  bool operator==(const EdgeLabel& other) const { return kind == other.kind && name == other.name; }

  EdgeKind kind : 4;
  uint32_t name : 28;  // In the string table, or the index of an element or hidden edge.
};

inline bool HasIndex(EdgeLabel edge) {
  return edge.kind == EdgeKind::kElement || edge.kind == EdgeKind::kHidden;
}

// Few of the strings are ever shown, so they stay as JSON until they are.
class StringTable {
 public:
  void Add(std::string_view json) {
    json_.insert(json_.end(), json.begin(), json.end());
    ends_.push_back(json_.size());
  }
  size_t size() const { return ends_.size(); }
  std::string operator[](uint32_t index) const;

 private:
  // A deque grows without holding two copies.
  std::deque<char> json_;
  std::deque<uint64_t> ends_;
};

class Nodes {
 public:
  NodeIndex size() const { return labels.size(); }
  void Reserve(size_t count);
  void Add(NodeLabel label, uint32_t id, uint64_t bytes) {
    if (bytes >= kLarge) large_sizes_[size()] = bytes;
    labels.push_back(label);
    ids.push_back(id);
    sizes_.push_back(bytes < kLarge ? bytes : kLarge);
  }
  uint64_t SelfBytes(NodeIndex node) const {
    return sizes_[node] < kLarge ? sizes_[node] : large_sizes_.at(node);
  }

  std::vector<NodeLabel> labels;
  std::vector<uint32_t> ids;
  StringTable strings;

 private:
  static constexpr uint32_t kLarge = UINT32_MAX;

  std::vector<uint32_t> sizes_;
  absl::flat_hash_map<NodeIndex, uint64_t> large_sizes_;
};

// Only those that keep their targets alive.
struct Edges {
  // A node's edges are from its entry up to the next node's.
  std::vector<uint32_t> starts = {0};
  std::vector<NodeIndex> targets;
  std::vector<EdgeLabel> labels;
};

struct Graph {
  Nodes nodes;
  Edges edges;
};

}  // namespace tickvm::snapshot
