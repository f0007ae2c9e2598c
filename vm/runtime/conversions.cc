#include "vm/runtime/conversions.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "vm/heap/isolate.h"
#include "vm/objects/bigint.h"
#include "vm/objects/names.h"
#include "vm/objects/symbol.h"
#include "vm/runtime/call.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {
namespace {

struct WrapperClass {
  CellType type;
  Intrinsic prototype;
};

WrapperClass WrapperClassOf(Value primitive) {
  if (primitive.IsString()) return {CellType::kStringWrapper, Intrinsic::kStringPrototype};
  if (primitive.IsNumber()) return {CellType::kNumberWrapper, Intrinsic::kNumberPrototype};
  if (primitive.IsSymbol()) return {CellType::kSymbolWrapper, Intrinsic::kSymbolPrototype};
  if (primitive.IsBigInt()) return {CellType::kBigIntWrapper, Intrinsic::kBigIntPrototype};
  return {CellType::kBooleanWrapper, Intrinsic::kBooleanPrototype};
}

Thrown ThrowNoPrimitive(Isolate& vm) {
  return ThrowTypeError(vm, "Cannot convert object to primitive value");
}

Result<double> PrimitiveToNumber(Isolate& vm, Value value) {
  if (!value.IsCell()) return ImmediateToNumber(value);
  if (value.IsString()) return StringToNumber(value.As<String>()->View());
  return ThrowTypeError(vm, "Cannot convert a ", value.IsSymbol() ? "Symbol" : "BigInt",
                        " value to a number");
}

Result<String*> PrimitiveToString(Isolate& vm, Value value) {
  if (value.IsNumber()) return NumberToString(vm, value);
  if (value.IsString()) return value.As<String>();
  if (value.IsBigInt()) return value.As<BigInt>()->ToStringIfStackAllows();
  if (value.IsSymbol()) return ThrowTypeError(vm, "Cannot convert a Symbol value to a string");
  if (value.IsBoolean()) return value.IsTrue() ? Atom<"true">(vm) : Atom<"false">(vm);
  return value.IsNull() ? Atom<"null">(vm) : Atom<"undefined">(vm);
}

}  // namespace

bool NonBooleanToBoolean(Value value) {
  if (value.IsNumber()) return std::abs(value.AsNumber()) > 0;
  if (!value.IsCell()) return false;
  if (value.IsString()) return value.As<String>()->length != 0;
  return !value.IsBigInt() || !value.As<BigInt>()->IsZero();
}

int32_t DoubleToInt32(double number) {
  constexpr double kTwoTo32 = 0x1p32;
  if (std::abs(number) < 0x1p63) return static_cast<int32_t>(static_cast<int64_t>(number));
  return std::isfinite(number) ? DoubleToInt32(std::fmod(number, kTwoTo32)) : 0;
}

JSObject* WrapPrimitive(Isolate& vm, Value primitive, JSObject* prototype) {
  const WrapperClass kind = WrapperClassOf(primitive);
  if (prototype == nullptr) prototype = *vm.intrinsic(kind.prototype);
  auto* const wrapper = NewObject<JSPrimitiveWrapper>(vm, prototype, kind.type);
  wrapper->primitive = primitive;
  if (const String* const string = primitive.TryAs<String>()) {
    wrapper->Put(Name<"length">(vm), Value::Integer(string->length), kNoAttributes);
  }
  return wrapper;
}

Result<JSObject*> ToObject(Isolate& vm, Value value) {
  if (value.IsObject()) return value.As<JSObject>();
  if (value.IsNullish()) return ThrowTypeError(vm, "Cannot convert undefined or null to object");
  return WrapPrimitive(vm, value);
}

Result<Value> ToPrimitive(Isolate& vm, Handle<> value, PrimitiveHint hint) {
  if (!value->IsObject()) return *value;
  const Root method(vm, TRY(GetMethod(vm, value, Name<"@@toPrimitive">(vm))));
  if (method->IsUndefined()) return OrdinaryToPrimitive(vm, value.Cast<JSObject>(), hint);
  String* const hint_name = hint == PrimitiveHint::kString   ? Atom<"string">(vm)
                            : hint == PrimitiveHint::kNumber ? Atom<"number">(vm)
                                                             : Atom<"default">(vm);
  const Value result = TRY(Call(vm, method, *value, {hint_name}));
  if (result.IsObject()) return ThrowNoPrimitive(vm);
  return result;
}

Result<Value> OrdinaryToPrimitive(Isolate& vm, Handle<JSObject> object, PrimitiveHint hint) {
  PropertyKey names[] = {Name<"valueOf">(vm), Name<"toString">(vm)};
  if (hint == PrimitiveHint::kString) std::swap(names[0], names[1]);
  for (const PropertyKey name : names) {
    const Root method(vm, TRY(Get(vm, object, name)));
    if (!IsCallable(*method)) continue;
    if (const Value result = TRY(Call(vm, method, *object)); !result.IsObject()) return result;
  }
  return ThrowNoPrimitive(vm);
}

Result<double> NonNumberToNumber(Isolate& vm, Handle<> value) {
  return PrimitiveToNumber(vm, TRY(ToPrimitive(vm, value, PrimitiveHint::kNumber)));
}

Result<String*> NonStringToString(Isolate& vm, Handle<> value) {
  return PrimitiveToString(vm, TRY(ToPrimitive(vm, value, PrimitiveHint::kString)));
}

Result<Value> ToNumeric(Isolate& vm, Handle<> value) {
  const Value primitive = TRY(ToPrimitive(vm, value, PrimitiveHint::kNumber));
  if (primitive.IsNumber() || primitive.IsBigInt()) return primitive;
  return Value::Number(TRY(PrimitiveToNumber(vm, primitive)));
}

Result<BigInt*> ToBigInt(Isolate& vm, Handle<> value) {
  if (value->IsBigInt()) return value->As<BigInt>();
  const Value primitive = TRY(ToPrimitive(vm, value, PrimitiveHint::kNumber));
  if (primitive.IsBigInt()) return primitive.As<BigInt>();
  if (primitive.IsBoolean()) return BigInt::FromInt64(vm, primitive.IsTrue() ? 1 : 0);
  String* const text = primitive.TryAs<String>();
  if (BigInt* const parsed = text != nullptr ? TRY(BigInt::Parse(vm, text->View())) : nullptr) {
    return parsed;
  }
  return ThrowError(vm, text != nullptr ? ErrorType::kSyntaxError : ErrorType::kTypeError,
                    {"Cannot convert ", Describe(vm, primitive), " to a BigInt"});
}

Result<PropertyKey> ToPropertyKeySlow(Isolate& vm, Handle<> value) {
  if (value->IsString()) return KeyFromString(vm, value->As<String>());
  if (value->IsInt32() && value->AsInt32() >= 0) return PropertyKey::Index(value->AsInt32());
  const Value primitive = TRY(ToPrimitive(vm, value, PrimitiveHint::kString));
  if (primitive.IsSymbol()) return primitive.As<Symbol>()->key();
  if (primitive.IsNumber()) {
    const double number = primitive.AsNumber();
    if (number >= 0 && number <= PropertyKey::kMaxIndex &&
        static_cast<uint32_t>(number) == number) {
      return PropertyKey::Index(static_cast<uint32_t>(number));
    }
  }
  return KeyFromString(vm, TRY(PrimitiveToString(vm, primitive)));
}

Result<double> ToIntegerOrInfinity(Isolate& vm, Handle<> value) {
  if (value->IsInt32()) return static_cast<double>(value->AsInt32());
  const double number = TRY(ToNumber(vm, value));
  // Adding zero turns -0 into +0.
  return std::isnan(number) ? 0.0 : std::trunc(number) + 0.0;
}

Result<uint64_t> ToLength(Isolate& vm, Handle<> value) {
  const double integer = TRY(ToIntegerOrInfinity(vm, value));
  return static_cast<uint64_t>(std::clamp<double>(integer, 0, kMaxSafeInteger));
}

Result<uint64_t> ToIndex(Isolate& vm, Handle<> value) {
  if (value->IsInt32() && value->AsInt32() >= 0) return value->AsInt32();
  const double integer = TRY(ToIntegerOrInfinity(vm, value));
  if (integer >= 0 && integer <= kMaxSafeInteger) return static_cast<uint64_t>(integer);
  return ThrowRangeError(vm, "Invalid length or offset: ", Describe(vm, Value::Number(integer)));
}

Result<uint64_t> ToRelativeIndex(Isolate& vm, Handle<> value, uint64_t length,
                                 uint64_t if_undefined) {
  if (value->IsUndefined()) return if_undefined;
  if (value->IsInt32() && value->AsInt32() >= 0)
    return std::min<uint64_t>(value->AsInt32(), length);
  const double index = TRY(ToIntegerOrInfinity(vm, value));
  const auto end = static_cast<double>(length);
  return static_cast<uint64_t>(std::clamp(index < 0 ? end + index : index, 0.0, end));
}

}  // namespace tickvm::js
