#include "platform/timers.h"

#include <fcntl.h>
#include <linux/perf_event.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <utility>

#include "platform/linux/seccomp.h"
#include "platform/signal_safe.h"

namespace tickvm::platform {

std::unique_ptr<TaskClock> TaskClock::Open(ThreadId thread, int signal) {
  if (HasSystemCallFilter()) return nullptr;
  perf_event_attr attributes{};
  attributes.size = sizeof attributes;
  attributes.type = PERF_TYPE_SOFTWARE;
  attributes.config = PERF_COUNT_SW_TASK_CLOCK;
  attributes.sample_period = 1'000'000;  // Any but zero, which would make it a mere counter.
  attributes.disabled = attributes.exclude_kernel = attributes.exclude_hv = 1;

  std::unique_ptr<TaskClock> clock(new TaskClock);
  clock->process_ = getpid();
  clock->descriptor_ = OwnedDescriptor(static_cast<int>(syscall(
      SYS_perf_event_open, &attributes, thread, /*cpu=*/-1, /*group=*/-1, PERF_FLAG_FD_CLOEXEC)));
  const int descriptor = clock->descriptor_.Find();
  const f_owner_ex owner = {F_OWNER_TID, static_cast<pid_t>(thread)};
  const bool ready =
      descriptor >= 0 && ioctl(descriptor, PERF_EVENT_IOC_ID, &clock->event_id_) == 0 &&
      fcntl(descriptor, F_SETOWN_EX, &owner) == 0 && clock->descriptor_.SendSignals(signal);
  return ready ? std::move(clock) : nullptr;
}

TaskClock::~TaskClock() {
  const int descriptor = FindDescriptor();
  if (descriptor < 0 || getpid() != process_) return;
  // A child process may hold a copy of the descriptor, and then closing it would stop nothing.
  ioctl(descriptor, PERF_EVENT_IOC_DISABLE, 0);
  fcntl(descriptor, F_SETFL, 0);
}

bool TaskClock::Start(std::chrono::nanoseconds period) {
  const int descriptor = FindDescriptor();
  return SetTaskClockPeriod(descriptor, period) && ioctl(descriptor, PERF_EVENT_IOC_ENABLE, 0) == 0;
}

int TaskClock::FindDescriptor() {
  // All perf events share one inode, so another thread's clock could pass for this one.
  const int descriptor = descriptor_.Find();
  uint64_t id = 0;
  if (descriptor >= 0) ioctl(descriptor, PERF_EVENT_IOC_ID, &id);
  if (id == event_id_) return descriptor;
  descriptor_.Forget();
  return -1;
}

std::unique_ptr<CpuTimer> CpuTimer::Create(ThreadId thread, clockid_t cpu_clock, int signal,
                                           void* tag) {
  sigevent event{};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = signal;
  event.sigev_value.sival_ptr = tag;
  event._sigev_un._tid = static_cast<pid_t>(thread);
  timer_t id;
  if (timer_create(cpu_clock, &event, &id) != 0) return nullptr;
  return std::unique_ptr<CpuTimer>(new CpuTimer(id, getpid()));
}

CpuTimer::~CpuTimer() {
  if (getpid() == process_) timer_delete(id_);
}

}  // namespace tickvm::platform
