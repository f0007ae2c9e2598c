#include "vm/codegen/x64/macro_assembler.h"

#include <algorithm>
#include <utility>

#include "vm/code/function.h"

namespace tickvm::js {
namespace {

class AbortOnAssemblerError : public asmjit::ErrorHandler {
  void handleError(asmjit::Error, const char* message, asmjit::BaseEmitter*) override {
    VM_FATAL(message);
  }
};

int32_t StubOffset(Stub stub) {
  static_assert(static_cast<size_t>(Stub::kCount) <=
                std::tuple_size_v<decltype(IsolateData::stubs)>);
  return static_cast<int32_t>(offsetof(IsolateData, stubs) + static_cast<size_t>(stub) * kWordSize);
}

}  // namespace

MacroAssembler::MacroAssembler() : marks_{{0, 0, Rule::kNotCode}} {
  static AbortOnAssemblerError on_error;
  holder_.init(asmjit::Environment::host());
  holder_.setErrorHandler(&on_error);
  holder_.attach(this);
  addEncodingOptions(asmjit::EncodingOptions::kOptimizeForSize |
                     asmjit::EncodingOptions::kOptimizedAlign);
}

MacroAssembler::~MacroAssembler() { holder_.detach(this); }

void MacroAssembler::Mark(Rule rule, uint32_t source_offset) {
  const CodeMark mark{static_cast<uint32_t>(offset()), source_offset, rule};
  if (marks_.back().code_offset == mark.code_offset) {
    marks_.back() = mark;
  } else if (marks_.back().rule != rule || marks_.back().source_offset != source_offset) {
    marks_.push_back(mark);
  }
}

CodeLabel MacroAssembler::Defer(absl::AnyInvocable<void()> emit) {
  deferred_.push_back({newLabel(), marks_.back(), std::move(emit)});
  return deferred_.back().start;
}

void MacroAssembler::EmitDeferred() {
  // Deferred code may defer more.
  while (!deferred_.empty()) {
    for (Deferred& code : std::exchange(deferred_, {})) {
      Mark(code.context.rule, code.context.source_offset);
      bind(code.start);
      code.emit();
    }
  }
}

std::span<const std::byte> MacroAssembler::Code() {
  // Fills in the jump tables. Nothing in the code depends on its address.
  if (holder_.hasRelocEntries()) holder_.relocateToBase(0);
  VM_CHECK(!holder_.hasUnresolvedLinks() && deferred_.empty());
  return {reinterpret_cast<const std::byte*>(bufferData()), offset()};
}

std::vector<uint8_t> MacroAssembler::RuleOfEachByte() const {
  std::vector<uint8_t> rules;
  rules.reserve(offset());
  for (size_t i = 0; i < marks_.size(); ++i) {
    rules.resize(i + 1 < marks_.size() ? marks_[i + 1].code_offset : offset(),
                 static_cast<uint8_t>(marks_[i].rule));
  }
  return rules;
}

std::vector<SourcePosition> MacroAssembler::Positions() const {
  std::vector<SourcePosition> positions;
  positions.reserve(marks_.size());
  for (const CodeMark& mark : marks_) positions.push_back({mark.code_offset, mark.source_offset});
  return positions;
}

Mem MacroAssembler::StubSlot(Stub stub) { return qword_ptr(kIsolate, StubOffset(stub)); }

Mem MacroAssembler::StubAsFunctionInfo(Stub stub) {
  return ptr(kIsolate, StubOffset(stub) - static_cast<int32_t>(offsetof(SharedFunction, entry)));
}

void MacroAssembler::Load(const Gp& to, Value value) {
  if (value.IsInt32() && value.AsInt32() >= 0) {
    lea(to, ptr(kNumberTag, value.AsInt32()));
  } else {
    mov(to, value.bits());
  }
}

void MacroAssembler::Load(const Gp& to, const Quantity& quantity) {
  if (quantity.constant) {
    mov(to.r32(), *quantity.constant);
  } else if (quantity.reg.id() != to.id()) {
    mov(to.r32(), quantity.reg.r32());
  }
}

void MacroAssembler::Compare(const Gp& left, const Quantity& right) {
  if (!right.constant) {
    cmp(left, right.reg.cloneAs(left));
  } else if (*right.constant == 0) {
    test(left, left);
  } else {
    cmp(left, *right.constant);
  }
}

void MacroAssembler::BoxDouble(const Gp& to, const Xmm& number) {
  movq(to, number);
  sub(to, kNumberTag);
}

void MacroAssembler::UnboxDouble(const Xmm& to, const Gp& boxed, const Gp& temporary) {
  lea(temporary, ptr(kNumberTag, boxed));
  movq(to, temporary);
}

void MacroAssembler::ConvertToDouble(const Xmm& to, const Gp& integer) {
  // The conversion would otherwise wait for the register's old value.
  xorps(to, to);
  cvtsi2sd(to, integer);
}

void MacroAssembler::ConvertToInt32(const Gp& to, const Xmm& number, const CodeLabel& inexact) {
  cvttsd2si(to.r32(), number);
  ConvertToDouble(xmm1, to.r32());
  ucomisd(xmm1, number);
  jne(inexact);
  jp(inexact);
}

void MacroAssembler::JumpUnlessCell(const Gp& value, const CodeLabel& target) {
  test(value, kNotCellMask);
  jnz(target);
}

void MacroAssembler::JumpUnlessObject(const Gp& value, const CodeLabel& target) {
  JumpUnlessCell(value, target);
  cmp(TypeOf(value), CellType::kFirstObject);
  jb(target);
}

void MacroAssembler::JumpIfHole(const Gp& value, const CodeLabel& target) {
  test(value, value);
  jz(target);
}

void MacroAssembler::PushFrame(const PrologueRules& rules) {
  push(rbp);
  SetRule(rules.fp_pushed);
  mov(rbp, rsp);
  SetRule(rules.linked);
}

void MacroAssembler::PushCallState() {
  push(rdi);
  push(rax);
  push(rdx);
}

void MacroAssembler::PushEmptyFrame() {
  PushFrame(kStubRules);
  for (int slot = 0; slot < 4; ++slot) push(0);
}

void MacroAssembler::PopFrameAndReturn(Rule frameless) {
  const Rule framed = rule();
  leave();
  SetRule(frameless);
  ret();
  SetRule(framed);
}

void MacroAssembler::LoadCallTarget(absl::FunctionRef<void()> if_function) {
  const CodeLabel loaded = newLabel();
  const CodeLabel other = Defer([this, loaded] {
    lea(rcx, StubAsFunctionInfo(Stub::kCallNonFunction));
    jmp(loaded);
  });
  JumpUnlessCell(rdi, other);
  cmp(TypeOf(rdi), CellType::kFunction);
  jne(other);
  mov(rcx, VM_FIELD(rdi, JSFunction, info));
  if_function();
  bind(loaded);
}

void MacroAssembler::Allocate(const Quantity& words, int extra_words, const CodeLabel& full) {
  mov(rax, VM_ISOLATE_FIELD(allocation_top));
  lea(rdi, words.From(rax, 3, extra_words * 8));
  cmp(rdi, VM_ISOLATE_FIELD(allocation_limit));
  ja(full);
  mov(VM_ISOLATE_FIELD(allocation_top), rdi);
}

void MacroAssembler::FillWithHoles(const Quantity& words, int extra_words, int first_word) {
  constexpr int kMostToUnroll = 16;
  VM_CHECK(first_word >= 2);
  xorps(xmm0, xmm0);
  if (words.constant && *words.constant <= kMostToUnroll) {
    for (int end = *words.constant + extra_words; end > first_word; end -= 2) {
      movups(ptr(rax, (end - 2) * 8), xmm0);
    }
    return;
  }
  Load(rdi, words);
  const CodeLabel next = newLabel();
  bind(next);
  movups(ptr(rax, rdi, 3, (extra_words - 2) * 8), xmm0);
  sub(rdi, 2);
  if (extra_words != first_word) cmp(rdi, first_word - extra_words);
  jg(next);
}

void MacroAssembler::InitializeHeader(int offset, CellType type, const Quantity& words,
                                      int extra_words) {
  static_assert(offsetof(Cell, type) == 4 && offsetof(Cell, size_in_words) == 6);
  const Mem rest = dword_ptr(rax, offset + 4);
  const int fixed_part = static_cast<int>(type) | extra_words << 16;
  if (words.constant) {
    mov(rest, fixed_part + (*words.constant << 16));
  } else {
    imul(edi, words.reg.r32(), 1 << 16);
    add(edi, fixed_part);
    mov(rest, edi);
  }
}

void MacroAssembler::InitializeFixedArray(int offset, const Quantity& length, int extra_length) {
  const Mem length_field = VM_FIELD(rax, FixedArray, length).cloneAdjusted(offset);
  mov(dword_ptr(rax, offset), 0);
  InitializeHeader(offset, CellType::kFixedArray, length, extra_length + sizeof(FixedArray) / 8);
  if (length.constant) {
    mov(length_field, *length.constant + extra_length);
  } else {
    lea(edi, ptr(length.reg, extra_length));
    mov(length_field, rdi);
  }
}

void MacroAssembler::InitializeEmptyStorage() {
  mov(rdi, VM_ISOLATE_FIELD(empty_fixed_array));
  mov(VM_FIELD(rax, JSObject, overflow), rdi);
  mov(VM_FIELD(rax, JSObject, elements), rdi);
}

}  // namespace tickvm::js
