#include "profiler/session/rotation_thread.h"

#include <utility>

#include "platform/threads.h"

namespace tickvm {

absl::StatusOr<std::unique_ptr<RotationThread>> RotationThread::Start(
    std::function<void(Profile)> receiver) {
  auto rotation = std::make_unique<RotationThread>();
  auto thread = platform::StartBackgroundThread(
      "tickvm-rotation",
      [self = rotation.get(), receiver = std::move(receiver)] { self->Run(receiver); });
  if (!thread.ok()) return thread.status();
  rotation->thread_ = *std::move(thread);
  return rotation;
}

RotationThread::~RotationThread() {
  if (!thread_.joinable()) return;
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_one();
  thread_.join();
}

bool RotationThread::IsReady() {
  const std::lock_guard lock(mutex_);
  return !waiting_;
}

void RotationThread::Deliver(Profile profile) {
  const std::lock_guard lock(mutex_);
  waiting_ = std::move(profile);
  changed_.notify_one();
}

void RotationThread::Run(const std::function<void(Profile)>& receiver) {
  for (;;) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return waiting_ || stopping_; });
    if (!waiting_) return;
    Profile profile = *std::exchange(waiting_, std::nullopt);
    lock.unlock();
    receiver(std::move(profile));
  }
}

}  // namespace tickvm
