// Compiles a callee in place of its call.
//
// The callee's registers and its frame's header get the slots that a call would have given them,
// and are bound like any of the caller's. So passing an argument emits no code, and to leave JIT
// code inside the callee it is enough to fill those slots and link the frames.

#include <algorithm>
#include <utility>

#include "vm/base/cpu.h"
#include "vm/builtins/array_loops.h"
#include "vm/code/profiling.h"
#include "vm/jit/jit_tier.h"
#include "vm/objects/array.h"

namespace tickvm::js {
namespace {

bool IsCoroutine(ClosureKind kind) {
  return kind == ClosureKind::kGenerator || kind == ClosureKind::kAsync ||
         kind == ClosureKind::kAsyncGenerator;
}

}  // namespace

std::optional<JitTier::InlinedCall> JitTier::DescribeCall(const CallOperands& operands) const {
  InlinedCall call{Value::Undefined(), Value::Undefined(), std::nullopt, {}, 0};
  if (const auto* const callee = std::get_if<OperandIndex>(&operands.callee)) {
    call.callee = RegisterOf(*callee);
  } else {
    call.callee = std::get<Value>(operands.callee);
  }
  if (operands.receiver) call.receiver = RegisterOf(*operands.receiver);
  if (operands.new_target) call.new_target = RegisterOf(*operands.new_target);
  if (operands.argument_count) {
    for (int i = 0; i < *operands.argument_count; ++i) {
      call.arguments.emplace_back(RegisterOf(OperandAt(IndexOf(operands.first_argument) + i)));
    }
  } else if (is_inlined()) {
    for (uint32_t i = 0; i < frame_.argument_count; ++i)
      call.arguments.emplace_back(frame_.Argument(i));
  } else {
    return std::nullopt;
  }
  call.pushed_words = call.arguments.size() + 1;

  // `f.call(receiver, ...)` leaves no frame of its own.
  const SharedFunction* const function = FactsOf(call.callee).function;
  if (function != nullptr && function->inline_builtin == InlineBuiltin::kFunctionCall &&
      !call.new_target) {
    call.callee = std::exchange(call.receiver, Value::Undefined());
    if (!call.arguments.empty()) {
      call.receiver = call.arguments.front();
      call.arguments.erase(call.arguments.begin());
    }
  } else if ((function == nullptr || function->inline_builtin == InlineBuiltin::kBoundMethod) &&
             std::holds_alternative<Register>(call.callee) &&
             static_cast<InlineBuiltin>(instruction().hint()) == InlineBuiltin::kBoundMethod) {
    call.is_bound = true;
  } else if (function == nullptr && instruction().hint() != 0) {
    return std::nullopt;
  }
  return call;
}

ValueFacts JitTier::FactsOf(const Input& input) const {
  const Register* const reg = std::get_if<Register>(&input);
  return reg != nullptr ? state_.Peek(*reg).facts : ValueFacts::OfConstant(std::get<Value>(input));
}

CompiledFrame JitTier::FrameFor(SharedFunction& callee, const InlinedCall& call) const {
  constexpr uint32_t kHeaderWords =
      (FrameLayout::kReturnAddress - FrameLayout::kFirstRegister) / kWordSize;
  const uint32_t pushed =
      (call.pushed_words + kStackAlignmentWords - 1) / kStackAlignmentWords * kStackAlignmentWords;
  return {.function = &callee,
          .caller = id_,
          .call = node_->offset,
          .first_register = static_cast<Register>(frame_.end() + pushed + kHeaderWords),
          .argument_count = static_cast<uint32_t>(call.arguments.size()),
          .is_construct = call.new_target.has_value()};
}

bool JitTier::MayInline(SharedFunction* callee, const InlinedCall& call) const {
  // A function that is named as the program runs may be renamed, and the code's tables would not
  // be.
  if (callee == nullptr || !callee->bytecode || IsCoroutine(callee->kind) ||
      callee->profiled->name || FrameFor(*callee, call).end() > VirtualObject::kFirstField) {
    return false;
  }
  int copies = 0;
  for (const JitTier* tier = this; tier != nullptr; tier = tier->caller_) {
    copies += tier->frame_.function == callee ? 1 : 0;
  }
  const bool is_hot = callee->jit_code != nullptr || callee->drop_count != 0 || copies != 0 ||
                      code_.isolate().options().jit == JitMode::kEager;
  return copies < kMostCopiesInFrame &&
         IsWorthInlining(callee->bytecode->size, is_hot, compilation_.inlined_bytes);
}

bool JitTier::MayInlineLoop(SharedFunction& builtin, const InlinedCall& call) const {
  const size_t needed = builtin.inline_builtin == InlineBuiltin::kArrayReduce ? 2 : 1;
  return feedback_.failures == 0 && !call.new_target && call.arguments.size() >= needed &&
         std::holds_alternative<Register>(call.receiver) && TryGiveBytecode(builtin) &&
         FrameFor(builtin, call).end() <= VirtualObject::kFirstField &&
         IsWorthInlining(builtin.bytecode->size, /*is_hot=*/true, compilation_.inlined_bytes);
}

void JitTier::Expect(Register reg, const ValueFacts& facts) {
  state_.Boxed(reg);
  EmitCheck(state_, state_.Peek(reg), facts, Miss());
  state_.Learn(reg, facts);
}

// The built-in itself has the errors, and takes no time over the gaps of a sparse array.
void JitTier::ExpectDenseArrayAndFunction(const InlinedCall& call) {
  const Register callback = std::get<Register>(call.arguments.front());
  if (FactsOf(callback).types != Types::kFunction) Expect(callback, {Types::kFunction});
  const Register receiver = std::get<Register>(call.receiver);
  Expect(receiver, {.types = Types::kObject, .cell_type = CellType::kArray});
  const Reg array = state_.Boxed(receiver);
  a_.Move(kBase, VM_FIELD(array, JSObject, elements));
  a_.Move(kResult, VM_FIELD(array, JSArray, length));
  a_.JumpIf(Above(kResult, VM_FIELD(kBase, FixedArray, length)), Miss());
}

bool JitTier::TryInline(const CallOperands& operands) {
  if (!compilation_.inlines) return false;
  const std::optional<InlinedCall> call = DescribeCall(operands);
  if (!call) return false;
  if (call->is_bound) return TryInlineBoundMethod(*call);
  const ValueFacts known = FactsOf(call->callee);
  const bool is_known = known.function != nullptr || known.constant;
  if (!is_known && known.choices != nullptr) return InlineChoices(*known.choices, *call);

  auto* const callee = is_known ? known.function : static_cast<SharedFunction*>(feedback_.target);
  const bool is_loop = callee != nullptr && IsArrayLoop(callee->inline_builtin);
  if (is_loop ? !MayInlineLoop(*callee, *call) : !MayInline(callee, *call)) return false;
  if (!is_known) {
    Expect(std::get<Register>(call->callee), {.types = Types::kFunction, .function = callee});
  }
  if (is_loop) ExpectDenseArrayAndFunction(*call);
  reachable_ = Inline(*callee, *call);
  return true;
}

bool JitTier::TryInlineBoundMethod(InlinedCall call) {
  auto* const method = static_cast<SharedFunction*>(feedback_.target);
  if (feedback_.failures != 0 || call.new_target || !MayInline(method, call)) return false;
  const Register reg = std::get<Register>(call.callee);
  if (FactsOf(reg).types != Types::kFunction) Expect(reg, {Types::kFunction});
  const Reg bound = state_.Boxed(reg);
  a_.Move(kBase, VM_FIELD(bound, JSFunction, info));
  a_.JumpIf(NotEqual(VM_FIELD(kBase, SharedFunction, inline_builtin), InlineBuiltin::kBoundMethod),
            Miss());

  const CompiledFrame frame = FrameFor(*method, call);
  const Register callee = frame.Slot(FrameLayout::kCallee),
                 receiver = frame.Slot(FrameLayout::kReceiver);
  a_.Move(kBase, VM_FIELD(bound, JSFunction, context));
  a_.Move(state_.DefineWord(callee, Types::kFunction, /*unboxed=*/false),
          ElementOf(kBase, kBoundTarget));
  a_.Move(state_.DefineWord(receiver, Types::kInitialized, /*unboxed=*/false),
          ElementOf(kBase, kBoundReceiver));
  Expect(callee, {.types = Types::kFunction, .function = method});
  call.callee = callee;
  call.receiver = receiver;
  reachable_ = Inline(*method, call);
  return true;
}

// Returns whether all were inlined. If not, the code goes on to call the others.
bool JitTier::InlineChoices(const std::vector<Value>& closures, const InlinedCall& call) {
  if (closures.size() > kMostChoices) return false;
  const Register reg = std::get<Register>(call.callee);
  size_t left = closures.size();
  for (const Value closure : closures) {
    const ValueFacts chosen = ValueFacts::OfConstant(closure);
    if (!MayInline(chosen.function, call)) continue;
    if (--left == 0) {
      state_.Learn(reg, chosen);
      reachable_ = Inline(*chosen.function, call);
      return true;
    }
    const CodeLabel another = a_.NewLabel();
    a_.JumpIf(NotEqual(state_.Boxed(reg), state_.WordOfConstant(closure)), another);
    FrameState before = state_;
    state_.Learn(reg, chosen);
    if (Inline(*chosen.function, call)) JumpPastCall();
    SetPosition();
    a_.Bind(another);
    state_ = std::move(before);
  }
  return false;
}

// Returns whether the callee's code runs on into what follows it.
bool JitTier::Inline(SharedFunction& callee, const InlinedCall& call) {
  const Flow& flow = compilation_.findings.FlowOf(callee);
  CompiledFrame frame = FrameFor(callee, call);
  frame.keeps_arguments = flow.reads_arguments();
  compilation_.inlined_bytes += callee.bytecode->size;

  RegisterSet outer_live = Live(node_->live_during);
  const auto pass = [&](Register to, const Input& input) {
    const Register* const from = std::get_if<Register>(&input);
    if (from == nullptr) return state_.DefineConstant(to, std::get<Value>(input));
    if (*from != to) state_.Copy(to, *from);
    // As long as that slot lives, the value needs no other.
    if (!state_.Peek(*from).dirty) outer_live.Set(*from, true);
  };
  const auto pass_to_keep = [&](Register to, const Input& input) {
    pass(to, input);
    outer_live.Set(to, true);
  };
  pass_to_keep(frame.Slot(FrameLayout::kCallee), call.callee);
  pass_to_keep(frame.Slot(FrameLayout::kReceiver), call.receiver);
  if (call.new_target) pass_to_keep(frame.Slot(FrameLayout::kNewTarget), *call.new_target);
  for (uint32_t i = 0; frame.keeps_arguments && i < frame.argument_count; ++i) {
    pass_to_keep(frame.Argument(i), call.arguments[i]);
  }
  for (uint32_t i = 0; i < callee.register_count; ++i) {
    const auto reg = static_cast<Register>(i);
    if (!flow.nodes().front().live_before.Contains(reg)) continue;
    const bool is_passed = i < std::min(callee.parameter_count, frame.argument_count);
    pass(frame.Slot(FrameLayout::OffsetOf(reg)),
         is_passed ? call.arguments[i] : Value::Undefined());
  }
  return compilation_.NewTier(compilation_.AddFrame(frame), this, outer_live).CompileBody();
}

bool JitTier::TryReturnInPlace(OperandIndex returned) {
  if (!is_inlined()) return false;
  Register value = RegisterOf(returned);
  if (const Types types = state_.Peek(value).facts.types;
      frame_.is_construct && !IsSubset(types, Types::kObject)) {
    const Register receiver = frame_.Slot(FrameLayout::kReceiver);
    if (Overlap(types, Types::kObject)) {
      const Reg instance = state_.Boxed(receiver);
      a_.Move(kResult, state_.Materialize(state_.Peek(value), kResult));
      a_.ChooseConstructed(instance);
      a_.Move(state_.DefineWord(value, Types::kObject, /*unboxed=*/false), kResult);
    } else {
      value = receiver;
      state_.Learn(value, {Types::kObject});
    }
  }
  if (InfoOf(caller_->instruction().opcode()).signature.starts_with('D')) {
    caller_->CopyToResult(value);
  }
  state_.KeepOnly(caller_->Live(caller_->node_->live_after));
  runs_on_into_caller_ = !IsAnyEnteredBefore(flow_.nodes().size());
  if (!runs_on_into_caller_) caller_->JumpPastCall();
  return true;
}

// If the next instruction only tests a result that is known, this goes where that would.
void JitTier::JumpPastCall() {
  size_t target = index_ + 1;
  const FlowNode& next = flow_.nodes()[target];
  const Opcode opcode = next.instruction.opcode();
  if (opcode == Opcode::kJumpIfTrue || opcode == Opcode::kJumpIfFalse) {
    const std::optional<Value> tested =
        state_.Peek(frame_.Slot(next.instruction.operand(0))).facts.constant;
    if (tested && tested->IsBoolean()) {
      const bool jumps = tested->IsTrue() == (opcode == Opcode::kJumpIfTrue);
      target = std::max(target, jumps ? flow_.IndexOfTarget(next, 1) : target + 1);
    }
  }
  a_.Jump(ArriveAt(target));
}

void JitTier::EnterBuiltin() {
  auto* const builtin = static_cast<SharedFunction*>(feedback_.target);
  a_.SetPosition(0, compilation_.AddFrame({builtin, id_, node_->offset}));
}

}  // namespace tickvm::js
