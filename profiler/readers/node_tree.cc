#include "profiler/readers/node_tree.h"

#include <algorithm>
#include <climits>
#include <string>
#include <tuple>

#include "absl/strings/str_cat.h"
#include "profiler/io/files.h"

namespace tickvm::exporter {
namespace {

// Keeps the sum of all nodes' counts from overflowing. A reader refuses far fewer.
constexpr int64_t kMaxHitCount = int64_t{1} << 53;

FunctionKind KindOfCallFrame(std::string_view name, std::string_view url, int line) {
  if (!url.empty() || name.empty()) return FunctionKind::kScript;
  if (name == "(garbage collector)") return FunctionKind::kGc;
  if (name == "(compiler)") return FunctionKind::kCompiler;
  if (name == "(idle)") return FunctionKind::kIdle;
  if (name.starts_with("RegExp: ")) return FunctionKind::kRegExp;
  if (name.starts_with('(')) return FunctionKind::kOther;
  // Evaluated code has lines, but no URL.
  return line == kNoPosition ? FunctionKind::kBuiltin : FunctionKind::kScript;
}

absl::Status BadNode(const char* before, NodeTree::NodeId id, const char* after = "") {
  return BadCpuProfile(absl::StrCat(before, static_cast<int64_t>(id), after));
}

}  // namespace

int PositionOf(const JsonValue& value, int base) {
  const int64_t position = IntegerOrDigitsOf(value).value_or(-1) - base + 1;
  return position > 0 && position < INT_MAX ? static_cast<int>(position) : kNoPosition;
}

FunctionId AddCallFrame(ProfileBuilder& builder, const JsonValue& call_frame,
                        Profile::Script script, std::optional<std::string_view> library, int base) {
  const std::string_view name = StringOf(MemberOf(call_frame, "functionName"));
  const std::string_view url = StringOf(MemberOf(call_frame, "url"));
  const int line = PositionOf(MemberOf(call_frame, "lineNumber"), base);
  script.url = PathOfUrl(url);
  return builder.AddFunction({
      .name = std::string(name),
      .kind = library ? FunctionKind::kNative : KindOfCallFrame(name, url, line),
      .script = builder.AddScript(script),
      .line = line,
      .column = PositionOf(MemberOf(call_frame, "columnNumber"), base),
      .library = std::string(library.value_or("")),
  });
}

VmState StateOfLeaf(FunctionKind kind) {
  switch (kind) {
    case FunctionKind::kGc:
      return VmState::kGc;
    case FunctionKind::kCompiler:
      return VmState::kCompiler;
    case FunctionKind::kIdle:
      return VmState::kIdle;
    case FunctionKind::kNative:
      return VmState::kExternal;
    case FunctionKind::kOther:
      return VmState::kOther;
    default:
      return VmState::kJs;
  }
}

absl::Status BadCpuProfile(std::string_view cause) {
  return absl::InvalidArgumentError("not a valid .cpuprofile: " + std::string(cause));
}

absl::Status NodeTree::AddNodes(JsonValue::ConstArray nodes) {
  for (const JsonValue& json : nodes) {
    const NodeId id = IdOf(MemberOf(json, "id"));
    const JsonValue& parent = MemberOf(json, "parent");
    absl::Status status =
        AddNode(json, id, parent.IsNumber() ? std::optional(IdOf(parent)) : std::nullopt, 0);
    if (!status.ok()) return status;
    for (const JsonValue& child : ArrayOf(json, "children")) {
      child_links_.emplace_back(id, IdOf(child));
    }
  }
  return absl::OkStatus();
}

absl::Status NodeTree::AddNested(const JsonValue& head) {
  // Nodes have ids only if there are samples. These are above any that JSON holds exactly.
  int64_t next_made_up_id = int64_t{1} << 53;
  std::vector<std::pair<const JsonValue*, std::optional<NodeId>>> pending = {{&head, std::nullopt}};
  while (!pending.empty()) {
    const auto [json, parent] = pending.back();
    pending.pop_back();
    const NodeId id{IntegerOf(MemberOf(*json, "id")).value_or(next_made_up_id++)};
    // Lines counted from 1 until they moved into "callFrame".
    const int base = MemberOf(*json, "callFrame").IsObject() ? 0 : 1;
    if (absl::Status status = AddNode(*json, id, parent, base); !status.ok()) return status;
    for (const JsonValue& child : ArrayOf(*json, "children")) pending.emplace_back(&child, id);
  }
  return absl::OkStatus();
}

absl::Status NodeTree::AddNode(const JsonValue& json, NodeId id, std::optional<NodeId> parent,
                               int base) {
  if (id < NodeId{0} || !indexes_.try_emplace(id, nodes_.size()).second) {
    return BadNode("a node's id is missing or repeated: ", id);
  }
  const bool is_first = nodes_.empty();
  Node& node = nodes_.emplace_back();
  node.parent = parent;
  node.hit_count = std::max<int64_t>(IntegerOf(MemberOf(json, "hitCount")).value_or(0), 0);
  hit_count_ = std::min(hit_count_ + node.hit_count, kMaxHitCount);

  const JsonValue& nested = MemberOf(json, "callFrame");
  const JsonValue& call_frame = nested.IsObject() ? nested : json;
  const JsonValue& name = MemberOf(call_frame, "functionName");
  if (!nested.IsObject() && !name.IsString()) {
    without_call_frame_ = id;
    return absl::OkStatus();
  }
  // The root needs none, unless it is all there is.
  if (nodes_.size() == 2) without_call_frame_.reset();
  if (!parent && (StringOf(name) == "(root)" || (is_first && StringOf(name).empty()))) {
    return absl::OkStatus();
  }
  std::optional<std::string_view> library;
  if (MemberOf(json, "native").IsTrue()) library = StringOf(MemberOf(json, "library"));
  node.function = AddFunction(call_frame, library, base);
  node.state = StateOfLeaf(builder_.partial()[*node.function].kind);
  AddCounts(json, node);
  return absl::OkStatus();
}

FunctionId NodeTree::AddFunction(const JsonValue& call_frame,
                                 std::optional<std::string_view> library, int base) {
  Profile::Script script;
  if (!scripts_.empty()) {
    const auto known =
        scripts_.find(IntegerOrDigitsOf(MemberOf(call_frame, "scriptId")).value_or(0));
    if (known != scripts_.end()) script = known->second;
  }
  return AddCallFrame(builder_, call_frame, std::move(script), library, base);
}

void NodeTree::AddCounts(const JsonValue& json, Node& node) {
  const JsonValue::ConstArray lines = ArrayOf(json, "positionTicks");
  const JsonValue& tiers = MemberOf(json, "tierTicks");
  if (lines.Empty() && !tiers.IsObject()) return;
  deals_counts_ = true;
  node.counts = std::make_unique<Counts>();
  for (const JsonValue& entry : lines) {
    node.counts->lines.Add(PositionOf(MemberOf(entry, "line"), /*base=*/1),
                           IntegerOf(MemberOf(entry, "ticks")));
  }
  for (const Tier tier : {Tier::kInterpreted, Tier::kBaseline, Tier::kOptimized}) {
    node.counts->tiers.Add(tier, IntegerOf(MemberOf(tiers, TierName(tier))));
  }
}

NodeTree::Node* NodeTree::Find(NodeId id) {
  const auto it = indexes_.find(id);
  return it == indexes_.end() ? nullptr : &nodes_[it->second];
}

std::optional<FunctionId> NodeTree::FunctionOf(NodeId id) const {
  const auto it = indexes_.find(id);
  return it == indexes_.end() ? std::nullopt : nodes_[it->second].function;
}

absl::Status NodeTree::Link(bool whole) {
  for (const auto& [parent, id] : std::exchange(child_links_, {})) {
    Node* child = Find(id);
    if (child == nullptr) {
      if (whole) return BadNode("child ", id, " is not a node");
    } else if (std::exchange(child->parent, parent).value_or(parent) != parent) {
      return BadNode("node ", id, " has two parents");
    }
  }
  std::vector<Node*> path;  // From a node towards the root, as far as the callers are unknown.
  for (Node& start : nodes_) {
    Node* node = &start;
    StackId stack = StackId::kEmpty;
    while (node != nullptr && !node->caller) {
      path.push_back(node);
      if (!node->parent) break;
      const NodeId parent = *node->parent;
      if (path.size() > nodes_.size()) return BadNode("node ", parent, " is in a cycle");
      node = Find(parent);
      // Some tools give the root a parent of 0 or -1.
      if (node != nullptr || parent <= NodeId{0}) continue;
      if (whole) return BadNode("parent ", parent, " is not a node");
      const FunctionId mark = builder_.AddFunction({"(frames omitted)", FunctionKind::kOther});
      stack = builder_.AddStack(StackId::kEmpty, builder_.AddFrame({mark}));
    }
    for (; !path.empty(); path.pop_back()) {
      if (node != nullptr && node->caller)
        stack = StackOf(*node, Tier::kNone, kNoPosition, kNoPosition);
      node = path.back();
      node->caller = stack;
    }
  }
  if (without_call_frame_) return BadNode("node ", *without_call_frame_, " has no \"callFrame\"");
  return absl::OkStatus();
}

StackId NodeTree::StackOf(Node& node, Tier tier, int line, int column) {
  if (!node.function) return StackId::kEmpty;
  if (node.stack == StackId::kEmpty ||
      std::tie(tier, line, column) !=
          std::tie(node.frame.tier, node.frame.line, node.frame.column)) {
    node.frame = {*node.function, tier, line, column};
    node.stack = builder_.AddStack(*node.caller, builder_.AddFrame(node.frame));
  }
  return node.stack;
}

Profile::Sample NodeTree::SampleOf(Node& node, int line, int column, uint16_t ticks) {
  Tier tier = Tier::kNone;
  if (node.counts) {
    tier = node.counts->tiers.Deal(ticks);
    if (line == kNoPosition) line = node.counts->lines.Deal(ticks);
  }
  return {.stack = StackOf(node, tier, line, column), .state = node.state, .ticks = ticks};
}

std::optional<Profile::Sample> NodeTree::NextSample(NodeId id, int line, int column) {
  Node* node = Find(id);
  if (node == nullptr) return std::nullopt;
  return SampleOf(*node, line, column, 1);
}

std::vector<Profile::Sample> NodeTree::SamplesOfHitCounts() {
  std::vector<Profile::Sample> samples;
  for (Node& node : nodes_) {
    for (int64_t left = node.hit_count; left > 0; left -= samples.back().ticks) {
      int64_t ticks = std::min<int64_t>(left, UINT16_MAX);
      if (node.counts)
        ticks = std::min({ticks, node.counts->lines.run(), node.counts->tiers.run()});
      samples.push_back(SampleOf(node, kNoPosition, kNoPosition, ticks));
    }
  }
  return samples;
}

}  // namespace tickvm::exporter
