// The parts of strings and BigInts that the collector reads: how long they are, and what they
// refer to. String and BigInt, in vm/objects, add the operations and no field.
#pragma once

#include <cstdint>

#include "vm/base/cell.h"
#include "vm/base/value.h"

namespace tickvm::js {

struct StringCell : Cell {
  enum Flags : uint8_t {
    kTwoByte = 1 << 0,
    kRope = 1 << 1,
    kSlice = 1 << 2,
    kAtom = 1 << 3,
    kSpellsIndex = 1 << 4,      // Set on atoms only.
    kCacheDependents = 1 << 5,  // Set on atoms and symbols only; see PropertyCaches.
    kKnowsAtom = 1 << 5,        // On any other string: `hash` is its atom's PinnedOffset.
  };

  bool two_byte() const { return (flags & kTwoByte) != 0; }
  bool IsAtom() const { return (flags & kAtom) != 0; }
  StringCell* KnownAtom() {
    if (IsAtom()) return this;
    if ((flags & kKnowsAtom) == 0) return nullptr;
    return PinnedAt<StringCell>(isolate(), static_cast<PinnedOffset>(hash));
  }
  // The string whose units a slice shares. Null for any other string.
  StringCell* SliceBase() const {
    if ((flags & kSlice) == 0) return nullptr;
    return static_cast<StringCell*>(reinterpret_cast<const Value*>(this + 1)->AsCell());
  }

  uint32_t length;
  // Zero until computed. Its top bit is then set, so that this word never looks like a reference.
  uint32_t hash;
};

struct BigIntCell : Cell {
  uint32_t digit_count;
  bool negative;
};

}  // namespace tickvm::js
