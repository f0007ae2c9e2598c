// The dominator tree: each object is under the nearest one that lies on every path to it from the
// root. What is under an object would be freed with it, and is its retained size.
#pragma once

#include <cstdint>
#include <vector>

#include "log/snapshot/graph.h"

namespace tickvm::snapshot {

// Counts the nodes in the tree's preorder, so a subtree is a range of places.
using TreePlace = uint32_t;

// Has only the nodes that the root reaches.
struct DominatorTree {
  TreePlace size() const { return nodes.size(); }

  // Both are by place.
  std::vector<NodeIndex> nodes;
  std::vector<TreePlace> subtree_ends;
};

// Frees the edges as soon as it can, and needs no labels. Takes O(E log N) time, and no recursion.
DominatorTree FindDominators(Edges edges);

}  // namespace tickvm::snapshot
