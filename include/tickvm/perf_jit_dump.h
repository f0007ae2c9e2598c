// Tells Linux perf about generated code, through the file jit-<pid>.dump. For as long as it
// lives it records every VM's machine code, with source lines, and each move of that code.
//
// Each record is written at once, so the file is usable however the process ends. The child of a
// fork writes nothing.
#pragma once

#include <memory>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace tickvm {

class PerfJitDump {
 public:
  // Code that exists already is recorded too, so no VM may be running on another thread.
  static absl::StatusOr<std::unique_ptr<PerfJitDump>> Start(const std::string& directory = ".",
                                                            bool source_maps = true);

  ~PerfJitDump();

  // Ends the file, and reports the first write that failed.
  absl::Status Finish();

 private:
  class Writer;

  explicit PerfJitDump(std::unique_ptr<Writer> writer);

  std::unique_ptr<Writer> writer_;
};

}  // namespace tickvm
