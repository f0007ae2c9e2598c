// A JavaScript value in one NaN-boxed word.
//
//   0000 pppp pppp pppp   a Cell's address, or one of the small constants of `Special`
//   0002 ... to FFFC ...  a double's bits plus 2^49
//   FFFE 0000 iiii iiii   an int32
//
// A whole number may be boxed either way. Zeroed memory reads as holes.
#pragma once

#include <bit>
#include <cstdint>
#include <limits>

#include "vm/base/cell.h"
#include "vm/base/check.h"

namespace tickvm::js {

enum class Special : int32_t {
  kHole = 0x0,  // An absent element or an uninitialized binding. Scripts never see one.
  kNull = 0x2,
  kFalse = 0x6,
  kTrue = 0x7,
  kUndefined = 0xA,
  kThrown = 0x12,  // What a failed Result<Value> holds.
};

class Value {
 public:
  static constexpr uint64_t kNumberTag = 0xFFFE'0000'0000'0000;
  static constexpr uint64_t kSpecialBit = 0x2;
  static constexpr uint64_t kNotCellMask = kNumberTag | kSpecialBit;
  // The one bit in which undefined differs from null.
  static constexpr uint64_t kUndefinedBit = 0x8;

  constexpr Value() : Value(Special::kUndefined) {}
  constexpr explicit Value(Special special) : bits_(static_cast<uint64_t>(special)) {}
  // A null pointer gives the hole.
  Value(const Cell* cell) : bits_(reinterpret_cast<uintptr_t>(cell)) {}

  static constexpr Value FromBits(uint64_t bits) {
    Value value;
    value.bits_ = bits;
    return value;
  }
  static constexpr Value Undefined() { return Value(Special::kUndefined); }
  static constexpr Value Null() { return Value(Special::kNull); }
  static constexpr Value Hole() { return Value(Special::kHole); }
  static constexpr Value Boolean(bool b) { return Value(b ? Special::kTrue : Special::kFalse); }
  static constexpr Value Int32(int32_t i) {
    return FromBits(kNumberTag | static_cast<uint32_t>(i));
  }
  static constexpr Value Double(double d) {
    // Some NaN payloads would collide with the tags.
    if (d != d) d = std::numeric_limits<double>::quiet_NaN();
    return FromBits(std::bit_cast<uint64_t>(d) - kNumberTag);
  }
  // An int32 where that is exact, else a double.
  static constexpr Value Number(double d) {
    if (d >= INT32_MIN && d <= INT32_MAX) {
      const auto i = static_cast<int32_t>(d);
      if (std::bit_cast<uint64_t>(static_cast<double>(i)) == std::bit_cast<uint64_t>(d)) {
        return Int32(i);
      }
    }
    return Double(d);
  }
  static constexpr Value Integer(int64_t i) {
    return i == static_cast<int32_t>(i) ? Int32(static_cast<int32_t>(i))
                                        : Double(static_cast<double>(i));
  }

  constexpr bool IsUndefined() const { return *this == Undefined(); }
  constexpr bool IsNull() const { return *this == Null(); }
  constexpr bool IsNullish() const { return (bits_ & ~kUndefinedBit) == Null().bits_; }
  constexpr bool IsHole() const { return bits_ == 0; }
  constexpr bool IsTrue() const { return *this == Boolean(true); }
  constexpr bool IsBoolean() const { return (bits_ | 1) == Boolean(true).bits_; }
  constexpr bool IsInt32() const { return bits_ >= kNumberTag; }
  constexpr bool IsNumber() const { return (bits_ & kNumberTag) != 0; }
  constexpr bool IsDouble() const { return IsNumber() && !IsInt32(); }
  constexpr bool IsCell() const { return (bits_ & kNotCellMask) == 0 && bits_ != 0; }
  bool IsObject() const { return IsCell() && AsCell()->type >= CellType::kFirstObject; }
  bool IsString() const { return HasType(CellType::kString); }
  bool IsSymbol() const { return HasType(CellType::kSymbol); }
  bool IsBigInt() const { return HasType(CellType::kBigInt); }
  bool HasType(CellType type) const { return IsCell() && AsCell()->type == type; }
  template <typename T>
  bool Is() const {
    return IsCell() && T::Matches(*AsCell());
  }

  constexpr int32_t AsInt32() const { return static_cast<int32_t>(bits_); }
  constexpr double AsDouble() const { return std::bit_cast<double>(bits_ + kNumberTag); }
  constexpr double AsNumber() const { return IsInt32() ? AsInt32() : AsDouble(); }
  Cell* AsCell() const { return reinterpret_cast<Cell*>(bits_); }
  template <typename T>
  T* As() const {
    VM_DCHECK(Is<T>());
    return static_cast<T*>(AsCell());
  }
  // Null unless the value is a T.
  template <typename T>
  T* TryAs() const {
    return Is<T>() ? static_cast<T*>(AsCell()) : nullptr;
  }

  constexpr uint64_t bits() const { return bits_; }
  // Identity of the words, which is none of JavaScript's equalities.
  constexpr bool operator==(const Value&) const = default;

 private:
  uint64_t bits_;
};

// How Field<T>, Handle<T> and Root<T> present their word: as a T* for cells (null for the
// hole), or as itself.
template <typename T>
struct Unboxed {
  using Type = T*;
  static T* From(Value value) { return reinterpret_cast<T*>(value.bits()); }
  static Value Box(T* cell) { return Value::FromBits(reinterpret_cast<uintptr_t>(cell)); }
};
template <>
struct Unboxed<Value> {
  using Type = Value;
  static Value From(Value value) { return value; }
  static Value Box(Value value) { return value; }
};

}  // namespace tickvm::js
