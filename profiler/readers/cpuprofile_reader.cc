// A .cpuprofile gives lines and tiers only as totals for each node. The reader deals them out to
// the node's samples in order, which keeps every total right.

#include <algorithm>
#include <climits>
#include <vector>

#include "absl/container/node_hash_map.h"
#include "absl/strings/str_cat.h"
#include "profiler/io/files.h"
#include "profiler/io/json.h"
#include "tickvm/export.h"
#include "tickvm/profile_builder.h"

namespace tickvm::exporter {
namespace {

// Times in microseconds stay below this, so sums of a few fit in Nanoseconds. It is 71 years.
constexpr int64_t kMaxMicroseconds = int64_t{1} << 51;

// Hands out each value as many times as it was counted, and then the default.
template <typename T>
class TickDealer {
 public:
  void Add(T value, std::optional<int64_t> ticks) {
    if (ticks > 0) counts_.push_back({value, *ticks});
  }

  T Deal() {
    if (next_ == counts_.size()) return T{};
    const T value = counts_[next_].first;
    if (--counts_[next_].second == 0) ++next_;
    return value;
  }

 private:
  std::vector<std::pair<T, int64_t>> counts_;
  size_t next_ = 0;
};

// A line or column counted from `base`, as one counted from 1.
int PositionOf(const JsonValue& value, int base) {
  const int64_t position = IntegerOf(value).value_or(-1) - base + 1;
  return position > 0 && position < INT_MAX ? static_cast<int>(position) : kNoPosition;
}

FunctionKind KindOfCallFrame(std::string_view name, std::string_view url) {
  if (!url.empty() || name.empty()) return FunctionKind::kScript;
  if (name == "(garbage collector)") return FunctionKind::kGc;
  if (name == "(compiler)") return FunctionKind::kCompiler;
  if (name == "(idle)") return FunctionKind::kIdle;
  if (name.starts_with("RegExp: ")) return FunctionKind::kRegExp;
  return name.starts_with('(') ? FunctionKind::kOther : FunctionKind::kBuiltin;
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

class CpuProfileReader {
 public:
  absl::StatusOr<Profile> Read(const JsonValue& root) && {
    if (ArrayOf(root, "nodes").Empty()) return Bad("it has no \"nodes\"");
    if (!MemberOf(root, "samples").IsArray()) return Bad("it has no \"samples\"");
    absl::Status status = ReadNodes(ArrayOf(root, "nodes"));
    if (status.ok()) status = ReadSamples(root);
    if (!status.ok()) return status;
    return std::move(builder_).Build();
  }

 private:
  struct Node {
    const JsonValue* json = nullptr;
    std::vector<int64_t> children;
    bool reached = false;
    StackId caller = StackId::kEmpty;
    std::optional<FunctionId> function;  // Empty for the root.
    TickDealer<int> lines;
    TickDealer<Tier> tiers;
  };

  static absl::Status Bad(const auto&... cause) {
    return absl::InvalidArgumentError(absl::StrCat("not a valid .cpuprofile: ", cause...));
  }

  static int64_t IdOf(const JsonValue& value) { return IntegerOf(value).value_or(-1); }

  absl::Status ReadNodes(JsonValue::ConstArray list) {
    for (const JsonValue& json : list) {
      const int64_t id = IdOf(MemberOf(json, "id"));
      Node& node = nodes_[id];
      if (id < 0 || node.json) return Bad("a node's id is missing or repeated: ", id);
      node.json = &json;
      for (const JsonValue& child : ArrayOf(json, "children")) node.children.push_back(IdOf(child));
      // Profiles cut from Chrome's traces link the other way.
      const std::optional<int64_t> parent = IntegerOf(MemberOf(json, "parent"));
      if (parent && !MemberOf(list[0], "children").IsArray()) {
        nodes_[*parent].children.push_back(id);
      }
    }

    const int64_t root = IdOf(MemberOf(list[0], "id"));
    std::vector<std::pair<int64_t, StackId>> pending = {{root, StackId::kEmpty}};
    while (!pending.empty()) {
      const auto [id, caller] = pending.back();
      pending.pop_back();
      Node& node = nodes_[id];
      if (!node.json) return Bad("child ", id, " is not a node");
      if (node.reached) return Bad("node ", id, " has two parents or is in a cycle");
      node.reached = true;
      node.caller = caller;
      if (id != root) Describe(node);
      if (node.children.empty()) continue;
      const StackId stack = StackOf(node, Tier::kNone, kNoPosition);
      for (const int64_t child : node.children) pending.emplace_back(child, stack);
    }
    return absl::OkStatus();
  }

  void Describe(Node& node) {
    const JsonValue& frame = MemberOf(*node.json, "callFrame");
    const std::string_view name = StringOf(MemberOf(frame, "functionName"));
    const std::string_view url = StringOf(MemberOf(frame, "url"));
    const bool is_native = MemberOf(*node.json, "native").IsTrue();
    node.function = builder_.AddFunction({
        .name = std::string(name),
        .kind = is_native ? FunctionKind::kNative : KindOfCallFrame(name, url),
        .script = builder_.AddScript(PathOfUrl(url)),
        .line = PositionOf(MemberOf(frame, "lineNumber"), /*base=*/0),
        .column = PositionOf(MemberOf(frame, "columnNumber"), /*base=*/0),
    });
    for (const JsonValue& entry : ArrayOf(*node.json, "positionTicks")) {
      node.lines.Add(PositionOf(MemberOf(entry, "line"), /*base=*/1),
                     IntegerOf(MemberOf(entry, "ticks")));
    }
    const JsonValue& tiers = MemberOf(*node.json, "tierTicks");
    for (const Tier tier : {Tier::kInterpreted, Tier::kBaseline, Tier::kOptimized}) {
      node.tiers.Add(tier, IntegerOf(MemberOf(tiers, std::string(TierName(tier)).c_str())));
    }
  }

  StackId StackOf(const Node& node, Tier tier, int line) {
    if (!node.function) return StackId::kEmpty;
    return builder_.AddStack(node.caller, builder_.AddFrame({*node.function, tier, line}));
  }

  absl::Status ReadSamples(const JsonValue& root) {
    const JsonValue::ConstArray ids = ArrayOf(root, "samples");
    const JsonValue::ConstArray deltas = ArrayOf(root, "timeDeltas");
    if (ids.Size() != deltas.Size()) {
      return Bad("it has ", ids.Size(), " samples but ", deltas.Size(), " timeDeltas");
    }
    int64_t time = IntegerOf(MemberOf(root, "startTime")).value_or(0);
    const int64_t end = IntegerOf(MemberOf(root, "endTime")).value_or(0);
    if (std::max(std::abs(time), std::abs(end)) > kMaxMicroseconds) {
      return Bad("startTime or endTime is out of range");
    }
    Profile::Info& info = builder_.info();
    info.clock = SampleClock::kWall;
    info.facts.caller_lines = info.facts.lines_by_sample = false;
    info.start = std::chrono::microseconds(time);
    info.end = std::chrono::microseconds(end);

    std::vector<Profile::Sample> samples;
    for (rapidjson::SizeType i = 0; i < ids.Size(); ++i) {
      const std::optional<int64_t> delta = IntegerOf(deltas[i]);
      if (!delta || std::abs(time += *delta) > kMaxMicroseconds) {
        return Bad("timeDeltas[", i, "] is not a time");
      }
      Node& node = nodes_[IdOf(ids[i])];
      if (!node.reached) return Bad("samples[", i, "] is not a node of the tree");
      samples.push_back({
          .time = std::chrono::microseconds(time),
          .stack = StackOf(node, node.tiers.Deal(), node.lines.Deal()),
          .state = node.function ? StateOfLeaf(builder_.partial()[*node.function].kind)
                                 : VmState::kOther,
      });
    }
    AddWithWeights(std::move(samples));
    return absl::OkStatus();
  }

  // A sample lasts until the next, as in DevTools. The interval is the median of those times.
  void AddWithWeights(std::vector<Profile::Sample> samples) {
    std::stable_sort(samples.begin(), samples.end(),
                     [](const auto& a, const auto& b) { return a.time < b.time; });
    std::vector<Nanoseconds> gaps;
    for (size_t i = 1; i < samples.size(); ++i) {
      samples[i - 1].weight = std::max(samples[i].time - samples[i - 1].time, Nanoseconds(1));
      gaps.push_back(samples[i - 1].weight);
    }
    if (!gaps.empty()) {
      const auto median = gaps.begin() + gaps.size() / 2;
      std::nth_element(gaps.begin(), median, gaps.end());
      builder_.info().interval = *median;
    }
    for (const Profile::Sample& sample : samples) builder_.AddSample(sample);
  }

  ProfileBuilder builder_;
  absl::node_hash_map<int64_t, Node> nodes_;
};

}  // namespace
}  // namespace tickvm::exporter

absl::StatusOr<tickvm::Profile> tickvm::ParseCpuProfile(std::string_view json) {
  rapidjson::Document document;
  if (absl::Status status = exporter::ParseJson(json, document); !status.ok()) return status;
  return exporter::CpuProfileReader().Read(document);
}
