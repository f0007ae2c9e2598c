// Folded stacks: one line for each call path, "outer;inner ticks". A tick is one sampling interval.
// An allocation profile has bytes in place of ticks.

#include <algorithm>
#include <optional>
#include <vector>

#include "absl/strings/str_cat.h"
#include "profiler/io/text.h"
#include "profiler/model/ids.h"
#include "profiler/model/totals.h"
#include "profiler/writers/formats.h"
#include "tickvm/call_tree.h"

namespace tickvm::exporter {

void WriteFolded(const Profile& profile, Output& out) {
  const std::optional<Profile::HeapInfo>& heap = profile.info().heap;
  if (heap && heap->has_both_kinds) return WriteFolded(profile.OnlyShownBytes(), out);
  std::vector<std::string> names = NamesWithPlaces(profile);
  // The format has no escapes.
  for (std::string& name : names) std::replace(name.begin(), name.end(), ';', ',');

  struct Visit {
    CallTree::NodeId node;
    size_t prefix_length;
  };
  const CallTree tree = CallTree::TopDown(profile);
  std::vector<Visit> pending = {{CallTree::NodeId::kRoot, 0}};
  std::string path;
  while (!pending.empty()) {
    const CallTree::Node& node = tree[pending.back().node];
    path.resize(pending.back().prefix_length);
    pending.pop_back();
    if (node.function) {
      path += names[IndexOf(*node.function)];
      if (node.self_ticks > 0) {
        out.Write(path);
        out.Write(absl::StrCat(" ",
                               heap ? static_cast<uint64_t>(BytesOfWeight(node.self_time))
                                    : TicksOfTime(profile, node.self_time),
                               "\n"));
      }
      path += ';';
    }
    for (auto child = node.children.rbegin(); child != node.children.rend(); ++child) {
      pending.push_back({*child, path.size()});
    }
  }
}

}  // namespace tickvm::exporter
