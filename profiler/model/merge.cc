// Makes one profile of many.

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "profiler/model/importer.h"
#include "tickvm/profile.h"
#include "tickvm/profile_builder.h"

namespace tickvm {
namespace {

// Profiles that were taken at the same time, on one clock.
struct ConcurrentProfiles {
  std::vector<const Profile*> members;
  Nanoseconds start;
  Nanoseconds end;
};

bool RanTogether(const Profile& first, const Profile& second) {
  const Profile::Info& a = first.info();
  const Profile::Info& b = second.info();
  if (a.start >= b.end || b.start >= a.end) return false;
  if (a.process_id != 0 && a.process_id == b.process_id) {
    return first.tracks().front().thread != second.tracks().front().thread;
  }
  // Equal starts are copies of one profile, and a start of zero is on no clock but its own.
  return a.start != b.start && std::min(a.start, b.start) > Nanoseconds::zero();
}

std::vector<ConcurrentProfiles> GroupByTime(std::span<const Profile> profiles) {
  std::vector<ConcurrentProfiles> groups;
  for (const Profile& profile : profiles) {
    ConcurrentProfiles joined = {{}, profile.info().start, profile.info().end};
    // The profile may bridge several groups, as a main thread does between two short workers.
    auto place = groups.end();
    for (auto group = groups.begin(); group != groups.end(); ++group) {
      if (std::none_of(group->members.begin(), group->members.end(),
                       [&](const Profile* other) { return RanTogether(profile, *other); })) {
        continue;
      }
      joined.members.insert(joined.members.end(), group->members.begin(), group->members.end());
      joined.start = std::min(joined.start, group->start);
      joined.end = std::max(joined.end, group->end);
      group->members.clear();
      place = std::min(place, group);
    }
    joined.members.push_back(&profile);
    if (place == groups.end()) {
      groups.push_back(std::move(joined));
    } else {
      *place = std::move(joined);
      std::erase_if(groups, [](const auto& group) { return group.members.empty(); });
    }
  }
  return groups;
}

void MergeInfo(const Profile::Info& part, Profile::Info& whole) {
  whole.dropped_ticks += part.dropped_ticks;
  whole.unseen_cpu_time += part.unseen_cpu_time;
  whole.unresolved_ticks += part.unresolved_ticks;
  whole.sources.insert(part.sources.begin(), part.sources.end());
  whole.interval = std::min(whole.interval, part.interval);
  whole.unix_saved = std::min(whole.unix_saved, part.unix_saved);
  if (part.clock == SampleClock::kWall) whole.clock = SampleClock::kWall;
  if (whole.heap && part.heap) whole.heap->has_both_kinds &= part.heap->has_both_kinds;
  whole.facts.timeline &= part.facts.timeline;
  whole.facts.caller_lines &= part.facts.caller_lines;
  whole.facts.lines_by_sample &= part.facts.lines_by_sample;
  whole.facts.starts_at_parameters &= part.facts.starts_at_parameters;
  whole.facts.inlined_frames &= part.facts.inlined_frames;
}

}  // namespace

Profile MergeProfiles(std::span<const Profile> profiles) {
  if (profiles.empty()) return ProfileBuilder().Build();
  ProfileBuilder builder;
  const std::vector<ConcurrentProfiles> groups = GroupByTime(profiles);
  Profile::Info& merged = builder.info() = profiles.front().info();
  if (merged.unix_start != Nanoseconds::zero()) merged.unix_start += groups[0].start - merged.start;
  merged.start = merged.end = groups[0].start;
  merged.dropped_ticks = merged.unresolved_ticks = 0;
  merged.unseen_cpu_time = {};
  for (const ConcurrentProfiles& group : groups) {
    absl::flat_hash_set<std::string> taken_names;  // By the earlier members of the group.
    for (const Profile* profile : group.members) {
      ProfileImporter importer(*profile, builder);
      importer.set_time_shift(merged.end - group.start);
      std::vector<std::string> names;
      importer.set_track_mapper([&](const Profile::Track& track) {
        std::string name = track.name;
        for (int n = 2; taken_names.contains(name); ++n) name = absl::StrCat(track.name, " ", n);
        return builder.AddTrack(names.emplace_back(std::move(name)), /*thread=*/0);
      });
      importer.ImportAll();
      taken_names.insert(names.begin(), names.end());
      MergeInfo(profile->info(), merged);
    }
    merged.end += group.end - group.start;
  }
  return std::move(builder).Build();
}

}  // namespace tickvm
