// `TextEncoder`, `TextDecoder`, `atob` and `btoa`, which libraries take for granted on any host.
#pragma once

#include "tickvm/vm.h"

namespace tickvm::shell {

absl::Status InstallTextCodecs(Vm& vm);

}  // namespace tickvm::shell
