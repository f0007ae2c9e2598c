#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_format.h"
#include "profiler/io/text.h"
#include "profiler/model/ids.h"
#include "profiler/model/importer.h"
#include "profiler/page/html.h"
#include "tickvm/profile_builder.h"
#include "tickvm/profile_comparison.h"

namespace tickvm {
namespace {

constexpr double kFalseAlarmChance = 0.05;

// Puts two profiles in one, with one entry for each pair of matching functions.
class ProfilePairer {
 public:
  Profile Pair(const Profile& before, const Profile& after) && {
    NoteAmbiguousNames(before);
    NoteAmbiguousNames(after);
    const TrackId before_track = builder_.AddTrack("before", 0);
    const TrackId after_track = builder_.AddTrack("after", 0);
    Profile::Info& info = builder_.info() = after.info();
    info.title = before.info().title + " → " + after.info().title;
    info.end = std::max(info.end, info.start + (before.info().end - before.info().start));
    // The later profile goes first, so that a pair of functions shows today's position.
    Add(after, after_track, /*keep_lines=*/true);
    NoteShifts(before);
    Add(before, before_track, /*keep_lines=*/false);
    return std::move(builder_).Build();
  }

 private:
  using Name = std::pair<std::string, std::string>;  // The function's and its file's.
  using Key = std::tuple<Name, int64_t, int>;        // With line and column, if it is ambiguous.

  static Name NameOf(const Profile& profile, const Profile::Function& function) {
    return {function.name, std::string(exporter::FileNameOf(profile[function.script].url))};
  }

  void NoteAmbiguousNames(const Profile& profile) {
    absl::flat_hash_set<Name> seen;
    for (const Profile::Function& function : profile.functions()) {
      const Name name = NameOf(profile, function);
      if (!seen.insert(name).second) ambiguous_.insert(name);
    }
  }

  Key KeyOf(const Profile& profile, const Profile::Function& function) const {
    const Name name = NameOf(profile, function);
    if (!ambiguous_.contains(name)) return {name, kNoPosition, kNoPosition};
    return {name, function.line, function.column};
  }

  // Notes how far edits have moved each function that its name identifies.
  void NoteShifts(const Profile& before) {
    for (const Profile::Function& function : before.functions()) {
      const Name name = NameOf(before, function);
      if (const auto it = functions_.find(Key(name, kNoPosition, kNoPosition));
          it != functions_.end()) {
        shifts_[name.second][function.line] = builder_.partial()[it->second].line - function.line;
      }
    }
  }

  // A function with an ambiguous name has most likely moved as far as one of its neighbours.
  Key AfterEdits(const Key& key) const {
    const auto& [name, line, column] = key;
    const auto file = shifts_.find(name.second);
    if (line == kNoPosition || file == shifts_.end()) return key;
    const auto next = file->second.upper_bound(line);
    for (const auto neighbour : {next == file->second.begin() ? next : std::prev(next), next}) {
      if (neighbour == file->second.end()) continue;
      const Key moved(name, int64_t{line} + neighbour->second, column);
      if (functions_.contains(moved)) return moved;
    }
    return key;
  }

  void Add(const Profile& profile, TrackId track, bool keep_lines) {
    ProfileImporter importer(profile, builder_);
    importer.set_time_shift(builder_.info().start - profile.info().start);
    importer.set_track_mapper([&](const Profile::Track&) { return track; });
    importer.set_frame_mapper([&](const Profile::Frame& frame) {
      const auto [it, added] =
          functions_.try_emplace(AfterEdits(KeyOf(profile, profile[frame.function])));
      if (added) it->second = importer.Import(frame.function);
      return builder_.AddFrame({it->second, frame.tier, keep_lines ? frame.line : kNoPosition});
    });
    importer.ImportAll([](const Profile::Sample& sample) {
      return sample.state != VmState::kIdle && sample.state != VmState::kIdleExternal;
    });
  }

  ProfileBuilder builder_;
  absl::flat_hash_set<Name> ambiguous_;
  absl::flat_hash_map<Key, FunctionId> functions_;
  absl::flat_hash_map<std::string, std::map<int, int>> shifts_;  // By file name and earlier line.
};

std::string ComparisonRow(const ProfileComparison::Change& change) {
  using Milliseconds = std::chrono::duration<double, std::milli>;
  const double before = Milliseconds(change.before).count();
  const double after = Milliseconds(change.after).count();
  const std::string ratio =
      before == 0 ? "new" : absl::StrFormat("%+.0f%%", 100 * (after - before) / before);
  return absl::StrFormat("%10.1f %10.1f %+10.1f %8s %8.1f  %s\n", before, after, after - before,
                         ratio, Milliseconds(change.noise).count(), change.function);
}

}  // namespace

// A function's ticks are taken for a Poisson count, so the variance of its time is the sum of
// its samples' squared weights. Testing n functions at once needs the stricter threshold z with
// n * exp(-z^2 / 2) equal to the chance of a false alarm.
//
// If one run was sampled more coarsely, its having no samples of a function says little. So there
// is a second estimate, with each run's time sampled as the other run was, and the larger counts.
ProfileComparison::ProfileComparison(const Profile& before, const Profile& after)
    : both_(ProfilePairer().Pair(before, after)) {
  struct Sums {
    Nanoseconds time[2] = {};
    double squares[2] = {};
  };
  std::vector<Sums> sums(both_.functions().size());
  double ticks[2] = {};
  double time[2] = {};
  for (const Profile::Sample& sample : both_.samples()) {
    const size_t run = IndexOf(sample.track);
    const auto weight = static_cast<double>(sample.weight.count());
    Sums& function = sums[IndexOf(both_[both_[sample.stack].frame].function)];
    function.time[run] += sample.weight;
    function.squares[run] += weight * weight;
    ++ticks[run];
    time[run] += weight;
  }
  const auto is_sampled = [](const Sums& s) { return s.squares[0] + s.squares[1] > 0; };
  const auto tested = static_cast<double>(std::count_if(sums.begin(), sums.end(), is_sampled));
  noise_.z = std::sqrt(2 * std::log(std::max(tested, 1.0) / kFalseAlarmChance));
  if (ticks[0] > 0 && ticks[1] > 0) noise_.weight_ratio = time[1] / ticks[1] / (time[0] / ticks[0]);

  for (size_t i = 0; i < sums.size(); ++i) {
    if (!is_sampled(sums[i])) continue;
    const auto [earlier, later] = sums[i].squares;
    const double variance =
        std::max(earlier + later, earlier * noise_.weight_ratio + later / noise_.weight_ratio);
    changes_.push_back({exporter::NameWithPlace(both_, static_cast<FunctionId>(i)), sums[i].time[0],
                        sums[i].time[1],
                        Nanoseconds(std::llround(noise_.z * std::sqrt(variance)))});
  }
  std::stable_sort(changes_.begin(), changes_.end(), [](const Change& a, const Change& b) {
    return a.after - a.before > b.after - b.before;
  });
}

std::string ProfileComparison::ToText() const {
  Change total{.function = "(all)"};
  double squared_noise = 0;
  std::string slower;
  std::string faster;
  size_t unchanged = 0;
  for (const Change& change : changes_) {
    total.before += change.before;
    total.after += change.after;
    squared_noise += std::pow(static_cast<double>(change.noise.count()), 2);
    if (change.significant()) {
      (change.after > change.before ? slower : faster) += ComparisonRow(change);
    } else {
      ++unchanged;
    }
  }
  total.noise = Nanoseconds(std::llround(std::sqrt(squared_noise)));
  return absl::StrFormat(
      "Self time in milliseconds\n%10s %10s %10s %8s %8s  %s\n%s\nSlower:\n%s\nFaster:\n%s\n"
      "Functions whose change is within sampling noise: %d\n",
      "before", "after", "change", "", "noise", "function", ComparisonRow(total),
      slower.empty() ? "  none\n" : slower, faster.empty() ? "  none\n" : faster, unchanged);
}

std::string ProfileComparison::ToHtml() const {
  return exporter::ProduceString(
      [&](exporter::Output& out) { exporter::WriteHtml(both_, out, &noise_); });
}

}  // namespace tickvm
