#include "profiler/signal/wrapped_action.h"

#include <algorithm>
#include <cerrno>
#include <utility>

#include "profiler/signal/fatal_signal.h"
#include "profiler/signal/handler.h"

namespace tickvm::signal_safe {

constinit std::array<struct sigaction, kActionSlotCount> wrapped_actions{};

namespace {

// These have no meaning of their own but for SIGCHLD.
constexpr int kIsWrapper = SA_NOCLDSTOP;
constexpr int kWrapsWrapper = SA_NOCLDWAIT;

// False if one of the program's handlers has called this slot's entry point.
bool IsInstalled(ActionSlot slot, int signal) {
  struct sigaction installed {};
  sigaction(signal, nullptr, &installed);
  const std::optional<ActionSlot> own = SlotWrappedBy(installed);
  return own ? own == slot : WrapsAnotherCopy(installed);
}

// Gives the program's handler the mask that it asked for, so that it may jump out without restoring
// one. Ticks stay blocked on a stack for signals, which may have no room for a second frame.
void UnblockForHandler(const struct sigaction& action, int signal, const ucontext_t& context) {
  const bool may_nest = action.sa_flags & SA_NODEFER;
  sigset_t signals;
  sigemptyset(&signals);
  const auto add = [&](int one) {
    if (!sigismember(&action.sa_mask, one)) sigaddset(&signals, one);
  };
  if (may_nest) add(signal);
  if (signal != kTickSignal && (may_nest || !(action.sa_flags & SA_ONSTACK)) &&
      !sigismember(&context.uc_sigmask, kTickSignal)) {
    add(kTickSignal);
  }
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
}

// Whether the kernel would have found no stack on which to run the program's handler.
bool LeavesNoRoomForHandler(const struct sigaction& action, const siginfo_t& info,
                            const ucontext_t& context) {
  const SampledThread* const thread = this_sampled_thread.load();
  if (!thread) return false;
  const auto signal_stack = AddressOf(context.uc_stack.ss_sp);
  if (action.sa_flags & SA_ONSTACK && signal_stack != thread->signal_stack.start) return false;
  // A signal's frame takes a few kilobytes, and a frame that overflows may reach well below the
  // end.
  constexpr Address kLeastRoom = 4096;
  constexpr Address kLargestFrame = 64 * 1024;
  const AddressRange stack_end{thread->stack.start - kLargestFrame,
                               thread->stack.start + kLeastRoom};
  return stack_end.Contains(Registers::FromContext(context).general[Registers::kSp]) &&
         stack_end.Contains(AddressOf(info.si_addr));
}

[[gnu::noinline]] void Dispatch(int signal, siginfo_t* info, void* raw_context, ActionSlot slot) {
  auto* const context = static_cast<ucontext_t*>(raw_context);
  if (signal == kTickSignal && HandleTickSignal(*info, *context)) return;

  const int saved_errno = errno;
  const struct sigaction& action = ActionIn(slot);
  const bool from_kernel = IsInstalled(slot, signal);
  if (from_kernel && HasHandler(action) && action.sa_flags & SA_RESETHAND) {
    const struct sigaction reset = WrapperOf(ActionSlot::kDefault, signal);
    sigaction(signal, &reset, nullptr);
  }

  bool call_handler = HasHandler(action);
  if (signal != kTickSignal) {
    if (call_handler && from_kernel && signal == SIGSEGV) {
      call_handler = !LeavesNoRoomForHandler(action, *info, *context);
    }
    // A handler that passes a signal on would not have passed it to SIG_DFL, and carries on. After
    // a crash it cannot carry on.
    if (call_handler || !(from_kernel || IsCrashSignal(signal))) {
      SaveBeforeHandler(signal);
    } else {
      SaveAndDie(signal, from_kernel ? info : nullptr);
    }
  }
  if (call_handler && from_kernel) UnblockForHandler(action, signal, *context);
  errno = saved_errno;
  if (!call_handler) return;
  if (action.sa_flags & SA_SIGINFO) return action.sa_sigaction(signal, info, context);
  action.sa_handler(signal);
}

template <size_t kSlot>
void EntryPoint(int signal, siginfo_t* info, void* context) {
  Dispatch(signal, info, context, ActionSlot{kSlot});
}

constexpr auto kEntryPoints = []<size_t... kSlots>(std::index_sequence<kSlots...>) {
  return std::array{&EntryPoint<kSlots>...};
}
(std::make_index_sequence<kActionSlotCount>());

}  // namespace

struct sigaction WrapperOf(ActionSlot slot, int signal) noexcept {
  const struct sigaction& action = ActionIn(slot);
  struct sigaction wrapper {};
  wrapper.sa_sigaction = kEntryPoints[static_cast<size_t>(slot)];
  wrapper.sa_flags = kIsWrapper | SA_SIGINFO | SA_ONSTACK | SA_RESTART;
  if (!HasHandler(action)) {
    // No handler of the program's may run in the middle of a tick, and then jump out of it.
    if (signal == kTickSignal) sigfillset(&wrapper.sa_mask);
    for (const int crash : kCrashSignals) sigdelset(&wrapper.sa_mask, crash);
    sigaddset(&wrapper.sa_mask, kTickSignal);
    return wrapper;
  }
  // The program's handler is to run as the kernel would have run it. Dispatch sees to SA_RESETHAND
  // and SA_NODEFER. Only on another stack can a profile be saved after this one has overflowed.
  wrapper.sa_mask = action.sa_mask;
  sigaddset(&wrapper.sa_mask, kTickSignal);
  wrapper.sa_flags = kIsWrapper | SA_SIGINFO | (action.sa_flags & (SA_ONSTACK | SA_RESTART));
  if (action.sa_flags & kIsWrapper) wrapper.sa_flags |= kWrapsWrapper;
  if (signal == SIGSEGV) wrapper.sa_flags |= SA_ONSTACK;
  return wrapper;
}

std::optional<ActionSlot> SlotWrappedBy(const struct sigaction& installed) noexcept {
  const auto* const entry = std::ranges::find(kEntryPoints, installed.sa_sigaction);
  if (entry == kEntryPoints.end()) return std::nullopt;
  return static_cast<ActionSlot>(entry - kEntryPoints.begin());
}

bool WrapsAnotherCopy(const struct sigaction& installed) noexcept {
  constexpr int kBoth = kIsWrapper | kWrapsWrapper;
  return (installed.sa_flags & kBoth) == kBoth;
}

}  // namespace tickvm::signal_safe
