// A reference to a JavaScript value that does not keep it alive.
#pragma once

#include "tickvm/value.h"

namespace tickvm {

// Value's rules about threads hold for it too.
class WeakValue {
 public:
  WeakValue() = default;
  // As in a WeakRef, only an object or an unregistered symbol can die. Other values are just kept.
  explicit WeakValue(const Value& target);

  // Undefined once the target has been collected, or its VM destroyed.
  Value Lock() const;

 private:
  // The target itself, or the cell that refers to it weakly.
  Value held_;
  bool is_weak_ = false;
};

}  // namespace tickvm
