// What scripts see of the system: `process`, `performance`, `readFile` and `writeFile`.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tickvm/vm.h"
#include "tools/tickvm/console.h"

namespace tickvm::shell {

class System {
 public:
  // `exit` does not return.
  System(Vm& vm, Printer print, std::function<void(int)> exit)
      : vm_(vm), print_(std::move(print)), exit_(std::move(exit)) {}

  absl::Status Install(const std::string& script, const std::vector<std::string>& arguments);
  // What the script left in `process.exitCode`, or zero.
  absl::StatusOr<int> ExitCode();

 private:
  absl::Status InstallProcess(std::vector<std::string> argv);
  absl::Status InstallStream(const std::string& name, Stream stream);
  absl::StatusOr<Value> Exit(const HostCall& call);
  absl::StatusOr<int> ToExitStatus(const Value& code);

  Vm& vm_;
  Printer print_;
  std::function<void(int)> exit_;
  Value process_;
};

}  // namespace tickvm::shell
