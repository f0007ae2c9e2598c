// The code that the command line names: finding it, and giving it its first run.
#pragma once

#include <string>

#include "tools/tickvm/library.h"
#include "tools/tickvm/options.h"

namespace shell {

struct MainScript {
  // What stacks call it: its real path, "[stdin]" or "[eval]".
  std::string name;
  // Absolute. Made up, in the working directory, for code that has no file.
  std::string path;
  std::string source;

  bool is_file() const { return name == path; }
};

absl::StatusOr<MainScript> ReadMainScript(Library& library, const Options& options);

struct MainOutcome {
  Value module_finished;  // A promise if the script is an ES module.
  Value completion;       // Of a classic script.
};

absl::StatusOr<MainOutcome> RunMainScript(Library& library, const Options& options,
                                          MainScript script);

}  // namespace shell
