// Registers on x86-64. registers.h explains the terms.

#pragma once

#include <ucontext.h>

#include <array>

#include "profiler/signal/machine_word.h"

namespace tickvm::signal_safe {

inline constexpr bool kHasLinkRegister = false;

inline Word PcOfCall(Word return_address) { return return_address - 1; }

struct Registers {
  static constexpr int kSp = 4;
  static constexpr int kFp = 5;

  static Registers FromContext(const ucontext_t& context) {
    static constexpr int kInEncodingOrder[] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP,
                                               REG_RSI, REG_RDI, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                               REG_R12, REG_R13, REG_R14, REG_R15};
    Registers registers{.pc = static_cast<Word>(context.uc_mcontext.gregs[REG_RIP])};
    for (size_t i = 0; i < registers.general.size(); ++i) {
      registers.general[i] = context.uc_mcontext.gregs[kInEncodingOrder[i]];
    }
    return registers;
  }

  [[gnu::always_inline]] static Registers Here() {
    Registers registers;
    asm volatile("mov %%rbp, %2\n\tmov %%rsp, %1\n\tlea 0(%%rip), %0"
                 : "=r"(registers.pc), "=r"(registers.general[kSp]), "=r"(registers.general[kFp]));
    return registers;
  }

  // The syscall instruction leaves its return address in rcx.
  bool AtReturnFromKernel() const { return general[1] == pc; }

  static Interruption ForUnwinding() { return {.pause = Pause::kInterrupted}; }

  Word pc = 0;
  std::array<Word, 16> general{};
};

}  // namespace tickvm::signal_safe
