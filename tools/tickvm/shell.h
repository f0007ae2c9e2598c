// One run of `tickvm`: a VM with the host's functions, its script, and its profiles.
#pragma once

#include "tools/tickvm/options.h"

namespace shell {

[[noreturn]] void RunAndExit(const Options& options);

}  // namespace shell
