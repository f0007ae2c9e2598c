// Shows the collector the references that C++ data structures hold.
#pragma once

#include "vm/base/property_key.h"
#include "vm/base/value.h"
#include "vm/heap/field.h"

namespace tickvm::js {

class Tracer {
 public:
  // Keeps the referent alive and rewrites `slot` if it moves. One collection may trace an owner
  // several times, but each pass must show each slot once.
  virtual void VisitSlot(Value* slot) = 0;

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
