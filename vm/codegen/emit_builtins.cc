// The common cases of the smallest built-ins, which JIT code does in place of a call. After a first
// failure each takes its more general form, if it has one.

#include <cstdint>
#include <limits>

#include "vm/codegen/emitter.h"
#include "vm/objects/array.h"

namespace tickvm::js {
namespace {

bool HasInlineForm(InlineBuiltin builtin, bool has_receiver, int argument_count) {
  using enum InlineBuiltin;
  // Each is held in a machine register.
  constexpr int kMostToCompare = 4;
  switch (builtin) {
    case kFunctionApply:
    case kFunctionCall:
      return false;
    case kArrayPop:
      return has_receiver && argument_count == 0;
    case kArrayPush:
    case kStringCharAt:
    case kStringCharCodeAt:
      return has_receiver && argument_count == 1;
    case kMathImul:
      return argument_count == 2;
    case kMathMax:
    case kMathMin:
      return argument_count >= 2 && argument_count <= kMostToCompare;
    default:
      return argument_count == 1;
  }
}

}  // namespace

bool Emitter::TryInlineBuiltin(OperandIndex arguments, bool has_receiver) {
  using enum InlineBuiltin;
  constexpr OperandIndex kFunction{1}, kReceiver{2};
  if (!feedback().hint) return false;
  const auto builtin = static_cast<InlineBuiltin>(*feedback().hint);
  const auto count = static_cast<int>(operands_.ListSize(arguments).value());
  if (!HasInlineForm(builtin, has_receiver, count)) return false;

  const OperandIndex first = EntryOf(arguments, 0);
  a_.Move(kResult, VM_FIELD(CellOfType(kFunction, CellType::kFunction), JSFunction, info));
  a_.JumpIf(NotEqual(VM_FIELD(kResult, SharedFunction, inline_builtin), builtin), Miss());
  if (builtin == kMathFloor) {
    InlineRounding(DoubleFunction::kFloor, first);
  } else if (builtin == kMathCeil) {
    InlineRounding(DoubleFunction::kCeil, first);
  } else if (builtin == kMathTrunc) {
    InlineRounding(DoubleFunction::kTruncate, first);
  } else if (builtin == kMathAbs) {
    InlineAbs(first);
  } else if (builtin == kMathMax || builtin == kMathMin) {
    InlineExtreme(builtin == kMathMax, first, count);
  } else if (builtin == kMathSqrt || builtin == kMathFround) {
    a_.Apply(builtin == kMathSqrt ? DoubleFunction::kSqrt : DoubleFunction::kRoundToFloat,
             kDoubleResult, Double(first));
    SetDouble(kDoubleResult);
  } else if (builtin == kMathImul) {
    LoadTruncated(kResult, first);
    LoadTruncated(kIndex, EntryOf(arguments, 1));
    a_.Multiply(kResult32, kResult, kIndex);
    SetInt32(kResult);
  } else if (builtin == kMathClz32) {
    LoadTruncated(kResult, first);
    a_.CountLeadingZeros32(kResult, kResult);
    SetInt32(kResult);
  } else if (builtin == kStringCharAt || builtin == kStringCharCodeAt) {
    InlineCharCodeAt(kReceiver, first, builtin == kStringCharAt);
  } else if (builtin == kStringFromCharCode) {
    LoadTruncated(kResult, first);
    a_.ZeroExtend(kResult, kResult.As(Width::k16));
    LoadStringOfCodeUnit();
    SetResult(kResult, Types::kString);
  } else if (builtin == kArrayPush) {
    InlinePush(kReceiver, first);
  } else if (builtin == kArrayPop) {
    InlinePop(kReceiver);
  } else {
    InlineIsArray(first);
  }
  return true;
}

void Emitter::InlineRounding(DoubleFunction rounding, OperandIndex argument) {
  if (Is(argument, Types::kInt32)) return CopyToResult(argument);
  a_.Apply(rounding, kDoubleResult, Double(argument));
  if (feedback().failures != 0) return SetDouble(kDoubleResult);
  constexpr int64_t kBitsOfNegativeZero = INT64_MIN;
  a_.MoveBits(kResult, kDoubleResult);
  a_.Move(kIndex, kBitsOfNegativeZero);
  a_.JumpIf(Equal(kResult, kIndex), Miss());
  a_.ConvertToInt32(kResult, kDoubleResult, Miss());
  SetInt32(kResult);
}

void Emitter::InlineAbs(OperandIndex argument) {
  if (feedback().Saw(kNumberCase) || feedback().failures != 0 || Is(argument, Types::kDouble)) {
    a_.Apply(DoubleFunction::kAbs, kDoubleResult, Double(argument));
    return SetDouble(kDoubleResult);
  }
  const Reg number = Int32(argument);
  a_.ComputeOrJump(IntOp::kSubtract, kResult32, 0, number, Miss());
  a_.MoveIf(Less(kResult32, 0), kResult32, number);
  SetInt32(kResult);
}

void Emitter::InlineExtreme(bool maximum, OperandIndex first, int count) {
  const auto argument = [first](int i) { return OperandAt(IndexOf(first) + i); };
  bool in_int32s = !feedback().Saw(kNumberCase) && feedback().failures == 0;
  for (int i = 0; i < count; ++i) in_int32s = in_int32s && !Is(argument(i), Types::kDouble);
  if (in_int32s) {
    a_.Move(kIndex32, Int32(first));
    for (int i = 1; i < count; ++i) {
      const Reg next = Int32(argument(i));
      a_.MoveIf(maximum ? Less(kIndex32, next) : Greater(kIndex32, next), kIndex32, next);
    }
    return SetInt32(kIndex);
  }
  a_.Move(kDoubleResult, Double(first));
  for (int i = 1; i < count; ++i) {
    const DoubleReg next = Double(argument(i));
    a_.KeepExtreme(maximum, kDoubleResult, next, Miss());
  }
  SetDouble(kDoubleResult);
}

void Emitter::InlineCharCodeAt(OperandIndex string, OperandIndex argument, bool as_string) {
  const Reg text = CellOfType(string, CellType::kString);
  if (feedback().Saw(kNumberCase) || feedback().failures != 0) {
    const DoubleReg index = Double(argument);
    a_.ConvertToInt32(kIndex, index, Miss());
  } else {
    LoadIndex(argument);
  }
  if (!as_string && feedback().failures == 0) {
    LoadCodeUnit(text, Miss());
    return SetInt32(kResult);
  }
  const CodeLabel loaded = a_.NewLabel();
  LoadCodeUnit(text, a_.Defer([=, this] {
    if (as_string) {
      a_.Move(kResult, VM_ISOLATE_FIELD(empty_string));
    } else {
      a_.LoadValue(kResult, Value::Double(std::numeric_limits<double>::quiet_NaN()));
    }
    a_.Jump(loaded);
  }));
  if (as_string) {
    LoadStringOfCodeUnit();
  } else {
    a_.BoxInt32(kResult, kResult);
  }
  a_.Bind(loaded);
  SetResult(kResult, as_string ? Types::kString : Types::kNumber);
}

void Emitter::InlinePush(OperandIndex array, OperandIndex argument) {
  const Reg value = Boxed(argument);
  const Reg object = CellOfType(array, CellType::kArray);
  JumpIfHolesMatter(object, Miss());
  a_.Move(kIndex, VM_FIELD(object, JSArray, length));
  AddElement(object, value, TypesOf(argument), true);
  a_.Add(kIndex32, kIndex, 1);
  SetInt32(kIndex);
}

void Emitter::InlinePop(OperandIndex array) {
  const Reg object = CellOfType(array, CellType::kArray);
  const CodeLabel popped = a_.NewLabel();
  JumpIfHolesMatter(object, Miss());
  a_.LoadValue(kResult, Value::Undefined());
  a_.Subtract(kIndex, VM_FIELD(object, JSArray, length), 1);
  a_.JumpIf(Less(kIndex, 0), popped);
  LoadDenseElement(object, Miss());
  // The built-in itself does the pop after which the array shrinks.
  a_.ShiftLeft(kExtra, kIndex, JSArray::kSpareCapacityShift);
  a_.Add(kExtra, kExtra, JSArray::kIdleCapacity);
  a_.JumpIf(Below(kExtra, VM_FIELD(kBase, FixedArray, length)), Postpone());
  a_.Store(ElementOf(kBase, kIndex), Special::kHole);
  a_.Store(VM_FIELD(object, JSArray, length), kIndex);
  a_.Bind(popped);
  SetResult(kResult, Types::kInitialized);
}

void Emitter::InlineIsArray(OperandIndex argument) {
  const Reg value = Boxed(argument);
  const CodeLabel decided = a_.NewLabel();
  a_.LoadValue(kResult, Value::Boolean(false));
  a_.JumpIf(Not(HoldsCell(value)), decided);
  a_.JumpIf(HasType(value, CellType::kProxy), Miss());
  a_.LoadValue(kIndex, Value::Boolean(true));
  a_.MoveIf(HasType(value, CellType::kArray), kResult, kIndex);
  a_.Bind(decided);
  SetResult(kResult, Types::kBoolean);
}

}  // namespace tickvm::js
