// Finds a tree node's child by its key. Node 0 is the root.
//
// Most nodes of a call tree have one child. It is filed beside its parent, which keeps the hash
// table of the others small and spares most steps a cache miss.
#pragma once

#include <vector>

#include "absl/container/flat_hash_map.h"
#include "profiler/model/ids.h"

namespace tickvm {

template <typename NodeId, typename Key>
class ChildIndex {
 public:
  // A new child gets the next id, counting from 1.
  NodeId FindOrAdd(NodeId parent, Key key) {
    FirstChild& first = first_[IndexOf(parent)];
    const auto next = static_cast<NodeId>(first_.size());
    if (first.id == NodeId{}) first = {key, next};
    const NodeId child =
        first.key == key ? first.id : others_.try_emplace(IdPair(parent, key), next).first->second;
    if (child == next) first_.emplace_back();
    return child;
  }

 private:
  struct FirstChild {
    Key key{};
    NodeId id{};
  };

  std::vector<FirstChild> first_ = std::vector<FirstChild>(1);
  absl::flat_hash_map<uint64_t, NodeId> others_;
};

}  // namespace tickvm
