// What the rows of the views share.

#pragma once

#include <optional>
#include <string>

#include "absl/strings/str_cat.h"
#include "log/report/columns.h"
#include "log/text.h"
#include "profiler/model/totals.h"
#include "tickvm/profile.h"

namespace tickvm {

// "name url:line:column", safe to print.
inline std::string DescribeFunction(const Profile& profile, std::optional<FunctionId> id) {
  if (!id) return "(root)";
  const Profile::Function& function = profile[*id];
  std::string text = function.name.empty() ? "<anonymous>" : function.name;
  if (function.line != kNoPosition) {
    absl::StrAppend(&text, " ", profile[function.script].url, ":", function.line);
    if (function.column != kNoPosition) absl::StrAppend(&text, ":", function.column);
  }
  return Printable(text);
}

inline std::string ShareColumn(Nanoseconds part, Nanoseconds whole) {
  return PercentColumn(PercentOf(part.count(), whole.count()));
}

inline std::string TimeAsTicksColumn(const Profile& profile, Nanoseconds time) {
  return TicksColumn(TicksOfTime(profile, time));
}

struct RunTime {
  Nanoseconds all{};
  Nanoseconds busy{};  // Without idle samples.

  void Add(const Profile::Sample& sample) {
    all += sample.weight;
    if (sample.state != VmState::kIdle && sample.state != VmState::kIdleExternal)
      busy += sample.weight;
  }

  static RunTime Of(const Profile& profile) {
    RunTime time;
    for (const Profile::Sample& sample : profile.samples()) time.Add(sample);
    return time;
  }
};

}  // namespace tickvm
