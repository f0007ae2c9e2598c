// Registers on 32-bit ARM. registers.h explains the terms.

#pragma once

#include <ucontext.h>

#include <array>
#include <cstdint>

#include "profiler/signal/machine_word.h"

namespace tickvm::signal_safe {

inline constexpr bool kHasLinkRegister = true;

// A return address is odd if it returns to Thumb code, and so is the result.
inline Word PcOfCall(Word return_address) { return return_address - 2; }

struct Registers {
  static constexpr int kThumbFp = 7;
  static constexpr int kFp = 11;
  static constexpr int kSp = 13;
  static constexpr int kLink = 14;
  static constexpr Word kThumbStatusBit = 1 << 5;

  static Registers FromContext(const ucontext_t& context) {
    const mcontext_t& m = context.uc_mcontext;
    return {.pc = m.arm_pc,
            .general = {m.arm_r0, m.arm_r1, m.arm_r2, m.arm_r3, m.arm_r4, m.arm_r5, m.arm_r6,
                        m.arm_r7, m.arm_r8, m.arm_r9, m.arm_r10, m.arm_fp, m.arm_ip, m.arm_sp,
                        m.arm_lr, m.arm_pc},
            .in_thumb = (m.arm_cpsr & kThumbStatusBit) != 0};
  }

  [[gnu::always_inline]] static Registers Here() {
    Registers registers;
    // Claiming to overwrite the link register makes the compiler save it first.
    asm volatile("str r7, [%1, #28]\n\tstr r11, [%1, #44]\n\tstr sp, [%1, #52]\n\tadr %0, 1f\n1:"
                 : "=l"(registers.pc)
                 : "r"(registers.general.data())
                 : "lr", "memory");
    return registers;
  }

  // Reads the instruction before pc, unless that lies in a page which may not be mapped.
  bool AtReturnFromKernel() const {
    constexpr Word kSmallestPage = 4096;
    constexpr uint16_t kThumbSvc0 = 0xdf00;
    constexpr uint32_t kArmSvc0 = 0xef000000;
    if (pc % kSmallestPage == 0) return false;
    return in_thumb ? reinterpret_cast<const uint16_t*>(pc)[-1] == kThumbSvc0
                    : reinterpret_cast<const uint32_t*>(pc)[-1] == kArmSvc0;
  }

  Interruption ForUnwinding() const {
    return {general[kLink], general[kThumbFp],
            in_thumb ? Pause::kInterruptedInThumb : Pause::kInterrupted};
  }

  Word pc = 0;
  std::array<Word, 16> general{};
#if defined(__thumb__)
  bool in_thumb = true;
#else
  bool in_thumb = false;
#endif
};

}  // namespace tickvm::signal_safe
