#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "profiler/io/sources.h"
#include "profiler/io/text.h"
#include "profiler/model/charging.h"
#include "profiler/model/ids.h"
#include "profiler/model/importer.h"
#include "profiler/model/places.h"
#include "profiler/model/presence.h"
#include "profiler/model/totals.h"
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
    builder_.AddTrack("before", 0);
    builder_.AddTrack("after", 0);
    Profile::Info& info = builder_.info() = after.info();
    info.title = before.info().title + " → " + after.info().title;
    info.end = std::max(info.end, info.start + (before.info().end - before.info().start));
    if (info.heap) info.heap->has_both_kinds = false;
    info.facts.timeline &= before.info().facts.timeline;
    info.facts.caller_lines &= before.info().facts.caller_lines;
    info.facts.inlined_frames &= before.info().facts.inlined_frames;
    // The later profile goes first, so that a pair of functions shows today's position.
    Add(after, kAfterTrack);
    later_functions_ = builder_.partial().functions().size();
    NoteLaterUrls(after);
    NoteShifts(before);
    earlier_columns_ = ColumnsOf(before);
    later_columns_ = ColumnsOf(after);
    Add(before, kBeforeTrack);
    return std::move(builder_).Build();
  }

 private:
  using Name = std::pair<std::string, std::string>;  // The function's and its file's.
  using Key = std::tuple<Name, int64_t, int>;        // With line and column, if it is ambiguous.

  static Name NameOf(const Profile& profile, const Profile::Function& function) {
    // A site's host or a binary's name may differ between the runs, as a checkout's directory may.
    const std::string& url = profile[function.script].url;
    const bool may_differ = url.starts_with("http") || function.kind == FunctionKind::kNative;
    const std::string package = may_differ ? "" : PackageOf(profile, function);
    return {function.name, absl::StrCat(package, "/", std::string(FileNameOf(url)))};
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

  void NoteLaterUrls(const Profile& after) {
    for (const Profile::Function& function : after.functions()) {
      const std::string& url = after[function.script].url;
      std::string& known =
          later_urls_.try_emplace(NameOf(after, function).second, url).first->second;
      if (known != url) known.clear();
    }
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

  // The columns of the functions with ambiguous names, in order, by name and line.
  using Columns = absl::flat_hash_map<std::pair<Name, int64_t>, std::vector<int>>;

  Columns ColumnsOf(const Profile& profile) const {
    Columns columns;
    for (const Profile::Function& function : profile.functions()) {
      const auto [name, line, column] = KeyOf(profile, function);
      if (line != kNoPosition) columns[{name, line}].push_back(column);
    }
    for (auto& [line, list] : columns) {
      std::sort(list.begin(), list.end());
      list.erase(std::unique(list.begin(), list.end()), list.end());
    }
    return columns;
  }

  // The earlier run's own functions join `functions_` as they are met, and are no match for others.
  bool IsInLaterRun(const Key& key) const {
    const auto it = functions_.find(key);
    return it != functions_.end() && IndexOf(it->second) < later_functions_;
  }

  // The later key of an earlier function, if that is now on `new_line`.
  std::optional<Key> MovedToLine(const Key& key, int64_t new_line) const {
    // A minified line has many, of which each run samples others, so there their order says little.
    constexpr size_t kMostOnAWrittenLine = 8;
    const auto& [name, line, column] = key;
    const auto later = later_columns_.find({name, new_line});
    if (later == later_columns_.end()) return std::nullopt;
    // An edit to a line moves its functions, but keeps their order.
    const std::vector<int>& earlier = earlier_columns_.at({name, line});
    if (earlier.size() == later->second.size() && earlier.size() <= kMostOnAWrittenLine) {
      const auto rank = std::find(earlier.begin(), earlier.end(), column) - earlier.begin();
      return Key(name, new_line, later->second[rank]);
    }
    const Key moved(name, new_line, column);
    return IsInLaterRun(moved) ? std::optional(moved) : std::nullopt;
  }

  // A function with an ambiguous name has most likely moved as far as one of its neighbours.
  Key AfterEdits(const Key& key) const {
    const auto& [name, line, column] = key;
    if (line == kNoPosition) return key;
    std::vector<int64_t> lines;
    if (const auto file = shifts_.find(name.second); file != shifts_.end()) {
      const auto next = file->second.upper_bound(line);
      if (next != file->second.begin()) lines.push_back(line + std::prev(next)->second);
      if (next != file->second.end()) lines.push_back(line + next->second);
    }
    lines.push_back(line);
    for (const int64_t new_line : lines) {
      if (IsInLaterRun({name, new_line, column})) return MovedToLine(key, new_line).value_or(key);
    }
    for (const int64_t new_line : lines) {
      if (const std::optional<Key> moved = MovedToLine(key, new_line)) return *moved;
    }
    return key;
  }

  // A function that only the earlier run has belongs to the earlier text of its script.
  FunctionId AddEarlierFunction(const Profile& before, const exporter::SourceFinder& sources,
                                Profile::Function function) {
    const auto [known, is_new] = earlier_scripts_.try_emplace(function.script);
    if (is_new) {
      Profile::Script script = before[function.script];
      const exporter::ScriptSource source = sources.Find(function.script);
      script.version = ~script.version;
      script.source = source.state == exporter::SourceState::kCurrent ? source.text : nullptr;
      // One file has one name, whichever directory each run had it in.
      const std::string& later_url = later_urls_[NameOf(before, function).second];
      const bool has_moved = !later_url.empty() && later_url != script.url;
      if (has_moved) script.url = later_url;
      script.is_outdated =
          !script.source && (has_moved || source.state != exporter::SourceState::kMissing);
      known->second = builder_.AddScript(script);
    }
    function.script = known->second;
    return builder_.AddFunction(std::move(function));
  }

  void Add(const Profile& profile, TrackId track) {
    const exporter::SourceFinder sources(profile);
    ProfileImporter importer(profile, builder_);
    importer.set_time_shift(builder_.info().start - profile.info().start);
    importer.set_track_mapper([&](const Profile::Track&) { return track; });
    importer.set_frame_mapper([&](const Profile::Frame& frame) {
      const Profile::Function& function = profile[frame.function];
      const Key key = KeyOf(profile, function);
      const auto [it, added] = functions_.try_emplace(track == kAfterTrack ? key : AfterEdits(key));
      if (added) {
        it->second = track == kAfterTrack ? importer.Import(frame.function)
                                          : AddEarlierFunction(profile, sources, function);
      }
      // An earlier line means nothing in the later text.
      const bool keep_line = track == kAfterTrack || IndexOf(it->second) >= later_functions_;
      return builder_.AddFrame({it->second, frame.tier, keep_line ? frame.line : kNoPosition});
    });
    const std::optional<Profile::HeapInfo>& heap = profile.info().heap;
    for (const Profile::Sample& sample : profile.samples()) {
      if (heap && !sample.Is(heap->kind)) continue;
      if (sample.state == VmState::kIdle || sample.state == VmState::kIdleExternal) continue;
      builder_.AddSample(importer.Import(sample));
    }
  }

  ProfileBuilder builder_;
  size_t later_functions_ = 0;  // Those of the later run have the ids below this.
  absl::flat_hash_map<ScriptId, ScriptId> earlier_scripts_;
  absl::flat_hash_set<Name> ambiguous_;
  absl::flat_hash_map<std::string, std::string>
      later_urls_;  // By file name; empty if it has several.
  Columns earlier_columns_;
  Columns later_columns_;
  absl::flat_hash_map<Key, FunctionId> functions_;
  absl::flat_hash_map<std::string, std::map<int, int>> shifts_;  // By file name and earlier line.
};

std::string ComparisonRow(const ProfileComparison::Change& change, ColumnUnit unit) {
  const double before = unit.Count(change.before);
  const double after = unit.Count(change.after);
  const std::string ratio =
      before == 0 ? "new" : absl::StrFormat("%+.0f%%", 100 * (after - before) / before);
  return absl::StrFormat("%10.1f %10.1f %+10.1f %8s %8.1f  %s\n", before, after, after - before,
                         ratio, unit.Count(change.noise), change.function);
}

// The new or the gone functions, heaviest first. Their time may all be in their callees.
std::string PresenceSection(std::span<const ProfileComparison::Change> changes,
                            ProfileComparison::Presence presence, const char* title,
                            ColumnUnit unit) {
  std::vector<std::pair<Nanoseconds, std::string>> rows;
  for (const ProfileComparison::Change& change : changes) {
    if (change.presence != presence) continue;
    rows.emplace_back(change.total_before + change.total_after, change.function);
  }
  if (rows.empty()) return "";
  std::sort(rows.rbegin(), rows.rend());
  std::string text = absl::StrCat(title, ":\n");
  for (const auto& [time, function] : rows) {
    absl::StrAppendFormat(&text, "%10.1f  %s\n", unit.Count(time), function);
  }
  return text + "\n";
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
  const std::vector<StackId> charged = ChargedStacks(both_);
  for (const Profile::Sample& sample : both_.samples()) {
    const size_t run = IndexOf(sample.track);
    const auto weight = static_cast<double>(sample.weight.count());
    Sums& function = sums[IndexOf(both_[both_[charged[IndexOf(sample.stack)]].frame].function)];
    function.time[run] += sample.weight;
    function.squares[run] += VarianceOfWeight(sample);
    ticks[run] += sample.ticks;
    time[run] += weight;
  }
  const auto is_sampled = [](const Sums& s) { return s.time[0] + s.time[1] > Nanoseconds::zero(); };
  const auto tested = static_cast<double>(std::count_if(sums.begin(), sums.end(), is_sampled));
  noise_.z = std::sqrt(2 * std::log(std::max(tested, 1.0) / kFalseAlarmChance));
  const auto bytes_apart = [](const Profile& profile) {
    return static_cast<double>(profile.info().heap.value_or(Profile::HeapInfo()).interval);
  };
  if (bytes_apart(before) > 0 && bytes_apart(after) > 0) {
    // The mean weight would tell more of the objects' sizes than of the sampling.
    noise_.weight_ratio = bytes_apart(after) / bytes_apart(before);
  } else if (ticks[0] > 0 && ticks[1] > 0) {
    noise_.weight_ratio = time[1] / ticks[1] / (time[0] / ticks[0]);
  }

  const std::vector<std::string> names = exporter::NamesWithPlaces(both_);
  const std::vector<Presence> presence = PresenceOfFunctions(both_, noise_);
  auto totals_before = SumByFunction(both_, kBeforeTrack);
  auto totals_after = SumByFunction(both_, kAfterTrack);
  for (size_t i = 0; i < sums.size(); ++i) {
    if (!is_sampled(sums[i]) && presence[i] == Presence::kBoth) continue;
    const auto [earlier, later] = sums[i].squares;
    const double variance =
        std::max(earlier + later, earlier * noise_.weight_ratio + later / noise_.weight_ratio);
    const auto id = static_cast<FunctionId>(i);
    changes_.push_back({.function = names[i],
                        .before = sums[i].time[0],
                        .after = sums[i].time[1],
                        .noise = Nanoseconds(std::llround(noise_.z * std::sqrt(variance))),
                        .total_before = totals_before[id].total,
                        .total_after = totals_after[id].total,
                        .presence = presence[i]});
  }
  std::stable_sort(changes_.begin(), changes_.end(), [](const Change& a, const Change& b) {
    return a.after - a.before > b.after - b.before;
  });
}

std::string ProfileComparison::ToText() const {
  Change total{.function = "(all)"};
  double squared_noise = 0;
  for (const Change& change : changes_) {
    total.before += change.before;
    total.after += change.after;
    squared_noise += std::pow(static_cast<double>(change.noise.count()), 2);
  }
  const ColumnUnit unit = ColumnUnit::Of(both_, std::max(total.before, total.after));
  std::string slower;
  std::string faster;
  size_t unchanged = 0;
  for (const Change& change : changes_) {
    if (change.significant()) {
      (change.after > change.before ? slower : faster) += ComparisonRow(change, unit);
    } else {
      ++unchanged;
    }
  }
  total.noise = Nanoseconds(std::llround(std::sqrt(squared_noise)));
  const std::optional<Profile::HeapInfo>& heap = both_.info().heap;
  const std::string heading =
      heap ? absl::StrCat("Own ", std::string(HeapKindName(heap->kind)), " ", unit.long_name,
                          ", with those of the built-ins that a function calls")
           : "Self time in milliseconds";
  return absl::StrFormat(
      "%s\n%10s %10s %10s %8s %8s  %s\n%s\n%s:\n%s\n%s:\n%s\n"
      "%s%sFunctions whose change is within sampling noise: %d\n",
      heading, "before", "after", "change", "", "noise", "function", ComparisonRow(total, unit),
      heap ? "More" : "Slower", slower.empty() ? "  none\n" : slower, heap ? "Less" : "Faster",
      faster.empty() ? "  none\n" : faster,
      PresenceSection(changes_, Presence::kNew, heap ? "New, by total bytes" : "New, by total time",
                      unit),
      PresenceSection(changes_, Presence::kGone,
                      heap ? "Gone, by total bytes" : "Gone, by total time", unit),
      unchanged);
}

std::string ProfileComparison::ToHtml() const {
  return exporter::ProduceString(
      [&](exporter::Output& out) { exporter::WriteHtml(both_, out, &noise_); });
}

}  // namespace tickvm
