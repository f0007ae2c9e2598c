// The allocation sampling of the DevTools protocol's HeapProfiler domain, for one client.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "profiler/io/json.h"
#include "profiler/serve/recording.h"

namespace tickvm::serve {

class HeapDomain {
 public:
  static constexpr std::string_view kPrefix = "HeapProfiler.";

  explicit HeapDomain(ProfileOptions settings) : settings_(std::move(settings)) {}

  // Returns the result's JSON, or Unimplemented for a method that it does not have.
  absl::StatusOr<std::string> Call(std::string_view method, const exporter::JsonValue& parameters);

 private:
  absl::Status Start(const exporter::JsonValue& parameters);

  const ProfileOptions settings_;
  std::optional<HeapRecording> recording_;
};

}  // namespace tickvm::serve
