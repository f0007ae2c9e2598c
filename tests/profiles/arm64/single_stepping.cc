// An arm64 program cannot ask for a trap after each instruction. So each one runs from a copy that
// a breakpoint follows, and the handler itself does those that depend on their own address. This
// works alike on hardware and under qemu.

#include "tests/profiles/single_stepping.h"

#include <signal.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <span>

#include "platform/memory.h"
#include "profiler/signal/registers.h"
#include "vm/assembler/code_writing.h"
#include "vm/assembler/registers.h"
#include "vm/code/function.h"

namespace tickvm::js {
namespace {

using Encoding = uint32_t;

constexpr Encoding kBreakpoint = 0xd4200000;
constexpr int kLinkRegister = 30;
constexpr int kZeroRegister = 31;

constexpr uint32_t Bits(Encoding word, int low, int count) {
  return word >> low & ((1U << count) - 1);
}
constexpr int64_t SignedBits(Encoding word, int low, int count) {
  return static_cast<int32_t>(word << (32 - low - count)) >> (32 - count);
}
Encoding EncodingAt(Address pc) { return *reinterpret_cast<const Encoding*>(pc); }

// A copy of each distinct instruction, with its breakpoint.
class Copies {
 public:
  Address Of(Encoding word) {
    size_t index = word * 0x9E3779B1U >> (32 - kTableBits);
    while (table_[index].copy != 0 && table_[index].word != word) index = (index + 1) % kTableSize;
    if (table_[index].copy == 0) table_[index] = {word, Write(word)};
    return table_[index].copy;
  }
  bool Contains(Address pc) const { return pc - AddressOf(memory_.data()) < memory_.size(); }

 private:
  static constexpr int kTableBits = 18;
  static constexpr size_t kTableSize = size_t{1} << kTableBits;
  // Far apart, because qemu translates a whole page again after a write to it.
  static constexpr size_t kStride = 256;

  struct Entry {
    Encoding word;
    Address copy;
  };

  Address Write(Encoding word) {
    const std::array code{word, kBreakpoint};
    if (used_ == memory_.size()) std::abort();
    const std::span<std::byte> room = memory_.subspan(used_, sizeof code);
    used_ += kStride;
    if (!WriteCode(room, [&] { std::memcpy(room.data(), code.data(), sizeof code); })) std::abort();
    return AddressOf(room.data());
  }

  std::array<Entry, kTableSize> table_{};
  const std::span<std::byte> memory_ =
      platform::MappedMemory::Map(kTableSize / 2 * kStride, platform::Access::kNone)->Release();
  size_t used_ = 0;
};

StepObserver step_observer;
Copies* copies;
volatile bool is_stepping;
// Of the instruction whose copy is running.
Address copied_pc;

bool Holds(uint32_t condition, uint64_t pstate) {
  const bool n = pstate >> 31 & 1, z = pstate >> 30 & 1, c = pstate >> 29 & 1, v = pstate >> 28 & 1;
  const std::array tests{z, c, n, v, c && !z, n == v, n == v && !z, true};
  return tests[condition >> 1] != ((condition & 1) != 0 && condition != 15);
}

// Does the instruction at pc and returns true, if a copy of it would do something else.
bool Emulate(mcontext_t& cpu) {
  const Address pc = cpu.pc;
  const Encoding word = EncodingAt(pc);
  const auto read = [&](uint32_t reg) { return reg == kZeroRegister ? 0 : cpu.regs[reg]; };
  const auto branch_if = [&](bool taken, int offset_bits) {
    cpu.pc = pc + 4 * (taken ? SignedBits(word, 5, offset_bits) : 1);
  };
  const uint32_t rt = Bits(word, 0, 5);
  const bool if_nonzero = Bits(word, 24, 1) != 0;
  if ((word & 0x7c000000) == 0x14000000) {  // b, bl
    if (Bits(word, 31, 1) != 0) cpu.regs[kLinkRegister] = pc + 4;
    cpu.pc = pc + 4 * SignedBits(word, 0, 26);
  } else if ((word & 0xff000000) == 0x54000000) {  // b.cond
    branch_if(Holds(Bits(word, 0, 4), cpu.pstate), 19);
  } else if ((word & 0x7e000000) == 0x34000000) {  // cbz, cbnz
    const uint64_t value = Bits(word, 31, 1) != 0 ? read(rt) : static_cast<uint32_t>(read(rt));
    branch_if((value != 0) == if_nonzero, 19);
  } else if ((word & 0x7e000000) == 0x36000000) {  // tbz, tbnz
    branch_if((read(rt) >> (Bits(word, 31, 1) << 5 | Bits(word, 19, 5)) & 1) == if_nonzero, 14);
  } else if ((word & 0xfe000000) == 0xd6000000) {  // br, blr, ret, and those that check a signature
    const uint32_t rn = Bits(word, 5, 5);
    cpu.pc = signal_safe::PcOfCall(cpu.regs[rn == kZeroRegister ? kLinkRegister : rn]) + 1;
    if (Bits(word, 21, 2) == 1) cpu.regs[kLinkRegister] = pc + 4;
  } else if ((word & 0x1f000000) == 0x10000000) {  // adr, adrp
    const int64_t distance = SignedBits(word, 5, 19) * 4 + Bits(word, 29, 2);
    cpu.regs[rt] = Bits(word, 31, 1) != 0 ? (pc & ~Address{4095}) + distance * 4096 : pc + distance;
    cpu.pc = pc + 4;
  } else if (word == kBreakpoint) {  // StartStepping(), again
    cpu.pc = pc + 4;
  } else {
    if ((word & 0x3b000000) == 0x18000000) std::abort();  // A load relative to pc
    return false;
  }
  return true;
}

// A signal between an exclusive load and its store would make the store fail for ever. No other
// thread runs in this test, so they become a plain load, and a store that reports success.
Encoding WithoutExclusion(Encoding word, mcontext_t& cpu) {
  if ((word & 0x3fa00000) != 0x08000000) return word;
  const uint32_t status = Bits(word, 16, 5);
  if (Bits(word, 22, 1) == 0 && status != kZeroRegister) cpu.regs[status] = 0;
  return word | 1 << 23 | kZeroRegister << 16 | 1 << 15;
}

void OnBreakpoint(int, siginfo_t*, void* untyped_context) {
  auto& context = *static_cast<ucontext_t*>(untyped_context);
  mcontext_t& cpu = context.uc_mcontext;
  const int saved_errno = errno;
  cpu.pc = (copies->Contains(cpu.pc) ? copied_pc : cpu.pc) + 4;
  while (is_stepping) {
    if (!step_observer(context)) {
      is_stepping = false;
    } else if (!Emulate(cpu)) {
      copied_pc = cpu.pc;
      cpu.pc = copies->Of(WithoutExclusion(EncodingAt(copied_pc), cpu));
      break;
    }
  }
  errno = saved_errno;
}

}  // namespace

void SetStepObserver(StepObserver observer) {
  if (copies == nullptr) copies = new Copies;
  step_observer = observer;
  struct sigaction action {};
  if (observer != nullptr) {
    action.sa_flags = SA_SIGINFO;
    action.sa_sigaction = OnBreakpoint;
  }
  sigaction(SIGTRAP, &action, nullptr);
}

void StartStepping() {
  is_stepping = true;
  asm volatile("brk #0" ::: "memory");
}

void StopStepping() { is_stepping = false; }

Transfer TransferAt(Address pc) {
  constexpr Encoding kBranch = 0xd61f0000, kCall = 0xd63f0000, kReturn = 0xd65f03c0;
  constexpr Encoding kPopLinks = 0xa8c17bfd;  // ldp x29, x30, [sp], #16
  const Encoding word = EncodingAt(pc);
  if (word == kReturn) return Transfer::kReturn;
  if (word == kPopLinks) return Transfer::kPopFp;
  const uint32_t target = Bits(word, 5, 5);
  const Encoding operation = word & ~(target << 5);
  if (operation != kBranch && operation != kCall) return Transfer::kNone;
  const Encoding load_of_entry =
      0xf9400000 | offsetof(SharedFunction, entry) / 8 << 10 | kCalleeShared.id << 5 | target;
  if (EncodingAt(pc - 4) != load_of_entry) {
    return operation == kCall ? Transfer::kCall : Transfer::kNone;
  }
  return operation == kCall ? Transfer::kCallFunction : Transfer::kJumpToFunction;
}

}  // namespace tickvm::js
