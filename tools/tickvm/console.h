// The global `console`, which prints values as Node does.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "tickvm/vm.h"
#include "tools/tickvm/host_script.h"
#include "tools/tickvm/io.h"

namespace tickvm::shell {

using Printer = std::function<absl::Status(Stream, std::string_view)>;

class Console {
 public:
  Console(Vm& vm, Printer print);

  absl::Status Install();
  // The line that `console.log(...values)` would print.
  absl::StatusOr<std::string> Format(absl::Span<const Value> values);

 private:
  enum class TimerReport : bool { kLog, kEnd };

  absl::StatusOr<Value> Log(Stream stream, const HostCall& call);
  // Prints what `function` of js/format.js makes of the arguments.
  absl::StatusOr<Value> LogAs(Stream stream, std::string_view function, const HostCall& call);
  absl::StatusOr<Value> Assert(const HostCall& call);
  absl::StatusOr<Value> Count(const HostCall& call);
  absl::StatusOr<Value> CountReset(const HostCall& call);
  absl::StatusOr<Value> Group(const HostCall& call);
  absl::StatusOr<Value> GroupEnd(const HostCall& call);
  absl::StatusOr<Value> Time(const HostCall& call);
  absl::StatusOr<Value> ReportTime(TimerReport report, const HostCall& call);
  absl::StatusOr<Value> PrintLine(Stream stream, std::string line);

  Vm& vm_;
  Printer print_;
  HostScript formatter_;
  size_t group_depth_ = 0;
  std::map<std::string, uint64_t> counts_;
  std::map<std::string, std::chrono::steady_clock::time_point> timers_;
};

}  // namespace tickvm::shell
