// A symbol. Symbols are pinned, as every property key is.
#pragma once

#include <cstdint>

#include "vm/base/property_key.h"
#include "vm/heap/field.h"
#include "vm/objects/string.h"

namespace tickvm::js {

struct Symbol : Cell {
  enum Flags : uint8_t {
    // A class's #name. It is looked up on the object alone, is never listed, and ignores proxy
    // traps and extensibility; reading or assigning an absent one is a TypeError.
    kPrivate = 1 << 0,
    kRegistered = 1 << 1,
  };
  static bool Matches(const Cell& cell) { return cell.type == CellType::kSymbol; }
  // `description` may be null.
  static Symbol* New(Isolate& vm, String* description, uint8_t flags = 0);

  PropertyKey key() const { return PropertyKey::FromWord(this); }

  Field<String> description;
};

inline bool IsPrivate(PropertyKey key) {
  return key.IsSymbol() && (key.word().AsCell()->flags & Symbol::kPrivate) != 0;
}

}  // namespace tickvm::js
