#include <dlfcn.h>
#include <linux/perf_event.h>
#include <pthread.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <ucontext.h>
#include <unistd.h>

#include "platform/signal_safe.h"

namespace tickvm::platform {

std::chrono::nanoseconds UserTimeOfThisThread() noexcept {
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  return std::chrono::seconds(usage.ru_utime.tv_sec) +
         std::chrono::microseconds(usage.ru_utime.tv_usec);
}

ThreadId IdOfThisThread() noexcept { return gettid(); }

uintptr_t StackAnchorOfThisThread() noexcept { return pthread_self(); }

SignalOrigin OriginOfSignal(const siginfo_t& info, const void* tag) noexcept {
  using Kind = SignalOrigin::Kind;
  if (info.si_code == POLL_IN) return {.kind = Kind::kDescriptor, .descriptor = info.si_fd};
  if (info.si_code == SI_TIMER && info.si_value.sival_ptr == tag) {
    return {.kind = Kind::kTaggedTimer, .overruns = info.si_overrun};
  }
  if (info.si_code == SI_QUEUE && info.si_value.sival_ptr == tag) {
    return {.kind = Kind::kTaggedSender};
  }
  return {};
}

bool SetTaskClockPeriod(int descriptor, std::chrono::nanoseconds period) noexcept {
  uint64_t nanoseconds = period.count();
  return ioctl(descriptor, PERF_EVENT_IOC_PERIOD, &nanoseconds) == 0;
}

bool SetCpuTimerPeriod(timer_t timer, std::chrono::nanoseconds period) noexcept {
  const itimerspec setting = {.it_interval = ToTimespec(period), .it_value = ToTimespec(period)};
  return timer_settime(timer, 0, &setting, nullptr) == 0;
}

std::chrono::nanoseconds KernelTickPeriod() noexcept {
  timespec resolution{};
  clock_getres(CLOCK_MONOTONIC_COARSE, &resolution);
  return std::chrono::nanoseconds(resolution.tv_nsec);
}

bool RaiseLater(int signal, std::chrono::nanoseconds delay) noexcept {
  sigevent event{};
  event.sigev_notify = SIGEV_SIGNAL;
  event.sigev_signo = signal;
  const itimerspec once = {.it_interval = {}, .it_value = ToTimespec(delay)};
  timer_t timer;
  return timer_create(CLOCK_MONOTONIC, &event, &timer) == 0 &&
         timer_settime(timer, 0, &once, nullptr) == 0;
}

bool IsShieldedFromSignals() noexcept { return getpid() == 1; }

bool WasCausedByInstruction(const siginfo_t& info) noexcept { return info.si_code > 0; }

// Calling sigaltstack would not last: the kernel restores the setting from the context.
void OfferSignalStack(ucontext_t& context, AddressRange stack) noexcept {
  if (context.uc_stack.ss_size != 0) return;
  context.uc_stack.ss_sp = reinterpret_cast<void*>(stack.start);
  context.uc_stack.ss_size = stack.size();
  context.uc_stack.ss_flags = 0;
}

Address KeyOfImageAt(Address pc) noexcept {
  dl_find_object found;
  if (_dl_find_object(reinterpret_cast<void*>(pc), &found) != 0) return 0;
  return AddressOf(found.dlfo_eh_frame);
}

}  // namespace tickvm::platform
