// A Date object.
#pragma once

#include "vm/builtins/calendar.h"
#include "vm/objects/object.h"

namespace tickvm::js {

struct JSDate : ObjectOfType<CellType::kDate> {
  double time() const { return time_value->AsNumber(); }
  Value SetTime(double time) { return time_value = Value::Number(TimeClip(time)); }

  Field<Value> time_value;
};

}  // namespace tickvm::js
