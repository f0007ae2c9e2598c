// The command is a host like any other, so it lives outside the library's namespace. Profiles then
// show its C++ frames as the host's.
#pragma once

namespace tickvm {}

namespace shell {
using namespace tickvm;  // NOLINT(google-build-using-namespace)
}
