// The first things to read of a profile: what it holds, and its heaviest functions.

#include <algorithm>
#include <chrono>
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
#include "profiler/model/places.h"

namespace tickvm {
namespace {

double InMs(Nanoseconds time) { return std::chrono::duration<double, std::milli>(time).count(); }

// The unit of a profile's columns.
struct ColumnUnit {
  static ColumnUnit Of(const Profile& profile) {
    if (!profile.info().heap) return {"ms", 1e6};
    const bool is_small = BytesOfWeight(RunTime::Of(profile).all) < 10'000'000;
    return is_small ? ColumnUnit{"kB", 1e3} : ColumnUnit{"MB", 1e6};
  }
  double Count(Nanoseconds weight) const { return static_cast<double>(weight.count()) / size; }

  const char* name;
  double size;  // In nanoseconds or bytes.
};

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
  const ColumnUnit unit = ColumnUnit::Of(profile);
  out << absl::StrFormat("Allocation profile of %s: %.2f %s %s. A tick is 1 kB.\n",
                         Printable(profile.info().title), unit.Count(RunTime::Of(profile).all),
                         unit.name,
                         heap.kind == HeapKind::kLive ? "alive at the end" : "allocated");
}

void PrintTopTypes(const Profile& profile, size_t count, std::ostream& out) {
  std::map<std::string, Nanoseconds> sums;
  for (const Profile::Sample& sample : profile.samples()) {
    // The profiler's own label is the last.
    const std::vector<Label>& labels = profile[sample.labels];
    if (labels.empty() || labels.back().key != Profile::kObjectTypeLabel) continue;
    sums[labels.back().value] += sample.weight;
  }
  if (sums.empty()) return;
  std::vector<std::pair<std::string, Nanoseconds>> rows(sums.begin(), sums.end());
  std::ranges::stable_sort(rows, std::greater<>(), [](const auto& row) { return row.second; });
  rows.resize(std::min(count, rows.size()));
  const Nanoseconds whole = RunTime::Of(profile).all;
  const ColumnUnit unit = ColumnUnit::Of(profile);
  out << "\n [Top types]:\n         " << unit.name << "   share  name\n";
  for (const auto& [type, bytes] : rows) {
    out << absl::StrFormat("  %9.1f  %s%s\n", unit.Count(bytes), ShareColumn(bytes, whole),
                           Printable(type));
  }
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
  const auto sums = SumByFunction(profile);
  const Nanoseconds whole = RunTime::Of(profile).all;
  const std::vector<std::string> files = ShortFileNames(profile);
  std::vector<std::pair<FunctionId, SelfAndTotal>> rows(sums.begin(), sums.end());
  const ColumnUnit unit = ColumnUnit::Of(profile);
  using Measure = Nanoseconds SelfAndTotal::*;
  const auto print = [&](const char* title, Measure first, Measure second) {
    std::sort(rows.begin(), rows.end(), [&](const auto& a, const auto& b) {
      return std::tie(b.second.*first, b.second.*second, a.first) <
             std::tie(a.second.*first, a.second.*second, b.first);
    });
    out << absl::StrFormat("\n [Top by %s %s]:\n    self %s    self   total %s   total  name\n",
                           title, profile.info().heap ? "bytes" : "time", unit.name, unit.name);
    for (size_t i = 0; i < std::min(count, rows.size()); ++i) {
      const auto& [id, sum] = rows[i];
      if (sum.*first == Nanoseconds::zero()) break;
      out << absl::StrFormat("  %9.1f  %s%9.1f  %s%s\n", unit.Count(sum.self),
                             ShareColumn(sum.self, whole), unit.Count(sum.total),
                             ShareColumn(sum.total, whole), ShortDescription(profile[id], files));
    }
  };
  print("self", &SelfAndTotal::self, &SelfAndTotal::total);
  print("total", &SelfAndTotal::total, &SelfAndTotal::self);
  if (profile.info().heap) PrintTopTypes(profile, count, out);
}

}  // namespace tickvm
