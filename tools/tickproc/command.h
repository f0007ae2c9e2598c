// The `tickproc` command, which is also `tickvm --prof-process`.

#pragma once

#include <ostream>
#include <string>
#include <vector>

namespace tickvm {

// `arguments` do not include the program's name. Returns the exit status: 0, 1 if a file could not
// be processed, or 2 for a wrong command line.
int RunTickproc(const std::vector<std::string>& arguments, std::ostream& out, std::ostream& err);

}  // namespace tickvm
