#include "log/snapshot/analysis.h"

#include <utility>

namespace tickvm::snapshot {

Analysis::Analysis(Graph graph)
    : paths_(graph), nodes_(std::move(graph.nodes)), tree_(FindDominators(std::move(graph.edges))) {
  class_at_.reserve(tree_.size());
  bytes_before_.reserve(tree_.size() + size_t{1});
  bytes_before_.push_back(0);
  for (const NodeIndex node : tree_.nodes) {
    const ClassIndex index = classes_.Classify(nodes_.labels[node], nodes_.strings);
    const uint64_t bytes = nodes_.SelfBytes(node);
    class_at_.push_back(index);
    bytes_before_.push_back(bytes_before_.back() + bytes);
    if (index == totals_.size()) totals_.emplace_back();
    if (nodes_.labels[node].kind == NodeKind::kSynthetic && bytes == 0) continue;
    ++object_count_;
    ++totals_[index].count;
    totals_[index].self_bytes += bytes;
  }
  ForEachOutermost([this](TreePlace place) {
    totals_[class_at_[place]].retained_bytes += RetainedBytesAt(place);
  });
  for (NodeIndex node = 0; node < nodes_.size(); ++node)
    unreachable_bytes_ += nodes_.SelfBytes(node);
  unreachable_bytes_ -= bytes();
}

}  // namespace tickvm::snapshot
