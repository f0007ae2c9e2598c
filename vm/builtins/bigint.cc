// BigInt and its prototype.
#include "vm/objects/bigint.h"

#include <cmath>

#include "vm/builtins/families.h"
#include "vm/builtins/installer.h"
#include "vm/builtins/receiver.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/errors.h"

namespace tickvm::js {
namespace {

Result<Value> BigIntConstructor(Isolate& vm, Arguments args) {
  if (!args.new_target()->IsUndefined()) return ThrowTypeError(vm, "BigInt is not a constructor");
  if (args[0]->IsInt32()) return BigInt::FromInt64(vm, args[0]->AsInt32());
  const Root primitive(vm, TRY(ToPrimitive(vm, args[0], PrimitiveHint::kNumber)));
  if (!primitive->IsNumber()) return ToBigInt(vm, primitive);
  const double number = primitive->AsNumber();
  if (std::isfinite(number) && std::trunc(number) == number) return BigInt::FromDouble(vm, number);
  return ThrowRangeError(vm, "The number ", Describe(vm, *primitive),
                         " cannot be converted to a BigInt because it is not an integer");
}

template <bool is_signed>
Result<Value> BigIntAsWidth(Isolate& vm, Arguments args) {
  const uint64_t bits = TRY(ToIndex(vm, args[0]));
  return TRY(ToBigInt(vm, args[1]))->Wrap(bits, is_signed);
}

Result<Value> BigIntValueOf(Isolate& vm, Arguments args) {
  const Value value = Unwrap(*args.receiver(), CellType::kBigIntWrapper);
  if (!value.IsBigInt()) return ThrowIncompatibleReceiver(vm, args);
  return value;
}

Result<Value> BigIntToString(Isolate& vm, Arguments args) {
  const Root integer(vm, TRY(BigIntValueOf(vm, args)).As<BigInt>());
  const double radix = args[0]->IsUndefined() ? 10 : TRY(ToIntegerOrInfinity(vm, args[0]));
  if (radix < 2 || radix > 36) {
    return ThrowRangeError(vm, "toString() radix must be between 2 and 36");
  }
  return TRY(integer->ToStringIfStackAllows(static_cast<int>(radix)));
}

}  // namespace

void InstallBigInt(Isolate& vm) {
  Installer constructor =
      InstallConstructor(vm, "BigInt", 1, BigIntConstructor, Intrinsic::kBigIntPrototype);
  constructor.Method("asIntN", 2, BigIntAsWidth<true>);
  constructor.Method("asUintN", 2, BigIntAsWidth<false>);

  Installer prototype(vm, Intrinsic::kBigIntPrototype, "BigInt.prototype");
  prototype.Method("toString", 0, BigIntToString);
  prototype.Method("valueOf", 0, BigIntValueOf);
  prototype.ToStringTag("BigInt");
}

}  // namespace tickvm::js
