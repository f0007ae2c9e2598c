// A run of Values of fixed length: an object's elements or overflow slots, or a scope's context.
#pragma once

#include <cstdint>
#include <span>

#include "vm/heap/field.h"

namespace tickvm::js {

struct FixedArray : Cell {
  static constexpr uint32_t kMaxLength = 1 << 28;
  // In `flags`: the array holds pairs of an object or symbol and a value that lives only while
  // that does. The collector replaces a dead pair by null and the hole.
  static constexpr uint8_t kEphemerons = 1 << 0;
  static bool Matches(const Cell& cell) { return cell.type == CellType::kFixedArray; }
  static constexpr size_t SizeFor(size_t length) { return sizeof(FixedArray) + length * kWordSize; }

  // Filled with holes.
  static FixedArray* New(Isolate& vm, uint32_t length);
  static FixedArray* NewPinned(Isolate& vm, uint32_t length);
  // `values`, then holes up to `length`.
  static FixedArray* New(Isolate& vm, std::span<const Value> values, uint32_t length);
  static FixedArray* New(Isolate& vm, std::span<const Value> values) {
    return New(vm, values, values.size());
  }

  Field<Value>& at(size_t i) {
    VM_DCHECK(i < length);
    return reinterpret_cast<Field<Value>*>(this + 1)[i];
  }
  Value get(size_t i) const { return values()[i]; }
  std::span<const Value> values() const {
    return {reinterpret_cast<const Value*>(this + 1), length};
  }
  // Like memmove, with the write barrier.
  void CopyIn(size_t to, std::span<const Value> source);
  // Drops the first `count` values in constant time. This array must have no other referrer.
  [[nodiscard]] FixedArray* DropFront(uint32_t count);
  // The reverse, for words that it has dropped since it last moved. The caller fills the new slots.
  [[nodiscard]] FixedArray* TakeFront(uint32_t count);

  uint64_t length;

 private:
  FixedArray* MoveHeader(Value* to, uint32_t new_length);
};

// A zeroed T: a subclass of FixedArray that names its entries, as any cell names its fields.
template <typename T>
T* NewRecord(Isolate& vm) {
  return static_cast<T*>(FixedArray::New(vm, (sizeof(T) - sizeof(FixedArray)) / kWordSize));
}

// A context is a FixedArray whose first entry is the enclosing context.
inline constexpr uint32_t kContextParentIndex = 0;
inline constexpr uint32_t kContextFirstSlotIndex = 1;

}  // namespace tickvm::js
