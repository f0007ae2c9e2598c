// The self-contained page: the files of page/ around the profile's tables, as columns of JSON.

#include "profiler/page/html.h"

#include <algorithm>
#include <utility>

#include "profiler/io/files.h"
#include "profiler/io/json.h"
#include "profiler/model/ids.h"

namespace tickvm::exporter {
namespace {

constexpr std::string_view kPageTemplate =
#include "profile_page.inc"
    ;
constexpr std::string_view kPageDataMark = "PROFILE_JSON";

class PageDataWriter {
 public:
  PageDataWriter(const Profile& profile, Output& out) : profile_(profile), json_(out) {}

  void Write(const ProfileComparison::NoiseModel* noise) {
    json_.Object([&] {
      if (noise) {
        json_.Object("noise", [&] {
          json_.Field("z", noise->z);
          json_.Field("weightRatio", noise->weight_ratio);
        });
      }
      WriteInfo();
      WriteScripts();
      WriteCode();
      WriteSamples();
    });
  }

 private:
  static int64_t Microseconds(Nanoseconds time) {
    return std::chrono::round<std::chrono::microseconds>(time).count();
  }

  void WriteInfo() {
    const Profile::Info& info = profile_.info();
    json_.Field("title", info.title);
    json_.Field("clock", info.clock == SampleClock::kCpu ? "CPU" : "wall");
    json_.Field("interval", Microseconds(info.interval));
    json_.Field("duration", Microseconds(info.end - info.start));
    json_.Field("dropped", info.dropped_ticks);
    json_.Column("threads", profile_.tracks(), [](const auto& track) { return track.name; });
    json_.Column("kinds", kFunctionKindNames, [](std::string_view name) { return name; });
    json_.Array("tiers", [&] {
      for (size_t i = 0; i < kTierCount; ++i) json_.Value(TierName(static_cast<Tier>(i)));
    });
    json_.Array("states", [&] {
      for (int i = 0; i < kVmStateCount; ++i) json_.Value(VmStateName(static_cast<VmState>(i)));
    });
  }

  void WriteScripts() {
    json_.Array("scripts", [&] {
      for (const Profile::Script& script : profile_.scripts()) {
        json_.Object([&] {
          json_.Field("url", PathOfUrl(script.url));
          if (const auto source = SourceOf(script)) json_.Field("source", WithoutBom(*source));
        });
      }
    });
  }

  void WriteCode() {
    json_.Object("functions", [&] {
      const auto functions = profile_.functions();
      json_.Column("name", functions, DisplayName);
      json_.Column("kind", functions, [](const auto& function) { return function.kind; });
      json_.Column("script", functions, [](const auto& function) { return function.script; });
      json_.Column("line", functions, [](const auto& function) { return function.line; });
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
      json_.Column("timeDelta", samples, [&](const auto& sample) {
        const int64_t time = Microseconds(sample.time - profile_.info().start);
        return time - std::exchange(previous, time);
      });
      json_.Column("weight", samples, [](const auto& sample) {
        return std::max<int64_t>(Microseconds(sample.weight), 1);
      });
      json_.Column("stack", samples, [](const auto& sample) { return sample.stack; });
      json_.Column("state", samples, [](const auto& sample) { return sample.state; });
      json_.Column("thread", samples, [](const auto& sample) { return sample.track; });
    });
  }

  const Profile& profile_;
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
