// The self-contained page: the files of page/ around the profile's tables, as columns of JSON.
// model/data.d.ts describes them.

#include "profiler/page/html.h"

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "profiler/io/files.h"
#include "profiler/io/json.h"
#include "profiler/io/sources.h"
#include "profiler/io/text.h"
#include "profiler/model/ids.h"
#include "profiler/model/places.h"
#include "profiler/model/presence.h"

namespace tickvm::exporter {
namespace {

constexpr std::string_view kPageTemplate =
#include "profile_page.inc"
    ;
constexpr std::string_view kPageDataMark = "PROFILE_JSON";

class PageDataWriter {
 public:
  PageDataWriter(const Profile& profile, Output& out)
      : profile_(profile), file_names_(ShortFileNames(profile)), json_(out) {}

  void Write(const ProfileComparison::NoiseModel* noise) {
    json_.Object([&] {
      if (noise) WriteComparison(*noise);
      WriteInfo();
      WriteNames();
      WriteScripts();
      WriteGroups();
      WriteCode();
      WriteSamples();
      WriteMarkers();
    });
  }

 private:
  static int64_t Microseconds(Nanoseconds time) {
    return std::chrono::round<std::chrono::microseconds>(time).count();
  }

  int64_t SinceStart(Nanoseconds time) const { return Microseconds(time - profile_.info().start); }

  void WriteComparison(const ProfileComparison::NoiseModel& noise) {
    using Presence = ProfileComparison::Presence;
    json_.Object("comparison", [&] {
      json_.Field("z", noise.z);
      json_.Field("weightRatio", noise.weight_ratio);
      json_.Column("fates", PresenceOfFunctions(profile_, noise), [](Presence presence) {
        if (presence == Presence::kBoth) return std::string_view("");
        return std::string_view(presence == Presence::kNew ? "new" : "gone");
      });
    });
  }

  void WriteInfo() {
    const Profile::Info& info = profile_.info();
    json_.Field("title", info.title);
    json_.Field("clock", info.clock == SampleClock::kCpu ? "CPU" : "wall");
    json_.Field("interval", Microseconds(info.interval));
    json_.Field("duration", SinceStart(info.end));
    json_.Field("dropped", info.dropped_ticks);
    json_.Field("unseenCpuTime", Microseconds(info.unseen_cpu_time));
    if (info.heap) WriteHeap(*info.heap);
    json_.Object("facts", [&] {
      json_.Field("timeline", info.facts.timeline);
      json_.Field("linesBySample", info.facts.lines_by_sample);
      json_.Field("callerLines", info.facts.caller_lines);
      json_.Field("inlinedFrames", info.facts.inlined_frames);
    });
  }

  void WriteHeap(const Profile::HeapInfo& heap) {
    json_.Object("heap", [&] {
      json_.Array("kinds", [&] {
        json_.Value(HeapKindName(heap.kind));
        if (!heap.has_both_kinds) return;
        json_.Value(
            HeapKindName(heap.kind == HeapKind::kLive ? HeapKind::kAllocated : HeapKind::kLive));
      });
      for (const HeapKind kind : {HeapKind::kLive, HeapKind::kAllocated}) {
        WritePacked(HeapKindName(kind),
                    [kind](const auto& sample) { return sample.Is(kind) ? sample.bytes() : 0; });
      }
    });
  }

  // What the numbers in the other tables stand for.
  void WriteNames() {
    json_.Column("threads", profile_.tracks(), [](const auto& track) { return track.name; });
    json_.Column("kinds", kFunctionKindNames, [](std::string_view name) { return name; });
    json_.Array("tiers", [&] {
      for (size_t i = 0; i < kTierCount; ++i) json_.Value(TierName(static_cast<Tier>(i)));
    });
    json_.Array("states", [&] {
      for (int i = 0; i < kVmStateCount; ++i) json_.Value(VmStateName(static_cast<VmState>(i)));
    });
    json_.Array("labelSets", [&] {
      for (const std::vector<Label>& labels : profile_.label_sets()) {
        json_.Array([&] {
          for (const Label& label : labels) json_.Row(label.key, label.value);
        });
      }
    });
  }

  void WriteScripts() {
    std::vector<std::vector<const Profile::Site*>> sites(profile_.scripts().size());
    for (const Profile::Site& site : profile_.sites()) {
      sites[IndexOf(profile_[profile_[site.frame].function].script)].push_back(&site);
    }
    const SourceFinder sources(profile_);
    json_.Array("scripts", [&] {
      for (size_t i = 0; i < profile_.scripts().size(); ++i) {
        json_.Object([&] {
          const ScriptSource source = sources.Find(static_cast<ScriptId>(i));
          json_.Field("url", PathOfUrl(profile_.scripts()[i].url));
          json_.Field("name", file_names_[i]);
          if (source.text) json_.Field("source", WithoutBom(*source.text));
          json_.Field("warning", source.Warning());
          json_.Array("sites", [&] {
            for (const Profile::Site* site : sites[i]) WriteSite(*site);
          });
        });
      }
    });
  }

  void WriteSite(const Profile::Site& site) {
    const Profile::Frame& frame = profile_[site.frame];
    json_.Object([&] {
      json_.Field("kind", site.kind == Profile::SiteKind::kDeopt ? "deopt" : "megamorphic");
      json_.Field("line", frame.line != kNoPosition ? frame.line : profile_[frame.function].line);
      json_.Field("count", site.count);
      json_.Field("type", site.type);
      json_.Field("detail", site.detail);
    });
  }

  void WriteGroups() {
    json_.Object("groups", [&] {
      WriteGrouping("package", [&](const Profile::Function& function) {
        return PackageOf(profile_, function);
      });
      WriteGrouping("file", [&](const Profile::Function& function) {
        const std::string& file = file_names_[IndexOf(function.script)];
        return file.empty() ? PackageOf(profile_, function) : file;
      });
    });
  }

  void WriteGrouping(std::string_view key, auto group_of) {
    std::vector<std::string> names;
    absl::flat_hash_map<std::string, size_t> indexes;
    json_.Object(key, [&] {
      json_.Column("ofFunction", profile_.functions(), [&](const Profile::Function& function) {
        const auto [it, added] = indexes.try_emplace(group_of(function), names.size());
        if (added) names.push_back(it->first);
        return it->second;
      });
      json_.Column("names", names, [](std::string_view name) { return name; });
    });
  }

  void WriteCode() {
    json_.Object("functions", [&] {
      const auto functions = profile_.functions();
      json_.Column("name", functions, DisplayName);
      json_.Column("kind", functions, [](const auto& function) { return function.kind; });
      json_.Column("script", functions, [](const auto& function) { return function.script; });
      json_.Column("line", functions, [](const auto& function) { return function.line; });
      json_.Column("column", functions, [](const auto& function) { return function.column; });
    });
    json_.Object("frames", [&] {
      const auto frames = profile_.frames();
      json_.Column("function", frames, [](const auto& frame) { return frame.function; });
      json_.Column("tier", frames, [](const auto& frame) { return frame.tier; });
      json_.Column("line", frames, [](const auto& frame) { return frame.line; });
    });
    json_.Object("stacks", [&] {
      size_t index = 0;
      json_.Column("callerDistance", profile_.stacks(),
                   [&](const auto& stack) { return index++ - IndexOf(stack.caller); });
      json_.Column("frame", profile_.stacks(), [](const auto& stack) { return stack.frame; });
    });
  }

  void WriteSamples() {
    json_.Object("samples", [&] {
      const auto samples = profile_.samples();
      int64_t previous = 0;
      json_.Field("count", samples.size());
      WritePacked("timeDelta", [&](const auto& sample) {
        const int64_t time = std::max(SinceStart(sample.time), previous);
        return time - std::exchange(previous, time);
      });
      WritePacked("weight", [](const auto& sample) {
        return std::max<int64_t>(Microseconds(sample.weight), 1);
      });
      WritePacked("stack", [](const auto& sample) { return IndexOf(sample.stack); });
      WriteRuns("ticks", &Profile::Sample::ticks);
      WriteRuns("state", &Profile::Sample::state);
      WriteRuns("thread", &Profile::Sample::track);
      WriteRuns("labels", &Profile::Sample::labels);
    });
  }

  // A number for each sample, in the form that data.d.ts calls Packed. A browser reads a million of
  // these several times faster than a JSON array.
  void WritePacked(std::string_view key, auto number_of) {
    constexpr uint64_t kBase = 32;
    constexpr char kZero = '?';
    std::string digits;
    for (const Profile::Sample& sample : profile_.samples()) {
      auto number = static_cast<uint64_t>(number_of(sample));
      for (; number >= kBase; number /= kBase) {
        digits.push_back(static_cast<char>(kZero + kBase + number % kBase));
      }
      digits.push_back(static_cast<char>(kZero + number));
    }
    json_.Field(key, digits);
  }

  // A field that seldom changes from one sample to the next, as each value and its run's length.
  void WriteRuns(std::string_view key, auto Profile::Sample::*field) {
    const auto samples = profile_.samples();
    json_.Array(key, [&] {
      for (size_t start = 0, end = 0; start < samples.size(); start = end) {
        while (end < samples.size() && samples[end].*field == samples[start].*field) ++end;
        json_.Value(samples[start].*field);
        json_.Value(end - start);
      }
    });
  }

  void WriteMarkers() {
    json_.Object("markers", [&] {
      const auto markers = profile_.markers();
      json_.Column("name", markers, [](const auto& marker) { return marker.name; });
      json_.Column("detail", markers, [](const auto& marker) { return marker.detail; });
      json_.Column("kind", markers, [](const auto& marker) { return marker.kind; });
      json_.Column("thread", markers, [](const auto& marker) { return marker.track; });
      json_.Column("start", markers, [&](const auto& marker) { return SinceStart(marker.start); });
      json_.Column("end", markers, [&](const auto& marker) { return SinceStart(marker.end); });
    });
  }

  const Profile& profile_;
  const std::vector<std::string> file_names_;  // By ScriptId.
  JsonWriter json_;
};

}  // namespace

void WriteHtml(const Profile& profile, Output& out, const ProfileComparison::NoiseModel* noise) {
  const size_t mark = kPageTemplate.find(kPageDataMark);
  out.Write(kPageTemplate.substr(0, mark));
  // With no "<" in it, nothing in the data can end its element or open a comment.
  Output escaped([&](std::string_view data) {
    for (size_t end; (end = data.find('<')) != data.npos; data.remove_prefix(end + 1)) {
      out.Write(data.substr(0, end));
      out.Write("\\u003c");
    }
    out.Write(data);
  });
  PageDataWriter(profile, escaped).Write(noise);
  escaped.Flush();
  out.Write(kPageTemplate.substr(mark + kPageDataMark.size()));
}

}  // namespace tickvm::exporter
