// Whether unusual system calls are safe to try.

#pragma once

#include <sys/prctl.h>

namespace tickvm::platform {

// A filter may kill the process for a call that it does not list, and cannot be asked which those
// are. So under any filter the calling thread keeps to the calls of an ordinary service.
inline bool HasSystemCallFilter() { return prctl(PR_GET_SECCOMP, 0, 0, 0, 0) > 0; }

}  // namespace tickvm::platform
