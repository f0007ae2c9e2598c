#include "tickvm/deadline.h"

#include <pthread.h>

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <set>
#include <thread>
#include <utility>

#include "platform/threads.h"
#include "vm/api/engine.h"

namespace tickvm {

// The process's thread that sleeps until the earliest deadline. It is never destroyed.
class Deadline::Timekeeper {
 public:
  static Timekeeper& Get() {
    // The child of a fork lacks the thread, and may find the lock held.
    static Timekeeper* keeper = [] {
      pthread_atfork(nullptr, nullptr, [] { keeper = new Timekeeper; });
      return new Timekeeper;
    }();
    return *keeper;
  }

  void Add(Deadline& deadline) {
    const std::lock_guard lock(mutex_);
    if (deadline.when_ <= Clock::now() || !StartThreadOnce()) return Pass(deadline);
    waiting_.emplace(deadline.when_, &deadline);
    // Most deadlines end early, and the next is later still, so most cost no system call.
    if (deadline.when_ < wake_time_) {
      wake_time_ = deadline.when_;
      changed_.notify_one();
    }
  }

  void Remove(Deadline& deadline) {
    const std::lock_guard lock(mutex_);
    waiting_.erase({deadline.when_, &deadline});
  }

 private:
  static void Pass(Deadline& deadline) {
    deadline.has_passed_ = true;
    deadline.engine_.OnDeadlinePassed();
  }

  bool StartThreadOnce() {
    if (has_thread_) return true;
    absl::StatusOr<std::thread> thread =
        platform::StartBackgroundThread("tickvm-deadline", [this] { KeepTime(); });
    if (thread.ok()) thread->detach();
    return has_thread_ = thread.ok();
  }

  void KeepTime() {
    std::unique_lock lock(mutex_);
    while (true) {
      const Clock::time_point now = Clock::now();
      while (!waiting_.empty() && waiting_.begin()->first <= now) {
        Pass(*waiting_.extract(waiting_.begin()).value().second);
      }
      if (wake_time_ <= now) {
        wake_time_ = waiting_.empty() ? Clock::time_point::max() : waiting_.begin()->first;
      }
      changed_.wait_until(lock, Clock::time_point(wake_time_));
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::set<std::pair<Clock::time_point, Deadline*>> waiting_;
  // No later than any that is waiting.
  Clock::time_point wake_time_ = Clock::time_point::max();
  bool has_thread_ = false;
};

Deadline::Deadline(Vm& vm, Clock::time_point when)
    : engine_(internal::Engine::Of(vm)), when_(when) {
  Timekeeper::Get().Add(*this);
}

// The cap keeps the sum from overflowing.
Deadline::Deadline(Vm& vm, Clock::duration from_now)
    : Deadline(vm, Clock::now() + std::min(from_now, Clock::duration::max() / 2)) {}

Deadline::~Deadline() {
  Timekeeper::Get().Remove(*this);
  if (has_passed_) engine_.OnPassedDeadlineEnded();
}

}  // namespace tickvm
