// The machine state that a stack walk starts from. Each CPU's header defines, in the same terms:
//
//  Registers::pc, general      `general` is indexed by MachineRegister; kSp and kFp are two
//  indexes. Registers::FromContext      The registers that a signal interrupted. Registers::Here
//  The caller's own, which describe the stack while its frame lives. AtReturnFromKernel() Whether
//  the last instruction was a system call. ForUnwinding()              What else the native
//  unwinder needs of an interrupted frame. kHasLinkRegister            Whether a call leaves its
//  return address in a register. PcOfCall(return_address)    An address inside the call instruction
//  that returns there.

#pragma once

#if defined(__x86_64__)
#include "profiler/signal/registers_x64.h"  // IWYU pragma: export
#elif defined(__aarch64__)
#include "profiler/signal/registers_arm64.h"  // IWYU pragma: export
#elif defined(__arm__)
#include "profiler/signal/registers_arm32.h"  // IWYU pragma: export
#endif
