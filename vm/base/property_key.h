// The name of a property: an array index, an atom that spells no array index, or a symbol.
// Equal keys have equal words. Keys never move, so they are passed by value; but one made at run
// time needs a Root to stay alive while JavaScript runs.
#pragma once

#include <cstdint>
#include <utility>

#include "vm/base/value.h"

namespace tickvm::js {

class PropertyKey {
 public:
  static constexpr uint32_t kMaxIndex = 0xFFFF'FFFE;

  // No key.
  constexpr PropertyKey() : word_(Value::Hole()) {}
  static constexpr PropertyKey Index(uint32_t index) {
    return FromWord(Value::Int32(static_cast<int32_t>(index)));
  }
  // `word` is a symbol, a non-index atom, or another key's word().
  static constexpr PropertyKey FromWord(Value word) {
    PropertyKey key;
    key.word_ = word;
    return key;
  }

  bool IsEmpty() const { return word_.IsHole(); }
  bool IsIndex() const { return word_.IsInt32(); }
  bool IsAtom() const { return word_.IsString(); }
  bool IsSymbol() const { return word_.IsSymbol(); }
  uint32_t index() const { return static_cast<uint32_t>(word_.AsInt32()); }
  // The string or symbol itself, unless IsIndex(): see KeyToValue().
  Value word() const { return word_; }

  constexpr bool operator==(const PropertyKey&) const = default;
  template <typename H>
  friend H AbslHashValue(H state, PropertyKey key) {
    return H::combine(std::move(state), key.word_.bits());
  }

 private:
  Value word_;
};

template <>
struct Unboxed<PropertyKey> {
  using Type = PropertyKey;
  static PropertyKey From(Value value) { return PropertyKey::FromWord(value); }
  static Value Box(PropertyKey key) { return key.word(); }
};

}  // namespace tickvm::js
