// The .cpuprofile format has one timeline in real time, on which a sample lasts until the next.
// So threads are laid end to end, and the gaps of a CPU-time profile are filled with (idle).

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "profiler/io/files.h"
#include "profiler/io/json.h"
#include "profiler/model/ids.h"
#include "profiler/writers/formats.h"
#include "tickvm/call_tree.h"

namespace tickvm::exporter {
namespace {

// Viewers that weigh nodes by hitCount need idle samples as dense as the others. Past this many
// they are spread thinner, so that a process that sleeps for a day still gets a small file.
constexpr int64_t kMaxIdleSamples = 1'000'000;

int64_t WholeMicroseconds(Nanoseconds time) {
  return std::chrono::duration_cast<std::chrono::microseconds>(time).count();
}

class CpuProfileWriter {
 public:
  CpuProfileWriter(const Profile& profile, Output& out)
      : profile_(profile),
        tree_(CallTree::TopDown(profile)),
        idle_node_(FindIdleNode()),
        json_(out) {
    for (const Profile::Function& function : profile.functions())
      call_frames_.push_back(CallFrame(function));
    LayOutTimeline();
  }

  void Write() {
    json_.Object([&] {
      json_.Array("nodes", [&] {
        for (size_t i = 0; i < tree_.nodes().size(); ++i) WriteNode(i, tree_.nodes()[i]);
        if (NeedsNewIdleNode()) WriteNode(idle_node_, {});
      });
      int64_t previous = WholeMicroseconds(profile_.info().start);
      json_.Field("startTime", previous);
      json_.Field("endTime", WholeMicroseconds(end_));
      json_.Column("samples", timeline_, [](const Entry& entry) { return entry.node + 1; });
      json_.Column("timeDeltas", timeline_, [&](const Entry& entry) {
        const int64_t time = WholeMicroseconds(entry.time);
        return time - std::exchange(previous, time);
      });
    });
  }

 private:
  struct Entry {
    size_t node;
    Nanoseconds time;
  };

  // The root's (idle) child, or the index that a new one would get.
  size_t FindIdleNode() const {
    for (const CallTree::NodeId child : tree_.root().children) {
      if (profile_[*tree_[child].function].kind == FunctionKind::kIdle) return IndexOf(child);
    }
    return tree_.nodes().size();
  }

  bool NeedsNewIdleNode() const { return added_idle_ > 0 && idle_node_ == tree_.nodes().size(); }

  void LayOutTimeline() {
    const Profile::Info& info = profile_.info();
    std::vector<std::vector<const Profile::Sample*>> tracks(profile_.tracks().size());
    for (const Profile::Sample& sample : profile_.samples()) {
      tracks[IndexOf(sample.track)].push_back(&sample);
    }
    std::erase_if(tracks, [](const auto& samples) { return samples.empty(); });
    idle_step_ = std::max(info.interval, (info.end - info.start) / kMaxIdleSamples *
                                             static_cast<int64_t>(tracks.size()));

    Nanoseconds shift{};
    for (const std::vector<const Profile::Sample*>& samples : tracks) {
      if (!timeline_.empty()) shift = timeline_.back().time + info.interval - samples[0]->time;
      for (const Profile::Sample* sample : samples) {
        FillWait(sample->time + shift, sample->weight);
        timeline_.push_back({IndexOf(tree_.NodeOf(sample->stack)), sample->time + shift});
      }
    }
    end_ = tracks.size() > 1 ? timeline_.back().time + info.interval : info.end;
    FillWait(end_, info.interval);
  }

  // Marks as idle the time up to `until`, of which the thread ran for `busy`.
  void FillWait(Nanoseconds until, Nanoseconds busy) {
    const Profile::Info& info = profile_.info();
    if (info.clock != SampleClock::kCpu) return;
    Nanoseconds time = timeline_.empty() ? info.start : timeline_.back().time;
    time += std::max(busy, info.interval);
    for (; until - time >= info.interval; time += idle_step_) {
      timeline_.push_back({idle_node_, time});
      ++added_idle_;
    }
  }

  void WriteNode(size_t index, const CallTree::Node& node) {
    const bool is_root = index == 0;
    const std::string made_up =
        node.function ? "" : CallFrame({.name = is_root ? "(root)" : "(idle)"});
    const bool adopts_idle = is_root && NeedsNewIdleNode();
    json_.Object([&] {
      json_.Field("id", index + 1);
      json_.Field("callFrame", JsonWriter::Raw{node.function ? call_frames_[IndexOf(*node.function)]
                                                             : std::string_view(made_up)});
      json_.Field("hitCount", node.self_ticks + (index == idle_node_ ? added_idle_ : 0));
      if (!node.children.empty() || adopts_idle) {
        json_.Array("children", [&] {
          for (const CallTree::NodeId child : node.children) json_.Value(IndexOf(child) + 1);
          if (adopts_idle) json_.Value(idle_node_ + 1);
        });
      }
      if (!node.line_ticks.empty()) WritePositionTicks(node);
      if (node.tier_ticks[IndexOf(Tier::kNone)] != node.self_ticks) WriteTierTicks(node);
      // V8's fields cannot tell a C++ function from a script's or a built-in.
      if (node.function && profile_[*node.function].kind == FunctionKind::kNative) {
        json_.Field("native", true);
      }
    });
  }

  std::string CallFrame(const Profile::Function& function) const {
    return JsonObjectText([&](JsonWriter& json) {
      json.Field("functionName", function.name);
      json.Field("scriptId", std::to_string(IndexOf(function.script)));
      json.Field("url", UrlOfPath(profile_[function.script].url));
      json.Field("lineNumber", function.line - 1);
      json.Field("columnNumber", function.column - 1);
    });
  }

  void WritePositionTicks(const CallTree::Node& node) {
    json_.Array("positionTicks", [&] {
      for (const CallTree::LineTicks& entry : node.line_ticks) {
        json_.Object([&] {
          json_.Field("line", entry.line);
          json_.Field("ticks", entry.ticks);
        });
      }
    });
  }

  void WriteTierTicks(const CallTree::Node& node) {
    json_.Object("tierTicks", [&] {
      for (const Tier tier : {Tier::kInterpreted, Tier::kBaseline, Tier::kOptimized}) {
        const uint64_t ticks = node.tier_ticks[IndexOf(tier)];
        if (ticks > 0 || tier != Tier::kOptimized) json_.Field(TierName(tier), ticks);
      }
    });
  }

  const Profile& profile_;
  const CallTree tree_;
  const size_t idle_node_;
  std::vector<std::string> call_frames_;  // The JSON of each function.
  std::vector<Entry> timeline_;
  Nanoseconds idle_step_{};
  Nanoseconds end_{};
  uint64_t added_idle_ = 0;
  JsonWriter json_;
};

}  // namespace

void WriteCpuProfile(const Profile& profile, Output& out) {
  CpuProfileWriter(profile, out).Write();
}

}  // namespace tickvm::exporter
