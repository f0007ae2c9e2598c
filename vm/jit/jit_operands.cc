// An instruction's operands and result, in terms of the FrameState.

#include <algorithm>
#include <utility>

#include "vm/jit/jit_tier.h"

namespace tickvm::js {
namespace {

// A FrameOperand() is an offset of FrameLayout plus this, which makes it negative.
constexpr int kFrameOperandBias = INT32_MIN / 2;

std::optional<int8_t> IndexOfValueRegister(Reg reg) {
  const auto found = std::ranges::find(kValueRegisters, reg.whole());
  if (found == kValueRegisters.end()) return std::nullopt;
  return static_cast<int8_t>(found - kValueRegisters.begin());
}

}  // namespace

Register JitTier::RegisterOf(OperandIndex operand) const {
  if (IndexOf(operand) >= 0) {
    if (instruction().KindOf(IndexOf(operand)) != 'I') return frame_.Slot(Encoded(operand));
    return state_.BindImmediate(Value::Int32(Encoded(operand)));
  }
  const int offset = IndexOf(operand) - kFrameOperandBias;
  if (offset == FrameLayout::kArgumentCount) {
    return state_.BindImmediate(Value::Integer(frame_.argument_count));
  }
  if (offset == FrameLayout::kNewTarget && !frame_.is_construct) {
    return state_.BindImmediate(Value::Undefined());
  }
  const bool is_missing =
      offset >= FrameLayout::kFirstArgument + static_cast<int>(frame_.argument_count * kWordSize);
  return is_missing ? state_.BindImmediate(Value::Hole()) : frame_.Slot(offset);
}

absl::InlinedVector<Register, 2> JitTier::RegistersOf(
    std::initializer_list<OperandIndex> operands) const {
  absl::InlinedVector<Register, 2> registers;
  for (const OperandIndex operand : operands) {
    if (instruction().KindOf(IndexOf(operand)) == 'R') registers.push_back(RegisterOf(operand));
  }
  return registers;
}

std::optional<OperandIndex> JitTier::FrameOperand(int offset) {
  return is_inlined() ? std::optional(OperandAt(offset + kFrameOperandBias)) : std::nullopt;
}

void JitTier::FlushArguments() {
  RegisterSet slots;
  slots.Set(frame_.Slot(FrameLayout::kCallee), true);
  for (uint32_t i = 0; i < frame_.argument_count; ++i) slots.Set(frame_.Argument(i), true);
  state_.Flush(slots);
}

Memory JitTier::FirstArgument() {
  if (is_inlined()) FlushArguments();
  return FrameSlot(FrameLayout::OffsetOf(frame_.Argument(0)));
}

Source JitTier::ArgumentCount() {
  return is_inlined() ? frame_.argument_count : OperandPlaces::ArgumentCount();
}

ValueFacts JitTier::FactsOf(OperandIndex operand) const {
  const char letter = IndexOf(operand) >= 0 ? instruction().KindOf(IndexOf(operand)) : 'R';
  if (letter == 'R') return state_.Peek(RegisterOf(operand)).facts;
  return ValueFacts::OfConstant(letter == 'K' ? PinnedOperand<Value>(operand)
                                              : Value::Int32(Encoded(operand)));
}

void JitTier::Learn(OperandIndex operand, const ValueFacts& facts) {
  state_.Learn(RegisterOf(operand), facts);
}

void JitTier::LearnResultIsOneOf(std::vector<Value> closures) {
  if (!compilation_.inlines) return;
  Learn(OperandAt(0), {.choices = &compilation_.choices.emplace_back(std::move(closures))});
}

std::optional<Reg> JitTier::KeptInt32(OperandIndex operand) {
  const Binding binding = state_.Peek(RegisterOf(operand));
  const bool is_bare = binding.has_word() && binding.unboxed && !binding.has_wide_integer();
  return is_bare ? std::optional(state_.Word(binding.reg)) : std::nullopt;
}

Reg JitTier::BoxedOrLoaded(OperandIndex operand, Reg temporary) {
  const bool is_immediate = IndexOf(operand) >= 0 && instruction().KindOf(IndexOf(operand)) == 'I';
  return state_.Materialize(
      is_immediate ? Binding{.facts = FactsOf(operand)} : state_.Peek(RegisterOf(operand)),
      temporary);
}

std::optional<DoubleReg> JitTier::KeptDouble(OperandIndex operand) {
  return state_.KeptDouble(RegisterOf(operand));
}

DoubleReg JitTier::NewDouble(OperandIndex operand) { return state_.NewDouble(RegisterOf(operand)); }

void JitTier::ForEachListed(OperandIndex list, ListVisitor emit) {
  for (int i = Encoded(list) - 1; i >= 0; --i) emit(BoxedOrLoaded(EntryOf(list, i), kScratch), i);
}

HeldVariable JitTier::VariableOf(std::optional<OperandIndex> holder, Variable variable) {
  if (holder) return {state_.ValueOf(RegisterOf(*holder)), variable};
  variable.which = static_cast<int32_t>(OffsetOfPinned(cache()->key.word().AsCell()));
  return {ValueId::kUnnamed, variable};
}

bool JitTier::TryRecall(std::optional<OperandIndex> holder, Variable variable) {
  if (const std::optional<Register> field = VirtualField(holder, variable)) {
    state_.Copy(RegisterOf(OperandAt(0)), *field);
    return true;
  }
  const HeldVariable origin = VariableOf(holder, variable);
  if (state_.TryRecall(RegisterOf(OperandAt(0)), origin)) return true;
  loading_ = origin;
  return false;
}

std::optional<Memory> JitTier::WordToBetOn(Value closure) {
  if (!compilation_.inlines || feedback_.failures != 0) return std::nullopt;
  return state_.WordOfConstant(closure);
}

void JitTier::NoteStore(std::optional<OperandIndex> holder, Variable variable,
                        std::optional<OperandIndex> value) {
  if (const std::optional<Register> field = VirtualField(holder, variable); field && value) {
    return StoreInField(*field, RegisterOf(*value));
  }
  const HeldVariable origin = VariableOf(holder, variable);
  state_.ForgetVariable(origin.variable);
  if (value) state_.RememberStore(RegisterOf(*value), origin);
}

uint32_t JitTier::DistanceToRead(Register reg) const {
  const std::vector<FlowNode>& nodes = flow_.nodes();
  size_t index = index_;
  for (uint32_t distance = 0; distance < StateContext::kFarAway && index < nodes.size();
       ++distance) {
    const Instruction next = nodes[index].instruction;
    for (int i = 0; i < next.operand_count(); ++i) {
      if (frame_.Slot(next.operand(i)) == reg && next.KindOf(i) == 'R') return distance;
    }
    const bool ends_loop = !open_loops_.empty() && index == open_loops_.back().last;
    index = ends_loop ? open_loops_.back().header : index + 1;
  }
  return StateContext::kFarAway;
}

RegisterSet JitTier::KeptBesidesResult() const {
  RegisterSet kept = Live(node_->live_after);
  kept.Set(RegisterOf(OperandAt(0)), false);
  return kept;
}

Reg JitTier::ResultRegister(std::initializer_list<OperandIndex> expendable) {
  const auto registers = RegistersOf(expendable);
  const std::optional<int8_t> index =
      state_.WordFor({RegisterOf(OperandAt(0)), KeptBesidesResult(), registers});
  return index ? kValueRegisters[*index] : kResult;
}

DoubleReg JitTier::ResultDouble(std::initializer_list<OperandIndex> expendable) {
  const auto registers = RegistersOf(expendable);
  const std::optional<int8_t> index =
      state_.DoubleFor({RegisterOf(OperandAt(0)), KeptBesidesResult(), registers});
  return index ? DoubleRegister(*index) : kDoubleResult;
}

// Frees the machine registers of the operands that die here, so that the result can have one.
Register JitTier::Result() {
  const Register result = RegisterOf(OperandAt(0));
  state_.KeepOnly(KeptBesidesResult());
  return result;
}

void JitTier::SetResult(Reg boxed, Types types) {
  const Register result = Result();
  a_.Move(state_.DefineWord(result, types, /*unboxed=*/false, IndexOfValueRegister(boxed)), boxed);
  if (loading_) state_.RememberLoad(result, *std::exchange(loading_, std::nullopt));
}

void JitTier::SetConstant(Value constant) {
  const Register result = Result();
  state_.DefineConstant(result, constant);
  if (!loading_) return;
  state_.ForgetVariable(loading_->variable);
  state_.RememberStore(result, *std::exchange(loading_, std::nullopt));
}

void JitTier::SetInt32(Reg zero_extended) {
  const std::optional<int8_t> at = IndexOfValueRegister(zero_extended);
  a_.Move(state_.DefineWord(Result(), Types::kInt32, /*unboxed=*/true, at).low32(), zero_extended);
}

void JitTier::SetInteger(Reg signed_64_bits, int bits) {
  const Register result = Result();
  const std::optional<int8_t> at = IndexOfValueRegister(signed_64_bits);
  a_.Move(state_.DefineWord(result, Types::kDouble, /*unboxed=*/true, at), signed_64_bits);
  state_.Learn(result, {.integer_bits = static_cast<uint8_t>(bits)});
}

void JitTier::SetDouble(DoubleReg number) {
  const int index = number.id - DoubleRegister(0).id;
  const bool is_in_place = index >= 0 && index < kDoubleRegisterCount;
  a_.Move(state_.DefineDouble(Result(), is_in_place ? std::optional<int8_t>(index) : std::nullopt),
          number);
}

void JitTier::CopyToResult(Register value) {
  // Otherwise the value would be copied from slot to slot when its register dies.
  if (!state_.Peek(value).is_at_hand() && !Live(node_->live_after).Contains(value)) {
    state_.Word(value);
  }
  state_.Copy(RegisterOf(OperandAt(0)), value);
}

}  // namespace tickvm::js
