#include "log/snapshot/tree_profile.h"

#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "profiler/model/heap_samples.h"
#include "tickvm/profile_builder.h"

namespace tickvm::snapshot {
namespace {

// What lies deeper, or is a smaller share of the heap, counts in the bar above.
constexpr size_t kMaxBarDepth = 100;
constexpr uint64_t kSmallestBarShare = 20'000;
// An object with this share of the heap gets a bar to itself, named for what refers to it.
constexpr uint64_t kOwnBarShare = 200;
constexpr size_t kMaxShownStringBytes = 80;

using BarIndex = uint32_t;

struct Bar {
  BarIndex parent = 0;
  uint32_t depth = 0;
  ClassIndex class_index = 0;
  NodeIndex only_node = kNoNode;
  uint64_t bytes = 0;
};

// The first is the root's, and a bar comes after its parent.
std::vector<Bar> GatherBars(const Analysis& heap) {
  struct Open {
    TreePlace end;
    BarIndex bar;
  };
  const DominatorTree& tree = heap.tree();
  std::vector<Bar> bars = {{.class_index = heap.ClassAt(0), .bytes = heap.bytes()}};
  absl::flat_hash_map<std::pair<BarIndex, ClassIndex>, BarIndex> shared_bars;
  std::vector<Open> open = {{tree.size(), 0}};
  for (TreePlace place = 1; place < tree.size(); ++place) {
    while (open.back().end <= place) open.pop_back();
    const BarIndex parent = open.back().bar;
    const ClassIndex class_index = heap.ClassAt(place);
    if (bars[parent].depth == kMaxBarDepth) continue;
    const uint64_t bytes = heap.RetainedBytesAt(place);
    const Paths::Step step = heap.paths().LastStep(tree.nodes[place]);
    const bool is_list_link = bars[parent].class_index == class_index &&
                              heap.paths().LastStep(step.from).label == step.label;
    if (is_list_link && parent != 0) continue;
    const bool is_alone = bytes > heap.bytes() / kOwnBarShare;
    const auto next = static_cast<BarIndex>(bars.size());
    const BarIndex bar =
        is_alone ? next
                 : shared_bars.try_emplace(std::pair(parent, class_index), next).first->second;
    if (bar == next) {
      bars.push_back(
          {parent, bars[parent].depth + 1, class_index, is_alone ? tree.nodes[place] : kNoNode});
    }
    bars[bar].bytes += bytes;
    open.push_back({tree.subtree_ends[place], bar});
  }
  return bars;
}

std::string NameOfBar(const Analysis& heap, const Bar& bar, StringContents contents) {
  std::string name = heap.class_names()[bar.class_index];
  if (bar.only_node == kNoNode) return name;
  const StringTable& strings = heap.nodes().strings;
  const bool shows_contents = contents == StringContents::kShown;
  const NodeLabel node = heap.nodes().labels[bar.only_node];
  if (shows_contents && node.kind == NodeKind::kString) {
    name = absl::StrCat("\"", strings[node.name].substr(0, kMaxShownStringBytes), "\"");
  }
  const EdgeLabel edge = heap.paths().LastStep(bar.only_node).label;
  if (edge.kind == EdgeKind::kVariable || (shows_contents && edge.kind == EdgeKind::kProperty)) {
    absl::StrAppend(&name, " ", DescribeEdge(edge, strings));
  }
  return name;
}

}  // namespace

Profile ProfileOfDominators(const Analysis& heap, std::string title, StringContents contents) {
  ProfileBuilder builder;
  builder.info().title = std::move(title);
  MeasureInBytes(builder.info(), {.has_both_kinds = false});
  builder.info().facts.caller_lines = false;

  const std::vector<Bar> bars = GatherBars(heap);
  std::vector<StackId> stacks(bars.size(), StackId::kEmpty);
  std::vector<uint64_t> self_bytes(bars.size());
  for (BarIndex index = 1; index < bars.size(); ++index) {
    const Bar& bar = bars[index];
    // The root's children stay however small, as no bar above could take their bytes.
    if (bar.parent != 0 && bar.bytes <= heap.bytes() / kSmallestBarShare) continue;
    const FunctionId function = builder.AddFunction({.name = NameOfBar(heap, bar, contents)});
    stacks[index] = builder.AddStack(stacks[bar.parent], builder.AddFrame({.function = function}));
    self_bytes[index] = bar.bytes;
    if (bar.parent != 0) self_bytes[bar.parent] -= bar.bytes;
  }
  for (BarIndex index = 1; index < bars.size(); ++index) {
    if (self_bytes[index] == 0) continue;
    AddHeapSamples(builder, {.stack = stacks[index], .is_alive = true},
                   static_cast<int64_t>(self_bytes[index]), /*count=*/1);
  }
  return std::move(builder).Build();
}

}  // namespace tickvm::snapshot
