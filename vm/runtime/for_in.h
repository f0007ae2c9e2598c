// The state of a `for...in` loop. Bytecode steps it as it does an iterator; no script sees it.
#pragma once

#include <cstdint>

#include "vm/base/result.h"
#include "vm/heap/handles.h"
#include "vm/objects/object.h"

namespace tickvm::js {

struct JSForInIterator : ObjectOfType<CellType::kForInIterator> {
  // The next key as a string, or the hole at the end.
  static Result<Value> Step(Isolate& vm, Handle<JSForInIterator> iterator);

  Field<JSObject> object;
  // The words of the keys.
  Field<FixedArray> keys;
  // While the object has this shape, it has every key, and none is an index. Null if no shape can
  // tell.
  Field<Shape> complete_shape;
  uint64_t next_index;
};

}  // namespace tickvm::js
