// The common cases of the smallest built-ins, which JIT code does in place of a call. After a first
// failure each takes its more general form, if it has one.

#include <cstdint>
#include <limits>

#include "vm/builtins/array_buffer.h"
#include "vm/codegen/element_types.h"
#include "vm/codegen/emitter.h"
#include "vm/objects/array.h"

namespace tickvm::js {
namespace {

// What one of DataView's methods does.
struct ViewAccess {
  static std::optional<ViewAccess> Of(InlineBuiltin builtin) {
    using enum InlineBuiltin;
    if (builtin < kDataViewGet || builtin >= kFunctionApply) return std::nullopt;
    const bool stores = builtin >= kDataViewSet;
    const int ordinal =
        static_cast<int>(builtin) - static_cast<int>(stores ? kDataViewSet : kDataViewGet);
    return ViewAccess{static_cast<CellType>(static_cast<int>(CellType::kInt8Array) + ordinal),
                      stores};
  }
  // The argument that says whether it is little-endian.
  int order_argument() const { return stores ? 2 : 1; }

  CellType type;
  bool stores;
};

bool HasInlineForm(InlineBuiltin builtin, bool has_receiver, int argument_count) {
  using enum InlineBuiltin;
  // Each is held in a machine register.
  constexpr int kMostToCompare = 4;
  if (const std::optional<ViewAccess> access = ViewAccess::Of(builtin)) {
    // Floats are done in place only if they are little-endian.
    return has_receiver &&
           (argument_count == access->order_argument() + 1 ||
            (argument_count == access->order_argument() && !HoldsFloats(access->type)));
  }
  if (IsArrayLoop(builtin)) return false;
  switch (builtin) {
    case kFunctionApply:
    case kFunctionCall:
    case kBoundMethod:
      return false;
    case kArrayPop:
      return has_receiver && argument_count == 0;
    case kArrayAt:
    case kArrayPush:
    case kStringCharAt:
    case kStringCharCodeAt:
      return has_receiver && argument_count == 1;
    case kMathImul:
    case kMathPow:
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
  auto* const info = static_cast<SharedFunction*>(feedback().target);
  if (!feedback().hint || info == nullptr) return false;
  const auto builtin = static_cast<InlineBuiltin>(*feedback().hint);
  const auto count = static_cast<int>(operands_.ListSize(arguments).value());
  if (info->inline_builtin != builtin || !HasInlineForm(builtin, has_receiver, count)) return false;

  if (builtin == kMathPow && operands_.FactsOf(EntryOf(arguments, 1)).constant != Value::Int32(2)) {
    return false;
  }
  const OperandIndex first = EntryOf(arguments, 0);
  ExpectClosure(kFunction, info);
  control_.EnterBuiltin();
  if (builtin == kMathFloor) {
    InlineRounding(DoubleFunction::kFloor, first);
  } else if (builtin == kMathCeil) {
    InlineRounding(DoubleFunction::kCeil, first);
  } else if (builtin == kMathTrunc) {
    InlineRounding(DoubleFunction::kTruncate, first);
  } else if (builtin == kMathRound) {
    InlineRound(first);
  } else if (builtin == kMathSign) {
    InlineSign(first);
  } else if (builtin == kMathPow) {
    if (feedback().Saw(kNumberCase) || feedback().failures != 0 || Is(first, Types::kDouble)) {
      const DoubleReg base = Double(first);
      a_.Compute(DoubleOp::kMultiply, kDoubleResult, base, base);
      SetDouble(kDoubleResult);
    } else {
      const Reg base = Int32(first);
      a_.ComputeOrJump(IntOp::kMultiply, kResult32, base, base, Miss());
      SetInt32(kResult);
    }
  } else if (builtin >= kNumberIsFinite && builtin <= kNumberIsNan) {
    InlineNumberTest(builtin, first);
  } else if (ViewAccess::Of(builtin)) {
    InlineViewAccess(builtin, kReceiver, first, count);
  } else if (builtin == kArrayAt) {
    InlineAt(kReceiver, first);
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
  SetRoundedResult();
}

// The ceiling, less one if that is more than a half too far.
void Emitter::InlineRound(OperandIndex argument) {
  if (Is(argument, Types::kInt32)) return CopyToResult(argument);
  const DoubleReg number = Double(argument);
  const CodeLabel rounded = a_.NewLabel();
  a_.Apply(DoubleFunction::kCeil, kDoubleResult, number);
  a_.LoadDouble(kDoubleExtra, -0.5, kResult);
  a_.Compute(DoubleOp::kAdd, kDoubleExtra, kDoubleExtra, kDoubleResult);
  a_.JumpIf(Not(DoubleCondition{kDoubleExtra, DoubleTest::kGreater, number}), rounded);
  a_.LoadDouble(kDoubleExtra, 1, kResult);
  a_.Compute(DoubleOp::kSubtract, kDoubleResult, kDoubleResult, kDoubleExtra);
  a_.Bind(rounded);
  SetRoundedResult();
}

// From kDoubleResult.
void Emitter::SetRoundedResult() {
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

void Emitter::InlineSign(OperandIndex argument) {
  const DoubleReg number = Double(argument);
  const CodeLabel decided = a_.NewLabel();
  a_.LoadDouble(kDoubleExtra, 0, kResult);
  a_.LoadDouble(kDoubleResult, 1, kResult);
  a_.JumpIf(DoubleCondition{number, DoubleTest::kGreater, kDoubleExtra}, decided);
  a_.LoadDouble(kDoubleResult, -1, kResult);
  a_.JumpIf(DoubleCondition{kDoubleExtra, DoubleTest::kGreater, number}, decided);
  a_.Move(kDoubleResult, number);
  a_.Bind(decided);
  SetRoundedResult();
}

// For a number, the global functions agree with those of Number.
void Emitter::InlineNumberTest(InlineBuiltin test, OperandIndex argument) {
  const bool finds_nan = test == InlineBuiltin::kNumberIsNan;
  if (Is(argument, Types::kInt32)) return SetConstant(Value::Boolean(!finds_nan));
  const DoubleReg number = Double(argument);
  DoubleCondition holds{number, DoubleTest::kEitherIsNan, number};
  if (!finds_nan) {
    // The difference is NaN for an infinity.
    if (test == InlineBuiltin::kNumberIsInteger) {
      a_.Apply(DoubleFunction::kTruncate, kDoubleResult, number);
    } else {
      a_.Move(kDoubleResult, number);
    }
    a_.Compute(DoubleOp::kSubtract, kDoubleResult, kDoubleResult, number);
    a_.LoadDouble(kDoubleExtra, 0, kResult);
    holds = {kDoubleResult, DoubleTest::kEqual, kDoubleExtra};
  }
  const CodeLabel decided = a_.NewLabel();
  a_.LoadValue(kResult, Value::Boolean(true));
  a_.JumpIf(holds, decided);
  a_.LoadValue(kResult, Value::Boolean(false));
  a_.Bind(decided);
  SetResult(kResult, Types::kBoolean);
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

void Emitter::InlineAt(OperandIndex array, OperandIndex argument) {
  const Reg object = CellOfType(array, CellType::kArray);
  const CodeLabel loaded = a_.NewLabel();
  const Memory length = VM_FIELD(object, JSArray, length);
  LoadIndex(argument);
  const CodeLabel miss = Miss();
  a_.SignExtend(kIndex, kIndex32);
  a_.Add(kExtra, kIndex, length);
  a_.MoveIf(Less(kIndex, 0), kIndex, kExtra);
  a_.LoadValue(kResult, Value::Undefined());
  a_.JumpIf(AboveOrEqual(kIndex, length), loaded);
  LoadDenseElement(object, miss);
  a_.Bind(loaded);
  SetResult(kResult, Types::kInitialized);
}

// Into kBase. It misses for a view that follows its buffer's length, whose `fixed_length` no
// buffer reaches, and for a detached buffer, which is empty.
void Emitter::LoadViewedAddress(OperandIndex view, OperandIndex offset, int size) {
  const Reg cell = CellOfType(view, CellType::kDataView);
  const Memory fixed_length = VM_FIELD(cell, JSDataView, fixed_length);
  LoadIndex(offset);
  a_.JumpIf(Less(kIndex32, 0), Miss());
  a_.Add(kResult, kIndex, size);
  a_.JumpIf(Above(kResult, fixed_length), Miss());
  a_.Move(kBase, VM_FIELD(cell, JSDataView, buffer));
  a_.Move(kExtra, VM_FIELD(cell, JSDataView, byte_offset));
  a_.Add(kResult, kExtra, fixed_length);
  a_.JumpIf(Above(kResult, VM_FIELD(kBase, JSArrayBuffer, byte_length)), Miss());
  a_.Move(kBase, VM_FIELD(kBase, JSArrayBuffer, data));
  a_.Add(kBase, kBase, kExtra);
  a_.Add(kBase, kBase, kIndex);
}

void Emitter::InlineViewAccess(InlineBuiltin builtin, OperandIndex view, OperandIndex first,
                               int count) {
  const ViewAccess access = *ViewAccess::Of(builtin);
  const Memory element = At(kBase, 0, ElementWidth(access.type));
  const int size = BytesOf(ElementWidth(access.type));
  const OperandIndex value = OperandAt(IndexOf(first) + 1);
  const OperandIndex order = OperandAt(IndexOf(first) + access.order_argument());
  const bool has_order = count > access.order_argument();
  LoadViewedAddress(view, first, size);
  if (HoldsFloats(access.type)) {
    const Reg little_endian = Boxed(order);
    a_.JumpIf(NotEqual(little_endian, Special::kTrue), Miss());
    if (!access.stores) return LoadTypedElement(access.type, element);
    StoreTypedElement(access.type, element, value);
    return SetConstant(Value::Undefined());
  }

  if (access.stores) LoadTruncated(kResult, value);
  const CodeLabel big_endian = a_.NewLabel();
  const CodeLabel done = a_.NewLabel();
  if (has_order) {
    const Reg little_endian = Boxed(order);
    const CodeLabel miss = Miss();
    a_.JumpIf(Equal(little_endian, Special::kFalse), big_endian);
    a_.JumpIf(Equal(little_endian, Special::kUndefined), big_endian);
    a_.JumpIf(NotEqual(little_endian, Special::kTrue), miss);
    access.stores ? a_.Store(element, kResult) : a_.Move(kResult32, element);
    a_.Jump(done);
  }
  a_.Bind(big_endian);
  if (!access.stores) a_.Move(kResult32, 0);
  for (int i = 0; i < size; ++i) {
    if (access.stores) {
      a_.Store(At(kBase, size - 1 - i, Width::k8), kResult);
      a_.ShiftRight(kResult32, kResult, 8);
    } else {
      a_.ShiftLeft(kResult32, kResult, 8);
      a_.Move(kIndex32, At(kBase, i, Width::k8));
      a_.Or(kResult32, kResult, kIndex);
    }
  }
  a_.Bind(done);

  if (access.stores) return SetConstant(Value::Undefined());
  if (access.type == CellType::kInt8Array || access.type == CellType::kInt16Array) {
    a_.SignExtend(kResult32, kResult.As(ElementWidth(access.type)));
  } else if (access.type == CellType::kUint32Array) {
    if (feedback().failures != 0) {
      a_.ConvertToDouble(kDoubleResult, kResult);
      return SetDouble(kDoubleResult);
    }
    a_.JumpIf(Less(kResult32, 0), Miss());
  }
  SetInt32(kResult);
}

}  // namespace tickvm::js
