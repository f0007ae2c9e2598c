// Registers on arm64. registers.h explains the terms.

#pragma once

#include <ucontext.h>

#include <array>
#include <cstdint>

#include "profiler/signal/machine_word.h"

namespace tickvm::signal_safe {

inline constexpr bool kHasLinkRegister = true;

// A saved return address may carry a signature in its top bits. XPACLRI removes it, and does
// nothing on a CPU that does not sign.
inline Word PcOfCall(Word return_address) {
  register Word link asm("x30") = return_address;
  asm("hint #7" : "+r"(link));
  return link - 1;
}

struct Registers {
  static constexpr int kFp = 29;
  static constexpr int kLink = 30;
  static constexpr int kSp = 31;

  static Registers FromContext(const ucontext_t& context) {
    Registers registers;
    registers.pc = context.uc_mcontext.pc;
    for (int i = 0; i < kSp; ++i) {
      registers.general[i] = context.uc_mcontext.regs[i];
      asm("");  // Keeps the compiler from making a memcpy of the loop.
    }
    registers.general[kSp] = context.uc_mcontext.sp;
    return registers;
  }

  [[gnu::always_inline]] static Registers Here() {
    Registers registers;
    // Claiming to overwrite the link register makes the compiler save it first.
    asm volatile("mov %2, x29\n\tmov %1, sp\n\tadr %0, ."
                 : "=r"(registers.pc), "=r"(registers.general[kSp]), "=r"(registers.general[kFp])
                 :
                 : "x30");
    return registers;
  }

  // Reads the instruction before pc, unless that lies in a page which may not be mapped.
  bool AtReturnFromKernel() const {
    constexpr Word kSmallestPage = 4096;
    constexpr uint32_t kSvc0 = 0xd4000001;
    return pc % kSmallestPage != 0 && reinterpret_cast<const uint32_t*>(pc)[-1] == kSvc0;
  }

  Interruption ForUnwinding() const {
    return {.link = general[kLink], .pause = Pause::kInterrupted};
  }

  Word pc = 0;
  std::array<Word, 32> general{};
};

}  // namespace tickvm::signal_safe
