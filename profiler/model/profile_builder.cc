#include "tickvm/profile_builder.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "profiler/model/child_index.h"
#include "profiler/model/ids.h"
#include "profiler/model/importer.h"
#include "profiler/model/state_work.h"

namespace tickvm {
namespace {

// Returns the id filed under `key`, first appending `entry` to `table` if there is none.
template <typename Index, typename Key, typename Entry>
auto InternEntry(Index& index, Key&& key, std::vector<Entry>& table, Entry entry) {
  using Id = typename Index::mapped_type;
  const auto [it, added] = index.try_emplace(std::forward<Key>(key), static_cast<Id>(table.size()));
  if (added) table.push_back(std::move(entry));
  return it->second;
}

}  // namespace

struct ProfileBuilder::Indexes {
  absl::flat_hash_map<std::pair<std::string, uint32_t>, ScriptId> scripts;
  absl::flat_hash_map<std::tuple<uint64_t, std::string, std::string>, size_t> sites;
  absl::flat_hash_map<std::tuple<std::string, uint64_t, int, int, std::string>, FunctionId>
      functions;
  absl::flat_hash_map<std::tuple<uint64_t, int, int>, FrameId> frames;
  ChildIndex<StackId, FrameId> stacks;
  absl::flat_hash_map<std::string, TrackId> tracks;
  absl::flat_hash_map<std::string, LabelSetId> label_sets;
  absl::flat_hash_map<std::tuple<uint64_t, uint64_t, bool>, size_t> open_sums;
};

ProfileBuilder::ProfileBuilder() : indexes_(std::make_unique<Indexes>()) {}
ProfileBuilder::ProfileBuilder(ProfileBuilder&&) noexcept = default;
ProfileBuilder& ProfileBuilder::operator=(ProfileBuilder&&) noexcept = default;
ProfileBuilder::~ProfileBuilder() = default;

ScriptId ProfileBuilder::AddScript(const Profile::Script& script) {
  if (script.url.empty()) return ScriptId::kNone;
  const ScriptId id = InternEntry(indexes_->scripts, std::pair(script.url, script.version),
                                  profile_.scripts_, script);
  if (script.source) profile_.scripts_[IndexOf(id)].source = script.source;
  return id;
}

ScriptId ProfileBuilder::AddScript(std::string_view url,
                                   std::shared_ptr<const std::string> source) {
  return AddScript(Profile::Script{std::string(url), std::move(source)});
}

FunctionId ProfileBuilder::AddFunction(Profile::Function function) {
  std::tuple key(function.name, IdPair(function.script, function.kind), function.line,
                 function.column, function.library);
  return InternEntry(indexes_->functions, std::move(key), profile_.functions_, std::move(function));
}

FrameId ProfileBuilder::AddFrame(const Profile::Frame& frame) {
  return InternEntry(indexes_->frames,
                     std::tuple(IdPair(frame.function, frame.tier), frame.line, frame.column),
                     profile_.frames_, frame);
}

StackId ProfileBuilder::AddStack(StackId caller, FrameId frame) {
  const StackId id = indexes_->stacks.FindOrAdd(caller, frame);
  if (IndexOf(id) == profile_.stacks_.size()) profile_.stacks_.push_back({caller, frame});
  return id;
}

TrackId ProfileBuilder::AddTrack(std::string_view name, ThreadId thread) {
  return InternEntry(indexes_->tracks, absl::StrCat(thread, " ", std::string(name)),
                     profile_.tracks_, {std::string(name), thread});
}

LabelSetId ProfileBuilder::AddLabels(std::vector<Label> labels) {
  if (labels.empty()) return LabelSetId::kEmpty;
  std::string key;
  for (const Label& label : labels) {
    absl::StrAppend(&key, label.key.size(), ":", label.key, label.value.size(), ":", label.value);
  }
  return InternEntry(indexes_->label_sets, std::move(key), profile_.label_sets_, std::move(labels));
}

FrameId ProfileBuilder::AddSpecialFrame(FunctionKind kind) {
  const char* name = kind == FunctionKind::kGc         ? "(garbage collector)"
                     : kind == FunctionKind::kCompiler ? "(compiler)"
                     : kind == FunctionKind::kIdle     ? "(idle)"
                                                       : "(program)";
  return AddFrame({.function = AddFunction({.name = name, .kind = kind})});
}

void ProfileBuilder::AddSample(Profile::Sample sample) {
  if (sample.stack == StackId::kEmpty) {
    const FunctionKind kind = WorkOfState(sample.state).value_or(FunctionKind::kOther);
    sample.stack = AddStack(StackId::kEmpty, AddSpecialFrame(kind));
  }
  profile_.samples_.push_back(sample);
}

void ProfileBuilder::SumSample(const Profile::Sample& sample) {
  std::vector<Profile::Sample>& samples = profile_.samples_;
  profile_.info_.end = std::max(profile_.info_.end, sample.time);
  profile_.info_.facts.timeline = false;
  const bool has_weight = sample.weight > Nanoseconds::zero();
  const auto [it, is_new] = indexes_->open_sums.try_emplace(
      {IdPair(sample.stack, sample.labels), IdPair(sample.track, sample.state), has_weight});
  if (is_new || samples[it->second].ticks + sample.ticks > UINT16_MAX) {
    it->second = samples.size();
    return AddSample(sample);
  }
  samples[it->second].ticks += sample.ticks;
  samples[it->second].weight += sample.weight;
}

void ProfileBuilder::AddMarker(Profile::Marker marker) {
  profile_.markers_.push_back(std::move(marker));
}

void ProfileBuilder::AddSite(Profile::Site site) {
  std::tuple key(IdPair(site.frame, site.kind), site.type, site.detail);
  const uint64_t count = std::exchange(site.count, 0);
  std::vector<Profile::Site>& sites = profile_.sites_;
  const size_t index = InternEntry(indexes_->sites, std::move(key), sites, std::move(site));
  sites[index].count += count;
}

void ProfileBuilder::AddProfile(const Profile& other,
                                const std::function<bool(const Profile::Sample&)>& keep) {
  ProfileImporter(other, *this).ImportAll(keep);
}

Profile ProfileBuilder::Build() && {
  std::vector<Profile::Sample>& samples = profile_.samples_;
  const auto earlier = [](const auto& a, const auto& b) { return a.time < b.time; };
  if (!std::is_sorted(samples.begin(), samples.end(), earlier)) {
    std::stable_sort(samples.begin(), samples.end(), earlier);
  }
  Profile::Info& info = profile_.info_;
  if (!samples.empty()) {
    info.start = std::min(info.start, samples.front().time);
    info.end = std::max(info.end, samples.back().time);
  }
  info.end = std::max(info.end, info.start);
  info.interval = std::max<Nanoseconds>(info.interval, std::chrono::microseconds(1));
  for (Profile::Sample& sample : samples) {
    if (sample.weight <= Nanoseconds::zero()) sample.weight = info.interval * sample.ticks;
  }
  if (profile_.tracks_.empty()) AddTrack("main", info.process_id);
  return std::move(profile_);
}

}  // namespace tickvm
