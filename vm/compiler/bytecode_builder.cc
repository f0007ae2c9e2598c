#include "vm/compiler/bytecode_builder.h"

#include <algorithm>
#include <map>
#include <memory>
#include <utility>

#include "vm/base/cpu.h"
#include "vm/caches/property_cache.h"
#include "vm/code/code_spaces.h"
#include "vm/code/execution.h"
#include "vm/code/instruction.h"
#include "vm/code/profiling.h"
#include "vm/code/trace_output.h"
#include "vm/code/upcalls.h"
#include "vm/compiler/bytecode_text.h"
#include "vm/heap/isolate.h"
#include "vm/runtime/errors.h"

namespace tickvm::js {
namespace {

Result<void> RequireBytecodeRoom(Isolate& vm, const CodeSpace& space, size_t needed) {
  const size_t capacity = space.reservation_size() / 2;
  const bool fits = space.HasRoomFor(needed);
  // Dead code can fill the space before the heap has grown enough for a collection.
  const size_t last_quarter = capacity / 4;
  if (!fits || (space.HasRoomFor(last_quarter) && !space.HasRoomFor(last_quarter + needed))) {
    vm.RequestInterrupt(kCollectAll);
  }
  if (fits) return {};
  return ThrowRangeError(vm, "Too much code: bytecode is limited to ",
                         std::to_string(capacity >> 20), " MB");
}

constexpr uint32_t kUnboundLabel = UINT32_MAX;

int32_t ImmediateOf(const Operand& operand) {
  if (const auto* special = std::get_if<Special>(&operand)) return static_cast<int32_t>(*special);
  if (const auto* test = std::get_if<TypeTest>(&operand)) return static_cast<int32_t>(*test);
  if (const auto* mode = std::get_if<AccessMode>(&operand)) return static_cast<int32_t>(*mode);
  return std::get<int32_t>(operand);
}

}  // namespace

void BytecodeBuilder::Emit(Opcode opcode, std::initializer_list<Operand> operands) {
  const std::string_view signature = InfoOf(opcode).signature;
  VM_CHECK(operands.size() + std::ranges::count(signature, 'S') == signature.size());
  // A loop may be entered only by a later jump to its header.
  if (opcode == Opcode::kLoopHeader) reachable_ = true;
  if (!reachable_) return;
  if ((opcode == Opcode::kNewObject || opcode == Opcode::kNewArray) &&
      std::get<std::span<const Register>>(operands.end()[-1]).empty()) {
    return Emit(opcode == Opcode::kNewObject ? Opcode::kNewEmptyObject : Opcode::kNewEmptyArray,
                {*operands.begin()});
  }

  const auto instruction = static_cast<uint32_t>(words_.size());
  if (positions_.empty() || positions_.back().source_offset != position_) {
    positions_.push_back({instruction * Instruction::kUnitSize, position_});
  }
  words_.push_back(static_cast<int32_t>(opcode));
  const Operand* operand = operands.begin();
  for (const char kind : signature) {
    if (kind == 'S') {
      seen_words_.push_back(words_.size());
      words_.push_back(0);
    } else {
      EmitOperand(kind, *operand++, instruction);
    }
  }
  reachable_ = FallsThrough(opcode);
}

void BytecodeBuilder::EmitOperand(char kind, const Operand& operand, uint32_t instruction) {
  switch (kind) {
    case 'D':
    case 'R':
      return words_.push_back(FrameLayout::OffsetOf(std::get<Register>(operand)));
    case 'I':
      return words_.push_back(ImmediateOf(operand));
    case 'K': {
      const Value value = std::get<Value>(operand);
      const auto [entry, is_new] = constant_indexes_.try_emplace(value.bits(), constants_.size());
      if (is_new) constants_.push_back(value);
      constant_words_.push_back(words_.size());
      return words_.push_back(entry->second);
    }
    case 'C':
      accesses_.push_back(std::get<CachedAccess>(operand));
      cache_words_.push_back(words_.size());
      return words_.push_back(0);
    case 'J':
      return EmitJump(std::get<Label>(operand), instruction);
    case 'F':
      return words_.push_back(
          static_cast<int32_t>(reinterpret_cast<intptr_t>(std::get<NativeFunction>(operand)) -
                               reinterpret_cast<intptr_t>(&RuntimeFunctionOrigin)));
    case 'L': {
      const auto registers = std::get<std::span<const Register>>(operand);
      words_.push_back(static_cast<int32_t>(registers.size()));
      for (const Register reg : registers) words_.push_back(FrameLayout::OffsetOf(reg));
      return;
    }
    default: {
      const auto labels = std::get<std::span<const Label>>(operand);
      words_.push_back(static_cast<int32_t>(labels.size()));
      for (const Label label : labels) EmitJump(label, instruction);
    }
  }
}

void BytecodeBuilder::EmitJump(Label label, uint32_t instruction) {
  labels_[static_cast<uint32_t>(label)].is_used = true;
  label_uses_.push_back({instruction, static_cast<uint32_t>(words_.size()), label});
  words_.push_back(0);
}

void BytecodeBuilder::EmitAsIfRun(Cases cases, Opcode opcode,
                                  std::initializer_list<Operand> operands) {
  const size_t start = words_.size();
  Emit(opcode, operands);
  words_.at(start) |= cases << 8 * Instruction::kCasesByte;
}

Label BytecodeBuilder::NewLabel() {
  labels_.push_back({kUnboundLabel, false});
  return static_cast<Label>(labels_.size() - 1);
}

void BytecodeBuilder::Bind(Label label) {
  LabelState& state = labels_[static_cast<uint32_t>(label)];
  state.word = words_.size();
  reachable_ |= state.is_used;
}

void BytecodeBuilder::BindEntry(Label label) {
  Bind(label);
  reachable_ = true;
}

BytecodeOffset BytecodeBuilder::OffsetOf(Label label) const {
  const uint32_t word = labels_[static_cast<uint32_t>(label)].word;
  VM_CHECK(word != kUnboundLabel);
  return static_cast<BytecodeOffset>(word * Instruction::kUnitSize);
}

void BytecodeBuilder::AddHandler(Label start, Label end, Label handler) {
  if (OffsetOf(start) == OffsetOf(end)) return;
  labels_[static_cast<uint32_t>(handler)].is_used = true;
  handlers_.push_back({start, end, handler});
}

// An inner range was added before those around it, and takes its stretch out of them.
std::vector<HandlerRange> BytecodeBuilder::DisjointHandlers() const {
  std::map<BytecodeOffset, HandlerRange> by_end;
  for (const PendingHandler& range : handlers_) {
    const BytecodeOffset end = OffsetOf(range.end);
    for (BytecodeOffset at = OffsetOf(range.start); at < end;) {
      const auto inner = by_end.upper_bound(at);
      const BytecodeOffset gap_end =
          inner == by_end.end() ? end : std::min(end, inner->second.start);
      if (at < gap_end) by_end.insert(inner, {gap_end, {at, gap_end, OffsetOf(range.handler)}});
      at = gap_end == end ? end : inner->first;
    }
  }
  std::vector<HandlerRange> ranges;
  for (const auto& [end, range] : by_end) ranges.push_back(range);
  return ranges;
}

Value BytecodeBuilder::LiteralShape(std::span<const PropertyKey> keys) {
  Shape* shape = Shape::Initial(vm_, CellType::kObject, sizeof(JSObject),
                                *vm_.intrinsic(Intrinsic::kObjectPrototype), keys.size());
  for (const PropertyKey key : keys) shape = shape->WithProperty(key, kDefaultAttributes);
  VM_CHECK(shape->inline_capacity == keys.size() && !shape->is_unique);
  return shape;
}

void BytecodeBuilder::EmitPrologue(absl::FunctionRef<void()> emit) {
  VM_CHECK(!reachable_);
  const auto body_size = static_cast<uint32_t>(words_.size());
  std::vector<SourcePosition> body_positions = std::exchange(positions_, {});
  reachable_ = true;
  emit();
  reachable_ = false;

  const uint32_t prologue_size = words_.size() - body_size;
  std::rotate(words_.begin(), words_.begin() + body_size, words_.end());
  const auto relocate = [=](uint32_t& word) {
    word = word < body_size ? word + prologue_size : word - body_size;
  };
  for (LabelState& label : labels_) {
    if (label.word != kUnboundLabel) label.word += prologue_size;
  }
  for (LabelUse& use : label_uses_) {
    relocate(use.instruction);
    relocate(use.word);
  }
  std::ranges::for_each(constant_words_, relocate);
  std::ranges::for_each(seen_words_, relocate);
  std::ranges::for_each(cache_words_, relocate);
  for (SourcePosition& position : positions_) {
    position.code_offset -= body_size * Instruction::kUnitSize;
  }
  for (SourcePosition position : body_positions) {
    position.code_offset += prologue_size * Instruction::kUnitSize;
    positions_.push_back(position);
  }
}

Result<void> BytecodeBuilder::Finish(SharedFunction* info, uint32_t parameter_count,
                                     uint32_t register_count) {
  VM_CHECK(!reachable_);
  CodeSpace& space = vm_.execution().code().bytecode();
  const std::span<const std::byte> code = std::as_bytes(std::span(words_));
  TRY(RequireBytecodeRoom(vm_, space, code.size()));
  auto bytecode =
      std::make_unique<Bytecode>(info, constants_.size(), seen_words_.size(), accesses_.size());
  for (size_t i = 0; i < constants_.size(); ++i) bytecode->constants[i] = constants_[i];
  for (const uint32_t word : constant_words_) {
    words_[word] = static_cast<int32_t>(OffsetOfPinned(&bytecode->constants[words_[word]]));
  }
  for (size_t i = 0; i < seen_words_.size(); ++i) {
    words_[seen_words_[i]] = static_cast<int32_t>(OffsetOfPinned(&bytecode->seen[i]));
  }
  for (size_t i = 0; i < accesses_.size(); ++i) {
    PropertyCache& cache = bytecode->caches[i];
    cache.key = accesses_[i].key;
    cache.mode = accesses_[i].mode;
    words_[cache_words_[i]] = static_cast<int32_t>(OffsetOfPinned(&cache));
  }
  for (const LabelUse& use : label_uses_) {
    words_[use.word] = static_cast<int32_t>(OffsetOf(use.label)) -
                       static_cast<int32_t>(use.instruction * Instruction::kUnitSize);
  }
  bytecode->handlers = DisjointHandlers();
  positions_.shrink_to_fit();
  bytecode->positions = std::make_shared<std::vector<SourcePosition>>(std::move(positions_));
  bytecode->block = space.Add(info, code, {}, DescribeBytecode(*info, bytecode->positions));
  bytecode->size = bytecode->block->size;

  info->bytecode_start = bytecode->block->start;
  info->parameter_count = parameter_count;
  // Rounded up, so that a frame leaves the stack aligned.
  info->register_count = (std::max(register_count, parameter_count) + kStackAlignmentWords - 1) /
                         kStackAlignmentWords * kStackAlignmentWords;
  info->bytecode = std::move(bytecode);
  StartInterpreting(*info);
  if (const TraceOutput& trace = vm_.extension<TraceOutput>();
      !info->IsNative() && trace.WantsBytecodeOf(*info)) {
    trace.Print(BytecodeListing(*info));
  }
  return {};
}

}  // namespace tickvm::js
