// The first things to read of a profile: what it holds, and its heaviest functions.

#include <algorithm>
#include <chrono>
#include <cmath>
#include <functional>
#include <map>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "log/views/rows.h"
#include "log/views/views.h"
#include "profiler/io/text.h"
#include "profiler/model/charging.h"
#include "profiler/model/places.h"

namespace tickvm {
namespace {

double InMs(Nanoseconds time) { return std::chrono::duration<double, std::milli>(time).count(); }

ColumnUnit UnitOf(const Profile& profile) {
  return ColumnUnit::Of(profile, RunTime::Of(profile).all);
}

// An estimate is within this of the truth 19 times in 20.
Nanoseconds MarginOf(double variance) {
  return Nanoseconds(std::llround(1.96 * std::sqrt(variance)));
}

std::string DescribeRunTime(RunTime time) {
  std::string text = absl::StrFormat("%.1f ms", InMs(time.all));
  if (time.busy != time.all) absl::StrAppendFormat(&text, ", %.1f ms of it busy", InMs(time.busy));
  return text;
}

std::string ShortDescription(const Profile::Function& function,
                             const std::vector<std::string>& files) {
  std::string text(exporter::DisplayName(function));
  if (function.kind == FunctionKind::kScript && function.script != ScriptId::kNone) {
    absl::StrAppend(&text, " ", files[IndexOf(function.script)]);
    if (function.line != kNoPosition) absl::StrAppend(&text, ":", function.line);
    if (function.column != kNoPosition) absl::StrAppend(&text, ":", function.column);
  }
  return Printable(text);
}

void PrintHeapHeading(const Profile& profile, std::ostream& out) {
  const Profile::HeapInfo& heap = *profile.info().heap;
  const ColumnUnit unit = UnitOf(profile);
  double variance = 0;
  uint64_t count = 0;
  for (const Profile::Sample& sample : profile.samples()) {
    variance += VarianceOfWeight(sample);
    count += sample.ticks;
  }
  out << absl::StrFormat("Allocation profile of %s: %.2f %s %s", Printable(profile.info().title),
                         unit.Count(RunTime::Of(profile).all), unit.name,
                         heap.kind == HeapKind::kLive ? "alive at the end" : "allocated");
  if (count != 0) {
    out << absl::StrFormat(", +/- %.2f at 95%% confidence, from %d sample%s.\n",
                           unit.Count(MarginOf(variance)), count, count == 1 ? "" : "s");
  } else if (heap.interval > 1) {
    out << absl::StrFormat(". One sample stands for about %d bytes, so a little can go unseen.\n",
                           heap.interval);
  } else {
    out << ".\n";
  }
}

using NamedBytes = std::map<std::string, Nanoseconds>;

void PrintLargest(const Profile& profile, const char* title, const NamedBytes& sums, size_t count,
                  std::ostream& out) {
  if (sums.empty()) return;
  std::vector<std::pair<std::string, Nanoseconds>> rows(sums.begin(), sums.end());
  std::ranges::stable_sort(rows, std::greater<>(), [](const auto& row) { return row.second; });
  rows.resize(std::min(count, rows.size()));
  const Nanoseconds whole = RunTime::Of(profile).all;
  const ColumnUnit unit = UnitOf(profile);
  out << "\n [" << title << "]:\n         " << unit.name << "   share  name\n";
  for (const auto& [name, bytes] : rows) {
    out << absl::StrFormat("  %9.1f  %s%s\n", unit.Count(bytes), ShareColumn(bytes, whole),
                           Printable(name));
  }
}

// By the built-in that the program called, and not those which that called in turn.
NamedBytes BytesByBuiltIn(const Profile& profile, const std::vector<std::string>& files) {
  const std::vector<StackId> charged = ChargedStacks(profile);
  const std::vector<Nanoseconds> weights = TimeByStack(profile);
  std::vector<FrameId> called(charged.size());
  NamedBytes sums;
  for (size_t i = 1; i < charged.size(); ++i) {
    if (IndexOf(charged[i]) == i) continue;
    const Profile::Stack& stack = profile.stacks()[i];
    called[i] = stack.caller == charged[i] ? stack.frame : called[IndexOf(stack.caller)];
    if (weights[i] == Nanoseconds::zero()) continue;
    sums[ShortDescription(profile[profile[called[i]].function], files)] += weights[i];
  }
  return sums;
}

// Of each function's self weight, by FunctionId.
std::vector<double> VariancesByFunction(const Profile& profile) {
  const std::vector<StackId> charged = ChargedStacks(profile);
  std::vector<double> variances(profile.functions().size());
  for (const Profile::Sample& sample : profile.samples()) {
    if (sample.stack == StackId::kEmpty) continue;
    const FrameId frame = profile[charged[IndexOf(sample.stack)]].frame;
    variances[IndexOf(profile[frame].function)] += VarianceOfWeight(sample);
  }
  return variances;
}

NamedBytes BytesByType(const Profile& profile) {
  NamedBytes sums;
  for (const Profile::Sample& sample : profile.samples()) {
    // The profiler's own label is the last.
    const std::vector<Label>& labels = profile[sample.labels];
    if (labels.empty() || labels.back().key != Profile::kObjectTypeLabel) continue;
    sums[labels.back().value] += sample.weight;
  }
  return sums;
}

}  // namespace

std::vector<std::string> CaveatsOf(const Profile& profile) {
  std::vector<std::string> caveats;
  if (!profile.info().facts.inlined_frames) {
    caveats.emplace_back(
        "The log has no inlining tables, so inlined functions are counted in their callers. V8 "
        "writes the tables under --log-source-position.");
  }
  return caveats;
}

void PrintHeading(const Profile& profile, std::ostream& out) {
  const Profile::Info& info = profile.info();
  if (info.heap) return PrintHeapHeading(profile, out);
  out << absl::StrFormat("Profile of %s: %s (%s time). A tick is %.3g ms.\n", Printable(info.title),
                         DescribeRunTime(RunTime::Of(profile)),
                         info.clock == SampleClock::kCpu ? "CPU" : "wall", InMs(info.interval));
  if (profile.tracks().size() > 1) {
    std::vector<RunTime> times(profile.tracks().size());
    for (const Profile::Sample& sample : profile.samples())
      times[IndexOf(sample.track)].Add(sample);
    out << "That is the sum of " << times.size() << " threads:\n";
    for (size_t i = 0; i < times.size(); ++i) {
      out << "  " << Printable(profile.tracks()[i].name) << ": " << DescribeRunTime(times[i])
          << '\n';
    }
  }
  for (const std::string& caveat : CaveatsOf(profile)) out << caveat << '\n';
}

void PrintTopFunctions(const Profile& profile, size_t count, std::ostream& out) {
  const bool is_heap = profile.info().heap.has_value();
  const auto sums =
      SumByKey<FunctionId>(profile, ChargedWeightByStack(profile),
                           [&](StackId stack) { return profile[profile[stack].frame].function; });
  const std::vector<double> variances = VariancesByFunction(profile);
  const Nanoseconds whole = RunTime::Of(profile).all;
  const std::vector<std::string> files = ShortFileNames(profile);
  std::vector<std::pair<FunctionId, SelfAndTotal>> rows(sums.begin(), sums.end());
  const ColumnUnit unit = UnitOf(profile);
  using Measure = Nanoseconds SelfAndTotal::*;
  const auto print = [&](const char* title, Measure first, Measure second) {
    std::sort(rows.begin(), rows.end(), [&](const auto& a, const auto& b) {
      return std::tie(b.second.*first, b.second.*second, a.first) <
             std::tie(a.second.*first, a.second.*second, b.first);
    });
    out << absl::StrFormat("\n [Top by %s %s]:\n    self %s%s    self   total %s   total  name\n",
                           title, is_heap ? "bytes" : "time", unit.name, is_heap ? "      +/-" : "",
                           unit.name);
    for (size_t i = 0; i < std::min(count, rows.size()); ++i) {
      const auto& [id, sum] = rows[i];
      if (sum.*first == Nanoseconds::zero()) break;
      out << absl::StrFormat("  %9.1f", unit.Count(sum.self));
      if (is_heap) out << absl::StrFormat("%9.1f", unit.Count(MarginOf(variances[IndexOf(id)])));
      out << absl::StrFormat("  %s%9.1f  %s%s\n", ShareColumn(sum.self, whole),
                             unit.Count(sum.total), ShareColumn(sum.total, whole),
                             ShortDescription(profile[id], files));
    }
  };
  print("self", &SelfAndTotal::self, &SelfAndTotal::total);
  print("total", &SelfAndTotal::total, &SelfAndTotal::self);
  if (!is_heap) return;
  PrintLargest(profile, "Top built-ins, which count above as part of their callers",
               BytesByBuiltIn(profile, files), count, out);
  PrintLargest(profile, "Top types", BytesByType(profile), count, out);
}

}  // namespace tickvm
