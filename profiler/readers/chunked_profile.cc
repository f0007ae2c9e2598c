#include "profiler/readers/chunked_profile.h"

#include <algorithm>
#include <protozero/buffer_string.hpp>
#include <protozero/varint.hpp>
#include <utility>

#include "absl/strings/str_cat.h"

namespace tickvm::exporter {

void ChunkedProfile::Start(TraceThread thread, int64_t microseconds) {
  thread_ = thread;
  start_microseconds_ = microseconds;
}

absl::Status ChunkedProfile::AddChunk(int64_t microseconds, const JsonValue& data) {
  const JsonValue& part = MemberOf(data, "cpuProfile");
  if (absl::Status status = tree_.AddNodes(ArrayOf(part, "nodes")); !status.ok()) return status;
  if (!start_microseconds_) start_microseconds_ = IntegerOf(MemberOf(part, "startTime"));

  const JsonValue::ConstArray ids = ArrayOf(part, "samples");
  const JsonValue::ConstArray deltas =
      ArrayOf(MemberOf(data, "timeDeltas").IsArray() ? data : part, "timeDeltas");
  if (ids.Size() != deltas.Size()) {
    return absl::InvalidArgumentError(absl::StrCat("a profile in the trace has a chunk of ",
                                                   ids.Size(), " samples with ", deltas.Size(),
                                                   " timeDeltas"));
  }
  if (ids.Empty()) return absl::OkStatus();
  const JsonValue::ConstArray lines = ArrayOf(data, "lines");
  const JsonValue::ConstArray columns = ArrayOf(data, "columns");
  Chunk chunk = {.microseconds = microseconds,
                 .has_lines = lines.Size() == ids.Size(),
                 .has_columns = columns.Size() == ids.Size()};
  const auto add = [&](int64_t number) {
    protozero::add_varint_to_buffer(&chunk.samples, protozero::encode_zigzag64(number));
  };
  for (rapidjson::SizeType i = 0; i < ids.Size(); ++i) {
    const std::optional<int64_t> delta = IntegerOf(deltas[i]);
    if (!delta) return absl::InvalidArgumentError("a profile in the trace has a bad time delta");
    add(static_cast<int64_t>(NodeTree::IdOf(ids[i])));
    add(*delta);
    if (chunk.has_lines) add(PositionOf(lines[i], /*base=*/1));
    if (chunk.has_columns) add(PositionOf(columns[i], /*base=*/1));
  }
  chunk.samples.shrink_to_fit();
  chunks_.push_back(std::move(chunk));
  return absl::OkStatus();
}

int64_t ChunkedProfile::start_microseconds() const {
  return start_microseconds_.value_or(
      std::ranges::min_element(chunks_, {}, &Chunk::microseconds)->microseconds);
}

absl::Status ChunkedProfile::Finish(SampleTimer& timer, TrackId track, Nanoseconds& covered_until) {
  // A trace whose buffer wrapped around has lost its first chunks, and the nodes in them.
  if (absl::Status status = tree_.Link(/*whole=*/false); !status.ok()) return status;
  std::stable_sort(chunks_.begin(), chunks_.end(),
                   [](const Chunk& a, const Chunk& b) { return a.microseconds < b.microseconds; });
  Profile::Info& info = builder_.info();
  info.facts.caller_lines = false;
  if (tree_.deals_counts()) info.facts.lines_by_sample = false;

  const Nanoseconds first_wanted = covered_until;
  int64_t microseconds = start_microseconds();
  for (Chunk& chunk : chunks_) {
    const std::string bytes = std::move(chunk.samples);
    const char* const end = bytes.data() + bytes.size();
    for (const char* next = bytes.data(); next != end;) {
      const auto take = [&] {
        return protozero::decode_zigzag64(protozero::decode_varint(&next, end));
      };
      const NodeTree::NodeId node{take()};
      const std::optional<Nanoseconds> time = CheckedTime(microseconds += take());
      if (!time) return absl::InvalidArgumentError("a time in the trace is out of range");
      const int line = chunk.has_lines ? static_cast<int>(take()) : kNoPosition;
      const int column = chunk.has_columns ? static_cast<int>(take()) : kNoPosition;
      std::optional<Profile::Sample> sample = tree_.NextSample(node, line, column);
      if (*time < first_wanted) continue;
      covered_until = std::max(covered_until, *time);
      if (!sample) {
        const FunctionId unknown = builder_.AddFunction({"(unknown)", FunctionKind::kOther});
        sample = {.stack = builder_.AddStack(StackId::kEmpty, builder_.AddFrame({unknown})),
                  .state = VmState::kOther};
        ++info.unresolved_ticks;
      }
      sample->time = *time;
      sample->track = track;
      timer.Add(*sample);
    }
  }
  timer.EndThread();
  return absl::OkStatus();
}

}  // namespace tickvm::exporter
