#include "profiler/readers/own_fields.h"

#include <algorithm>
#include <string>
#include <utility>

#include "profiler/readers/sample_timer.h"

namespace tickvm::exporter {
namespace {

const JsonValue& KnownVersion(const JsonValue& own) {
  static const JsonValue kNone;
  return IntegerOf(MemberOf(own, "version")) == 1 ? own : kNone;
}

// The number at `index`, if there is one from 0 to below `limit`; else 0.
int64_t NumberBelow(int64_t limit, JsonValue::ConstArray array, rapidjson::SizeType index) {
  const int64_t number = index < array.Size() ? IntegerOf(array[index]).value_or(0) : 0;
  return number >= 0 && number < limit ? number : 0;
}

}  // namespace

OwnFields::OwnFields(const JsonValue& root)
    : root_(root),
      own_(KnownVersion(MemberOf(root, "tickvm"))),
      sample_stacks_(ArrayOf(own_, "sampleStacks")),
      weights_(ArrayOf(own_, "sampleWeights")),
      states_(ArrayOf(own_, "sampleStates")),
      sample_labels_(ArrayOf(own_, "sampleLabels")) {}

NodeTree::Scripts OwnFields::Scripts() const {
  NodeTree::Scripts scripts;
  for (const JsonValue& json : ArrayOf(own_, "scripts")) {
    Profile::Script& script = scripts[IntegerOf(MemberOf(json, "id")).value_or(0)];
    script.version = IntegerOf(MemberOf(json, "version")).value_or(0);
    if (const JsonValue& crc = MemberOf(json, "crc32"); crc.IsUint())
      script.checksum = crc.GetUint();
    script.is_original = MemberOf(json, "original").IsTrue();
  }
  return scripts;
}

bool OwnFields::ReadTables(const NodeTree& tree, ProfileBuilder& builder) {
  const JsonValue::ConstArray ids = ArrayOf(root_, "samples");
  if (sample_stacks_.Size() != ids.Size() || !ReadStacks(tree, builder)) return false;
  const Profile& profile = builder.partial();
  for (rapidjson::SizeType i = 0; i < ids.Size(); ++i) {
    const StackId stack = stacks_[NumberBelow(std::ssize(stacks_), sample_stacks_, i)];
    if (stack == StackId::kEmpty) continue;
    if (tree.FunctionOf(NodeTree::IdOf(ids[i])) != profile[profile[stack].frame].function) {
      return false;
    }
  }
  ReadLabels(builder);
  return ReadThreads(builder);
}

bool OwnFields::ReadStacks(const NodeTree& tree, ProfileBuilder& builder) {
  std::vector<std::optional<FrameId>> frames;
  const JsonValue::ConstArray rows = ArrayOf(own_, "frames");
  for (rapidjson::SizeType i = 0; i + 3 < rows.Size(); i += 4) {
    std::optional<FrameId>& frame = frames.emplace_back();
    if (const std::optional<FunctionId> function = tree.FunctionOf(NodeTree::IdOf(rows[i]))) {
      frame = builder.AddFrame({*function, static_cast<Tier>(NumberBelow(kTierCount, rows, i + 1)),
                                PositionOf(rows[i + 2], 1), PositionOf(rows[i + 3], 1)});
    }
  }
  if (frames.empty()) return false;

  stacks_ = {StackId::kEmpty};
  const JsonValue::ConstArray pairs = ArrayOf(own_, "stacks");
  for (rapidjson::SizeType i = 0; i + 1 < pairs.Size(); i += 2) {
    const int64_t distance = NumberBelow(std::ssize(stacks_) + 1, pairs, i);
    if (distance == 0) return false;
    const std::optional<FrameId> frame = frames[NumberBelow(std::ssize(frames), pairs, i + 1)];
    stacks_.push_back(frame ? builder.AddStack(stacks_.end()[-distance], *frame) : StackId::kEmpty);
  }
  return true;
}

void OwnFields::ReadLabels(ProfileBuilder& builder) {
  label_sets_ = {LabelSetId::kEmpty};
  for (const JsonValue& set : ArrayOf(own_, "labelSets")) {
    std::vector<Label> labels;
    for (rapidjson::SizeType i = 0; set.IsArray() && i + 1 < set.Size(); i += 2) {
      labels.push_back({std::string(StringOf(set[i])), std::string(StringOf(set[i + 1]))});
    }
    label_sets_.push_back(builder.AddLabels(std::move(labels)));
  }
}

bool OwnFields::ReadThreads(ProfileBuilder& builder) {
  const JsonValue::ConstArray list = ArrayOf(own_, "threads");
  for (const JsonValue& json : list) {
    const std::optional<Nanoseconds> shift = CheckedTime(IntegerOf(MemberOf(json, "shift")));
    if (!shift) return false;
    threads_.push_back({TrackId{}, IntegerOf(MemberOf(json, "end")).value_or(0), *shift});
  }
  if (threads_.empty() || threads_.back().end != sample_stacks_.Size()) return false;
  for (rapidjson::SizeType i = 0; i < list.Size(); ++i) {
    threads_[i].track = builder.AddTrack(StringOf(MemberOf(list[i], "name")),
                                         IntegerOf(MemberOf(list[i], "id")).value_or(0));
  }
  return true;
}

std::optional<Profile::Sample> OwnFields::SampleAt(rapidjson::SizeType index) const {
  // An hour, so that the sum of millions cannot overflow.
  constexpr int64_t kMaxWeight = int64_t{3600} * 1'000'000;
  const StackId stack = stacks_[NumberBelow(std::ssize(stacks_), sample_stacks_, index)];
  if (stack == StackId::kEmpty) return std::nullopt;
  return Profile::Sample{
      .weight = std::chrono::microseconds(NumberBelow(kMaxWeight, weights_, index)),
      .stack = stack,
      .labels = label_sets_[NumberBelow(std::ssize(label_sets_), sample_labels_, index)],
      .state = static_cast<VmState>(NumberBelow(kVmStateCount, states_, index)),
  };
}

void OwnFields::PlaceOnThread(rapidjson::SizeType index, Profile::Sample& sample) {
  while (index >= threads_[thread_].end) ++thread_;
  sample.track = threads_[thread_].track;
  sample.time -= threads_[thread_].shift;
}

void OwnFields::ReadInfo(Profile::Info& info) const {
  const auto number = [&](const char* name) {
    return std::max<int64_t>(IntegerOf(MemberOf(own_, name)).value_or(0), 0);
  };
  if (StringOf(MemberOf(own_, "clock")) == "cpu") info.clock = SampleClock::kCpu;
  info.interval = std::min<Nanoseconds>(Nanoseconds(number("interval")), std::chrono::hours(1));
  info.end = info.start + CheckedTime(number("duration")).value_or(Nanoseconds::zero());
  info.process_id = number("pid");
  info.dropped_ticks = number("droppedTicks");
  info.unseen_cpu_time = CheckedTime(number("unseenCpuTime")).value_or(Nanoseconds::zero());
  for (const auto& name : ArrayOf(own_, "signalSources")) {
    if (const auto source = ParseSignalSource(StringOf(name))) info.sources.insert(*source);
  }
  info.facts.caller_lines = MemberOf(own_, "callerLines").IsTrue();
  info.facts.lines_by_sample = MemberOf(own_, "linesBySample").IsTrue();
  info.facts.inlined_frames = MemberOf(own_, "inlinedFrames").IsTrue();
  info.facts.starts_at_parameters = MemberOf(own_, "startsAtParameters").IsTrue();
}

}  // namespace tickvm::exporter
