// The common cases of the smallest built-ins, which JIT code does in place of a call. After a first
// failure each takes its more general form, if it has one.

#include <bit>
#include <limits>

#include "vm/codegen/x64/emitter.h"
#include "vm/objects/array.h"

namespace tickvm::js {
namespace {

// How many arguments the inline form takes, or -1 if there is none for such a call.
int InlineArity(InlineBuiltin builtin, bool has_receiver) {
  using enum InlineBuiltin;
  switch (builtin) {
    case kFunctionApply:
    case kFunctionCall:
      return -1;
    case kArrayPop:
      return has_receiver ? 0 : -1;
    case kArrayPush:
    case kStringCharAt:
    case kStringCharCodeAt:
      return has_receiver ? 1 : -1;
    case kMathImul:
    case kMathMax:
    case kMathMin:
      return 2;
    default:
      return 1;
  }
}

}  // namespace

bool Emitter::TryInlineBuiltin(int first, bool has_receiver) {
  using enum InlineBuiltin;
  constexpr int kReceiver = 2;
  if (!tier_.hint()) return false;
  const auto builtin = static_cast<InlineBuiltin>(*tier_.hint());
  if (tier_.ListSize(first - 1, rax).constant != InlineArity(builtin, has_receiver)) return false;

  a_.mov(rax, VM_FIELD(CellOfType(1, CellType::kFunction), JSFunction, info));
  a_.cmp(VM_FIELD(rax, FunctionInfo, inline_builtin), builtin);
  a_.jne(tier_.Miss());
  if (builtin == kMathFloor || builtin == kMathCeil || builtin == kMathTrunc) {
    InlineRounding(builtin, first);
  } else if (builtin == kMathAbs) {
    InlineAbs(first);
  } else if (builtin == kMathMax || builtin == kMathMin) {
    InlineExtreme(builtin == kMathMax, first);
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

void Emitter::InlineExtreme(bool maximum, int first) {
  if (!tier_.Expects(kNumberCase) && tier_.failures() == 0 && !Is(first, Types::kDouble) &&
      !Is(first + 1, Types::kDouble)) {
    const Gp left = Int32(first);
    const Gp right = Int32(first + 1);
    a_.mov(eax, left);
    a_.cmp(left, right);
    a_.cmov(maximum ? Condition::kL : Condition::kG, eax, right);
    return tier_.SetInt32(eax);
  }
  namespace Inst = asmjit::x86::Inst;
  const Xmm left = Double(first);
  const Xmm right = Double(first + 1);
  const CodeLabel chosen = a_.newLabel();
  a_.movaps(xmm0, left);
  a_.ucomisd(left, right);
  a_.je(a_.Defer([=, this, miss = tier_.Miss()] {
    // Equal numbers can differ only in the sign of zero.
    a_.jp(miss);
    a_.emit(maximum ? Inst::kIdAndps : Inst::kIdOrps, xmm0, right);
    a_.jmp(chosen);
  }));
  a_.emit(maximum ? Inst::kIdMaxsd : Inst::kIdMinsd, xmm0, right);
  a_.bind(chosen);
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
