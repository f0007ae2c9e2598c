// File descriptors.

#pragma once

#include <string_view>

namespace tickvm::platform {

// Writes all of `bytes`, waiting for room if the descriptor is non-blocking. Returns 0 or an errno.
int WriteAll(int descriptor, std::string_view bytes);

}  // namespace tickvm::platform
