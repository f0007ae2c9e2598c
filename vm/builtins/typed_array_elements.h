// The twelve element types of typed arrays, and moving values in and out of them.
#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <type_traits>

#include "vm/builtins/float16.h"
#include "vm/objects/array.h"
#include "vm/objects/bigint.h"
#include "vm/runtime/conversions.h"

namespace tickvm::js {

// A Uint8ClampedArray's element.
enum class ClampedByte : uint8_t {};

template <typename T>
inline constexpr bool kIsFloatElement = std::is_floating_point_v<T> || std::is_same_v<T, Float16>;
template <typename T>
inline constexpr bool kIsBigIntElement = std::is_integral_v<T> && sizeof(T) == sizeof(int64_t);

// Calls `visitor` with a zero of the C++ type that a typed array of this type holds.
template <typename Visitor>
decltype(auto) VisitElementType(CellType type, Visitor&& visitor) {
  switch (type) {
    case CellType::kInt8Array:
      return visitor(int8_t{});
    case CellType::kUint8Array:
      return visitor(uint8_t{});
    case CellType::kUint8ClampedArray:
      return visitor(ClampedByte{});
    case CellType::kInt16Array:
      return visitor(int16_t{});
    case CellType::kUint16Array:
      return visitor(uint16_t{});
    case CellType::kInt32Array:
      return visitor(int32_t{});
    case CellType::kUint32Array:
      return visitor(uint32_t{});
    case CellType::kFloat32Array:
      return visitor(float{});
    case CellType::kFloat64Array:
      return visitor(double{});
    case CellType::kFloat16Array:
      return visitor(Float16{});
    case CellType::kBigInt64Array:
      return visitor(int64_t{});
    default:
      return visitor(uint64_t{});
  }
}

inline size_t ElementSize(CellType type) {
  return VisitElementType(type, [](auto element) { return sizeof element; });
}
inline bool HoldsBigInts(CellType type) { return type >= CellType::kBigInt64Array; }

template <typename T>
std::span<T> TypedElements(const JSTypedArray* array) {
  return {reinterpret_cast<T*>(array->data), array->length};
}

template <typename T>
T ElementFromInteger(int64_t integer) {
  if constexpr (std::is_same_v<T, ClampedByte>) {
    return static_cast<T>(integer < 0 ? 0 : integer > UINT8_MAX ? UINT8_MAX : integer);
  } else {
    return static_cast<T>(integer);
  }
}

template <typename T>
T ElementFromDouble(double number) {
  if constexpr (kIsFloatElement<T>) {
    return static_cast<T>(number);
  } else if constexpr (std::is_same_v<T, ClampedByte>) {
    return ElementFromInteger<T>(number > 0 ? std::lrint(std::fmin(number, UINT8_MAX)) : 0);
  } else {
    return static_cast<T>(DoubleToInt32(number));
  }
}

// `value` is what ToElementValue() gave.
template <typename T>
T ElementFromValue(Value value) {
  if constexpr (kIsBigIntElement<T>) {
    return static_cast<T>(value.As<BigInt>()->ToUint64());
  } else {
    return value.IsInt32() ? ElementFromInteger<T>(value.AsInt32())
                           : ElementFromDouble<T>(value.AsDouble());
  }
}

template <typename T>
Value ElementToValue(Isolate& vm, T element) {
  if constexpr (std::is_same_v<T, int64_t>) {
    return BigInt::FromInt64(vm, element);
  } else if constexpr (std::is_same_v<T, uint64_t>) {
    return BigInt::FromUint64(vm, element);
  } else if constexpr (kIsFloatElement<T>) {
    return Value::Number(static_cast<double>(element));
  } else {
    return Value::Integer(static_cast<int64_t>(element));
  }
}

// A BigInt or a number, whichever arrays of this type hold.
inline Result<Value> ToElementValue(Isolate& vm, CellType type, Handle<> value) {
  if (HoldsBigInts(type)) return ToBigInt(vm, value);
  return value->IsNumber() ? *value : Value::Number(TRY(NonNumberToNumber(vm, value)));
}

// `index` is in bounds.
Value LoadTypedElement(Isolate& vm, const JSTypedArray* array, uint64_t index);
// Converts `value`, then stores it if `index` is in bounds.
Result<void> SetTypedElement(Isolate& vm, Handle<JSTypedArray> array, uint64_t index,
                             Handle<> value);
// Converts all of `source` into `target` from index `to` on. They may overlap, and either both or
// neither hold BigInts.
void CopyTypedElements(JSTypedArray* target, uint64_t to, const JSTypedArray* source);
// Get and Set for each of the first `count` elements of any object.
Result<void> CopyIntoTypedArray(Isolate& vm, Handle<JSTypedArray> target, uint64_t to,
                                Handle<JSObject> source, uint64_t count);

}  // namespace tickvm::js
