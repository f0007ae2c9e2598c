#include "vm/code/activation.h"

#include <algorithm>
#include <vector>

#include "vm/code/static_code.h"
#include "vm/heap/isolate.h"
#include "vm/objects/array.h"

namespace tickvm::js {

Activation::Activation(const FrameIterator& frame) : outermost_fp_(frame.fp()) {
  if (frame.type() == FrameType::kJit) {
    code_ = frame.jit_code();
    site_ = &frame.site();
    inlining_ = site_->inlining;
    function_ = compiled().function;
    offset_ = site_->bytecode_offset;
  } else {
    function_ = frame.function()->info;
    offset_ = static_cast<BytecodeOffset>(frame.slot<const std::byte*>(FrameLayout::kIdentity) -
                                          function_->bytecode_start);
  }
}

std::optional<Activation> Activation::InlinedIn() const {
  if (!is_inlined()) return std::nullopt;
  Activation caller = *this;
  caller.inlining_ = compiled().caller;
  caller.function_ = caller.compiled().function;
  caller.offset_ = compiled().call;
  return caller;
}

std::byte* Activation::fp() const {
  if (!is_inlined()) return outermost_fp_;
  return outermost_fp_ - static_cast<uint32_t>(compiled().first_register) * kWordSize;
}

Value& Activation::SlotInWholeFrame(Register reg) const {
  return *reinterpret_cast<Value*>(outermost_fp_ + FrameLayout::OffsetOf(reg));
}

Value Activation::Make(const UnmadeObject& object) const {
  Isolate& vm = function_->isolate();
  std::vector<Value> values;
  for (uint32_t i = 0; i < object.value_count; ++i) {
    values.push_back(
        SlotInWholeFrame(static_cast<Register>(static_cast<uint32_t>(object.first_value) + i)));
  }
  if (object.shape->object_type == CellType::kArray) return JSArray::New(vm, values);
  JSObject* const made = JSObject::New(vm, object.shape);
  for (uint32_t i = 0; i < object.value_count; ++i) made->SlotAt(i) = values[i];
  return made;
}

Value Activation::Recover(const Recovery& recovery) const {
  Isolate& vm = function_->isolate();
  // clang-format off
  switch (recovery.from) {
    using enum Recovery::From;
    case kBoxedWord: return Value::FromBits(vm.words_at_exit[recovery.operand]);
    case kBareInt32: return Value::Int32(static_cast<int32_t>(vm.words_at_exit[recovery.operand]));
    case kBareInt64: return Value::Integer(static_cast<int64_t>(vm.words_at_exit[recovery.operand]));
    case kNewObject: return Make(code_->unmade[recovery.operand]);
    case kDouble: return Value::Double(vm.doubles_at_exit[recovery.operand]);
    case kOtherSlot: return SlotInWholeFrame(static_cast<Register>(recovery.operand));
    case kPinnedWord: return *PinnedAt<Value>(vm, static_cast<PinnedOffset>(recovery.operand));
    case kSpecial: return Value(static_cast<Special>(recovery.operand));
    default: return Value::Int32(recovery.operand);
  }
  // clang-format on
}

Value Activation::Read(int offset) const {
  const Value& word = slot<Value>(offset);
  if (code_ == nullptr) return word;
  for (const Recovery& recovery : code_->RecoveriesAt(*site_)) {
    if (&SlotInWholeFrame(recovery.reg) == &word) return Recover(recovery);
  }
  return word;
}

Value Activation::new_target() const {
  return is_inlined() && !compiled().is_construct ? Value::Undefined()
                                                  : Read(FrameLayout::kNewTarget);
}

CallingFrame Activation::CalleeAndArguments() const {
  VM_CHECK(!is_inlined() || compiled().keeps_arguments);
  return {Handle<JSFunction>(&slot<Value>(FrameLayout::kCallee)),
          HandleSpan(&slot<Value>(FrameLayout::kFirstArgument),
                     is_inlined() ? compiled().argument_count
                                  : slot<uint32_t>(FrameLayout::kArgumentCount))};
}

// JIT code leaves garbage in dead slots, and the collector reads all of the interpreter's.
void Activation::BringSlotsUpToDate() const {
  for (const Recovery& recovery : code_->RecoveriesAt(*site_)) {
    SlotInWholeFrame(recovery.reg) = Recover(recovery);
  }
  for (uint32_t i = 0; i < std::min(compiled().end(), RegisterSet::kTracked); ++i) {
    const auto reg = static_cast<Register>(i);
    if (!site_->live_registers.Contains(reg)) SlotInWholeFrame(reg) = Value::Undefined();
  }
}

std::byte* Activation::ResumeInInterpreter() const {
  if (code_ != nullptr) BringSlotsUpToDate();
  slot<const std::byte*>(FrameLayout::kIdentity) =
      function_->bytecode_start + static_cast<uint32_t>(offset_);
  Activation callee = *this;
  while (const std::optional<Activation> caller = callee.InlinedIn()) {
    const auto opcode = static_cast<size_t>(caller->instruction().opcode());
    callee.slot<uint64_t>(FrameLayout::kArgumentCount) = callee.compiled().argument_count;
    callee.slot<std::byte*>(0) = caller->fp();
    callee.slot<const std::byte*>(FrameLayout::kReturnAddress) =
        kStaticCode.start + kStaticCode.returns[opcode];
    caller->slot<const std::byte*>(FrameLayout::kIdentity) =
        caller->function_->bytecode_start + static_cast<uint32_t>(caller->offset_);
    callee = *caller;
  }
  return fp();
}

}  // namespace tickvm::js
