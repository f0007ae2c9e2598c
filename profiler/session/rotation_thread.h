// Hands each period's profile to the program on a thread of its own, so that a slow receiver
// holds up neither sampling nor other profiles.

#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include "absl/status/statusor.h"
#include "tickvm/profile.h"

namespace tickvm {

class RotationThread {
 public:
  static absl::StatusOr<std::unique_ptr<RotationThread>> Start(
      std::function<void(Profile)> receiver);
  // Delivers what is waiting first.
  ~RotationThread();

  // Whether there is room for another profile. If not, the period goes on until there is.
  bool IsReady();
  void Deliver(Profile profile);

 private:
  void Run(const std::function<void(Profile)>& receiver);

  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<Profile> waiting_;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace tickvm
