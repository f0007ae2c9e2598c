// The global `console`, which prints values as Node does.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "tickvm/vm.h"
#include "tools/tickvm/io.h"

namespace tickvm::shell {

using Printer = std::function<absl::Status(Stream, std::string_view)>;

class Console {
 public:
  Console(Vm& vm, Printer print) : vm_(vm), print_(std::move(print)) {}

  absl::Status Install();
  // The line that `console.log(...values)` would print.
  absl::StatusOr<std::string> Format(absl::Span<const Value> values);

 private:
  absl::StatusOr<Value> Log(Stream stream, const HostCall& call);
  absl::StatusOr<Value> Time(const HostCall& call);
  absl::StatusOr<Value> TimeEnd(const HostCall& call);
  absl::StatusOr<Value> PrintLine(Stream stream, std::string line);
  absl::Status LoadFormatter();

  Vm& vm_;
  Printer print_;
  // The built-ins that js/format.js uses, from before a script could declare others of their names.
  std::vector<Value> built_ins_;
  // Compiled when a value first needs it.
  Value formatter_;
  std::map<std::string, std::chrono::steady_clock::time_point> timers_;
};

}  // namespace tickvm::shell
