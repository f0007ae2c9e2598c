#include "profiler/readers/hermes_samples.h"

#include <string_view>
#include <utility>

#include "profiler/io/files.h"
#include "profiler/io/text.h"
#include "profiler/readers/node_tree.h"

namespace tickvm::exporter {

HermesSamples::NodeIndex HermesSamples::IndexOfNode(const std::string& id) {
  const auto [it, is_new] = indexes_.try_emplace(id, nodes_.size());
  if (is_new) nodes_.emplace_back();
  return it->second;
}

HermesSamples::NodeIndex HermesSamples::IndexOfNode(const JsonValue& id) {
  return IndexOfNode(id.IsString() ? std::string(StringOf(id))
                                   : std::to_string(IntegerOf(id).value_or(-1)));
}

absl::Status HermesSamples::AddSample(const JsonValue& json) {
  const JsonValue& node = MemberOf(json, "sf");
  if (node.IsNull()) return absl::OkStatus();
  const std::optional<Nanoseconds> time = CheckedTime(IntegerOrDigitsOf(MemberOf(json, "ts")));
  if (!time) return absl::InvalidArgumentError("a sample in the trace has no time, or a bad one");
  threads_[TraceThread::Of(json)].push_back({*time, IndexOfNode(node)});
  return absl::OkStatus();
}

void HermesSamples::AddStackFrame(const std::string& id, const JsonValue& json) {
  Node node = {.is_defined = true};
  if (const JsonValue& parent = MemberOf(json, "parent"); !parent.IsNull()) {
    node.parent = IndexOfNode(parent);
  }
  if (StringOf(MemberOf(json, "category")) != "root") node.frame = AddFrame(json);
  const NodeIndex index = IndexOfNode(id);
  nodes_[index] = node;
}

FrameId HermesSamples::AddFrame(const JsonValue& json) {
  std::string_view name = StringOf(MemberOf(json, "name"));
  const std::string_view category = StringOf(MemberOf(json, "category"));
  if (category == "Native")
    return builder_.AddFrame({builder_.AddFunction({std::string(name), FunctionKind::kBuiltin})});
  if (category == "Metadata") {
    // The VM is suspended, for a collection or by a debugger.
    const FunctionKind kind = name.starts_with("[GC") ? FunctionKind::kGc : FunctionKind::kOther;
    return builder_.AddFrame({builder_.AddFunction({std::string(name), kind})});
  }

  Profile::Function function;
  Profile::Frame frame;
  // With debug information the name is "name(url:line:column)", of the place that was running.
  if (const size_t open = name.find('('); open != name.npos && name.ends_with(')')) {
    std::string_view url = name.substr(open + 1, name.size() - open - 2);
    if (const std::optional<LineEntry> place = TakeLineAndColumn(url)) {
      function.script = builder_.AddScript(PathOfUrl(url));
      frame.line = place->line;
      frame.column = place->column;
      name = name.substr(0, open);
    }
  }
  function.name = name;
  function.line = PositionOf(MemberOf(json, "funcLine"), /*base=*/1);
  function.column = PositionOf(MemberOf(json, "funcColumn"), /*base=*/1);
  // Without it there are offsets in the bytecode, which source maps take for columns of line 1.
  if (const int address = PositionOf(MemberOf(json, "funcVirtAddr"), /*base=*/0)) {
    function.line = 1;
    function.column = address;
  }
  frame.function = builder_.AddFunction(std::move(function));
  return builder_.AddFrame(frame);
}

absl::StatusOr<StackId> HermesSamples::StackOf(NodeIndex index) {
  std::vector<NodeIndex> path;  // Towards the root, as far as the stacks are unknown.
  std::optional<NodeIndex> next = index;
  for (; next && !nodes_[*next].stack; next = nodes_[*next].parent) {
    if (!nodes_[*next].is_defined || path.size() == nodes_.size()) {
      return absl::InvalidArgumentError(
          "the trace's \"stackFrames\" lack a frame, or have a cycle");
    }
    path.push_back(*next);
  }
  StackId stack = next ? *nodes_[*next].stack : StackId::kEmpty;
  for (; !path.empty(); path.pop_back()) {
    Node& node = nodes_[path.back()];
    if (node.frame) stack = builder_.AddStack(stack, *node.frame);
    node.stack = stack;
  }
  return stack;
}

absl::Status HermesSamples::Finish(SampleTimer& timer,
                                   const std::function<TrackId(TraceThread)>& track_of) {
  const Profile& profile = builder_.partial();
  for (auto& [thread, samples] : threads_) {
    builder_.info().facts.starts_at_parameters = false;
    const TrackId track = track_of(thread);
    for (; !samples.empty(); samples.pop_front()) {
      const absl::StatusOr<StackId> stack = StackOf(samples.front().node);
      if (!stack.ok()) return stack.status();
      // Hermes goes on sampling while no script runs, and then finds only the root.
      const VmState state =
          *stack == StackId::kEmpty
              ? VmState::kIdle
              : StateOfLeaf(profile[profile[profile[*stack].frame].function].kind);
      timer.Add({.time = samples.front().time, .stack = *stack, .track = track, .state = state});
    }
    timer.EndThread();
  }
  return absl::OkStatus();
}

}  // namespace tickvm::exporter
