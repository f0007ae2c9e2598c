// The common cases of the smallest built-ins, which JIT code does in place of a call. After a first
// failure each takes its more general form, if it has one.

#include <bit>
#include <limits>

#include "vm/codegen/x64/emitter.h"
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

bool Emitter::TryInlineBuiltin(int first, bool has_receiver) {
  using enum InlineBuiltin;
  constexpr int kReceiver = 2;
  if (!tier_.hint()) return false;
  const auto builtin = static_cast<InlineBuiltin>(*tier_.hint());
  const int count = *tier_.ListSize(first - 1, rax).constant;
  if (!HasInlineForm(builtin, has_receiver, count)) return false;

  a_.mov(rax, VM_FIELD(CellOfType(1, CellType::kFunction), JSFunction, info));
  a_.cmp(VM_FIELD(rax, SharedFunction, inline_builtin), builtin);
  a_.jne(tier_.Miss());
  if (builtin == kMathFloor || builtin == kMathCeil || builtin == kMathTrunc) {
    InlineRounding(builtin, first);
  } else if (builtin == kMathAbs) {
    InlineAbs(first);
  } else if (builtin == kMathMax || builtin == kMathMin) {
    InlineExtreme(builtin == kMathMax, first, first + count);
  } else if (builtin == kMathSqrt || builtin == kMathFround) {
    a_.movaps(xmm0, Double(first));
    if (builtin == kMathSqrt) {
      a_.sqrtsd(xmm0, xmm0);
    } else {
      a_.cvtsd2ss(xmm0, xmm0);
      a_.cvtss2sd(xmm0, xmm0);
    }
    tier_.SetDouble(xmm0);
  } else if (builtin == kMathImul) {
    LoadTruncated(eax, first);
    LoadTruncated(ecx, first + 1);
    a_.imul(eax, ecx);
    tier_.SetInt32(eax);
  } else if (builtin == kMathClz32) {
    // A bit is put below the others, so that zero needs no test.
    LoadTruncated(eax, first);
    a_.lea(rax, ptr(rax, rax, 0, 1));
    a_.bsr(rcx, rax);
    a_.mov(eax, 32);
    a_.sub(eax, ecx);
    tier_.SetInt32(eax);
  } else if (builtin == kStringCharAt || builtin == kStringCharCodeAt) {
    InlineCharCodeAt(kReceiver, first, builtin == kStringCharAt);
  } else if (builtin == kStringFromCharCode) {
    LoadTruncated(eax, first);
    a_.movzx(eax, eax.r16());
    LoadStringOfCodeUnit();
    tier_.SetResult(rax, Types::kString);
  } else if (builtin == kArrayPush) {
    InlinePush(kReceiver, first);
  } else if (builtin == kArrayPop) {
    InlinePop(kReceiver);
  } else {
    InlineIsArray(first);
  }
  return true;
}

void Emitter::InlineRounding(InlineBuiltin builtin, int argument) {
  if (Is(argument, Types::kInt32)) return tier_.CopyToResult(argument);
  using Mode = asmjit::x86::RoundImm;
  a_.movaps(xmm0, Double(argument));
  a_.roundsd(xmm0, xmm0,
             builtin == InlineBuiltin::kMathFloor  ? Mode::kDown
             : builtin == InlineBuiltin::kMathCeil ? Mode::kUp
                                                   : Mode::kTrunc);
  if (tier_.failures() != 0) return tier_.SetDouble(xmm0);
  // Of all bit patterns only that of negative zero overflows here.
  a_.movq(rax, xmm0);
  a_.cmp(rax, 1);
  a_.jo(tier_.Miss());
  a_.ConvertToInt32(eax, xmm0, tier_.Miss());
  tier_.SetInt32(eax);
}

void Emitter::InlineAbs(int argument) {
  if (tier_.Expects(kNumberCase) || tier_.failures() != 0 || Is(argument, Types::kDouble)) {
    a_.movaps(xmm0, Double(argument));
    a_.psllq(xmm0, 1);
    a_.psrlq(xmm0, 1);
    return tier_.SetDouble(xmm0);
  }
  const Gp number = Int32(argument);
  a_.mov(eax, number);
  a_.neg(eax);
  a_.jo(tier_.Miss());
  a_.cmovs(eax, number);
  tier_.SetInt32(eax);
}

void Emitter::InlineExtreme(bool maximum, int first, int end) {
  bool in_int32s = !tier_.Expects(kNumberCase) && tier_.failures() == 0;
  for (int i = first; i < end; ++i) in_int32s = in_int32s && !Is(i, Types::kDouble);
  if (in_int32s) {
    a_.mov(ecx, Int32(first));
    for (int i = first + 1; i < end; ++i) {
      const Gp next = Int32(i);
      a_.cmp(ecx, next);
      a_.cmov(maximum ? Condition::kL : Condition::kG, ecx, next);
    }
    return tier_.SetInt32(ecx);
  }
  namespace Inst = asmjit::x86::Inst;
  a_.movaps(xmm0, Double(first));
  for (int i = first + 1; i < end; ++i) {
    const Xmm next = Double(i);
    const CodeLabel chosen = a_.newLabel();
    a_.ucomisd(xmm0, next);
    a_.je(a_.Defer([=, this, miss = tier_.Miss()] {
      // Equal numbers can differ only in the sign of zero.
      a_.jp(miss);
      a_.emit(maximum ? Inst::kIdAndps : Inst::kIdOrps, xmm0, next);
      a_.jmp(chosen);
    }));
    a_.emit(maximum ? Inst::kIdMaxsd : Inst::kIdMinsd, xmm0, next);
    a_.bind(chosen);
  }
  tier_.SetDouble(xmm0);
}

void Emitter::InlineCharCodeAt(int string, int argument, bool as_string) {
  const Gp text = CellOfType(string, CellType::kString);
  if (tier_.Expects(kNumberCase) || tier_.failures() != 0) {
    const Xmm index = Double(argument);
    a_.ConvertToInt32(ecx, index, tier_.Miss());
  } else {
    LoadIndex(argument);
  }
  if (!as_string && tier_.failures() == 0) {
    LoadCodeUnit(text, tier_.Miss());
    return tier_.SetInt32(eax);
  }
  const CodeLabel loaded = a_.newLabel();
  LoadCodeUnit(text, a_.Defer([=, this] {
    if (as_string) {
      a_.mov(rax, VM_ISOLATE_FIELD(empty_string));
    } else {
      a_.Load(rax, Value::Double(std::numeric_limits<double>::quiet_NaN()));
    }
    a_.jmp(loaded);
  }));
  if (as_string) {
    LoadStringOfCodeUnit();
  } else {
    a_.BoxInt32(rax, rax);
  }
  a_.bind(loaded);
  tier_.SetResult(rax, as_string ? Types::kString : Types::kNumber);
}

void Emitter::InlinePush(int array, int argument) {
  const Gp value = tier_.Boxed(argument);
  const Gp object = CellOfType(array, CellType::kArray);
  JumpIfHolesMatter(object, tier_.Miss());
  a_.mov(rcx, VM_FIELD(object, JSArray, length));
  AddElement(object, value, tier_.TypesOf(argument), true);
  a_.inc(ecx);
  tier_.SetInt32(ecx);
}

void Emitter::InlinePop(int array) {
  const Gp object = CellOfType(array, CellType::kArray);
  const CodeLabel popped = a_.newLabel();
  JumpIfHolesMatter(object, tier_.Miss());
  a_.Load(rax, Value::Undefined());
  a_.mov(rcx, VM_FIELD(object, JSArray, length));
  a_.sub(rcx, 1);
  a_.jb(popped);
  LoadDenseElement(object, tier_.Miss());
  a_.mov(ElementOf(rdi, rcx), 0);
  a_.mov(VM_FIELD(object, JSArray, length), rcx);
  a_.bind(popped);
  tier_.SetResult(rax, Types::kInitialized);
}

void Emitter::InlineIsArray(int argument) {
  const Gp value = tier_.Boxed(argument);
  const CodeLabel decided = a_.newLabel();
  a_.Load(rax, Value::Boolean(false));
  a_.JumpUnlessCell(value, decided);
  a_.cmp(a_.TypeOf(value), CellType::kProxy);
  a_.je(tier_.Miss());
  a_.cmp(a_.TypeOf(value), CellType::kArray);
  a_.sete(cl);
  a_.or_(al, cl);
  a_.bind(decided);
  tier_.SetResult(rax, Types::kBoolean);
}

}  // namespace tickvm::js
