#include "vm/codegen/x64/emitter.h"

#include <bit>

#include "vm/code/frames.h"
#include "vm/runtime/slow_paths.h"

namespace tickvm::js {

Fork::Fork(MacroAssembler& masm, Tier& tier, int target, bool jump_if)
    : a_(masm),
      tier_(tier),
      jump_if_(jump_if),
      taken_(tier.JumpTarget(target)),
      next_(masm.newLabel()) {}

void Fork::Decide(Condition true_when) {
  a_.j(jump_if_ ? true_when : asmjit::x86::negateCond(true_when), taken_);
  Decide(!jump_if_);
}

void Fork::Decide(bool outcome) {
  if (outcome == jump_if_) a_.jmp(taken_);
  a_.bind(next_);
  tier_.Done();
}

void Emitter::Emit(Opcode opcode) {
  opcode_ = opcode;
  // clang-format off
  switch (opcode) {
    case Opcode::kMove: tier_.CopyToResult(1); return tier_.Done();
    case Opcode::kLoadInt: return LoadImmediate(false);
    case Opcode::kLoadSpecial: return LoadImmediate(true);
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

    case Opcode::kGetNamed: return GetNamed(1, 2, slow::GetNamed);
    case Opcode::kGetSuper: return GetNamed(2, 3, slow::GetSuper);
    case Opcode::kSetNamed: return SetNamed();
    case Opcode::kGetKeyed: return GetKeyed();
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
      return Arithmetic(BinaryOperator::k##name, slow::Binary<BinaryOperator::k##name>);
    VM_BINARY_OPERATORS(, VM_CASE)
#undef VM_CASE
#define VM_CASE(name) \
    case Opcode::k##name: return Unary(UnaryOperator::k##name, slow::Unary<UnaryOperator::k##name>);
    VM_CASE(Increment) VM_CASE(Decrement) VM_CASE(Negate) VM_CASE(BitNot)
#undef VM_CASE
    case Opcode::kToNumber: return ToNumber(slow::ToNumber);
    case Opcode::kToNumeric: return ToNumber(slow::ToNumeric);

    case Opcode::kLoopHeader: return tier_.Loop();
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
      return JumpIfRelated(Relation::k##name, true, slow::Compare<Relation::k##name>); \
    case Opcode::kJumpIfNot##name: case Opcode::kJumpIfNot##name##Int: \
      return JumpIfRelated(Relation::k##name, false, slow::Compare<Relation::k##name>);
    VM_RELATIONS(, VM_CASE)
#undef VM_CASE
    case Opcode::kSwitch: return Switch();

    case Opcode::kCall: return Call(true);
    case Opcode::kCallPlain: return Call(false);
    case Opcode::kCallForwarding: return CallForwarding();
    case Opcode::kNewThis: return NewThis();
    case Opcode::kConstruct: return Construct();
    case Opcode::kCallRuntime: return CallRuntime();
    case Opcode::kReturn: LoadBoxed(rax, 0); return tier_.Return();
    case Opcode::kThrow: return FinishSlowly(slow::Throw);
    case Opcode::kCatch: return Catch();
    case Opcode::kSaveRegisters: return CopyRegisters(true);
    case Opcode::kRestoreRegisters: return CopyRegisters(false);
  }
  // clang-format on
}

void Emitter::LoadBoxed(const Gp& to, int operand) {
  a_.Move(to, tier_.BoxedOrLoaded(operand, to));
}

Gp Emitter::Int32(int operand) {
  if (Is(operand, Types::kInt32)) return tier_.Word(operand).r32();
  const Gp value = tier_.Boxed(operand);
  a_.cmp(value, kNumberTag);
  a_.jb(tier_.Miss());
  tier_.Learn(operand, Types::kInt32);
  return value.r32();
}

Quantity Emitter::Int32OrConstant(int operand) {
  const std::optional<Value> constant = tier_.ConstantOf(operand);
  if (constant && constant->IsInt32()) return constant->AsInt32();
  return Int32(operand);
}

Xmm Emitter::Double(int operand) {
  if (const std::optional<Xmm> kept = tier_.KeptDouble(operand)) return *kept;
  if (const std::optional<Value> constant = tier_.ConstantOf(operand);
      constant && constant->IsNumber()) {
    const Xmm number = tier_.NewDouble(operand);
    a_.mov(rsi, std::bit_cast<uint64_t>(constant->AsNumber()));
    a_.movq(number, rsi);
    return number;
  }
  const Gp value = tier_.Word(operand);
  if (!Is(operand, Types::kNumber)) {
    a_.test(value, kNumberTag);
    a_.jz(tier_.Miss());
    tier_.Learn(operand, Types::kNumber);
  }
  const Xmm number = tier_.NewDouble(operand);
  if (Is(operand, Types::kInt32)) {
    a_.ConvertToDouble(number, value.r32());
    return number;
  }
  const CodeLabel converted = a_.newLabel();
  if (!Is(operand, Types::kDouble)) {
    a_.cmp(value, kNumberTag);
    a_.jae(a_.Defer([=, this] {
      a_.ConvertToDouble(number, value.r32());
      a_.jmp(converted);
    }));
  }
  a_.UnboxDouble(number, value, rsi);
  a_.bind(converted);
  return number;
}

Gp Emitter::AnyCell(int operand) {
  const Gp value = tier_.Boxed(operand);
  if (!Is(operand, Types::kCell)) {
    a_.JumpUnlessCell(value, tier_.Miss());
    tier_.Learn(operand, Types::kCell);
  }
  return value;
}

Gp Emitter::Object(int operand) {
  const Gp cell = AnyCell(operand);
  if (!Is(operand, Types::kObject)) {
    a_.cmp(a_.TypeOf(cell), CellType::kFirstObject);
    a_.jb(tier_.Miss());
    tier_.Learn(operand, Types::kObject);
  }
  return cell;
}

Gp Emitter::CellOfType(int operand, CellType type) {
  const Gp cell = AnyCell(operand);
  const Types types = TypesOfCell(type);
  if ((types != Types::kString && types != Types::kFunction) || !Is(operand, types)) {
    a_.cmp(a_.TypeOf(cell), type);
    a_.jne(tier_.Miss());
    tier_.Learn(operand, types);
  }
  return cell;
}

void Emitter::LoadIndex(int operand) {
  if (Is(operand, Types::kDouble)) {
    const Xmm number = Double(operand);
    return a_.ConvertToInt32(ecx, number, tier_.Miss());
  }
  if (Is(operand, Types::kInt32) || !tier_.Expects(kWideInteger)) {
    return a_.Load(ecx, Int32OrConstant(operand));
  }
  const Gp value = tier_.Boxed(operand);
  const CodeLabel loaded = a_.newLabel();
  a_.cmp(value, kNumberTag);
  a_.jb(a_.Defer([=, this, miss = tier_.Miss()] {
    a_.test(value, kNumberTag);
    a_.jz(miss);
    a_.UnboxDouble(xmm0, value, rcx);
    a_.ConvertToInt32(ecx, xmm0, miss);
    tier_.Note(kWideInteger);
    a_.jmp(loaded);
  }));
  a_.mov(ecx, value.r32());
  a_.bind(loaded);
}

void Emitter::LoadTruncated(const Gp& to, int operand) {
  if (Is(operand, Types::kInt32)) return a_.Load(to, Int32OrConstant(operand));
  const CodeLabel loaded = a_.newLabel();
  const auto truncate = [=, this](const Xmm& number, const CodeLabel& miss) {
    a_.cvttsd2si(to.r64(), number);
    a_.cmp(to.r64(), 1);
    // It did not fit in 64 bits. From 2^84 on, and for NaN, the zero that came out is right.
    a_.jo(a_.Defer([=, this] {
      constexpr int kExponentOfZeroLowBits = 1023 + 84;
      a_.movq(rsi, number);
      a_.add(rsi, rsi);
      a_.shr(rsi, 53);
      a_.cmp(esi, kExponentOfZeroLowBits);
      a_.jb(miss);
      a_.xor_(to.r32(), to.r32());
      a_.jmp(loaded);
    }));
    a_.mov(to.r32(), to.r32());
  };
  if (Is(operand, Types::kDouble) || tier_.KeptDouble(operand)) {
    const Xmm number = Double(operand);
    truncate(number, tier_.Miss());
  } else {
    const Gp value = tier_.Boxed(operand);
    a_.cmp(value, kNumberTag);
    a_.jb(a_.Defer([=, this, miss = tier_.Miss()] {
      const CodeLabel no_number = a_.newLabel();
      a_.test(value, kNumberTag);
      a_.jz(no_number);
      a_.UnboxDouble(xmm1, value, rsi);
      truncate(xmm1, miss);
      a_.jmp(loaded);
      // Of the special values only `true` is odd.
      a_.bind(no_number);
      a_.test(value, kNotCellMask);
      a_.jz(miss);
      a_.mov(to.r32(), value.r32());
      a_.and_(to.r32(), 1);
      a_.jmp(loaded);
    }));
    a_.mov(to.r32(), value.r32());
  }
  a_.bind(loaded);
}

void Emitter::SetUint32(const Gp& zero_extended) {
  if (tier_.speculates() && tier_.Expects(kWideInteger)) {
    a_.ConvertToDouble(xmm0, zero_extended.r64());
    return tier_.SetDouble(xmm0);
  }
  a_.test(zero_extended.r32(), zero_extended.r32());
  if (tier_.speculates()) {
    a_.js(tier_.Miss());
    return tier_.SetInt32(zero_extended);
  }
  const CodeLabel boxed = a_.newLabel();
  a_.js(a_.Defer([=, this] {
    tier_.Note(kWideInteger);
    a_.ConvertToDouble(xmm0, zero_extended.r64());
    a_.BoxDouble(rax, xmm0);
    a_.jmp(boxed);
  }));
  a_.BoxInt32(rax, zero_extended.r64());
  a_.bind(boxed);
  tier_.SetResult(rax);
}

void Emitter::FinishWith(const Gp& boxed, Types types) {
  tier_.SetResult(boxed, types);
  tier_.Done();
}

void Emitter::Select(const Quantity& selector, std::span<const int> choices,
                     absl::FunctionRef<void(int)> arm) {
  if (selector.constant) return arm(*selector.constant);
  for (const int choice : choices.first(choices.size() - 1)) {
    const CodeLabel next = a_.newLabel();
    a_.cmp(selector.reg.r32(), choice);
    a_.jne(next);
    arm(choice);
    a_.bind(next);
  }
  arm(choices.back());
}

// Changes rax. An address is young if its upper half is the Isolate's, as no other value's is.
void Emitter::StoreField(const Gp& host, const Mem& slot, const Gp& value, Types types) {
  a_.mov(slot, value);
  if (!Overlap(types, Types::kCell)) return;
  const CodeLabel done = a_.newLabel();
  const auto test_young = [this](const Gp& address) {
    a_.mov(rax, address);
    a_.xor_(rax, kIsolate);
    a_.shr(rax, kNurseryWindowBits);
  };
  if (host.isValid()) {
    test_young(host);
    a_.short_().jz(done);
  }
  test_young(value);
  a_.jz(a_.Defer([=, this] {
    a_.lea(rsi, slot);
    tier_.CallLeaf(Stub::kRememberSlot);
    a_.jmp(done);
  }));
  a_.bind(done);
}

void Emitter::CallSlowPath(NativeFunction function) {
  const std::string_view signature = InfoOf(opcode_).signature;
  const int last = static_cast<int>(signature.size()) - 1;
  int pushed = 0;
  tier_.BeginCall();
  for (int operand = last; operand >= 0; --operand) {
    const char kind = signature[operand];
    if (kind == 'L') {
      PushList(operand);
    } else if (kind == 'K') {
      a_.push(tier_.Pinned(operand));
    } else if (kind == 'C') {
      a_.lea(eax, tier_.Pinned(operand));
      a_.or_(rax, kNumberTag);
      a_.push(rax);
    } else if (kind == 'R' || kind == 'I') {
      PushOperand(operand);
    }
    pushed += kind != 'L' && kind != 'D' && kind != 'J' ? 1 : 0;
  }
  const auto listed = [&] { return signature.ends_with('L') ? tier_.ListSize(last, rdx) : 0; };
  if (const Quantity count = listed(); count.constant) {
    a_.mov(edx, *count.constant + pushed);
  } else {
    a_.add(edx, pushed);
  }
  a_.LoadAddress(rax, function);
  tier_.Call(a_.StubSlot(Stub::kCallRuntime));
  tier_.EndCall(listed(), pushed);
}

void Emitter::FinishSlowly(NativeFunction function) {
  CallSlowPath(function);
  if (InfoOf(opcode_).signature.starts_with('D')) tier_.SetResult(rax);
  tier_.Done();
}

}  // namespace tickvm::js
