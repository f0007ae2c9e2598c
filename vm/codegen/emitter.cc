#include "vm/codegen/emitter.h"

#include "vm/code/frames.h"

namespace tickvm::js {

void Emitter::Emit(Opcode opcode) {
  BeginInstruction(opcode);
  // clang-format off
  switch (opcode) {
    case Opcode::kMove: case Opcode::kLoadInt: return Move();
    case Opcode::kLoadSpecial: return LoadSpecial();
    case Opcode::kLoadConstant: return LoadConstant();
    case Opcode::kLoadThis: return LoadFrameSlot(FrameLayout::kReceiver, Types::kInitialized);
    case Opcode::kLoadSloppyThis: return LoadSloppyThis();
    case Opcode::kLoadNewTarget: return LoadFrameSlot(FrameLayout::kNewTarget, Types::kAny);
    case Opcode::kLoadCallee: return LoadFrameSlot(FrameLayout::kCallee, Types::kFunction);
    case Opcode::kLoadClosureContext: return LoadClosureContext();
    case Opcode::kLoadArgumentCount: return LoadArgumentCount();
    case Opcode::kLoadArgument: return LoadArgument();

    case Opcode::kNewContext: return NewContext();
    case Opcode::kLoadSlot: return LoadSlot();
    case Opcode::kStoreSlot: return StoreSlot();
    case Opcode::kCheckInitialized: return CheckInitialized();
    case Opcode::kNewClosure: return NewClosure();
    case Opcode::kLoadGlobal: return LoadGlobal();
    case Opcode::kStoreGlobal: return StoreGlobal();

    case Opcode::kGetNamed: return GetNamed(OperandAt(1), OperandAt(2), Routine::kGetNamed);
    case Opcode::kGetSuper: return GetNamed(OperandAt(2), OperandAt(3), Routine::kGetSuper);
    case Opcode::kGetPrivate: return GetNamed(OperandAt(1), OperandAt(3), Routine::kGetPrivate);
    case Opcode::kSetNamed: return SetNamed(OperandAt(2), Routine::kSetNamed);
    case Opcode::kSetPrivate: return SetNamed(OperandAt(3), Routine::kSetPrivate);
    case Opcode::kGetKeyed: return GetKeyed();
    case Opcode::kGetIfPresent: return GetIfPresent();
    case Opcode::kSetKeyed: return SetKeyed();
    case Opcode::kNewObject: return NewObject();
    case Opcode::kNewArray: return NewArray(false);
    case Opcode::kNewEmptyObject: return NewEmptyObject();
    case Opcode::kNewEmptyArray: return NewArray(true);
    case Opcode::kLoadPrototype: return LoadPrototype();
    case Opcode::kToKey: return ToKey();
    case Opcode::kInstanceOf: return InstanceOf();
    case Opcode::kIteratorStep: return IteratorStep();

#define VM_CASE(unused, name) \
    case Opcode::k##name: case Opcode::k##name##Int: \
      return Arithmetic(BinaryOperator::k##name, Routine::k##name);
    VM_BINARY_OPERATORS(, VM_CASE)
#undef VM_CASE
#define VM_CASE(name) \
    case Opcode::k##name: return Unary(UnaryOperator::k##name, Routine::k##name);
    VM_CASE(Increment) VM_CASE(Decrement) VM_CASE(Negate) VM_CASE(BitNot)
#undef VM_CASE
    case Opcode::kToNumber: return ToNumber(Routine::kToNumber);
    case Opcode::kToNumeric: return ToNumber(Routine::kToNumeric);

    case Opcode::kLoopHeader: return control_.Loop();
    case Opcode::kJump: return Jump();
    case Opcode::kJumpIfTrue: return JumpIfTruthy(true);
    case Opcode::kJumpIfFalse: return JumpIfTruthy(false);
    case Opcode::kJumpIfSpecial: return JumpIfSpecial(true);
    case Opcode::kJumpIfNotSpecial: return JumpIfSpecial(false);
    case Opcode::kJumpIfNullish: return JumpIfNullish(true);
    case Opcode::kJumpIfNotNullish: return JumpIfNullish(false);
    case Opcode::kJumpIfType: return JumpIfType(true);
    case Opcode::kJumpIfNotType: return JumpIfType(false);
#define VM_CASE(unused, name) \
    case Opcode::kJumpIf##name: case Opcode::kJumpIf##name##Int: \
      return JumpIfRelated(Relation::k##name, true, Routine::k##name); \
    case Opcode::kJumpIfNot##name: case Opcode::kJumpIfNot##name##Int: \
      return JumpIfRelated(Relation::k##name, false, Routine::k##name);
    VM_RELATIONS(, VM_CASE)
#undef VM_CASE
    case Opcode::kSwitch: return Switch();

    case Opcode::kCall: return CallFunction(true);
    case Opcode::kCallPlain: return CallFunction(false);
    case Opcode::kCallForwarding: return CallForwarding();
    case Opcode::kNewThis: return NewThis();
    case Opcode::kConstruct: return Construct();
    case Opcode::kCallRuntime: return CallRuntime();
    case Opcode::kReturn: return Return();
    case Opcode::kThrow: return FinishSlowly(Routine::kThrow);
    case Opcode::kCatch: return Catch();
    case Opcode::kSaveRegisters: return CopyRegisters(Routine::kSaveRegisters);
    case Opcode::kRestoreRegisters: return CopyRegisters(Routine::kRestoreRegisters);
  }
  // clang-format on
}

}  // namespace tickvm::js
