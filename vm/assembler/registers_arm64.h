// The arm64 register for each role of vm/assembler/registers.h, and what the CPU's calls do.
// x13 to x17 are the assembler's own, and x18 is the platform's.
#pragma once

#include <array>

#include "vm/assembler/operands.h"

namespace tickvm::js {

inline constexpr Reg kBase{0};
inline constexpr Reg kScratch{1};
inline constexpr Reg kExtra{2};
inline constexpr Reg kIndex{3};
inline constexpr Reg kResult{8};
inline constexpr Reg kBytecodePointer{20};
inline constexpr Reg kIsolate{21};
inline constexpr Reg kNumberTag{22};
inline constexpr Reg kNotCellMask{23};
inline constexpr Reg kFrame{29};
inline constexpr Reg kStack{31};
inline constexpr bool kKeepsNotCellMask = true;

// C++ preserves the first and the last, and none of the others.
inline constexpr std::array kValueRegisters{Reg{19}, Reg{4},  Reg{5},  Reg{6},  Reg{7},
                                            Reg{9},  Reg{10}, Reg{11}, Reg{12}, kBytecodePointer};

inline constexpr DoubleReg kDoubleResult{0};
inline constexpr DoubleReg kDoubleExtra{1};
// Not 8 to 15, which C++ expects to be preserved.
constexpr DoubleReg DoubleRegister(int index) { return {static_cast<uint8_t>(16 + index)}; }

inline constexpr std::array kCppArguments{kBase, kScratch, kExtra, kIndex, Reg{4}, Reg{5}};
inline constexpr std::array kCppResults{kBase, kScratch};
// Others that a function called from C++ may change, besides kResult.
inline constexpr std::array kFreeInCppCallee{Reg{6}, Reg{7}};

// A call leaves its return address in x30.
inline constexpr bool kCallsUseLinkRegister = true;
// In the result of Assembler::MatchVector().
inline constexpr int kMaskBitsPerByte = 4;

constexpr int DwarfNumberOf(Reg reg) { return reg.id; }
inline constexpr int kDwarfReturnAddress = 30;

}  // namespace tickvm::js
