// Reads any profile that is written as JSON, telling the formats apart by their content.
#pragma once

#include <functional>
#include <string_view>

#include "absl/status/statusor.h"
#include "profiler/io/input_file.h"
#include "tickvm/profile.h"

namespace tickvm::exporter {

bool HoldsJson(const InputFile& input);

struct JsonProfileOptions {
  // If not, a trace's samples are summed as they are read: see ProfileBuilder::SumSample.
  bool timeline = true;
  std::function<void(std::string_view)> warn{};
};

// Takes a .cpuprofile, a .heapprofile, or a trace of Chrome's, Node's or Hermes's. Anything else is
// refused by name.
absl::StatusOr<Profile> ReadJsonProfile(InputFile& input, const JsonProfileOptions& options = {});

}  // namespace tickvm::exporter
