#include "platform/signals.h"

#include <optional>
#include <utility>

namespace tickvm::platform {
namespace {

// The program's own handlers may run on it too.
constexpr size_t kSignalStackBytes = size_t{1} << 20;

sigset_t SetOfSignal(int signal) {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, signal);
  return set;
}

}  // namespace

SignalsBlocked::SignalsBlocked() {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &previous_);
}

SignalsBlocked::SignalsBlocked(int only) {
  const sigset_t one = SetOfSignal(only);
  pthread_sigmask(SIG_BLOCK, &one, &previous_);
}

SignalsBlocked::~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &previous_, nullptr); }

void UnblockSignal(int signal) {
  const sigset_t one = SetOfSignal(signal);
  pthread_sigmask(SIG_UNBLOCK, &one, nullptr);
}

// POSIX has this call deliver what is pending before it returns.
void AwaitSentSignals() {
  sigset_t mask;
  pthread_sigmask(SIG_BLOCK, nullptr, &mask);
}

std::unique_ptr<SignalStack> SignalStack::Create() {
  std::optional<MappedMemory> memory = MappedMemory::Map(kSignalStackBytes, Access::kReadWrite);
  if (!memory || !Protect(memory->bytes().first(PageSize()), Access::kNone)) return nullptr;
  return std::unique_ptr<SignalStack>(new SignalStack(*std::move(memory)));
}

SignalStack::~SignalStack() {
  stack_t current{};
  sigaltstack(nullptr, &current);
  if (AddressOf(current.ss_sp) != range().start) return;
  current.ss_flags = SS_DISABLE;
  // This fails in a handler that calls exit, and then the stack must stay.
  if (sigaltstack(&current, nullptr) != 0) memory_.Release();
}

AddressRange SignalStack::range() const {
  const auto start = AddressOf(memory_.bytes().data());
  return {start + PageSize(), start + memory_.bytes().size()};
}

void SignalStack::OfferToThisThread() const {
  stack_t stack{};
  if (sigaltstack(nullptr, &stack) != 0 || !(stack.ss_flags & SS_DISABLE)) return;
  stack.ss_sp = reinterpret_cast<void*>(range().start);
  stack.ss_size = range().size();
  stack.ss_flags = 0;
  sigaltstack(&stack, nullptr);
}

}  // namespace tickvm::platform
