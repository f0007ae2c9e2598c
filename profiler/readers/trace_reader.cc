#include "profiler/readers/trace_reader.h"

#include <algorithm>
#include <optional>

#include "absl/strings/str_cat.h"
#include "profiler/readers/other_formats.h"
#include "profiler/readers/sample_timer.h"

namespace tickvm::exporter {
namespace {

// Most events fit in this, and so are parsed without allocating.
constexpr size_t kParseBufferSize = 256 << 10;
constexpr uint64_t kShallowDepth = 32;

// Ids are strings such as "0x1", or numbers.
std::string IdOfEvent(const JsonValue& event) {
  const JsonValue& local = MemberOf(MemberOf(event, "id2"), "local");
  const JsonValue& id = local.IsNull() ? MemberOf(event, "id") : local;
  return id.IsString() ? std::string(StringOf(id)) : std::to_string(IntegerOf(id).value_or(0));
}

}  // namespace

TraceReader::TraceReader(JsonScanner& scanner, bool timeline)
    : scanner_(scanner), timeline_(timeline), parse_buffer_(kParseBufferSize) {}

absl::Status TraceReader::ParseValue(const std::function<absl::Status(const JsonValue&)>& use) {
  rapidjson::MemoryPoolAllocator<> allocator(parse_buffer_.data(), parse_buffer_.size());
  rapidjson::Document document(&allocator);
  const uint64_t offset = scanner_.value_offset();
  const absl::Status status =
      scanner_.value_depth() <= kShallowDepth
          ? ParseShallowJson(text_.assign(scanner_.value()), document, offset)
          : ParseJson(scanner_.value(), document, offset);
  return status.ok() ? use(document) : status;
}

absl::Status TraceReader::TakeEvent() {
  if (absl::Status status = scanner_.TakeValue(); !status.ok()) return status;
  if (!saw_events_) saw_events_ = !scanner_.StringMember("ph").empty();
  const std::string_view name = scanner_.StringMember("name");
  if (name == "ProfileChunk" || name == "Profile" || name == "CpuProfile") {
    return ParseValue([&](const JsonValue& event) { return AddProfileEvent(name, event); });
  }
  if (name == "thread_name" || name == "process_name") {
    return ParseValue([&](const JsonValue& event) {
      const TraceThread thread = TraceThread::Of(event);
      (name == "thread_name" ? thread_names_[thread] : process_names_[thread.process]) =
          StringOf(MemberOf(MemberOf(event, "args"), "name"));
      return absl::OkStatus();
    });
  }
  const bool is_gc = name == "MinorGC" || name == "MajorGC";
  if (timeline_ && (is_gc || scanner_.StringMember("cat") == "blink.user_timing")) {
    return ParseValue([&](const JsonValue& event) {
      AddMarkerEvent(StringOf(MemberOf(event, "name")),
                     is_gc ? FunctionKind::kGc : FunctionKind::kOther, event);
      return absl::OkStatus();
    });
  }
  return absl::OkStatus();
}

absl::Status TraceReader::TakeSample() {
  if (absl::Status status = scanner_.TakeValue(); !status.ok()) return status;
  return ParseValue([&](const JsonValue& sample) { return hermes_.AddSample(sample); });
}

absl::Status TraceReader::TakeStackFrame(const std::string& id) {
  if (absl::Status status = scanner_.TakeValue(); !status.ok()) return status;
  return ParseValue([&](const JsonValue& frame) {
    hermes_.AddStackFrame(id, frame);
    return absl::OkStatus();
  });
}

absl::Status TraceReader::AddProfileEvent(std::string_view name, const JsonValue& event) {
  const JsonValue& data = MemberOf(MemberOf(event, "args"), "data");
  // A page may give one of these names to a measure of its own.
  if (!data.IsObject() || StringOf(MemberOf(event, "cat")) == "blink.user_timing") {
    return absl::OkStatus();
  }
  const TraceThread thread = TraceThread::Of(event);
  const size_t number = name == "CpuProfile" ? profiles_.size() + 1 : 0;
  ChunkedProfile& profile =
      profiles_.try_emplace({thread.process, IdOfEvent(event), number}, builder_, thread)
          .first->second;
  const int64_t microseconds = IntegerOrDigitsOf(MemberOf(event, "ts")).value_or(0);
  if (name != "Profile") return profile.AddChunk(microseconds, data);
  profile.Start(thread, IntegerOf(MemberOf(data, "startTime")).value_or(microseconds));
  return absl::OkStatus();
}

void TraceReader::AddMarkerEvent(std::string_view name, FunctionKind kind, const JsonValue& event) {
  const std::optional<Nanoseconds> time = CheckedTime(IntegerOrDigitsOf(MemberOf(event, "ts")));
  if (!time) return;
  const TraceThread thread = TraceThread::Of(event);
  const std::string_view phase = StringOf(MemberOf(event, "ph"));
  const std::tuple key(thread, std::string(name), IdOfEvent(event));
  if (phase == "E" || phase == "e") {
    if (const auto open = open_markers_.extract(key)) {
      Profile::Marker& marker = markers_[open.mapped()].marker;
      marker.end = std::max(marker.start, *time);
    }
    return;
  }
  if (phase == "B" || phase == "b") open_markers_[key] = markers_.size();
  const Nanoseconds length = CheckedTime(IntegerOf(MemberOf(event, "dur"))).value_or(Nanoseconds());
  markers_.push_back({thread,
                      {.name = std::string(name),
                       .start = *time,
                       .end = *time + std::max(length, Nanoseconds::zero()),
                       .kind = kind}});
}

TrackId TraceReader::TrackOf(TraceThread thread) {
  const auto [track, is_new] = tracks_.try_emplace(thread);
  if (!is_new) return track->second;
  std::string name = thread_names_[thread];
  if (name.empty()) name = "thread";
  std::string process = process_names_[thread.process];
  if (process.empty()) process = "process";
  return track->second = builder_.AddTrack(
             absl::StrCat(name, " ", thread.thread, " (", process, " ", thread.process, ")"),
             thread.thread);
}

// Two profilers may have sampled one thread at once, as under `node --cpu-prof` with tracing on.
// The earlier one then speaks for the time that they share.
absl::Status TraceReader::FinishProfiles(SampleTimer& timer) {
  std::multimap<std::pair<TraceThread, int64_t>, decltype(profiles_)::iterator> in_order;
  for (auto it = profiles_.begin(); it != profiles_.end(); ++it) {
    if (!it->second.has_samples()) continue;
    in_order.emplace(std::pair(it->second.thread(), it->second.start_microseconds()), it);
  }
  std::map<TraceThread, Nanoseconds> covered_until;
  for (const auto& [key, profile] : in_order) {
    const TraceThread thread = key.first;
    Nanoseconds& until = covered_until.try_emplace(thread, Nanoseconds::min()).first->second;
    if (absl::Status status = profile->second.Finish(timer, TrackOf(thread), until); !status.ok()) {
      return status;
    }
    profiles_.erase(profile);
  }
  return absl::OkStatus();
}

absl::StatusOr<Profile> TraceReader::Finish() && {
  Profile::Info& info = builder_.info();
  info.clock = SampleClock::kWall;
  // The builder widens this to the first sample.
  info.start = Nanoseconds::max();
  SampleTimer timer(builder_, timeline_);
  absl::Status status = hermes_.Finish(timer, [&](TraceThread thread) { return TrackOf(thread); });
  if (status.ok()) status = FinishProfiles(timer);
  if (!status.ok()) return status;
  if (builder_.partial().samples().empty()) {
    return RefuseFormat(
        "a trace with no JavaScript samples (record it with DevTools' Performance panel, or with "
        "the category disabled-by-default-v8.cpu_profiler)");
  }
  timer.Finish();
  if (tracks_.begin()->first.process == tracks_.rbegin()->first.process) {
    info.process_id = tracks_.begin()->first.process;
  }
  for (HeldMarker& held : markers_) {
    const auto track = tracks_.find(held.thread);
    if (track == tracks_.end()) continue;
    held.marker.track = track->second;
    builder_.AddMarker(std::move(held.marker));
  }
  return std::move(builder_).Build();
}

}  // namespace tickvm::exporter
