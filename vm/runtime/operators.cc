#include "vm/runtime/operators.h"

#include <cmath>
#include <compare>
#include <limits>

#include "vm/heap/isolate.h"
#include "vm/objects/bigint.h"
#include "vm/objects/names.h"
#include "vm/runtime/call.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/leaf_functions.h"
#include "vm/runtime/properties.h"
#include "vm/runtime/upcalls.h"

namespace tickvm::js {
namespace {

Result<Value> ApplyToNumerics(Isolate& vm, BinaryOperator op, Handle<> left, Handle<> right) {
  const Root first(vm, TRY(ToNumeric(vm, left)));
  const Value second = TRY(ToNumeric(vm, right));
  if (first->IsNumber() && second.IsNumber()) {
    return ApplyToNumbers(op, first->AsNumber(), second.AsNumber());
  }
  if (first->IsBigInt() && second.IsBigInt()) {
    return BigInt::Apply(vm, op, first->As<BigInt>(), second.As<BigInt>());
  }
  return ThrowTypeError(vm, "Cannot mix BigInt and other types, use explicit conversions");
}

Result<Value> AddValues(Isolate& vm, Handle<> left, Handle<> right) {
  if (left->IsString() && right->IsString()) {
    return String::Concat(vm, left->As<String>(), right->As<String>());
  }
  if (left->IsString() && right->IsNumber()) {
    return String::Concat(vm, left->As<String>(), NumberToString(vm, *right));
  }
  const Root first(vm, TRY(ToPrimitive(vm, left, PrimitiveHint::kDefault)));
  const Root second(vm, TRY(ToPrimitive(vm, right, PrimitiveHint::kDefault)));
  if (!first->IsString() && !second->IsString()) {
    return ApplyToNumerics(vm, BinaryOperator::kAdd, first, second);
  }
  // Converting a primitive runs no script.
  String* const head = TRY(ToString(vm, first));
  return String::Concat(vm, head, TRY(ToString(vm, second)));
}

// `other` is a primitive.
Result<std::partial_ordering> OrderBigInt(Isolate& vm, BigInt* integer, Handle<> other) {
  BigInt* second = other->TryAs<BigInt>();
  if (other->IsString()) {
    second = TRY(BigInt::Parse(vm, other->As<String>()->View()));
    if (second == nullptr) return std::partial_ordering::unordered;
  }
  if (second != nullptr) return std::partial_ordering(integer->Compare(second));
  return integer->Compare(TRY(ToNumber(vm, other)));
}

Result<std::partial_ordering> OrderPrimitives(Isolate& vm, Handle<> left, Handle<> right) {
  if (left->IsString() && right->IsString()) {
    return std::partial_ordering(left->As<String>()->Compare(right->As<String>()) <=> 0);
  }
  if (left->IsBigInt()) return OrderBigInt(vm, left->As<BigInt>(), right);
  if (right->IsBigInt()) return 0 <=> TRY(OrderBigInt(vm, right->As<BigInt>(), left));
  const double first = TRY(ToNumber(vm, left));
  return first <=> TRY(ToNumber(vm, right));
}

Result<std::partial_ordering> OrderValues(Isolate& vm, Handle<> left, Handle<> right) {
  if (!left->IsObject() && !right->IsObject()) return OrderPrimitives(vm, left, right);
  const Root first(vm, TRY(ToPrimitive(vm, left, PrimitiveHint::kNumber)));
  const Root second(vm, TRY(ToPrimitive(vm, right, PrimitiveHint::kNumber)));
  return OrderPrimitives(vm, first, second);
}

Result<bool> LooseEquals(Isolate& vm, Handle<> left, Handle<> right) {
  if (left->IsNullish() || right->IsNullish()) return left->IsNullish() && right->IsNullish();
  if (left->IsObject() && right->IsObject()) return *left == *right;
  const Root first(vm, TRY(ToPrimitive(vm, left, PrimitiveHint::kDefault)));
  const Root second(vm, TRY(ToPrimitive(vm, right, PrimitiveHint::kDefault)));
  if (first->IsNullish() || second->IsNullish()) return false;
  if (first->IsSymbol() || second->IsSymbol() || (first->IsString() && second->IsString())) {
    return StrictEquals(*first, *second);
  }
  return std::is_eq(TRY(OrderPrimitives(vm, first, second)));
}

// Where the operands and the result are all small whole numbers, which is quicker than std::pow.
std::optional<double> ExactPower(double base, double exponent) {
  constexpr double kMaxExact = 0x1p53;
  if (!(std::abs(base) < INT32_MAX && exponent >= 0 && exponent < 64)) return std::nullopt;
  auto bits = static_cast<int>(exponent);
  if (bits != exponent || static_cast<int32_t>(base) != base) return std::nullopt;
  double power = 1;
  for (; bits != 0; bits >>= 1, base *= base) {
    if ((bits & 1) != 0) power *= base;
  }
  return std::abs(power) < kMaxExact ? std::optional(power) : std::nullopt;
}

}  // namespace

double Exponentiate(double base, double exponent) {
  if (exponent == 2) return base * base;
  if (exponent == 0.5 && base > 0) return std::sqrt(base);
  if (const std::optional<double> exact = ExactPower(base, exponent)) return *exact;
  // C gives 1 for these.
  if (std::abs(base) == 1 && !std::isfinite(exponent)) {
    return std::numeric_limits<double>::quiet_NaN();
  }
  return std::pow(base, exponent);
}

Value ApplyToNumbers(BinaryOperator op, double left, double right) {
  const auto bits = [](double number) { return static_cast<uint32_t>(DoubleToInt32(number)); };
  const auto boxed = [](uint32_t word) { return Value::Int32(static_cast<int32_t>(word)); };
  switch (op) {
    case BinaryOperator::kAdd:
      return Value::Number(left + right);
    case BinaryOperator::kSubtract:
      return Value::Number(left - right);
    case BinaryOperator::kMultiply:
      return Value::Number(left * right);
    case BinaryOperator::kDivide:
      return Value::Number(left / right);
    case BinaryOperator::kRemainder:
      return Value::Number(leaf::Remainder(left, right));
    case BinaryOperator::kExponent:
      return Value::Number(Exponentiate(left, right));
    case BinaryOperator::kBitAnd:
      return boxed(bits(left) & bits(right));
    case BinaryOperator::kBitOr:
      return boxed(bits(left) | bits(right));
    case BinaryOperator::kBitXor:
      return boxed(bits(left) ^ bits(right));
    case BinaryOperator::kShiftLeft:
      return boxed(bits(left) << bits(right) % 32);
    case BinaryOperator::kShiftRight:
      return Value::Int32(DoubleToInt32(left) >> bits(right) % 32);
    case BinaryOperator::kShiftRightUnsigned:
      return Value::Integer(bits(left) >> bits(right) % 32);
  }
  __builtin_unreachable();
}

Result<Value> ApplyOperator(Isolate& vm, BinaryOperator op, Handle<> left, Handle<> right) {
  if (left->IsBigInt() && right->IsBigInt()) {
    return BigInt::Apply(vm, op, left->As<BigInt>(), right->As<BigInt>());
  }
  if (!left->IsCell() && !right->IsCell()) {
    return ApplyToNumbers(op, ImmediateToNumber(*left), ImmediateToNumber(*right));
  }
  if (op == BinaryOperator::kAdd) return AddValues(vm, left, right);
  return ApplyToNumerics(vm, op, left, right);
}

Result<Value> ApplyOperator(Isolate& vm, UnaryOperator op, Handle<> operand) {
  // Each is a binary operator with 1 or -1 on the right.
  const BinaryOperator binary = op == UnaryOperator::kNegate   ? BinaryOperator::kMultiply
                                : op == UnaryOperator::kBitNot ? BinaryOperator::kBitXor
                                                               : BinaryOperator::kAdd;
  const int unit = op == UnaryOperator::kIncrement ? 1 : -1;
  const Value numeric = TRY(ToNumeric(vm, operand));
  if (numeric.IsNumber()) return ApplyToNumbers(binary, numeric.AsNumber(), unit);
  return BigInt::Apply(vm, binary, numeric.As<BigInt>(), BigInt::FromInt64(vm, unit));
}

Result<bool> Compare(Isolate& vm, Relation relation, Handle<> left, Handle<> right) {
  if (relation == Relation::kStrictEqual) return StrictEquals(*left, *right);
  if (relation == Relation::kLooseEqual) return LooseEquals(vm, left, right);
  const std::partial_ordering order =
      left->IsBigInt() && right->IsBigInt()
          ? std::partial_ordering(left->As<BigInt>()->Compare(right->As<BigInt>()))
          : TRY(OrderValues(vm, left, right));
  switch (relation) {
    case Relation::kLess:
      return std::is_lt(order);
    case Relation::kLessOrEqual:
      return std::is_lteq(order);
    case Relation::kGreater:
      return std::is_gt(order);
    default:
      return std::is_gteq(order);
  }
}

Result<bool> InstanceOf(Isolate& vm, Handle<> value, Handle<> target) {
  if (!target->IsObject()) {
    return ThrowTypeError(vm, "Right-hand side of 'instanceof' is not an object");
  }
  const Root method(vm, TRY(GetMethod(vm, target, Name<"@@hasInstance">(vm))));
  if (method->IsUndefined()) {
    if (!IsCallable(*target)) {
      return ThrowTypeError(vm, "Right-hand side of 'instanceof' is not callable");
    }
  } else if (*method != Value(*vm.intrinsic(Intrinsic::kFunctionHasInstance))) {
    return ToBoolean(TRY(Call(vm, method, *target, {*value})));
  }
  return OrdinaryHasInstance(vm, target, value);
}

Result<bool> OrdinaryHasInstance(Isolate& vm, Handle<> constructor, Handle<> value) {
  if (!IsCallable(*constructor)) return false;
  if (const Root target(vm, BoundTarget(*constructor)); *target != nullptr) {
    TRY(CheckStack(vm));
    return InstanceOf(vm, value, target);
  }
  if (!value->IsObject()) return false;
  const Root prototype(vm, TRY(Get(vm, constructor, Name<"prototype">(vm))));
  if (!prototype->IsObject()) {
    return ThrowTypeError(vm, "Function has non-object prototype '", Describe(vm, *prototype),
                          "' in instanceof check");
  }
  for (Root ancestor(vm, value->As<JSObject>()); *ancestor != nullptr;) {
    // A proxy can make the chain endless.
    if (ancestor->type == CellType::kProxy) TRY(CheckInterrupts(vm));
    ancestor = TRY(GetPrototypeOf(vm, ancestor)).TryAs<JSObject>();
    if (Value(*ancestor) == *prototype) return true;
  }
  return false;
}

String* TypeOf(Isolate& vm, Value value) {
  if (value.IsNumber()) return Atom<"number">(vm);
  if (value.IsString()) return Atom<"string">(vm);
  if (value.IsUndefined()) return Atom<"undefined">(vm);
  if (value.IsBoolean()) return Atom<"boolean">(vm);
  if (value.IsSymbol()) return Atom<"symbol">(vm);
  if (value.IsBigInt()) return Atom<"bigint">(vm);
  return IsCallable(value) ? Atom<"function">(vm) : Atom<"object">(vm);
}

}  // namespace tickvm::js
