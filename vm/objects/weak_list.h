// A growable list of cells that does not keep them alive. Nothing here collects.
#pragma once

#include <cstdint>

#include "vm/heap/fixed_array.h"
#include "vm/objects/object.h"

namespace tickvm::js {

// Whether a value can be a WeakMap's key or a WeakRef's target: it must be able to die for good.
bool CanBeHeldWeakly(Value value);

// Refers to one such value.
class WeakCell : public FixedArray {
 public:
  static WeakCell* New(Isolate& vm, Value target);
  // Null once the target has been collected.
  Value target() const { return get(0); }
};

class WeakList : public FixedArray {
 public:
  static WeakList* New(Isolate& vm);
  void Add(JSObject* member);

  // Visits the members that have not been collected. `visit` must not collect.
  template <typename T, typename Visitor>
  void ForEach(Visitor visit) const {
    for (uint64_t i = 0; i < end_; i += 2) {
      if (!pairs_->get(i).IsNull()) visit(pairs_->get(i).As<T>());
    }
  }

 private:
  // Ephemerons with no values.
  Field<FixedArray> pairs_;
  uint64_t end_;
};

}  // namespace tickvm::js
