// The x86-64 register for each role of vm/assembler/registers.h, and what the CPU's calls do.
#pragma once

#include <array>

#include "vm/assembler/operands.h"

namespace tickvm::js {

inline constexpr Reg kResult{0};            // rax
inline constexpr Reg kIndex{1};             // rcx
inline constexpr Reg kExtra{2};             // rdx
inline constexpr Reg kStack{4};             // rsp
inline constexpr Reg kFrame{5};             // rbp
inline constexpr Reg kScratch{6};           // rsi
inline constexpr Reg kBase{7};              // rdi
inline constexpr Reg kBytecodePointer{12};  // r12
inline constexpr Reg kIsolate{13};          // r13
inline constexpr Reg kNumberTag{14};        // r14
inline constexpr Reg kNotCellMask{15};      // r15
// Registers are scarce, and a test can read the mask from memory. So that one holds values.
inline constexpr bool kKeepsNotCellMask = false;

// C++ preserves the first and the last two.
inline constexpr std::array kValueRegisters{Reg{3},  Reg{8},       Reg{9},          Reg{10},
                                            Reg{11}, kNotCellMask, kBytecodePointer};

inline constexpr DoubleReg kDoubleResult{0};
inline constexpr DoubleReg kDoubleExtra{1};
constexpr DoubleReg DoubleRegister(int index) { return {static_cast<uint8_t>(2 + index)}; }

inline constexpr std::array kCppArguments{kBase, kScratch, kExtra, kIndex, Reg{8}, Reg{9}};
inline constexpr std::array kCppResults{kResult, kExtra};
// The others that a function called from C++ may change, besides kResult.
inline constexpr std::array kFreeInCppCallee{Reg{10}, Reg{11}};

// A call pushes its return address.
inline constexpr bool kCallsUseLinkRegister = false;
// In the result of Assembler::MatchVector().
inline constexpr int kMaskBitsPerByte = 1;

// Call frame information numbers the first eight registers in another order.
constexpr int DwarfNumberOf(Reg reg) {
  return reg.id < 8 ? std::array{0, 2, 1, 3, 7, 6, 4, 5}[reg.id] : reg.id;
}
inline constexpr int kDwarfReturnAddress = 16;

}  // namespace tickvm::js
