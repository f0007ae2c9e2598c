// The registers of generated code, by role. Each CPU's header says which is which.
//
//   kIsolate, kNumberTag, kNotCellMask  never change; the last only if kKeepsNotCellMask
//   kFrame, kStack                      the frame pointer and the stack pointer
//   kBytecodePointer                    the current instruction, in the interpreter
//   kResult, kIndex, kExtra, kBase,     an emitter's temporaries
//     kDoubleResult, kDoubleExtra
//   kScratch, kDoubleScratch            the tier's temporaries, which any request may change
//   kValueRegisters, DoubleRegister(i)  operands; in JIT code, copies of the frame's registers
//
// A call preserves only the first two rows.
#pragma once

#include <array>

#include "vm/base/cpu.h"

#if TICKVM_TARGET_ARM64
#include "vm/assembler/registers_arm64.h"
#else
#include "vm/assembler/registers_x64.h"
#endif

namespace tickvm::js {

inline constexpr Reg kResult32 = kResult.low32();
inline constexpr Reg kIndex32 = kIndex.low32();
inline constexpr Reg kExtra32 = kExtra.low32();
inline constexpr Reg kBase32 = kBase.low32();
inline constexpr Reg kScratch32 = kScratch.low32();

// What a call of a JavaScript function passes besides the stack. It returns in kResult.
inline constexpr Reg kCallee = kBase;
inline constexpr Reg kCalleeShared = kIndex;
inline constexpr Reg kArgumentCount = kResult;
inline constexpr Reg kNewTarget = kExtra;

// What a stub that calls C++ receives: the function, and its arguments after the Isolate.
inline constexpr Reg kRoutine = kResult;
inline constexpr Reg kFirstForRoutine = kScratch;
inline constexpr Reg kSecondForRoutine = kExtra;

// So each of these is already where C++ wants it.
static_assert(kCppArguments[0] == kBase && kCppArguments[1] == kScratch &&
              kCppArguments[2] == kExtra && kCppArguments[3] == kIndex);

// Those that generated code uses and that C++ expects a function to preserve.
inline constexpr std::array kPreservedForCpp{kValueRegisters.front(), kBytecodePointer, kIsolate,
                                             kNumberTag, kNotCellMask};

// Where a subroutine receives each operand.
inline constexpr std::array kSubroutineOperands{kResult, kIndex, kExtra, kBase};

inline constexpr int kDoubleRegisterCount = 12;
inline constexpr DoubleReg kDoubleScratch = DoubleRegister(kDoubleRegisterCount);

}  // namespace tickvm::js
