// Bytecodes that call.

#include "vm/code/frames.h"
#include "vm/code/instruction.h"
#include "vm/codegen/x64/emitter.h"
#include "vm/runtime/slow_paths.h"

namespace tickvm::js {

void Emitter::PushOperand(int operand) { a_.push(tier_.BoxedOrLoaded(operand, rsi)); }

void Emitter::PushList(int list) {
  tier_.ForEachListed(list, [this](const Gp& value, const Quantity&) { a_.push(value); });
}

// All but rcx is as the calling convention wants it.
void Emitter::InvokeCallee(Types callee) {
  const bool notes = !tier_.speculates() && InfoOf(opcode_).signature.ends_with('L');
  if (callee == Types::kFunction) {
    a_.mov(rcx, VM_FIELD(rdi, JSFunction, info));
  } else {
    a_.LoadCallTarget([&] {
      if (notes) NoteInlineBuiltin();
    });
  }
  tier_.Call(VM_FIELD(rcx, SharedFunction, entry));
}

// Notes which built-in is called, and kNumberCase if one of the first two arguments is no int32.
void Emitter::NoteInlineBuiltin() {
  const CodeLabel noted = a_.newLabel();
  a_.cmp(VM_FIELD(rcx, SharedFunction, inline_builtin), InlineBuiltin::kNone);
  a_.jne(a_.Defer([=, this] {
    a_.movzx(esi, VM_FIELD(rcx, SharedFunction, inline_builtin));
    tier_.NoteHint(rsi);
    const CodeLabel other = a_.newLabel();
    for (int argument = 0; argument < 2; ++argument) {
      a_.cmp(eax, argument);
      a_.je(noted);
      a_.cmp(ptr(rsp, (argument + 1) * 8), kNumberTag);
      a_.jb(other);
    }
    a_.jmp(noted);
    a_.bind(other);
    tier_.Note(kNumberCase);
    a_.jmp(noted);
  }));
  a_.bind(noted);
}

void Emitter::Call(bool has_receiver) {
  const int list = has_receiver ? 3 : 2;
  if (TryInlineBuiltin(list + 1, has_receiver)) return tier_.Done();
  const Types callee = tier_.TypesOf(1);
  tier_.BeginCall();
  PushList(list);
  if (has_receiver) {
    PushOperand(2);
  } else {
    a_.push(Special::kUndefined);
  }
  LoadBoxed(rdi, 1);
  a_.Load(eax, tier_.ListSize(list, rax));
  a_.Load(rdx, Value::Undefined());
  InvokeCallee(callee);
  tier_.EndCall(tier_.ListSize(list, rcx), 1);
  FinishWith(rax);
}

void Emitter::CallForwarding() {
  const Mem count = dword_ptr(rbp, FrameLayout::kArgumentCount);
  const CodeLabel next = a_.newLabel();
  const CodeLabel pushed = a_.newLabel();
  const Types callee = tier_.TypesOf(1);
  a_.mov(eax, count);
  a_.imul(rcx, rax, -8);
  a_.add(rcx, rsp);
  a_.cmp(rcx, VM_ISOLATE_FIELD(real_stack_limit));
  a_.jb(tier_.Postpone());
  tier_.BeginCall();
  a_.mov(ecx, eax);
  a_.test(ecx, ecx);
  a_.short_().jz(pushed);
  a_.bind(next);
  a_.push(qword_ptr(rbp, rcx, 3, FrameLayout::kFirstArgument - 8));
  a_.dec(ecx);
  a_.jnz(next);
  a_.bind(pushed);
  PushOperand(2);
  LoadBoxed(rdi, 1);
  a_.Load(rdx, Value::Undefined());
  InvokeCallee(callee);
  a_.mov(ecx, count);
  tier_.EndCall(rcx, 1);
  FinishWith(rax);
  if (tier_.TryRare()) FinishSlowly(slow::ThrowStackOverflow);
}

void Emitter::Construct() {
  const Types callee = tier_.TypesOf(1);
  const CodeLabel chosen = a_.newLabel();
  const CodeLabel primitive = a_.newLabel();
  tier_.BeginCall();
  PushList(4);
  PushOperand(2);
  LoadBoxed(rdi, 1);
  LoadBoxed(rdx, 3);
  a_.Load(eax, tier_.ListSize(4, rax));
  InvokeCallee(callee);
  a_.JumpUnlessCell(rax, primitive);
  a_.cmp(a_.TypeOf(rax), CellType::kFirstObject);
  a_.short_().jae(chosen);
  a_.bind(primitive);
  a_.mov(rax, ptr(rsp));
  a_.bind(chosen);
  tier_.EndCall(tier_.ListSize(4, rcx), 1);
  FinishWith(rax, Types::kObject);
}

void Emitter::CallRuntime() {
  const Quantity distance = Int32OrConstant(1);
  const auto origin = reinterpret_cast<intptr_t>(&RuntimeFunctionOrigin);
  tier_.BeginCall();
  PushList(2);
  a_.mov(rax, origin + distance.constant.value_or(0));
  if (!distance.constant) {
    a_.movsxd(rdx, distance.reg.r32());
    a_.add(rax, rdx);
  }
  a_.Load(edx, tier_.ListSize(2, rdx));
  tier_.Call(a_.StubSlot(Stub::kCallRuntime));
  tier_.EndCall(tier_.ListSize(2, rcx), 0);
  FinishWith(rax);
}

}  // namespace tickvm::js
