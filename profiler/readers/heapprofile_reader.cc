#include "profiler/readers/heapprofile_reader.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "profiler/io/files.h"
#include "profiler/io/text.h"
#include "profiler/model/heap_samples.h"
#include "profiler/readers/node_tree.h"
#include "tickvm/export.h"
#include "tickvm/profile_builder.h"
#include "tickvm/status_macros.h"

namespace tickvm::exporter {
namespace {

absl::Status BadHeapProfile(const std::string& cause) {
  return absl::InvalidArgumentError("not a valid .heapprofile: " + cause);
}

// Null if the row is too short, or no array.
const JsonValue& CellOfRow(const JsonValue& row, rapidjson::SizeType column) {
  static const JsonValue null;
  return row.IsArray() && column < row.Size() ? row[column] : null;
}

// The entry of `table` that `index` names.
template <typename Id>
absl::StatusOr<Id> EntryAt(const std::vector<Id>& table, const JsonValue& index, const char* name) {
  const int64_t at = IntegerOf(index).value_or(-1);
  if (at >= 0 && at < std::ssize(table)) return table[at];
  return BadHeapProfile(absl::StrCat("it refers to ", name, " that it lacks"));
}

class HeapProfileReader {
 public:
  explicit HeapProfileReader(const JsonValue& root) : root_(root), own_(MemberOf(root, "tickvm")) {}

  absl::StatusOr<Profile> Read() && {
    TICKVM_TRY(own_.IsObject() ? ReadOwnFields() : ReadTree());
    return std::move(builder_).Build();
  }

 private:
  absl::Status Add(const Profile::Sample& sample, const JsonValue& size, uint64_t count) {
    constexpr int64_t kMaxBytes = int64_t{1} << 60;
    const int64_t bytes = IntegerOf(size).value_or(-1);
    if (bytes < 0) return BadHeapProfile("a size is missing or negative");
    if ((total_bytes_ += bytes) > kMaxBytes) return BadHeapProfile("its sizes are too large");
    AddHeapSamples(builder_, sample, bytes, std::max<uint64_t>(count, 1));
    return absl::OkStatus();
  }

  absl::Status ReadTree() {
    MeasureInBytes(builder_.info(), {.has_both_kinds = false});
    builder_.info().facts.caller_lines = false;
    absl::flat_hash_map<int64_t, uint64_t> sample_counts;
    for (const JsonValue& sample : ArrayOf(root_, "samples")) {
      if (const auto node = IntegerOf(MemberOf(sample, "nodeId"))) ++sample_counts[*node];
    }
    const JsonValue* const head = &MemberOf(root_, "head");
    std::vector<std::pair<const JsonValue*, StackId>> pending = {{head, StackId::kEmpty}};
    while (!pending.empty()) {
      auto [node, stack] = pending.back();
      pending.pop_back();
      if (node != head) {
        const JsonValue& call_frame = MemberOf(*node, "callFrame");
        if (!call_frame.IsObject()) return BadHeapProfile("a node has no \"callFrame\"");
        stack = builder_.AddStack(stack, builder_.AddFrame({AddCallFrame(builder_, call_frame)}));
      }
      const uint64_t count =
          std::exchange(sample_counts[IntegerOf(MemberOf(*node, "id")).value_or(-1)], 0);
      TICKVM_TRY(Add({.stack = stack, .is_alive = true}, MemberOf(*node, "selfSize"), count));
      for (const JsonValue& child : ArrayOf(*node, "children")) pending.emplace_back(&child, stack);
    }
    return absl::OkStatus();
  }

  absl::Status ReadOwnFields() {
    const std::optional<HeapKind> kind = ParseHeapKind(StringOf(MemberOf(own_, "kind")));
    if (!kind) return BadHeapProfile("its kind is neither live nor allocated");
    MeasureInBytes(builder_.info(), {.interval = CountOf(MemberOf(own_, "interval")),
                                     .kind = *kind,
                                     .has_both_kinds = MemberOf(own_, "hasBothKinds").IsTrue()});
    const std::vector<StackId> stacks = TICKVM_TRY(ReadStacks());
    std::vector<LabelSetId> label_sets;
    for (const JsonValue& set : ArrayOf(own_, "labelSets")) {
      std::vector<Label> labels;
      for (rapidjson::SizeType i = 0; CellOfRow(set, i).IsArray(); ++i) {
        labels.push_back({std::string(StringOf(CellOfRow(set[i], 0))),
                          std::string(StringOf(CellOfRow(set[i], 1)))});
      }
      label_sets.push_back(builder_.AddLabels(std::move(labels)));
    }
    for (const JsonValue& row : ArrayOf(own_, "samples")) {
      Profile::Sample sample;
      sample.stack = TICKVM_TRY(EntryAt(stacks, CellOfRow(row, 0), "a stack"));
      sample.labels = TICKVM_TRY(EntryAt(label_sets, CellOfRow(row, 1), "a set of labels"));
      sample.object_size = CountOf(CellOfRow(row, 4));
      sample.is_alive = CellOfRow(row, 5).IsTrue();
      sample.is_earlier = !CellOfRow(row, 6).IsTrue();
      TICKVM_TRY(Add(sample, CellOfRow(row, 2),
                     std::min<uint64_t>(CountOf(CellOfRow(row, 3)), UINT16_MAX)));
    }
    return absl::OkStatus();
  }

  absl::StatusOr<std::vector<FunctionId>> ReadFunctions() {
    std::vector<ScriptId> scripts;
    for (const JsonValue& row : ArrayOf(own_, "scripts")) {
      Profile::Script script;
      script.url = PathOfUrl(StringOf(CellOfRow(row, 0)));
      script.version = static_cast<uint32_t>(CountOf(CellOfRow(row, 1)));
      if (CellOfRow(row, 2).IsUint()) script.checksum = CellOfRow(row, 2).GetUint();
      script.is_original = CellOfRow(row, 3).IsTrue();
      scripts.push_back(builder_.AddScript(script));
    }
    std::vector<FunctionId> functions;
    for (const JsonValue& row : ArrayOf(own_, "functions")) {
      const ScriptId script = TICKVM_TRY(EntryAt(scripts, CellOfRow(row, 2), "a script"));
      const auto kind = std::ranges::find(kFunctionKindNames, StringOf(CellOfRow(row, 1)));
      functions.push_back(builder_.AddFunction(
          {.name = std::string(StringOf(CellOfRow(row, 0))),
           .kind = kind == kFunctionKindNames.end()
                       ? FunctionKind::kOther
                       : static_cast<FunctionKind>(kind - kFunctionKindNames.begin()),
           .script = script,
           .line = PositionOf(CellOfRow(row, 3), /*base=*/1),
           .column = PositionOf(CellOfRow(row, 4), /*base=*/1)}));
    }
    return functions;
  }

  absl::StatusOr<std::vector<StackId>> ReadStacks() {
    const std::vector<FunctionId> functions = TICKVM_TRY(ReadFunctions());
    std::vector<FrameId> frames;
    for (const JsonValue& row : ArrayOf(own_, "frames")) {
      const FunctionId function = TICKVM_TRY(EntryAt(functions, CellOfRow(row, 0), "a function"));
      const uint64_t tier = CountOf(CellOfRow(row, 1));
      frames.push_back(builder_.AddFrame(
          {function, tier < kTierCount ? static_cast<Tier>(tier) : Tier::kNone,
           PositionOf(CellOfRow(row, 2), /*base=*/1), PositionOf(CellOfRow(row, 3), /*base=*/1)}));
    }
    std::vector<StackId> stacks = {StackId::kEmpty};
    for (const JsonValue& row : ArrayOf(own_, "stacks")) {
      const StackId caller = TICKVM_TRY(EntryAt(stacks, CellOfRow(row, 0), "a stack"));
      const FrameId frame = TICKVM_TRY(EntryAt(frames, CellOfRow(row, 1), "a frame"));
      stacks.push_back(builder_.AddStack(caller, frame));
    }
    return stacks;
  }

  static uint64_t CountOf(const JsonValue& value) {
    return std::max<int64_t>(IntegerOf(value).value_or(0), 0);
  }

  const JsonValue& root_;
  const JsonValue& own_;
  ProfileBuilder builder_;
  int64_t total_bytes_ = 0;
};

}  // namespace

bool IsHeapProfile(const JsonValue& root) {
  return MemberOf(MemberOf(root, "head"), "selfSize").IsNumber();
}

absl::StatusOr<Profile> ReadHeapProfile(const JsonValue& root) {
  if (!IsHeapProfile(root)) return BadHeapProfile("it has no \"head\" with a \"selfSize\"");
  return HeapProfileReader(root).Read();
}

}  // namespace tickvm::exporter

absl::StatusOr<tickvm::Profile> tickvm::ParseHeapProfile(std::string_view json) {
  rapidjson::Document document;
  TICKVM_TRY(exporter::ParseJson(json, document));
  return exporter::ReadHeapProfile(document);
}
