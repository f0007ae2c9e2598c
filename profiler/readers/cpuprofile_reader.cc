#include "profiler/readers/cpuprofile_reader.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "profiler/readers/heapprofile_reader.h"
#include "profiler/readers/node_tree.h"
#include "profiler/readers/own_fields.h"
#include "profiler/readers/sample_timer.h"
#include "tickvm/export.h"
#include "tickvm/profile_builder.h"

namespace tickvm::exporter {
namespace {

class CpuProfileReader {
 public:
  explicit CpuProfileReader(const JsonValue& root)
      : root_(root), head_(MemberOf(root, "head")), own_(root), tree_(builder_, own_.Scripts()) {}

  absl::StatusOr<Profile> Read() && {
    if (IsHeapProfile(root_)) return BadCpuProfile("it is a .heapprofile");
    if (!head_.IsObject() && ArrayOf(root_, "nodes").Empty()) {
      return BadCpuProfile("it has no \"nodes\"");
    }
    absl::Status status =
        head_.IsObject() ? tree_.AddNested(head_) : tree_.AddNodes(ArrayOf(root_, "nodes"));
    if (status.ok()) status = tree_.Link(/*whole=*/true);
    if (status.ok()) status = ReadSpan();
    if (status.ok()) status = HasSampleTimes() ? ReadTimedSamples() : ReadCounts();
    if (!status.ok()) return status;
    return std::move(builder_).Build();
  }

 private:
  // The nested layout gives seconds here, and microseconds everywhere else.
  std::optional<Nanoseconds> TimeOf(const char* name) const {
    const JsonValue& time = MemberOf(root_, name);
    if (!time.IsNumber()) return Nanoseconds::zero();
    const bool in_seconds = head_.IsObject() && !MemberOf(root_, "timeDeltas").IsArray();
    return CheckedTime(IntegerOf(JsonValue(time.GetDouble() * (in_seconds ? 1e6 : 1))));
  }

  absl::Status ReadSpan() {
    const std::optional<Nanoseconds> start = TimeOf("startTime");
    const std::optional<Nanoseconds> end = TimeOf("endTime");
    if (!start || !end) return BadCpuProfile("startTime or endTime is out of range");
    Profile::Info& info = builder_.info();
    info.clock = SampleClock::kWall;
    info.start = *start;
    info.end = *end;
    info.facts.caller_lines = false;
    info.facts.lines_by_sample = !tree_.deals_counts();
    return absl::OkStatus();
  }

  bool HasSampleTimes() const {
    if (ArrayOf(root_, "samples").Empty()) return false;
    return !head_.IsObject() || MemberOf(root_, "timeDeltas").IsArray() ||
           !ArrayOf(root_, "timestamps").Empty();
  }

  absl::Status ReadTimedSamples() {
    const JsonValue::ConstArray ids = ArrayOf(root_, "samples");
    const bool has_deltas = !MemberOf(root_, "timestamps").IsArray();
    const char* const key = has_deltas ? "timeDeltas" : "timestamps";
    const JsonValue::ConstArray times = ArrayOf(root_, key);
    // Some versions end their timestamps with the end of the last sample.
    if (has_deltas ? times.Size() != ids.Size() : times.Size() < ids.Size()) {
      return BadCpuProfile(
          absl::StrCat("it has ", ids.Size(), " samples but ", times.Size(), " ", key));
    }
    const bool is_own = own_.ReadTables(tree_, builder_);
    SampleTimer timer(builder_, /*timeline=*/true);
    TrackId track{};
    int64_t microseconds = builder_.info().start / std::chrono::microseconds(1);
    for (rapidjson::SizeType i = 0; i < ids.Size(); ++i) {
      const std::optional<int64_t> number = IntegerOf(times[i]);
      if (number) microseconds = (has_deltas ? microseconds : 0) + *number;
      const std::optional<Nanoseconds> time = CheckedTime(microseconds);
      if (!number || !time) return BadCpuProfile(absl::StrCat(key, "[", i, "] is not a time"));
      std::optional<Profile::Sample> sample = is_own ? own_.SampleAt(i) : std::nullopt;
      if (!sample) sample = tree_.NextSample(NodeTree::IdOf(ids[i]));
      if (!sample) return BadCpuProfile(absl::StrCat("samples[", i, "] is not a node of the tree"));
      sample->time = *time;
      if (is_own) own_.PlaceOnThread(i, *sample);
      // The nested layout rounds its start down to a second.
      if (i == 0 && !has_deltas) builder_.info().start = *time;
      if (std::exchange(track, sample->track) != sample->track) timer.EndThread();
      timer.Add(*sample);
    }
    timer.EndThread();
    timer.Finish();
    if (is_own) own_.ReadInfo(builder_.info());
    return absl::OkStatus();
  }

  // Each tick is taken for an equal share of the run.
  absl::Status ReadCounts() {
    constexpr int64_t kMaxTicks = int64_t{1} << 32;
    if (tree_.hit_count() > kMaxTicks) {
      return BadCpuProfile(absl::StrCat("its hit counts come to more than ", kMaxTicks));
    }
    if (tree_.hit_count() == 0) {
      if (MemberOf(root_, "samples").IsArray()) return absl::OkStatus();
      return BadCpuProfile("it has no \"samples\" and no hit counts");
    }
    Profile::Info& info = builder_.info();
    info.facts.timeline = false;
    if (info.end > info.start) info.interval = (info.end - info.start) / tree_.hit_count();
    Nanoseconds time = info.start;
    for (Profile::Sample& sample : tree_.SamplesOfHitCounts()) {
      sample.time = std::exchange(time, time + info.interval * sample.ticks);
      builder_.AddSample(sample);
    }
    return absl::OkStatus();
  }

  const JsonValue& root_;
  const JsonValue& head_;
  ProfileBuilder builder_;
  OwnFields own_;
  NodeTree tree_;
};

}  // namespace

absl::StatusOr<Profile> ReadCpuProfile(const JsonValue& root) {
  return CpuProfileReader(root).Read();
}

}  // namespace tickvm::exporter

absl::StatusOr<tickvm::Profile> tickvm::ParseCpuProfile(std::string_view json) {
  rapidjson::Document document;
  if (absl::Status status = exporter::ParseJson(json, document); !status.ok()) return status;
  return exporter::ReadCpuProfile(document);
}
