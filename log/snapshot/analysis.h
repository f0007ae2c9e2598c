// What a snapshot tells once its edges have been followed: who retains what, and by which path.
// It covers the objects that the root reaches by strong edges, and keeps none of those edges.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "log/snapshot/classes.h"
#include "log/snapshot/dominators.h"
#include "log/snapshot/graph.h"
#include "log/snapshot/paths.h"

namespace tickvm::snapshot {

struct ClassTotals {
  uint64_t count = 0;
  uint64_t self_bytes = 0;
  // The sum over its objects, in which one that another of them retains counts only once.
  uint64_t retained_bytes = 0;
};

class Analysis {
 public:
  explicit Analysis(Graph graph);

  const Nodes& nodes() const { return nodes_; }
  const Paths& paths() const { return paths_; }
  const DominatorTree& tree() const { return tree_; }
  // Both are by ClassIndex. The groups of roots count as no objects.
  const std::vector<std::string>& class_names() const { return classes_.names(); }
  const std::vector<ClassTotals>& totals() const { return totals_; }

  uint64_t object_count() const { return object_count_; }
  uint64_t bytes() const { return bytes_before_.back(); }
  uint64_t unreachable_bytes() const { return unreachable_bytes_; }

  ClassIndex ClassAt(TreePlace place) const { return class_at_[place]; }
  uint64_t SelfBytesAt(TreePlace place) const { return BytesBetween(place, place + 1); }
  uint64_t RetainedBytesAt(TreePlace place) const {
    return BytesBetween(place, tree_.subtree_ends[place]);
  }

  // Calls `visit(TreePlace)` for each object that no other of its class retains.
  void ForEachOutermost(auto visit) const {
    std::vector<TreePlace> covered_until(totals_.size());
    for (TreePlace place = 0; place < tree_.size(); ++place) {
      TreePlace& until = covered_until[class_at_[place]];
      if (place < until) continue;
      until = tree_.subtree_ends[place];
      visit(place);
    }
  }

 private:
  uint64_t BytesBetween(TreePlace start, TreePlace end) const {
    return bytes_before_[end] - bytes_before_[start];
  }

  Paths paths_;
  Nodes nodes_;
  DominatorTree tree_;
  ClassTable classes_;
  std::vector<ClassIndex> class_at_;
  std::vector<uint64_t> bytes_before_;  // By place, and for the end.
  std::vector<ClassTotals> totals_;
  uint64_t object_count_ = 0;
  uint64_t unreachable_bytes_ = 0;
};

}  // namespace tickvm::snapshot
