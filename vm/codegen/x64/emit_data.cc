// Bytecodes that move values between registers, the frame and contexts.

#include "vm/code/frames.h"
#include "vm/codegen/x64/emitter.h"
#include "vm/runtime/leaf_functions.h"
#include "vm/runtime/slow_paths.h"

namespace tickvm::js {

void Emitter::LoadImmediate(bool special) {
  const Quantity bits = Int32OrConstant(1);
  if (!special) {
    tier_.CopyToResult(1);
  } else if (bits.constant) {
    tier_.SetConstant(Value(static_cast<Special>(*bits.constant)));
  } else {
    tier_.SetResult(bits.reg);
  }
  tier_.Done();
}

void Emitter::LoadConstant() {
  if (const std::optional<Value> constant = tier_.ConstantOf(1)) {
    tier_.SetConstant(*constant);
    return tier_.Done();
  }
  a_.mov(rax, tier_.Pinned(1));
  FinishWith(rax, tier_.TypesOf(1));
}

void Emitter::LoadFrameSlot(int offset, Types types) {
  a_.mov(rax, ptr(rbp, offset));
  FinishWith(rax, types);
}

void Emitter::LoadSloppyThis() {
  const Mem receiver = ptr(rbp, FrameLayout::kReceiver);
  if (tier_.Try(kFastCase)) {
    a_.mov(rax, receiver);
    a_.JumpUnlessObject(rax, tier_.Miss());
    FinishWith(rax, Types::kObject);
  }
  if (tier_.Try(kReferenceCase, kEveryCase)) {
    const CodeLabel loaded = a_.newLabel();
    const CodeLabel primitive = a_.Defer([=, this] {
      a_.mov(rsi, rax);
      CallLeaf(leaf::ReceiverAsObject);
      a_.jmp(loaded);
    });
    a_.mov(rax, receiver);
    a_.cmp(rax, Special::kUndefined);
    a_.cmove(rax, a_.IntrinsicSlot(Intrinsic::kGlobalObject));
    a_.JumpUnlessObject(rax, primitive);
    a_.bind(loaded);
    FinishWith(rax, Types::kObject);
  }
}

void Emitter::LoadClosureContext() {
  a_.mov(rax, ptr(rbp, FrameLayout::kCallee));
  a_.mov(rax, VM_FIELD(rax, JSFunction, context));
  FinishWith(rax);
}

void Emitter::LoadArgumentCount() {
  a_.mov(eax, ptr(rbp, FrameLayout::kArgumentCount));
  tier_.SetInt32(eax);
  tier_.Done();
}

void Emitter::LoadArgument() {
  const Gp index = tier_.Boxed(1);
  const CodeLabel loaded = a_.newLabel();
  a_.xor_(eax, eax);
  a_.mov(rcx, index);
  a_.sub(rcx, kNumberTag);
  a_.cmp(rcx, ptr(rbp, FrameLayout::kArgumentCount));
  a_.short_().jae(loaded);
  a_.mov(rax, ptr(rbp, rcx, 3, FrameLayout::kFirstArgument));
  a_.bind(loaded);
  FinishWith(rax);
}

Gp Emitter::OuterContext(int context, int depth) {
  Gp current = tier_.Boxed(context);
  const Quantity steps = Int32OrConstant(depth);
  if (steps.constant) {
    for (int step = 0; step < *steps.constant; ++step) {
      a_.mov(rdx, ElementOf(current, kContextParentIndex));
      current = rdx;
    }
    return current;
  }
  const CodeLabel found = a_.newLabel();
  a_.mov(rdx, current);
  a_.test(steps.reg, steps.reg);
  a_.jnz(a_.Defer([=, this] {
    const CodeLabel next = a_.newLabel();
    a_.Load(ecx, steps);
    a_.bind(next);
    a_.mov(rdx, ElementOf(rdx, kContextParentIndex));
    a_.dec(ecx);
    a_.jnz(next);
    a_.jmp(found);
  }));
  a_.bind(found);
  return rdx;
}

void Emitter::LoadSlot() {
  const Gp context = OuterContext(1, 2);
  a_.mov(rax, ElementOf(context, Int32OrConstant(3), kContextFirstSlotIndex));
  FinishWith(rax);
}

void Emitter::StoreSlot() {
  const Gp value = tier_.Boxed(3);
  const Gp context = OuterContext(0, 1);
  StoreField(context, ElementOf(context, Int32OrConstant(2), kContextFirstSlotIndex), value,
             tier_.TypesOf(3));
  tier_.Done();
}

void Emitter::CheckInitialized() {
  if (!Is(0, Types::kInitialized)) {
    const Gp value = tier_.Boxed(0);
    a_.JumpIfHole(value, tier_.Postpone());
    tier_.Learn(0, Types::kInitialized);
  }
  tier_.Done();
  if (tier_.TryRare()) FinishSlowly(slow::ThrowUninitialized);
}

void Emitter::LoadPrototype() {
  a_.movsxd(rax, VM_FIELD(tier_.Boxed(1), Cell, shape_id));
  a_.mov(rax, qword_ptr(kIsolate, rax, 0, offsetof(Shape, prototype)));
  a_.Load(rcx, Value::Null());
  a_.test(rax, rax);
  a_.cmovz(rax, rcx);
  FinishWith(rax, Types::kObject | Types::kNullish);
}

void Emitter::ToKey() {
  if (tier_.Try(kFastCase)) {
    if (Overlap(tier_.TypesOf(1), Types::kObject)) {
      const Gp key = tier_.Boxed(1);
      const CodeLabel primitive = a_.newLabel();
      a_.JumpUnlessCell(key, primitive);
      a_.cmp(a_.TypeOf(key), CellType::kFirstObject);
      a_.jae(tier_.Miss());
      a_.bind(primitive);
    }
    tier_.CopyToResult(1);
    tier_.Done();
  }
  if (tier_.TrySlow()) FinishSlowly(slow::ToKey);
}

void Emitter::Catch() {
  a_.mov(rax, VM_ISOLATE_FIELD(pending_exception));
  a_.mov(VM_ISOLATE_FIELD(pending_exception), 0);
  FinishWith(rax, Types::kInitialized);
}

void Emitter::CopyRegisters(bool save) {
  tier_.SyncFrame();
  LoadBoxed(rdx, 0);
  a_.mov(rsi, rbp);
  CallLeaf(save ? leaf::SaveRegisters : leaf::RestoreRegisters);
  // Operand 0 is the array's register, which has just been overwritten with the rest.
  if (!save) tier_.SetResult(rdx);
  tier_.Done();
}

}  // namespace tickvm::js
