#include "profiler/sampler/thread_timers.h"

#include <fcntl.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "absl/time/time.h"

namespace tickvm {
namespace {

// The kernel checks CPU timers on its own tick, which is never faster than this.
constexpr Nanoseconds kShortestCpuTimer = std::chrono::milliseconds(1);

bool RouteSignals(int descriptor, ThreadId thread) {
  const f_owner_ex owner = {F_OWNER_TID, static_cast<pid_t>(thread)};
  return fcntl(descriptor, F_SETOWN_EX, &owner) == 0 && fcntl(descriptor, F_SETSIG, SIGPROF) == 0 &&
         fcntl(descriptor, F_SETFL, O_ASYNC) == 0;
}

}  // namespace

int OpenTaskClock(ThreadId thread) {
  perf_event_attr attributes{};
  attributes.size = sizeof attributes;
  attributes.type = PERF_TYPE_SOFTWARE;
  attributes.config = PERF_COUNT_SW_TASK_CLOCK;
  attributes.sample_period = kShortestCpuTimer.count();
  attributes.disabled = attributes.exclude_kernel = attributes.exclude_hv = 1;
  return static_cast<int>(syscall(SYS_perf_event_open, &attributes, thread, /*cpu=*/-1,
                                  /*group=*/-1, PERF_FLAG_FD_CLOEXEC));
}

ThreadTimers::ThreadTimers(signal_safe::SampledThread& thread, ThreadId id, clockid_t cpu_clock)
    : thread_(thread), id_(id) {
  thread_.has_task_clock = false;
  thread_.cpu_timer_period = Nanoseconds::zero();
  sigevent event{};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = SIGPROF;
  event.sigev_value.sival_ptr = &signal_safe::handler_state;
  event._sigev_un._tid = static_cast<pid_t>(id);
  if (timer_t timer; timer_create(cpu_clock, &event, &timer) == 0) cpu_timer_ = timer;
}

ThreadTimers::~ThreadTimers() {
  if (cpu_timer_) timer_delete(*cpu_timer_);
  CloseTaskClock();
}

void ThreadTimers::Configure(Nanoseconds interval, bool want_task_clock) {
  const bool same_interval = thread_.period.exchange(interval) == interval;
  const Nanoseconds timer_period = std::max(interval, kShortestCpuTimer);
  if (thread_.cpu_timer_period.exchange(timer_period) != timer_period && cpu_timer_) {
    const timespec period = absl::ToTimespec(absl::FromChrono(timer_period));
    const itimerspec setting = {period, period};
    timer_settime(*cpu_timer_, 0, &setting, nullptr);
  }

  if (!want_task_clock) return CloseTaskClock();
  if (task_clock_ >= 0 && same_interval) return;
  SuspendRetuning();
  if (task_clock_ < 0) task_clock_ = OpenTaskClock(id_);
  if (task_clock_ < 0) return;
  thread_.task_clock_fd = task_clock_;
  uint64_t period = interval.count();
  thread_.has_task_clock = RouteSignals(task_clock_, id_) &&
                           ioctl(task_clock_, PERF_EVENT_IOC_PERIOD, &period) == 0 &&
                           ioctl(task_clock_, PERF_EVENT_IOC_ENABLE, 0) == 0;
  if (!thread_.has_task_clock) CloseTaskClock();
}

void ThreadTimers::Disown() {
  cpu_timer_.reset();
  if (task_clock_ >= 0) close(std::exchange(task_clock_, -1));
}

void ThreadTimers::SuspendRetuning() {
  thread_.has_task_clock = false;
  while (thread_.retuning_task_clock) sched_yield();
}

void ThreadTimers::CloseTaskClock() {
  if (task_clock_ < 0) return;
  SuspendRetuning();
  // A child process may hold a copy of the descriptor, and then closing it would stop nothing.
  ioctl(task_clock_, PERF_EVENT_IOC_DISABLE, 0);
  fcntl(task_clock_, F_SETFL, 0);
  close(std::exchange(task_clock_, -1));
}

}  // namespace tickvm
