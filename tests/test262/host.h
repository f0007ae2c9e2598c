// Runs one test as INTERPRETING.md in test262 lays down, each time in a new VM.
#pragma once

#include <map>
#include <string>

#include "tests/test262/test_case.h"
#include "tickvm/vm.h"

namespace tickvm::test262 {

class Host {
 public:
  Host(Path checkout, VmOptions options);

  // In sloppy mode, strict mode or both, as its flags say. The status tells why it failed.
  absl::Status Run(const TestCase& test);

 private:
  absl::Status RunOnce(const TestCase& test, bool is_strict);
  absl::Status Include(Vm& vm, const std::string& name);

  Path checkout_;
  VmOptions options_;
  std::map<std::string, std::string> harness_;
};

}  // namespace tickvm::test262
