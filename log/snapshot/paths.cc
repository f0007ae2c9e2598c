#include "log/snapshot/paths.h"

#include <algorithm>
#include <deque>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "log/snapshot/classes.h"

namespace tickvm::snapshot {
namespace {

// At each end of a long path.
constexpr size_t kStepsShown = 10;
constexpr size_t kMaxEdgeNameBytes = 60;

bool IsPlainName(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, [](unsigned char c) {
    return absl::ascii_isalnum(c) || c == '_' || c == '$' || c == '#' || c >= 0x80;
  });
}

std::string Shortened(std::string name) {
  if (name.size() <= kMaxEdgeNameBytes) return name;
  size_t length = kMaxEdgeNameBytes;
  // Not within a character.
  while (length > 0 && (name[length] & 0xC0) == 0x80) --length;
  return name.substr(0, length) + "...";
}

bool LeadsToGlobal(EdgeLabel edge, const StringTable& strings) {
  return edge.kind == EdgeKind::kInternal && strings[edge.name] == "global_object";
}

// Equal steps in a row, as along a linked list.
struct StepRun {
  EdgeLabel label;
  NodeIndex target;
  uint32_t count;
};

}  // namespace

std::string DescribeEdge(EdgeLabel edge, const StringTable& strings) {
  const uint32_t number = edge.name;
  if (edge.kind == EdgeKind::kElement)
    return number == kMaxName ? "[...]" : absl::StrCat("[", number, "]");
  if (edge.kind == EdgeKind::kHidden) return absl::StrCat("<", number, ">");
  const std::string name = Shortened(strings[number]);
  if (edge.kind == EdgeKind::kVariable) return "{" + name + "}";
  if (edge.kind != EdgeKind::kProperty) return "<" + name + ">";
  return IsPlainName(name) ? "." + name : "[\"" + name + "\"]";
}

Paths::Paths(const Graph& graph) {
  const Edges& edges = graph.edges;
  std::vector<uint32_t> to_globals;
  for (uint32_t edge = 0; edge < edges.starts[kRootNode + 1]; ++edge) {
    if (graph.nodes.labels[edges.targets[edge]].kind != NodeKind::kSynthetic)
      to_globals.push_back(edge);
  }
  Search(graph, to_globals);
  if (!to_globals.empty()) return;

  // Chromium's root does not list the global objects. Each hangs from its realm's native context.
  for (NodeIndex node = 0; node < graph.nodes.size(); ++node) {
    if (steps_[node].from == kNoNode || graph.nodes.labels[node].kind != NodeKind::kNative)
      continue;
    for (uint32_t edge = edges.starts[node]; edge < edges.starts[node + 1]; ++edge) {
      if (LeadsToGlobal(edges.labels[edge], graph.nodes.strings)) to_globals.push_back(edge);
    }
  }
  if (!to_globals.empty()) Search(graph, to_globals);
}

void Paths::Search(const Graph& graph, std::span<const uint32_t> edges_to_globals) {
  const Edges& edges = graph.edges;
  std::deque<NodeIndex> queue;
  const auto follow = [&](NodeIndex from, uint32_t edge) {
    Step& step = steps_[edges.targets[edge]];
    if (step.from != kNoNode) return;
    step = {from, edges.labels[edge]};
    queue.push_back(edges.targets[edge]);
  };
  const auto drain = [&] {
    for (; !queue.empty(); queue.pop_front()) {
      const NodeIndex node = queue.front();
      for (uint32_t edge = edges.starts[node]; edge < edges.starts[node + 1]; ++edge)
        follow(node, edge);
    }
  };
  steps_.assign(graph.nodes.size(), Step());
  steps_[kRootNode].from = kRootNode;
  for (const uint32_t edge : edges_to_globals) follow(kRootNode, edge);
  drain();
  queue.push_back(kRootNode);
  drain();
}

std::string Paths::Describe(NodeIndex node, const Nodes& nodes) const {
  const auto class_of = [&](NodeIndex index) {
    return ClassNameOf(nodes.labels[index], nodes.strings);
  };
  const auto is_root = [&](NodeIndex index) {
    return index == kRootNode || nodes.labels[index].kind == NodeKind::kSynthetic;
  };
  std::vector<StepRun> runs;
  for (; !is_root(steps_[node].from); node = steps_[node].from) {
    if (!runs.empty() && runs.back().label == steps_[node].label) {
      ++runs.back().count;
    } else {
      runs.push_back({steps_[node].label, node, 1});
    }
  }
  std::ranges::reverse(runs);

  const NodeIndex root = steps_[node].from;
  std::string text = root == kRootNode ? class_of(node) : class_of(root) + " " + class_of(node);
  if (LeadsToGlobal(steps_[node].label, nodes.strings)) text = "global";
  // Newer versions of V8 reach a global object through a cell of their own.
  if (root == kRootNode && !runs.empty() && LeadsToGlobal(runs.front().label, nodes.strings)) {
    text = "global";
    runs.erase(runs.begin());
  }
  for (size_t i = 0; i < runs.size(); ++i) {
    if (i == kStepsShown && runs.size() > 2 * kStepsShown + 1) {
      uint64_t skipped = 0;
      for (; i < runs.size() - kStepsShown; ++i) skipped += runs[i].count;
      absl::StrAppend(&text, " ...", skipped, " steps... ");
    }
    const auto& [label, target, count] = runs[i];
    // A variable reads best straight after its closure.
    if (label.kind == EdgeKind::kInternal && i + 1 < runs.size() &&
        class_of(target) == kContextClass) {
      continue;
    }
    const std::string step = DescribeEdge(label, nodes.strings);
    text += count == 1   ? step
            : count == 2 ? step + step
                         : absl::StrCat("(", step, " x", count, ")");
  }
  return text;
}

}  // namespace tickvm::snapshot
