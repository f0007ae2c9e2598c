// A reference held by the heap. Assigning to one runs the write barrier.
#pragma once

#include <cstdint>
#include <type_traits>

#include "vm/base/value.h"

namespace tickvm::js {

// Notes that `slot`, outside the nursery, refers into it. The slot must stay valid until the
// next collection, which rewrites it.
void RememberSlot(Value* slot);

inline void StoreWithBarrier(Value* slot, Value value) {
  *slot = value;
  if (value.IsCell() && IsYoung(value.AsCell()) &&
      (reinterpret_cast<uintptr_t>(slot) ^ value.bits()) >> kNurseryWindowBits != 0) {
    RememberSlot(slot);
  }
}

// T is Value or a subclass of Cell. A new field holds the hole, which is a null T*.
// Fields live in cells, or in memory that a NativeCell owns and never reallocates.
template <typename T = Value>
class Field {
 public:
  using Type = typename Unboxed<T>::Type;

  Field() = default;
  Field(const Field&) = delete;
  Field& operator=(const Field& other) { return *this = other.get(); }
  Field& operator=(Type value) {
    StoreWithBarrier(&value_, Unboxed<T>::Box(value));
    return *this;
  }

  Type get() const { return Unboxed<T>::From(value_); }
  Type operator*() const { return get(); }
  operator Type() const { return get(); }
  auto operator->() const {
    if constexpr (std::is_same_v<T, Value>) {
      return &value_;
    } else {
      return get();
    }
  }
  Value* slot() { return &value_; }
  const Value* slot() const { return &value_; }

 private:
  Value value_ = Value::Hole();
};

}  // namespace tickvm::js
