// A function's callers and callees.

#include <algorithm>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "log/views/rows.h"
#include "log/views/views.h"

namespace tickvm {
namespace {

std::optional<FunctionId> TopFunction(const Profile& profile, StackId stack) {
  if (stack == StackId::kEmpty) return std::nullopt;
  return profile[profile[stack].frame].function;
}

template <typename T>
void SortHeaviestFirst(std::vector<std::pair<Nanoseconds, T>>& rows) {
  std::sort(rows.begin(), rows.end(), [](const auto& a, const auto& b) {
    return std::tie(b.first, a.second) < std::tie(a.first, b.second);
  });
}

using TimedNames = std::vector<std::pair<Nanoseconds, std::string>>;

void PrintTimedNames(const Profile& profile, const TimedNames& rows, Nanoseconds whole,
                     std::ostream& out) {
  for (const auto& [time, name] : rows) {
    out << TimeAsTicksColumn(profile, time) << ShareColumn(time, whole) << name << '\n';
  }
}

}  // namespace

absl::Status PrintCallersAndCallees(const Profile& profile, std::string_view name,
                                    std::ostream& out) {
  const auto sums = SumByFunction(profile);
  std::vector<std::pair<Nanoseconds, FunctionId>> exact, partial;
  for (const auto& [id, sum] : sums) {
    if (profile[id].name == name) {
      exact.emplace_back(sum.total, id);
    } else if (DescribeFunction(profile, id).find(name) != std::string::npos) {
      partial.emplace_back(sum.total, id);
    }
  }
  auto& chosen = exact.empty() ? partial : exact;
  if (chosen.empty()) {
    return absl::NotFoundError(
        absl::StrCat("no function with ticks matches \"", std::string(name), "\""));
  }
  SortHeaviestFirst(chosen);

  using Call = std::pair<std::optional<FunctionId>, FunctionId>;
  const auto calls = SumByKey<Call>(profile, TimeByStack(profile), [&](StackId stack) {
    return Call(TopFunction(profile, profile[stack].caller), *TopFunction(profile, stack));
  });
  struct Neighbours {
    TimedNames callers, callees;
  };
  absl::flat_hash_map<std::optional<FunctionId>, Neighbours> around;
  for (const auto& [time, id] : chosen) around[id];
  for (const auto& [call, sum] : calls) {
    if (const auto it = around.find(call.second); it != around.end()) {
      it->second.callers.emplace_back(sum.total, DescribeFunction(profile, call.first));
    }
    if (const auto it = around.find(call.first); it != around.end()) {
      it->second.callees.emplace_back(sum.total, DescribeFunction(profile, call.second));
    }
  }

  const Nanoseconds whole = RunTime::Of(profile).all;
  for (const auto& [total, id] : chosen) {
    out << "\n [" << DescribeFunction(profile, id) << "]:\n";
    PrintTimedNames(profile, {{total, "total"}, {sums.at(id).self, "self"}}, whole, out);
    Neighbours& neighbours = around[id];
    for (const auto& [title, rows] :
         {std::pair("Callers", &neighbours.callers), std::pair("Callees", &neighbours.callees)}) {
      if (!rows->empty()) out << "  " << title << ":\n";
      SortHeaviestFirst(*rows);
      PrintTimedNames(profile, *rows, total, out);
    }
  }
  return absl::OkStatus();
}

}  // namespace tickvm
