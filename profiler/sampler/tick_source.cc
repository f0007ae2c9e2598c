#include "profiler/sampler/tick_source.h"

#include <sched.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "platform/signals.h"
#include "platform/timers.h"
#include "profiler/sampler/gate.h"

namespace tickvm {
namespace {

using signal_safe::kTickSignal;
using signal_safe::SampledThread;

// No kernel's tick is faster than this.
constexpr Nanoseconds kShortestCpuTimer = std::chrono::milliseconds(1);

class PosixThreadSource final : public TickSource {
 public:
  explicit PosixThreadSource(const TickTarget& target)
      : target_(target), cpu_time_(platform::ReadClock(target.cpu_clock)) {
    target.handler_side.host_time_owed = Nanoseconds::zero();
    target.handler_side.source = SignalSource::kPosixThread;
  }

  bool NeedsRounds() const override { return true; }

  void ResumeAfterLostSignal() override { target_.handler_side.signal_on_its_way = false; }

  void OnRound(Nanoseconds elapsed) override {
    const Nanoseconds cpu_before = std::exchange(cpu_time_, platform::ReadClock(target_.cpu_clock));
    const bool in_vm = SignalThroughGate(target_.gate, [this] {
      // One at a time, so that the handler can tell ours from the program's.
      if (!target_.handler_side.signal_on_its_way.exchange(true) &&
          pthread_kill(target_.handle, kTickSignal) != 0) {
        target_.handler_side.signal_on_its_way = false;
      }
    });
    if (!in_vm) ChargeHost(cpu_time_ - cpu_before, elapsed);
  }

 private:
  // The CPU time of a round is the host's if the thread has not left the host's code, or has been
  // running all along. Otherwise it may have run a script and then blocked.
  void ChargeHost(Nanoseconds used, Nanoseconds elapsed) {
    // The thread clears the debt on leaving, so even the least shows that it has not left.
    constexpr Nanoseconds kLeastDebt{1};
    signal_safe::AtomicDuration& debt = target_.handler_side.host_time_owed;
    Nanoseconds owed = debt.load();
    const bool is_hosts = owed != Nanoseconds::zero() || used > elapsed * 3 / 4;
    debt.compare_exchange_strong(owed, std::max(is_hosts ? owed + used : owed, kLeastDebt));
  }

  const TickTarget target_;
  Nanoseconds cpu_time_;
};

// By itself it is a source. The two below use it for their blind spots.
class CpuTimerSource : public TickSource {
 public:
  CpuTimerSource(const TickTarget& target, SignalSource source,
                 std::unique_ptr<platform::CpuTimer> timer)
      : target_(target), timer_(std::move(timer)) {
    SampledThread& thread = target.handler_side;
    thread.source = source;
    if (timer_) {
      thread.cpu_timer = timer_->id();
      thread.cpu_timer_period = std::max(thread.period.load(), kShortestCpuTimer);
      platform::SetCpuTimerPeriod(timer_->id(), thread.cpu_timer_period);
    }
    thread.may_retune = true;
  }

  ~CpuTimerSource() override { ForbidRetuning(); }

  // From Linux 6.13, a timer whose signal was ignored by default stays stopped until it is set.
  void ResumeAfterLostSignal() override {
    if (timer_) platform::SetCpuTimerPeriod(timer_->id(), target_.handler_side.cpu_timer_period);
  }

 protected:
  const TickTarget& target() const { return target_; }

  void ForbidRetuning() const {
    target_.handler_side.may_retune = false;
    while (target_.handler_side.retuning) sched_yield();
  }

 private:
  const TickTarget target_;
  const std::unique_ptr<platform::CpuTimer> timer_;
};

class TaskClockSource final : public CpuTimerSource {
 public:
  TaskClockSource(const TickTarget& target, std::unique_ptr<platform::TaskClock> clock,
                  std::unique_ptr<platform::CpuTimer> timer)
      : CpuTimerSource(target, SignalSource::kTaskClock, std::move(timer)),
        clock_(std::move(clock)) {}

  ~TaskClockSource() override { ForbidRetuning(); }

  bool IsBroken() override { return clock_->FindDescriptor() < 0; }

 private:
  const std::unique_ptr<platform::TaskClock> clock_;
};

class SamplerThreadSource final : public CpuTimerSource {
 public:
  SamplerThreadSource(const TickTarget& target, std::unique_ptr<platform::CpuTimer> timer)
      : CpuTimerSource(target, SignalSource::kSamplerThread, std::move(timer)) {
    target.handler_side.rounds_are_paused = false;
  }

  bool NeedsRounds() const override { return !target().handler_side.rounds_are_paused; }

  void OnRound(Nanoseconds elapsed) override {
    target().handler_side.round_length = elapsed;
    const bool in_vm = SignalThroughGate(target().gate, [this] {
      platform::SendTaggedSignal(target().handle, kTickSignal, &signal_safe::handler_state);
    });
    time_in_host_ = in_vm ? Nanoseconds::zero() : time_in_host_ + elapsed;
    if (in_vm) cpu_time_in_host_.reset();
    if (time_in_host_ >= kTimeBetweenHostChecks) PauseIfBusyInHost();
  }

 private:
  static constexpr Nanoseconds kTimeBetweenHostChecks = std::chrono::milliseconds(8);

  // There the CPU timer samples it, and rounds do harm. On a busy machine each lets the scheduler
  // end the thread's turn early, and the kernel's tick might then never find it running.
  void PauseIfBusyInHost() {
    time_in_host_ = {};
    const Nanoseconds now = platform::ReadClock(target().cpu_clock);
    const std::optional<Nanoseconds> before = std::exchange(cpu_time_in_host_, now);
    if (!before || now - *before < kTimeBetweenHostChecks / 8) return;
    cpu_time_in_host_.reset();
    target().handler_side.rounds_are_paused = true;
  }

  Nanoseconds time_in_host_{};                   // Since the last check.
  std::optional<Nanoseconds> cpu_time_in_host_;  // The thread's CPU clock at the last check.
};

std::unique_ptr<platform::TaskClock> StartTaskClock(const TickTarget& target,
                                                    Nanoseconds interval) {
  std::unique_ptr<platform::TaskClock> clock = platform::TaskClock::Open(target.id, kTickSignal);
  if (!clock) return nullptr;
  target.handler_side.task_clock_fd = clock->FindDescriptor();
  return clock->Start(interval) ? std::move(clock) : nullptr;
}

}  // namespace

std::unique_ptr<TickSource> TickSource::Open(SignalSource wanted, const TickTarget& target,
                                             Nanoseconds interval) {
  target.handler_side.period = interval;
  if (wanted == SignalSource::kPosixThread) return std::make_unique<PosixThreadSource>(target);

  std::unique_ptr<platform::CpuTimer> timer = platform::CpuTimer::Create(
      target.id, target.cpu_clock, kTickSignal, &signal_safe::handler_state);
  if (wanted == SignalSource::kTaskClock) {
    if (std::unique_ptr<platform::TaskClock> clock = StartTaskClock(target, interval)) {
      return std::make_unique<TaskClockSource>(target, std::move(clock), std::move(timer));
    }
  }
  // What refuses a timer, such as `ulimit -i 0`, also strips the tag from a signal.
  if (!timer) return std::make_unique<PosixThreadSource>(target);
  if (wanted == SignalSource::kCpuTimer) {
    return std::make_unique<CpuTimerSource>(target, wanted, std::move(timer));
  }
  return std::make_unique<SamplerThreadSource>(target, std::move(timer));
}

}  // namespace tickvm
