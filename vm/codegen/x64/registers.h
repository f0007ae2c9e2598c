// The role of each machine register in generated code.
//
//   r13  the Isolate           r14  Value::kNumberTag      r15  Value::kNotCellMask
//   rbp  the frame             r12  the current bytecode, in the interpreter
//   rax rcx rdx rdi xmm0 xmm1  the emitter's temporaries
//   rsi and the flags          the tier's temporaries: any call to a Tier may change them
//   rbx r8-r11 xmm2-xmm9       operands; in JIT code, with r12, copies of the frame's registers
//
// A call passes the callee in rdi, its SharedFunction in rcx, the argument count in rax and
// new.target in rdx, returns its result in rax, and preserves only rbp and r13 to r15.
#pragma once

#include <asmjit/x86.h>

#include <array>

namespace tickvm::js {

using asmjit::x86::Gp;
using asmjit::x86::Mem;
using asmjit::x86::Xmm;
using Condition = asmjit::x86::CondCode;
using CodeLabel = asmjit::Label;

using asmjit::x86::al, asmjit::x86::cl, asmjit::x86::dl;
using asmjit::x86::byte_ptr, asmjit::x86::dword_ptr, asmjit::x86::qword_ptr;
using asmjit::x86::eax, asmjit::x86::ecx, asmjit::x86::edi, asmjit::x86::edx, asmjit::x86::esi;
using asmjit::x86::ptr, asmjit::x86::word_ptr;
using asmjit::x86::r10, asmjit::x86::r11, asmjit::x86::r8, asmjit::x86::r9;
using asmjit::x86::rax, asmjit::x86::rbp, asmjit::x86::rbx, asmjit::x86::rcx;
using asmjit::x86::rdi, asmjit::x86::rdx, asmjit::x86::rsi, asmjit::x86::rsp;
using asmjit::x86::xmm0, asmjit::x86::xmm1;

inline constexpr Gp kBytecodePointer = asmjit::x86::r12;
inline constexpr Gp kIsolate = asmjit::x86::r13;
inline constexpr Gp kNumberTag = asmjit::x86::r14;
inline constexpr Gp kNotCellMask = asmjit::x86::r15;

inline constexpr std::array<Gp, 6> kValueRegisters{rbx, r8, r9, r10, r11, kBytecodePointer};
inline constexpr int kDoubleRegisterCount = 8;
constexpr Xmm DoubleRegister(int index) { return Xmm(2 + index); }

// Where a subroutine receives each operand.
inline constexpr std::array<Gp, 4> kSubroutineOperands{rax, rcx, rdx, rdi};

}  // namespace tickvm::js
