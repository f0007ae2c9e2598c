// Remembers where recent changes to all of a shared shape's properties have led, since working
// that out takes a transition for each property. A full collection makes it forget.
#pragma once

#include <array>
#include <cstdint>

#include "vm/heap/heap.h"
#include "vm/heap/isolate.h"
#include "vm/objects/shape.h"

namespace tickvm::js {

enum class ShapeChange : uint8_t { kSeal, kFreeze, kSpread };

class ShapeMemo final : public Extension, private WeakTable {
 public:
  explicit ShapeMemo(Isolate& vm) { vm.heap().AddWeakTable(this); }

  // What `work_out` gives, which may be null. It must depend on nothing but the two arguments.
  template <typename WorkOut>
  static Shape* Derive(const Shape* from, ShapeChange change, WorkOut work_out) {
    const uint32_t key = static_cast<uint32_t>(from->id()) + static_cast<uint32_t>(change);
    Entry& entry =
        from->isolate().extension<ShapeMemo>().entries_[key * 0x9E37'79B9U >> (32 - kIndexBits)];
    if (entry.key != key) entry = {key, work_out()};
    return entry.derived;
  }

 private:
  struct Entry {
    // Shapes are aligned, which leaves the low bits of an id for the change.
    uint32_t key = 0;
    Shape* derived = nullptr;
  };
  static constexpr int kIndexBits = 7;

  void RemoveDead() override { entries_ = {}; }

  std::array<Entry, 1 << kIndexBits> entries_;
};

}  // namespace tickvm::js
