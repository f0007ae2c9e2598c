// The call tree, from the root down and from the running functions up.

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_format.h"
#include "log/views/rows.h"
#include "log/views/views.h"
#include "tickvm/call_tree.h"

namespace tickvm {
namespace {

// A function and five levels of callers, as in Node's report.
constexpr size_t kDefaultBottomUpDepth = 6;

// Beyond this a row states its depth, so that deep recursion does not square the output.
constexpr size_t kMaxIndentedDepth = 40;

void PrintTree(const Profile& profile, const CallTree& tree, const char* title,
               const TreeOptions& options, std::ostream& out) {
  // A server may be idle so long that all its work is under the threshold.
  const RunTime whole = RunTime::Of(profile);
  out << absl::StrFormat(
      "\n [%s profile]:\n  Calls occupying less than %s%% of %s ticks are not shown.\n\n"
      "  ticks   total     self  name\n",
      title,
      absl::StrFormat("%.*f", options.threshold_percent < 1 ? 2 : 1, options.threshold_percent),
      whole.busy == whole.all ? "all" : "the busy");
  std::vector<std::pair<CallTree::NodeId, size_t>> pending = {{CallTree::NodeId::kRoot, 0}};
  // The functions in the current run of deep calls that neither branch nor take time.
  absl::flat_hash_set<std::optional<FunctionId>> passed_through;
  while (!pending.empty()) {
    const auto [id, depth] = pending.back();
    pending.pop_back();
    const CallTree::Node& node = tree[id];
    if (whole.busy > Nanoseconds::zero() &&
        PercentOf(node.total_time.count(), whole.busy.count()) < options.threshold_percent) {
      continue;
    }
    const bool passes_through =
        depth > kMaxIndentedDepth && node.self_ticks == 0 && node.children.size() == 1;
    if (!passes_through) passed_through.clear();
    const bool recurs = passes_through && !passed_through.insert(node.function).second;
    if (depth > 0 && !recurs) {
      out << TimeAsTicksColumn(profile, node.total_time) << ShareColumn(node.total_time, whole.all)
          << TimeAsTicksColumn(profile, node.self_time)
          << std::string(2 * (std::min(depth, kMaxIndentedDepth) - 1), ' ');
      if (depth > kMaxIndentedDepth) out << '[' << depth << "] ";
      out << DescribeFunction(profile, node.function) << '\n';
    }
    if (depth == options.depth) continue;
    for (size_t i = node.children.size(); i-- > 0;) {
      pending.emplace_back(node.children[i], depth + 1);
    }
  }
}

}  // namespace

void PrintTopDown(const Profile& profile, const TreeOptions& options, std::ostream& out) {
  PrintTree(profile, CallTree::TopDown(profile), "Top down", options, out);
}

void PrintBottomUp(const Profile& profile, const TreeOptions& options, std::ostream& out) {
  PrintTree(profile, CallTree::BottomUp(profile, options.depth.value_or(kDefaultBottomUpDepth)),
            "Bottom up", options, out);
}

}  // namespace tickvm
