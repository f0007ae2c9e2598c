// What several bytecodes do with strings.

#include "vm/codegen/x64/emitter.h"
#include "vm/runtime/leaf_functions.h"

namespace tickvm::js {
namespace {

constexpr uint8_t kNotPlainLatin1 = String::kTwoByte | String::kRope | String::kSlice;

Mem UnitsOf(const Gp& sequential, int offset = 0) {
  return ptr(sequential, sizeof(String) + offset);
}

}  // namespace

// Into eax, from the index in ecx.
void Emitter::LoadCodeUnit(const Gp& string, const CodeLabel& outside) {
  const CodeLabel loaded = a_.newLabel();
  a_.cmp(ecx, VM_FIELD(string, String, length));
  a_.jae(outside);
  a_.test(a_.FlagsOf(string), kNotPlainLatin1);
  a_.jnz(a_.Defer([=, this] {
    const CodeLabel slice = a_.newLabel();
    const CodeLabel sequential = a_.newLabel();
    const CodeLabel wide = a_.newLabel();
    a_.mov(rdi, string);
    a_.test(a_.FlagsOf(string), String::kRope | String::kSlice);
    a_.jz(sequential);
    a_.test(a_.FlagsOf(string), String::kRope);
    a_.jnz(a_.Defer([=, this] {
      a_.mov(rsi, string);
      CallLeaf(leaf::Flatten);
      a_.jmp(slice);
    }));
    a_.bind(slice);
    a_.add(rcx, VM_FIELD(string, SliceString, offset));
    a_.mov(rdi, VM_FIELD(string, SliceString, base));
    a_.bind(sequential);
    a_.test(a_.FlagsOf(rdi), String::kTwoByte);
    a_.short_().jnz(wide);
    a_.movzx(eax, byte_ptr(rdi, rcx, 0, sizeof(String)));
    a_.jmp(loaded);
    a_.bind(wide);
    a_.movzx(eax, word_ptr(rdi, rcx, 1, sizeof(String)));
    a_.jmp(loaded);
  }));
  a_.movzx(eax, byte_ptr(string, rcx, 0, sizeof(String)));
  a_.bind(loaded);
}

// From eax into rax.
void Emitter::LoadStringOfCodeUnit() {
  const CodeLabel loaded = a_.newLabel();
  a_.cmp(eax, UINT8_MAX);
  a_.ja(a_.Defer([=, this] {
    a_.mov(esi, eax);
    CallLeaf(leaf::StringOfCodeUnit);
    a_.jmp(loaded);
  }));
  a_.mov(rax, qword_ptr(kIsolate, rax, 3, offsetof(IsolateData, latin1_strings)));
  a_.bind(loaded);
}

// Into rdi: the atom that the value is known to equal, or else the value.
void Emitter::LoadLikelyKey(const Gp& value) {
  static_assert(CellType::kString == CellType{} &&
                offsetof(Cell, flags) == offsetof(Cell, type) + 1);
  const CodeLabel loaded = a_.newLabel();
  a_.mov(rdi, value);
  a_.JumpUnlessCell(value, loaded);
  a_.mov(eax, dword_ptr(value, offsetof(Cell, type)));
  a_.and_(eax, (String::kAtom | String::kKnowsAtom) << 8 | 0xFF);
  a_.cmp(eax, String::kKnowsAtom << 8);
  a_.short_().jne(loaded);
  a_.movsxd(rdi, VM_FIELD(value, String, hash));
  a_.add(rdi, kIsolate);
  a_.bind(loaded);
}

// Sets the flags for an unsigned comparison: to "equal" if that is not quickly told.
void Emitter::CompareFirstUnits(const Gp& left, const Gp& right) {
  const CodeLabel compared = a_.newLabel();
  a_.movzx(eax, a_.FlagsOf(left));
  a_.or_(al, a_.FlagsOf(right));
  a_.and_(eax, kNotPlainLatin1);
  a_.jnz(a_.Defer([=, this] {
    a_.xor_(eax, eax);
    a_.jmp(compared);
  }));
  for (const Gp& side : {left, right}) {
    a_.cmp(VM_FIELD(side, String, length), eax);
    a_.short_().je(compared);
  }
  a_.mov(al, UnitsOf(left));
  a_.cmp(al, UnitsOf(right));
  a_.bind(compared);
}

// For two distinct string cells.
void Emitter::DecideStringEquality(const Gp& left, const Gp& right, Fork& fork) {
  a_.mov(eax, VM_FIELD(left, String, length));
  a_.cmp(eax, VM_FIELD(right, String, length));
  a_.jne(fork.If(false));
  a_.movzx(eax, a_.FlagsOf(left));
  a_.and_(al, a_.FlagsOf(right));
  a_.test(al, String::kAtom);
  a_.jz(a_.Defer([=, this] {
    CompareFirstUnits(left, right);
    a_.jne(fork.If(false));
    a_.mov(rsi, left);
    a_.mov(rdx, right);
    CallLeaf(leaf::StringsEqual);
    a_.test(al, al);
    a_.jnz(fork.If(true));
    a_.jmp(fork.If(false));
  }));
  fork.Decide(false);
}

// Sets the flags for an unsigned comparison.
void Emitter::OrderStrings(const Gp& left, const Gp& right) {
  const CodeLabel ordered = a_.newLabel();
  CompareFirstUnits(left, right);
  a_.je(a_.Defer([=, this] {
    a_.mov(rsi, left);
    a_.mov(rdx, right);
    CallLeaf(leaf::CompareStrings);
    a_.add(eax, INT32_MIN);
    a_.cmp(eax, INT32_MIN);
    a_.jmp(ordered);
  }));
  a_.bind(ordered);
}

// The length is in edx. Changes rdi.
void Emitter::InitializeString(const Quantity& extra_words) {
  static_assert(offsetof(String, hash) == offsetof(String, length) + 4);
  a_.mov(edi, VM_ISOLATE_FIELD(string_shape));
  a_.mov(VM_FIELD(rax, Cell, shape_id), edi);
  a_.InitializeHeader(0, CellType::kString, extra_words, sizeof(String) / kWordSize);
  a_.mov(qword_ptr(rax, offsetof(String, length)), rdx);
}

// The common cases of String::Concat().
void Emitter::Concatenate() {
  // A longer rope is first checked against the heap's limit.
  constexpr int kMaxUncheckedLength = 1 << 16;
  constexpr int kHeadWords = sizeof(String) / kWordSize;
  const Gp left = CellOfType(1, CellType::kString);
  const Gp right = CellOfType(2, CellType::kString);
  const CodeLabel short_result = a_.newLabel();
  for (const auto& [side, other] : {std::pair{left, right}, std::pair{right, left}}) {
    a_.cmp(VM_FIELD(side, String, length), 0);
    a_.je(a_.Defer([this, other = other] { FinishWith(other); }));
  }
  a_.mov(edx, VM_FIELD(left, String, length));
  a_.add(edx, VM_FIELD(right, String, length));
  a_.movzx(ecx, a_.FlagsOf(left));
  a_.or_(cl, a_.FlagsOf(right));
  a_.cmp(edx, String::kMinIndirectLength);
  a_.jb(short_result);
  a_.cmp(edx, kMaxUncheckedLength);
  a_.ja(tier_.Miss());
  a_.Allocate(2, kHeadWords, tier_.Miss());
  InitializeString(2);
  a_.and_(ecx, String::kTwoByte);
  a_.or_(ecx, String::kRope);
  a_.mov(a_.FlagsOf(rax), cl);
  a_.mov(VM_FIELD(rax, RopeString, left), left);
  a_.mov(VM_FIELD(rax, RopeString, right), right);
  FinishWith(rax);

  // Each side is copied as if it had the greatest length. Every space has room to spare at its end.
  static_assert(String::kMinIndirectLength <= 24 + 1);
  a_.bind(short_result);
  a_.test(cl, kNotPlainLatin1);
  a_.jnz(tier_.Miss());
  a_.lea(ecx, ptr(rdx, kWordSize - 1));
  a_.shr(ecx, 3);
  a_.Allocate(rcx, kHeadWords, tier_.Miss());
  InitializeString(rcx);
  a_.mov(ecx, VM_FIELD(left, String, length));
  a_.add(rcx, rax);
  for (const auto& [from, to] : {std::pair{left, rax}, std::pair{right, rcx}}) {
    a_.movups(xmm0, UnitsOf(from));
    a_.mov(rdi, UnitsOf(from, 16));
    a_.movups(UnitsOf(to), xmm0);
    a_.mov(UnitsOf(to, 16), rdi);
  }
  FinishWith(rax);
}

}  // namespace tickvm::js
