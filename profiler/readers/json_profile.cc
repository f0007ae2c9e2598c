#include "profiler/readers/json_profile.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "profiler/io/json.h"
#include "profiler/io/json_scanner.h"
#include "profiler/readers/cpuprofile_reader.h"
#include "profiler/readers/heapprofile_reader.h"
#include "profiler/readers/other_formats.h"
#include "profiler/readers/trace_reader.h"

namespace tickvm::exporter {
namespace {

bool IsCpuProfile(const JsonValue& json) {
  const JsonValue& nodes = MemberOf(json, "nodes");
  // A heap snapshot has nodes too, which are numbers.
  if (nodes.IsArray()) return nodes.Empty() || !nodes[0].IsNumber();
  return MemberOf(json, "head").IsObject();
}

// A trace's members are streamed to a TraceReader, and a .cpuprofile's gathered in a document.
class JsonProfileReader {
 public:
  JsonProfileReader(InputFile& input, const JsonProfileOptions& options)
      : input_(input), options_(options), scanner_(input), trace_(scanner_, options.timeline) {}

  absl::StatusOr<Profile> Read() && {
    const bool is_array = scanner_.Peek() == '[';
    absl::Status status =
        is_array
            ? TakeEvents()
            : scanner_.ForEachMember([this](const std::string& key) { return TakeMember(key); });
    if (status.ok() && scanner_.Peek()) status = scanner_.Expected("the end of the file");
    if (status.ok()) status = input_.status();

    if (is_trace_ || trace_.saw_events()) {
      if (!status.ok() && !absl::IsDataLoss(status)) return status;
      // The format lets an array of events go without its closing bracket.
      if (!status.ok() && (!is_array || event_was_cut_) && options_.warn) {
        options_.warn(
            absl::StrCat(input_.name(), ": the trace ends early; the rest of it is used"));
      }
      return std::move(trace_).Finish();
    }
    if (!status.ok()) return status;
    // The protocol's reply to Profiler.stop wraps a profile once, or with its envelope twice.
    const JsonValue* const places[] = {&gathered_, &MemberOf(gathered_, "profile"),
                                       &MemberOf(MemberOf(gathered_, "result"), "profile")};
    for (const JsonValue* json : places) {
      if (IsHeapProfile(*json)) return ReadHeapProfile(*json);
      if (IsCpuProfile(*json)) return ReadCpuProfile(*json);
    }
    return RefuseFormat("a JSON file with no \"nodes\" or \"traceEvents\"");
  }

 private:
  absl::Status TakeEvents() {
    return scanner_.ForEachElement([this] {
      const bool has_more = scanner_.Peek().has_value();
      absl::Status status = trace_.TakeEvent();
      event_was_cut_ = has_more && !status.ok();
      return status;
    });
  }

  absl::Status TakeMember(const std::string& key) {
    constexpr size_t kKeysToNameBy = 100;
    if (keys_.size() < kKeysToNameBy && !is_trace_ && !IsCpuProfile(gathered_)) {
      keys_.push_back(key);
      if (const std::string_view name = NameOfJsonFormat(keys_); !name.empty()) {
        return RefuseFormat(name);
      }
    }
    if (key == "traceEvents" && scanner_.Peek() == '[') {
      is_trace_ = true;
      return TakeEvents();
    }
    if (key == "stackFrames" && scanner_.Peek() == '{') {
      is_trace_ = true;
      return scanner_.ForEachMember(
          [this](const std::string& id) { return trace_.TakeStackFrame(id); });
    }
    if (key == "samples" && !IsHeapProfile(gathered_) && scanner_.NextIsArrayOfObjects()) {
      return scanner_.ForEachElement([this] { return trace_.TakeSample(); });
    }
    constexpr std::string_view kGathered[] = {"nodes",      "head",      "samples", "timeDeltas",
                                              "timestamps", "startTime", "endTime", "tickvm",
                                              "profile",    "result"};
    if (std::find(std::begin(kGathered), std::end(kGathered), key) == std::end(kGathered)) {
      return scanner_.SkipValue();
    }
    rapidjson::Document::AllocatorType& allocator = gathered_.GetAllocator();
    rapidjson::Document value(&allocator);
    absl::Status status = scanner_.TakeValue();
    if (status.ok()) status = ParseJson(scanner_.value(), value, scanner_.value_offset());
    gathered_.AddMember(JsonValue(key.data(), key.size(), allocator), value.Move(), allocator);
    return status;
  }

  InputFile& input_;
  const JsonProfileOptions& options_;
  JsonScanner scanner_;
  TraceReader trace_;
  rapidjson::Document gathered_{rapidjson::kObjectType};
  std::vector<std::string> keys_;
  bool is_trace_ = false;
  bool event_was_cut_ = false;
};

}  // namespace

bool HoldsJson(const InputFile& input) {
  constexpr std::string_view kSpace = " \t\r\n";
  const std::string_view text = input.Peek();
  const size_t first = text.find_first_not_of(kSpace);
  if (first == text.npos || (text[first] != '{' && text[first] != '[')) return false;
  // Folded stacks may start with "[unknown]".
  const size_t second = text.find_first_not_of(kSpace, first + 1);
  return text[first] == '{' || second == text.npos || !absl::ascii_isalpha(text[second]);
}

absl::StatusOr<Profile> ReadJsonProfile(InputFile& input, const JsonProfileOptions& options) {
  absl::StatusOr<Profile> profile = JsonProfileReader(input, options).Read();
  if (profile.ok() || profile.status() == input.status()) return profile;
  return absl::InvalidArgumentError(absl::StrCat(input.name(), ": ", profile.status().message()));
}

}  // namespace tickvm::exporter
