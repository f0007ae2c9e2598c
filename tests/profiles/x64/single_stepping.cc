// x86-64 traps after each instruction while a flag is set.

#include "tests/profiles/single_stepping.h"

#include <signal.h>

#include <cerrno>

#include "vm/code/function.h"

namespace tickvm::js {
namespace {

constexpr greg_t kTrapFlag = 0x100;

StepObserver step_observer;

void OnTrap(int, siginfo_t*, void* untyped_context) {
  auto& context = *static_cast<ucontext_t*>(untyped_context);
  const int saved_errno = errno;
  if (!step_observer(context)) context.uc_mcontext.gregs[REG_EFL] &= ~kTrapFlag;
  errno = saved_errno;
}

}  // namespace

void SetStepObserver(StepObserver observer) {
  step_observer = observer;
  struct sigaction action {};
  if (observer != nullptr) {
    action.sa_flags = SA_SIGINFO;
    action.sa_sigaction = OnTrap;
  }
  sigaction(SIGTRAP, &action, nullptr);
}

// Both step over the red zone.
void StartStepping() {
  asm volatile("sub $128, %%rsp; pushf; orq %0, (%%rsp); popf; add $128, %%rsp" ::"i"(kTrapFlag)
               : "memory", "cc");
}

void StopStepping() {
  asm volatile("sub $128, %%rsp; pushf; andq %0, (%%rsp); popf; add $128, %%rsp" ::"i"(~kTrapFlag)
               : "memory", "cc");
}

Transfer TransferAt(Address pc) {
  const auto* code = reinterpret_cast<const uint8_t*>(pc);
  const uint8_t prefix = (*code & 0xf0) == 0x40 ? *code++ : 0;
  const bool low_register = (prefix & 1) == 0;
  if (code[0] == 0xe8) return Transfer::kCall;
  if (code[0] == 0xc3) return Transfer::kReturn;
  if (code[0] == 0xc9 || (code[0] == 0x5d && low_register)) return Transfer::kPopFp;
  if (code[0] != 0xff) return Transfer::kNone;
  const bool to_entry = low_register && (code[1] & 7) == 1 && code[1] >> 6 == 1 &&
                        code[2] == offsetof(SharedFunction, entry);
  const int operation = code[1] >> 3 & 7;
  if (operation == 2) return to_entry ? Transfer::kCallFunction : Transfer::kCall;
  return operation == 4 && to_entry ? Transfer::kJumpToFunction : Transfer::kNone;
}

}  // namespace tickvm::js
