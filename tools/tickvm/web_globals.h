// `structuredClone`, and the random values of `crypto`.
#pragma once

#include "tickvm/vm.h"
#include "tools/tickvm/host_script.h"

namespace tickvm::shell {

class WebGlobals {
 public:
  explicit WebGlobals(Vm& vm);

  absl::Status Install();

 private:
  Vm& vm_;
  HostScript script_;
};

}  // namespace tickvm::shell
