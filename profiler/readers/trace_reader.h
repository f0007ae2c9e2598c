// Makes a profile of the JavaScript samples in a trace: V8's, which come in events, and Hermes's,
// which come beside them. A trace's parts may come in any order, so samples are held in a few bytes
// each until the end. All else in the trace is passed over without being parsed.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "profiler/io/json.h"
#include "profiler/io/json_scanner.h"
#include "profiler/readers/chunked_profile.h"
#include "profiler/readers/hermes_samples.h"
#include "tickvm/profile_builder.h"

namespace tickvm::exporter {

class TraceReader {
 public:
  // Without a `timeline`, markers are left out and samples summed.
  TraceReader(JsonScanner& scanner, bool timeline);

  // Each takes the scanner's next value: an element of "traceEvents" or of "samples", or a member
  // of "stackFrames".
  absl::Status TakeEvent();
  absl::Status TakeSample();
  absl::Status TakeStackFrame(const std::string& id);

  bool saw_events() const { return saw_events_; }

  absl::StatusOr<Profile> Finish() &&;

 private:
  struct HeldMarker {
    TraceThread thread;
    Profile::Marker marker;
  };

  absl::Status ParseValue(const std::function<absl::Status(const JsonValue&)>& use);
  absl::Status AddProfileEvent(std::string_view name, const JsonValue& event);
  void AddMarkerEvent(std::string_view name, FunctionKind kind, const JsonValue& event);
  absl::Status FinishProfiles(SampleTimer& timer);
  TrackId TrackOf(TraceThread thread);

  JsonScanner& scanner_;
  const bool timeline_;
  bool saw_events_ = false;
  std::string text_;  // Of the value being parsed.
  std::vector<char> parse_buffer_;
  ProfileBuilder builder_;
  HermesSamples hermes_{builder_};
  // By process, id and, for a profile that is not in chunks, a number of its own.
  std::map<std::tuple<int64_t, std::string, size_t>, ChunkedProfile> profiles_;
  std::map<int64_t, std::string> process_names_;
  std::map<TraceThread, std::string> thread_names_;
  std::map<TraceThread, TrackId> tracks_;
  std::map<std::tuple<TraceThread, std::string, std::string>, size_t> open_markers_;
  std::vector<HeldMarker> markers_;
};

}  // namespace tickvm::exporter
