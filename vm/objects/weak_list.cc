#include "vm/objects/weak_list.h"

#include "vm/heap/isolate.h"
#include "vm/objects/symbol.h"

namespace tickvm::js {

bool CanBeHeldWeakly(Value value) {
  return value.IsObject() ||
         (value.IsSymbol() && (value.AsCell()->flags & Symbol::kRegistered) == 0);
}

WeakCell* WeakCell::New(Isolate& vm, Value target) {
  FixedArray* const pair = FixedArray::New(vm, {&target, 1}, 2);
  pair->flags |= kEphemerons;
  return static_cast<WeakCell*>(pair);
}

WeakList* WeakList::New(Isolate& vm) {
  auto* const list = NewRecord<WeakList>(vm);
  list->pairs_ = vm.empty_fixed_array;
  return list;
}

void WeakList::Add(JSObject* member) {
  if (end_ == pairs_->length) {
    uint32_t live_count = 0;
    ForEach<JSObject>([&](JSObject*) { ++live_count; });
    FixedArray* const fresh = FixedArray::New(isolate(), 2 * (2 * live_count + 1));
    fresh->flags |= kEphemerons;
    uint64_t fresh_end = 0;
    ForEach<JSObject>([&](JSObject* live) {
      fresh->at(fresh_end) = live;
      fresh_end += 2;
    });
    pairs_ = fresh;
    end_ = fresh_end;
  }
  pairs_->at(end_) = member;
  end_ += 2;
}

}  // namespace tickvm::js
