// The specification's type conversions.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <string_view>

#include "vm/base/result.h"
#include "vm/heap/handles.h"
#include "vm/objects/string.h"

namespace tickvm::js {

struct BigInt;
struct JSObject;

inline constexpr uint64_t kMaxSafeInteger = (uint64_t{1} << 53) - 1;

enum class PrimitiveHint : uint8_t { kDefault, kNumber, kString };

bool NonBooleanToBoolean(Value value);
inline bool ToBoolean(Value value) {
  return value.IsBoolean() ? value.IsTrue() : NonBooleanToBoolean(value);
}
// Modulo 2^32, truncating; zero for NaN and the infinities.
int32_t DoubleToInt32(double number);
double StringToNumber(StringView text);
// In base 10. `number` is an int32 or a double.
String* NumberToString(Isolate& vm, Value number);
// The same, with no string made.
using NumberBuffer = std::array<char, 32>;
std::string_view FormatNumber(Value number, NumberBuffer& buffer);
// The value must not be undefined or null.
JSObject* WrapPrimitive(Isolate& vm, Value primitive, JSObject* prototype = nullptr);
// Does not collect, though it may throw.
Result<JSObject*> ToObject(Isolate& vm, Value value);

Result<Value> ToPrimitive(Isolate& vm, Handle<> value, PrimitiveHint hint);
Result<Value> OrdinaryToPrimitive(Isolate& vm, Handle<JSObject> object, PrimitiveHint hint);
Result<Value> ToNumeric(Isolate& vm, Handle<> value);
Result<BigInt*> ToBigInt(Isolate& vm, Handle<> value);
Result<PropertyKey> ToPropertyKeySlow(Isolate& vm, Handle<> value);
inline Result<PropertyKey> ToPropertyKey(Isolate& vm, Handle<> value) {
  if (value->IsSymbol()) return PropertyKey::FromWord(*value);
  const PropertyKey known = value->IsString() ? KnownKeyOf(value->As<String>()) : PropertyKey();
  return known.IsEmpty() ? ToPropertyKeySlow(vm, value) : known;
}
Result<double> ToIntegerOrInfinity(Isolate& vm, Handle<> value);
Result<uint64_t> ToLength(Isolate& vm, Handle<> value);
Result<uint64_t> ToIndex(Isolate& vm, Handle<> value);
// As `slice` reads its arguments: negative counts from the end, the result is within
// [0, length], and undefined gives `if_undefined`.
Result<uint64_t> ToRelativeIndex(Isolate& vm, Handle<> value, uint64_t length,
                                 uint64_t if_undefined);
Result<double> NonNumberToNumber(Isolate& vm, Handle<> value);
Result<String*> NonStringToString(Isolate& vm, Handle<> value);

// For a number, a boolean, null or undefined.
inline double ImmediateToNumber(Value value) {
  if (value.IsNumber()) return value.AsNumber();
  if (value.IsUndefined()) return std::numeric_limits<double>::quiet_NaN();
  return value.IsTrue() ? 1 : 0;
}
inline Result<double> ToNumber(Isolate& vm, Handle<> value) {
  if (value->IsNumber()) return value->AsNumber();
  return NonNumberToNumber(vm, value);
}
inline Result<int32_t> ToInt32(Isolate& vm, Handle<> value) {
  if (value->IsInt32()) return value->AsInt32();
  return DoubleToInt32(TRY(ToNumber(vm, value)));
}
inline Result<uint32_t> ToUint32(Isolate& vm, Handle<> value) {
  return static_cast<uint32_t>(TRY(ToInt32(vm, value)));
}
inline Result<String*> ToString(Isolate& vm, Handle<> value) {
  if (value->IsString()) return value->As<String>();
  return NonStringToString(vm, value);
}

}  // namespace tickvm::js
