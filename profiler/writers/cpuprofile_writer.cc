// The .cpuprofile format has one timeline in real time, on which a sample lasts until the next.
// So threads are laid end to end, and the gaps of a CPU-time profile are filled with (idle). What
// V8's fields cannot hold goes in the member "tickvm", which docs/formats.md describes.

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "profiler/io/files.h"
#include "profiler/io/json.h"
#include "profiler/io/sources.h"
#include "profiler/model/ids.h"
#include "profiler/model/totals.h"
#include "profiler/writers/call_frame.h"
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
      call_frames_.push_back(CallFrameJson(profile_, function));
    if (profile.info().facts.timeline) LayOutTimeline();
  }

  void Write() {
    json_.Object([&] {
      json_.Array("nodes", [&] {
        for (size_t i = 0; i < tree_.nodes().size(); ++i) WriteNode(i, tree_.nodes()[i]);
        if (NeedsNewIdleNode()) WriteNode(idle_node_, {});
      });
      int64_t previous = WholeMicroseconds(profile_.info().start);
      json_.Field("startTime", previous);
      if (!profile_.info().facts.timeline) {
        // With hit counts alone, a reader shares the whole span among them.
        json_.Field("endTime", previous + WholeMicroseconds(tree_.root().total_time));
        return;
      }
      json_.Field("endTime", WholeMicroseconds(end_));
      json_.Column("samples", timeline_, [](const Entry& entry) { return entry.node + 1; });
      json_.Column("timeDeltas", timeline_, [&](const Entry& entry) {
        const int64_t time = WholeMicroseconds(entry.time);
        return time - std::exchange(previous, time);
      });
      json_.Object("tickvm", [&] { WriteOwnFields(); });
    });
  }

 private:
  struct Entry {
    size_t node;
    Nanoseconds time;
    const Profile::Sample* sample = nullptr;  // Null if it only fills a wait.
  };

  struct Thread {
    TrackId track;
    size_t end;         // The index in the timeline after its last entry.
    Nanoseconds shift;  // How much later its entries are than its samples.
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
      const std::vector<Nanoseconds> starts = StartsOf(samples);
      if (!timeline_.empty()) {
        shift = std::chrono::ceil<std::chrono::microseconds>(timeline_.back().time + info.interval -
                                                             starts[0]);
      }
      for (size_t i = 0; i < samples.size(); ++i) Place(*samples[i], starts[i] + shift);
      threads_.push_back({samples[0]->track, timeline_.size(), shift});
    }
    end_ = tracks.size() > 1 ? timeline_.back().time + info.interval : info.end;
    FillWait(end_);
    if (!threads_.empty()) threads_.back().end = timeline_.size();
  }

  // Ticks of CPU time can come in bursts: those of a system call all arrive when it has returned.
  // Each is moved back until it has room for its weight, into the gap that would pass for a wait.
  std::vector<Nanoseconds> StartsOf(const std::vector<const Profile::Sample*>& samples) const {
    const Profile::Info& info = profile_.info();
    std::vector<Nanoseconds> starts(samples.size());
    for (size_t i = samples.size(); i-- > 0;) {
      starts[i] = samples[i]->time;
      if (info.clock != SampleClock::kCpu || i + 1 == samples.size()) continue;
      starts[i] = std::min(starts[i], std::max(starts[i + 1] - samples[i]->weight, info.start));
    }
    return starts;
  }

  void Place(const Profile::Sample& sample, Nanoseconds time) {
    const Profile::Info& info = profile_.info();
    const size_t node = IndexOf(tree_.NodeOf(sample.stack));
    FillWait(time);
    if (info.clock == SampleClock::kCpu || node != idle_node_ || sample.weight < 2 * idle_step_) {
      timeline_.push_back({node, time, &sample});
      return;
    }
    // One sample can stand for a whole wait, but viewers that go by hit counts need many.
    timeline_.push_back({node, time});
    const Nanoseconds end = std::min(time + sample.weight, time + (info.end - sample.time));
    for (time += idle_step_; end - time >= info.interval; time += idle_step_) {
      timeline_.push_back({node, time});
      ++added_idle_;
    }
  }

  // Marks as idle the time from the end of the latest sample up to `until`.
  void FillWait(Nanoseconds until) {
    const Profile::Info& info = profile_.info();
    if (info.clock != SampleClock::kCpu) return;
    Nanoseconds time = timeline_.empty() ? info.start : timeline_.back().time;
    const Profile::Sample* const latest = timeline_.empty() ? nullptr : timeline_.back().sample;
    time += std::max(latest ? latest->weight : Nanoseconds::zero(), info.interval);
    for (; until - time >= info.interval; time += idle_step_) {
      timeline_.push_back({idle_node_, time});
      ++added_idle_;
    }
  }

  void WriteNode(size_t index, const CallTree::Node& node) {
    const bool is_root = index == 0;
    const std::string made_up =
        node.function ? "" : CallFrameJson(profile_, {.name = is_root ? "(root)" : "(idle)"});
    const bool adopts_idle = is_root && NeedsNewIdleNode();
    json_.Object([&] {
      json_.Field("id", index + 1);
      json_.Field("callFrame", JsonWriter::Raw{node.function ? call_frames_[IndexOf(*node.function)]
                                                             : std::string_view(made_up)});
      json_.Field("hitCount", profile_.info().facts.timeline
                                  ? node.self_ticks + (index == idle_node_ ? added_idle_ : 0)
                                  : TicksOfTime(profile_, node.self_time));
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
        const std::string& library = profile_[*node.function].library;
        if (!library.empty()) json_.Field("library", library);
      }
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

  void WriteOwnFields() {
    const Profile::Info& info = profile_.info();
    json_.Field("version", 1);
    json_.Field("clock", info.clock == SampleClock::kCpu ? "cpu" : "wall");
    json_.Field("interval", info.interval.count());
    json_.Field("duration", WholeMicroseconds(info.end) - WholeMicroseconds(info.start));
    json_.Field("pid", info.process_id);
    json_.Field("droppedTicks", info.dropped_ticks);
    json_.Field("unseenCpuTime", WholeMicroseconds(info.unseen_cpu_time));
    json_.Array("signalSources", [&] {
      for (const SignalSource source : info.sources) json_.Value(SignalSourceName(source));
    });
    json_.Field("callerLines", info.facts.caller_lines);
    json_.Field("linesBySample", info.facts.lines_by_sample);
    json_.Field("inlinedFrames", info.facts.inlined_frames);
    json_.Field("startsAtParameters", info.facts.starts_at_parameters);
    WriteScripts();
    WriteThreads();
    WriteStacks();
    WriteSampleDetails();
  }

  void WriteScripts() {
    json_.Array("scripts", [&] {
      for (size_t id = 1; id < profile_.scripts().size(); ++id) {
        const Profile::Script& script = profile_.scripts()[id];
        json_.Object([&] {
          json_.Field("id", id);
          if (script.version != 0) json_.Field("version", script.version);
          if (script.source || script.checksum) {
            json_.Field("crc32", script.source ? SourceChecksum(*script.source) : *script.checksum);
          }
          if (script.is_original) json_.Field("original", true);
        });
      }
    });
  }

  void WriteThreads() {
    json_.Array("threads", [&] {
      for (const Thread& thread : threads_) {
        json_.Object([&] {
          json_.Field("name", profile_[thread.track].name);
          json_.Field("id", profile_[thread.track].thread);
          json_.Field("end", thread.end);
          json_.Field("shift", WholeMicroseconds(thread.shift));
        });
      }
    });
  }

  void WriteStacks() {
    std::vector<size_t> node_ids(profile_.functions().size());
    for (size_t i = tree_.nodes().size(); i-- > 1;) {
      node_ids[IndexOf(*tree_.nodes()[i].function)] = i + 1;
    }
    json_.Array("frames", [&] {
      for (const Profile::Frame& frame : profile_.frames()) {
        json_.Value(node_ids[IndexOf(frame.function)]);
        json_.Value(frame.tier);
        json_.Value(frame.line);
        json_.Value(frame.column);
      }
    });
    json_.Array("stacks", [&] {
      for (size_t i = 1; i < profile_.stacks().size(); ++i) {
        json_.Value(i - IndexOf(profile_.stacks()[i].caller));
        json_.Value(profile_.stacks()[i].frame);
      }
    });
  }

  void WriteSampleDetails() {
    const auto column = [&](const char* key, auto value_of) {
      json_.Column(key, timeline_, [&](const Entry& entry) {
        return entry.sample ? static_cast<int64_t>(value_of(*entry.sample)) : 0;
      });
    };
    column("sampleStacks", [](const auto& sample) { return sample.stack; });
    column("sampleWeights", [](const auto& sample) {
      return std::max<int64_t>(std::chrono::round<std::chrono::microseconds>(sample.weight).count(),
                               1);
    });
    column("sampleStates", [](const auto& sample) { return sample.state; });
    if (profile_.label_sets().size() == 1) return;
    column("sampleLabels", [](const auto& sample) { return sample.labels; });
    json_.Array("labelSets", [&] {
      for (const std::vector<Label>& labels : profile_.label_sets().subspan(1)) {
        json_.Array([&] {
          for (const Label& label : labels) {
            json_.Value(label.key);
            json_.Value(label.value);
          }
        });
      }
    });
  }

  const Profile& profile_;
  const CallTree tree_;
  const size_t idle_node_;
  std::vector<std::string> call_frames_;  // The JSON of each function.
  std::vector<Entry> timeline_;
  std::vector<Thread> threads_;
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
