// The Firefox Profiler's Gecko format, version 27. Each thread has tables of its own.

#include <initializer_list>
#include <vector>

#include "absl/strings/str_cat.h"
#include "profiler/io/files.h"
#include "profiler/io/json.h"
#include "profiler/model/ids.h"
#include "profiler/model/places.h"
#include "profiler/writers/formats.h"

namespace tickvm::exporter {
namespace {

constexpr int kGeckoVersion = 27;

// A frame's category is its FunctionKind, and its subcategory its Tier.
constexpr std::string_view kGeckoCategories = R"([
{"name":"JavaScript","color":"yellow",
 "subcategories":["Other","Interpreted","Baseline","Optimized"]},
{"name":"Built-in","color":"purple","subcategories":["Other"]},
{"name":"RegExp","color":"magenta","subcategories":["Other"]},
{"name":"Native","color":"blue","subcategories":["Other"]},
{"name":"GC","color":"orange","subcategories":["Other"]},
{"name":"Compiler","color":"green","subcategories":["Other"]},
{"name":"Idle","color":"transparent","subcategories":["Other"]},
{"name":"Other","color":"grey","subcategories":["Other"]}])";

constexpr std::string_view kGeckoMarkerSchema = R"([
{"name":"tickvm","tableLabel":"{marker.data.detail}",
 "display":["marker-chart","marker-table","timeline-overview"],
 "data":[{"key":"detail","label":"Detail","format":"string","searchable":true}]}])";

double InMilliseconds(Nanoseconds time) {
  return std::chrono::duration<double, std::milli>(time).count();
}

// Numbers, in order of first use, the entries of a profile's table that one thread needs.
template <typename Id>
class ThreadTable {
 public:
  explicit ThreadTable(size_t size) : rows_(size) {}

  std::optional<uint32_t> Find(Id id) const { return rows_[IndexOf(id)]; }

  uint32_t Add(Id id) {
    std::optional<uint32_t>& row = rows_[IndexOf(id)];
    if (!row) {
      row = ids_.size();
      ids_.push_back(id);
    }
    return *row;
  }

  void Clear() {
    for (const Id id : ids_) rows_[IndexOf(id)].reset();
    ids_.clear();
  }

  const std::vector<Id>& ids() const { return ids_; }

 private:
  std::vector<std::optional<uint32_t>> rows_;
  std::vector<Id> ids_;
};

// The interval, unless that would repeat samples more than a few million times.
Nanoseconds RepeatStep(const Profile& profile) {
  constexpr int64_t kMaxRepeats = 2'000'000;
  Nanoseconds step{};
  for (const Profile::Sample& sample : profile.samples()) {
    if (sample.weight >= 2 * profile.info().interval) step += sample.weight / kMaxRepeats;
  }
  return std::max(step, profile.info().interval);
}

class FirefoxWriter {
 public:
  FirefoxWriter(const Profile& profile, Output& out)
      : profile_(profile),
        json_(out),
        stacks_(profile.stacks().size()),
        frames_(profile.frames().size()),
        functions_(profile.functions().size()),
        repeat_step_(RepeatStep(profile)) {}

  void Write() {
    std::vector<Thread> threads(profile_.tracks().size());
    for (const auto& sample : profile_.samples()) {
      threads[IndexOf(sample.track)].samples.push_back(&sample);
    }
    for (const auto& marker : profile_.markers()) {
      threads[IndexOf(marker.track)].markers.push_back(&marker);
    }
    json_.Object([&] {
      json_.Object("meta", [&] { WriteMeta(); });
      for (const char* key : {"libs", "processes", "pausedRanges"}) json_.Array(key, [] {});
      json_.Array("threads", [&] {
        for (size_t i = 0; i < threads.size(); ++i)
          json_.Object([&] { WriteThread(i, threads[i]); });
      });
    });
  }

 private:
  struct Thread {
    std::vector<const Profile::Sample*> samples;
    std::vector<const Profile::Marker*> markers;
  };

  double Time(Nanoseconds time) const { return InMilliseconds(time - profile_.info().start); }

  static std::optional<int> Known(int position) {
    return position == kNoPosition ? std::nullopt : std::optional(position);
  }

  void WriteTable(std::string_view key, std::initializer_list<std::string_view> columns,
                  std::invocable auto write_rows) {
    json_.Object(key, [&] {
      json_.Object("schema", [&] {
        int index = 0;
        for (const std::string_view column : columns) json_.Field(column, index++);
      });
      json_.Array("data", write_rows);
    });
  }

  void WriteMeta() {
    const Profile::Info& info = profile_.info();
    json_.Field("version", kGeckoVersion);
    json_.Field("interval", InMilliseconds(info.interval));
    json_.Field("startTime", InMilliseconds(info.unix_start));
    json_.Field("shutdownTime", std::nullopt);
    json_.Field("product", info.title.empty() ? "tickvm" : info.title);
    json_.Field("presymbolicated", true);
    json_.Field("categories", JsonWriter::Raw{kGeckoCategories});
    json_.Field("markerSchema", JsonWriter::Raw{kGeckoMarkerSchema});
    json_.Field("sampleUnits",
                JsonWriter::Raw{R"({"time":"ms","eventDelay":"ms","threadCPUDelta":"ns"})"});
    for (const char* key : {"processType", "stackwalk", "debug", "gcpoison", "asyncstack"}) {
      json_.Field(key, 0);
    }
  }

  void WriteThread(size_t index, const Thread& thread) {
    const Profile::Track& track = profile_.tracks()[index];
    // The viewer takes the thread of this name for the process's own, and shows processName.
    json_.Field("name", index == 0 ? "GeckoMain" : track.name);
    json_.Field("processName", profile_.tracks()[0].name);
    json_.Field("processType", "default");
    tid_ = track.thread != 0 ? track.thread : index + 1;
    WriteThreadIds();
    json_.Field("registerTime", 0);
    json_.Field("unregisterTime", std::nullopt);

    stacks_.Clear();
    frames_.Clear();
    functions_.Clear();
    WriteSamples(thread);
    WriteMarkers(thread);
    WriteStacksAndFrames();
    json_.Array("stringTable", [&] {
      for (const Profile::Marker* marker : thread.markers) json_.Value(marker->name);
      for (const FunctionId function : functions_.ids()) json_.Value(Location(profile_[function]));
    });
  }

  void WriteThreadIds() {
    json_.Field("pid", profile_.info().process_id);
    json_.Field("tid", tid_);
  }

  void WriteSamples(const Thread& thread) {
    const bool has_cpu_time = profile_.info().clock == SampleClock::kCpu;
    std::vector<Nanoseconds> unwritten;  // By stack row. Negative if its samples were short.
    const auto write_rows = [&] {
      for (const Profile::Sample* sample : thread.samples) {
        const uint32_t stack = StackRow(sample->stack);
        if (has_cpu_time) {
          json_.Row(stack, Time(sample->time), 0, sample->weight.count());
          continue;
        }
        // The format has no weights, so a sample that stands for a long time is repeated.
        unwritten.resize(stacks_.ids().size());
        unwritten[stack] += sample->weight;
        Nanoseconds time = sample->time;
        do {
          json_.Row(stack, Time(time), 0);
          time += repeat_step_;
        } while ((unwritten[stack] -= repeat_step_) > repeat_step_ / 2 &&
                 time < sample->time + sample->weight);
      }
    };
    if (has_cpu_time) {
      WriteTable("samples", {"stack", "time", "eventDelay", "threadCPUDelta"}, write_rows);
    } else {
      WriteTable("samples", {"stack", "time", "eventDelay"}, write_rows);
    }
  }

  void WriteMarkers(const Thread& thread) {
    constexpr int kInstant = 0, kInterval = 1;
    first_function_string_ = 0;
    WriteTable("markers", {"name", "startTime", "endTime", "phase", "category", "data"}, [&] {
      for (const Profile::Marker* marker : thread.markers) {
        json_.Array([&] {
          json_.Value(first_function_string_++);
          json_.Value(Time(marker->start));
          json_.Value(Time(marker->end));
          json_.Value(marker->start == marker->end ? kInstant : kInterval);
          json_.Value(marker->kind);
          json_.Object([&] { WriteMarkerData(*marker); });
        });
      }
    });
  }

  void WriteMarkerData(const Profile::Marker& marker) {
    json_.Field("type", "tickvm");
    json_.Field("detail", marker.detail);
    if (marker.stack == StackId::kEmpty) return;
    json_.Object("stack", [&] {
      WriteThreadIds();
      WriteTable("markers", {}, [] {});
      WriteTable("samples", {"stack", "time"},
                 [&] { json_.Row(StackRow(marker.stack), Time(marker.start)); });
    });
  }

  // Gives rows to `stack` and, before it, to its callers.
  uint32_t StackRow(StackId stack) {
    for (StackId id = stack; id != StackId::kEmpty && !stacks_.Find(id); id = profile_[id].caller) {
      pending_.push_back(id);
    }
    for (; !pending_.empty(); pending_.pop_back()) stacks_.Add(pending_.back());
    return *stacks_.Find(stack);
  }

  void WriteStacksAndFrames() {
    WriteTable("stackTable", {"prefix", "frame"}, [&] {
      for (const StackId id : stacks_.ids()) {
        json_.Row(stacks_.Find(profile_[id].caller), frames_.Add(profile_[id].frame));
      }
    });
    WriteTable("frameTable",
               {"location", "relevantForJS", "innerWindowID", "implementation", "line", "column",
                "category", "subcategory"},
               [&] {
                 for (const FrameId id : frames_.ids()) WriteFrame(profile_[id]);
               });
  }

  void WriteFrame(const Profile::Frame& frame) {
    const FunctionKind kind = profile_[frame.function].kind;
    const bool is_script = kind == FunctionKind::kScript;
    const bool relevant_for_js = !is_script && kind != FunctionKind::kNative;
    json_.Row(first_function_string_ + functions_.Add(frame.function), relevant_for_js, 0,
              std::nullopt, Known(frame.line), Known(frame.column), kind,
              is_script ? frame.tier : Tier::kNone);
  }

  std::string Location(const Profile::Function& function) const {
    const std::string name = OneLine(DisplayName(function));
    if (function.script == ScriptId::kNone) return name;
    const std::string& url = profile_[function.script].url;
    if (function.kind == FunctionKind::kNative) {
      return absl::StrCat(name, " (in ", PackageOf(profile_, function), ")");
    }
    return absl::StrCat(name, " (", UrlOfPath(url), ":", function.line, ":", function.column, ")");
  }

  const Profile& profile_;
  JsonWriter json_;

  // Of the thread being written.
  uint64_t tid_ = 0;
  size_t first_function_string_ = 0;  // Markers' names come first in the string table.
  ThreadTable<StackId> stacks_;
  ThreadTable<FrameId> frames_;
  ThreadTable<FunctionId> functions_;
  const Nanoseconds repeat_step_;
  std::vector<StackId> pending_;
};

}  // namespace

void WriteFirefox(const Profile& profile, Output& out) {
  // The viewer shows any span of time, for which such lines and tiers would be made up.
  if (!profile.info().facts.lines_by_sample) {
    FirefoxWriter(profile.Between(profile.info().start, profile.info().end), out).Write();
    return;
  }
  FirefoxWriter(profile, out).Write();
}

}  // namespace tickvm::exporter
