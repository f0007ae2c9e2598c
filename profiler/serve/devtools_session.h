// One client's DevTools protocol: the messages, and the Profiler domain.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "profiler/serve/heap_domain.h"
#include "profiler/serve/recording.h"

namespace tickvm::serve {

// What /json/protocol answers.
inline constexpr std::string_view kProtocolDescription =
    R"({"version":{"major":"1","minor":"1"},"domains":[{"domain":"Profiler","commands":[)"
    R"({"name":"enable"},{"name":"disable"},{"name":"start"},{"name":"stop"},)"
    R"({"name":"setSamplingInterval","parameters":[{"name":"interval","type":"integer"}]}]},)"
    R"({"domain":"HeapProfiler","commands":[{"name":"enable"},{"name":"disable"},)"
    R"({"name":"startSampling"},{"name":"getSamplingProfile"},{"name":"stopSampling"}]}]})";

class DevToolsSession {
 public:
  explicit DevToolsSession(ProfileOptions settings)
      : settings_(std::move(settings)), heap_(settings_) {}

  // Every message, however malformed, gets one reply.
  std::string Reply(std::string_view message);

 private:
  // Returns the result's JSON.
  absl::StatusOr<std::string> Call(std::string_view method, std::optional<int64_t> interval);
  absl::Status SetInterval(std::optional<int64_t> microseconds);
  absl::Status Start();
  absl::StatusOr<std::string> Stop();

  ProfileOptions settings_;
  HeapDomain heap_;
  bool enabled_ = false;
  std::optional<Recording> recording_;
};

}  // namespace tickvm::serve
