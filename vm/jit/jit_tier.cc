#include "vm/jit/jit_tier.h"

#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "vm/heap/isolate.h"

namespace tickvm::js {
namespace {

// After so many compilations that missed at one instruction, it makes no more bets.
constexpr int kMaxFailures = 3;
constexpr int kMaxHintFailures = 2;

}  // namespace

JitTier::JitTier(MacroAssembler& masm, const Flow& flow, FrameState& state, JitCode& code)
    : a_(masm), flow_(flow), state_(state), code_(code), arrivals_(flow.nodes().size()) {}

bool JitTier::Begin(size_t index) {
  node_ = &flow_.nodes()[index];
  Arrivals& arrivals = arrivals_[index];
  const bool is_loop = instruction().opcode() == Opcode::kLoopHeader;
  if (is_loop || arrivals.bindings) {
    if (reachable_) Arrive(index);
    if (is_loop) {
      // The interpreter comes in here by returning, and a return address is judged by the byte
      // before it.
      a_.nop();
      AddSite(*node_, SiteKind::kLoopEntry, node_->live_before);
      code_.loop_entries.push_back(code_.sites.back());
    }
    a_.bind(LabelOf(index));
    state_.Reset(std::exchange(arrivals.bindings, std::nullopt).value_or(Bindings()));
    reachable_ = true;
  }
  if (!reachable_) return false;

  state_.KeepOnly(node_->live_before);
  const auto& failed = code_.function->bytecode->failed_assumptions;
  const auto [first, last] = std::equal_range(failed.begin(), failed.end(), node_->offset);
  failures_ = static_cast<int>(last - first);
  has_case_ = false;
  return true;
}

void JitTier::End() {
  reachable_ = FallsThrough(instruction().opcode());
  if (instruction().opcode() == Opcode::kRestoreRegisters) {
    const Binding array = state_.Peek(instruction().reg(0));
    state_.Reset({array});
  }
}

// Where paths join, each brings the frame up to date, and what they agree on stays known.
void JitTier::Arrive(size_t index) {
  const FlowNode& target = flow_.nodes()[index];
  const bool is_loop = target.instruction.opcode() == Opcode::kLoopHeader;
  if (is_loop || target.predecessors > 1) state_.Flush(target.live_before);
  if (is_loop) return;
  std::optional<Bindings>& joined = arrivals_[index].bindings;
  if (joined) {
    FrameState::Join(*joined, state_.bindings());
  } else {
    joined = state_.bindings();
  }
}

CodeLabel JitTier::LabelOf(size_t index) {
  CodeLabel& label = arrivals_[index].label;
  if (!label.isValid()) label = a_.newLabel();
  return label;
}

CodeLabel JitTier::JumpTarget(int operand) {
  const size_t index = flow_.IndexOfTarget(*node_, operand);
  Arrive(index);
  return LabelOf(index);
}

void JitTier::PrepareTable(int table) {
  for (int i = table + 1; i < instruction().operand_count(); ++i) JumpTarget(i);
}

void JitTier::JumpByTable(int table) {
  const CodeLabel distances = a_.newLabel();
  a_.lea(rax, ptr(distances));
  a_.movsxd(rcx, dword_ptr(rax, rcx, 2));
  a_.add(rax, rcx);
  a_.jmp(rax);
  a_.bind(distances);
  for (int i = table + 1; i < instruction().operand_count(); ++i) {
    a_.embedLabelDelta(LabelOf(flow_.IndexOfTarget(*node_, i)), distances, sizeof(int32_t));
  }
}

void JitTier::Loop() {
  a_.cmp(VM_ISOLATE_FIELD(interrupts), 0);
  a_.jne(Postpone());
}

void JitTier::AddSite(const FlowNode& node, SiteKind kind, const RegisterSet& valid) {
  code_.sites.push_back({static_cast<uint32_t>(a_.offset()), node.offset, kind, valid});
}

void JitTier::EmitExit(const FlowNode& node, SiteKind kind, std::span<const Binding> bindings) {
  for (const Binding& binding : bindings) {
    if (binding.dirty) state_.Store(binding);
  }
  a_.call(a_.StubSlot(Stub::kLeaveJit));
  AddSite(node, kind, node.live_before);
}

CodeLabel JitTier::Exit(SiteKind kind) {
  if (!last_exit_ || last_exit_->kind != kind || last_exit_->version != state_.version()) {
    absl::InlinedVector<Binding, 4> dirty;
    std::ranges::copy_if(state_.bindings(), std::back_inserter(dirty), &Binding::dirty);
    last_exit_ = {a_.Defer([this, node = node_, kind, dirty = std::move(dirty)] {
                    EmitExit(*node, kind, dirty);
                  }),
                  kind, state_.version()};
  }
  return last_exit_->label;
}

void JitTier::LeaveHere(SiteKind kind) {
  EmitExit(*node_, kind, state_.bindings());
  reachable_ = false;
}

const PropertyCache* JitTier::cache() const {
  const std::string_view signature = InfoOf(instruction().opcode()).signature;
  if (!signature.ends_with('C')) return nullptr;
  return &PinnedOperand<PropertyCache>(static_cast<int>(signature.size()) - 1);
}

bool JitTier::IsUnexplored() const { return cache() != nullptr && !cache()->HasRun(); }

bool JitTier::HasGivenUp() const {
  return failures_ >= kMaxFailures ||
         (cache() != nullptr && (cache()->megamorphic || cache()->irregular));
}

bool JitTier::Try(Cases self, Cases also_covered) {
  if (has_case_) return false;
  const bool covers = (instruction().cases() & kEveryCase & ~(self | also_covered)) == 0;
  has_case_ = also_covered == kEveryCase || (covers && !HasGivenUp());
  return has_case_;
}

bool JitTier::TrySlow(Cases) {
  if (has_case_) return false;
  const Opcode opcode = instruction().opcode();
  const std::string_view signature = InfoOf(opcode).signature;
  for (int i = 0; i < static_cast<int>(signature.size()); ++i) {
    if (signature[i] == 'C') {
      a_.lea(kSubroutineOperands[i], Pinned(i));
    } else if (signature[i] == 'R' || signature[i] == 'I') {
      a_.Move(kSubroutineOperands[i], BoxedOrLoaded(i, kSubroutineOperands[i]));
    }
  }
  Call(Quantity(static_cast<int>(opcode)).From(kIsolate, 3, offsetof(IsolateData, subroutines)));
  if (signature.starts_with('D')) SetResult(rax, Types::kAny);
  if (signature.ends_with('J')) {
    const CodeLabel target = JumpTarget(static_cast<int>(signature.size()) - 1);
    a_.test(eax, eax);
    a_.jnz(target);
  }
  return false;
}

std::span<const KnownEntry> JitTier::TryKnownEntries(int operand) {
  if (HasGivenUp()) return {};
  const auto& cache = PinnedOperand<PropertyCache>(operand);
  absl::InlinedVector<const CacheEntry*, PropertyCache::kMoreEntries + 1> entries;
  if (cache.first.IsValid()) entries.push_back(&cache.first);
  for (const CacheEntry& entry : cache.more_entries()) {
    if (entry.IsValid()) entries.push_back(&entry);
  }
  // A call would leave its arm with other machine registers than the rest.
  if (entries.size() > 1 &&
      std::ranges::any_of(entries, [](auto* entry) { return CallsAccessor(entry->kind()); })) {
    return {};
  }
  std::ranges::stable_sort(entries, {}, &CacheEntry::action);

  known_entries_.clear();
  for (const CacheEntry* const entry : entries) {
    const Shape* const shape = PinnedAt<Shape>(code_.isolate(), entry->shape);
    KnownEntry& known = known_entries_.emplace_back(KnownEntry{entry->shape,
                                                               entry->kind(),
                                                               entry->offset(),
                                                               TypesOfCell(shape->object_type),
                                                               TypesOfValue(entry->payload),
                                                               {},
                                                               std::nullopt});
    code_.shapes.push_back(shape);
    if (AddsProperty(known.kind)) {
      known.next_shape = code_.shapes.emplace_back(entry->payload->As<Shape>())->id();
    }
    if (CanGoOutOfDate(known.kind, cache.mode)) {
      known.copy =
          qword_ptr(kIsolate, static_cast<int32_t>(OffsetOfPinned(&code_.Copy(*entry, cache.key))));
    }
  }
  return known_entries_;
}

std::optional<uint8_t> JitTier::hint() const {
  if (instruction().hint() == 0 || Expects(kSlowCase) ||
      failures_ >= (HasList(instruction().opcode()) ? kMaxHintFailures : kMaxFailures)) {
    return std::nullopt;
  }
  return instruction().hint();
}

Register JitTier::RegisterOf(int operand) const {
  if (instruction().KindOf(operand) != 'I') return instruction().reg(operand);
  return state_.BindImmediate(Value::Int32(instruction().operand(operand)));
}

Types JitTier::TypesOf(int operand) const {
  if (instruction().KindOf(operand) == 'K') return TypesOfValue(PinnedOperand<Value>(operand));
  if (instruction().KindOf(operand) != 'R') return Types::kInt32;
  return state_.Peek(instruction().reg(operand)).types;
}

std::optional<Value> JitTier::ConstantOf(int operand) const {
  const char kind = instruction().KindOf(operand);
  if (kind == 'R') return state_.Peek(instruction().reg(operand)).constant;
  const Value value =
      kind == 'K' ? PinnedOperand<Value>(operand) : Value::Int32(instruction().operand(operand));
  return value.IsCell() ? std::nullopt : std::optional(value);
}

void JitTier::Learn(int operand, Types types, ShapeId shape) {
  state_.Learn(RegisterOf(operand), types, shape);
}

Gp JitTier::BoxedOrLoaded(int operand, const Gp& temporary) {
  return state_.Materialize(instruction().KindOf(operand) == 'R'
                                ? state_.Peek(instruction().reg(operand))
                                : Binding{.constant = ConstantOf(operand)},
                            temporary);
}

std::optional<Xmm> JitTier::KeptDouble(int operand) {
  return state_.KeptDouble(RegisterOf(operand));
}

void JitTier::ForEachListed(int list, absl::FunctionRef<void(Gp, Quantity)> emit) {
  for (int i = instruction().operand(list) - 1; i >= 0; --i) {
    emit(BoxedOrLoaded(list + 1 + i, rsi), i);
  }
}

// Frees the machine registers of the operands that die here, so that the result can have one.
Register JitTier::Result() {
  state_.KeepOnly(node_->live_after);
  return instruction().reg(0);
}

void JitTier::SetResult(const Gp& boxed, Types types) {
  a_.mov(state_.DefineWord(Result(), types, false), boxed);
}

void JitTier::SetInt32(const Gp& zero_extended) {
  a_.mov(state_.DefineWord(Result(), Types::kInt32, true).r32(), zero_extended.r32());
}

void JitTier::SetDouble(const Xmm& number) { a_.movaps(state_.DefineDouble(Result()), number); }

void JitTier::Call(const Mem& target) {
  state_.KeepOnly(node_->live_during);
  state_.Flush(node_->live_during);
  a_.call(target);
  AddSite(*node_, SiteKind::kCall, node_->live_during);
  state_.AfterCall();
}

void JitTier::EndCall(const Quantity& pushed, int also_pushed) {
  if (!pushed.constant) {
    a_.lea(rsp, pushed.From(rsp, 3, also_pushed * 8));
  } else if (*pushed.constant + also_pushed != 0) {
    a_.add(rsp, (*pushed.constant + also_pushed) * 8);
  }
}

}  // namespace tickvm::js
