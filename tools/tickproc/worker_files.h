// Node writes one file for each thread, and says which only in the file's name.

#pragma once

#include <string_view>

#include "tickvm/profile.h"

namespace tickvm {

// Gives a profile the process and thread that its file's name tells, so that merging puts a
// process's threads side by side. Any other name, or a profile that knows them, changes nothing.
Profile WithThreadOfFileName(Profile profile, std::string_view file_name);

}  // namespace tickvm
