// Shows the collector the references that C++ data structures hold.
#pragma once

#include <absl/functional/function_ref.h>

#include "vm/base/property_key.h"
#include "vm/base/value.h"
#include "vm/heap/field.h"

namespace tickvm::js {

class Tracer;

// Whether the roots reach a value without taking a shortcut. What never moves counts as reached.
using IsReached = absl::FunctionRef<bool(Value)>;

// What a pinned cell holds only for speed, such as cache entries and JIT code. That keeps no object
// alive: a full collection first has the owner drop whatever refers to the dead.
struct Shortcuts {
  Cell* owner;
  void (*drop_dead)(Cell& owner, IsReached is_reached);
  void (*trace)(Cell& owner, Tracer& tracer);
};

class Tracer {
 public:
  // Keeps the referent alive and rewrites `slot` if it moves. One collection may trace an owner
  // several times, but each pass must show each slot once.
  virtual void VisitSlot(Value* slot) = 0;
  virtual void VisitShortcuts(const Shortcuts& shortcuts) {
    shortcuts.trace(*shortcuts.owner, *this);
  }

  void Visit(Value& value) { VisitSlot(&value); }
  template <typename T>
  void Visit(Field<T>& field) {
    VisitSlot(field.slot());
  }
  // For what never moves: keys, shapes and other native cells. Null is allowed.
  void VisitPinned(const Cell* cell) {
    Value value(cell);
    VisitSlot(&value);
  }
  void VisitPinned(PropertyKey key) {
    Value value = key.word();
    VisitSlot(&value);
  }

 protected:
  ~Tracer() = default;
};

}  // namespace tickvm::js
