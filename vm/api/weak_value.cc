#include "tickvm/weak_value.h"

#include "vm/api/engine.h"
#include "vm/objects/weak_list.h"

namespace tickvm {

WeakValue::WeakValue(const Value& target) : held_(target) {
  const js::Value raw = internal::Engine::Raw(target);
  is_weak_ = js::CanBeHeldWeakly(raw);
  if (!is_weak_) return;
  held_ = internal::Engine::WrapBeside(target, js::WeakCell::New(raw.AsCell()->isolate(), raw));
}

Value WeakValue::Lock() const {
  if (!is_weak_ || held_.IsUndefined()) return held_;
  const js::Value target =
      static_cast<js::WeakCell*>(internal::Engine::Raw(held_).AsCell())->target();
  return target.IsNull() ? Value() : internal::Engine::WrapBeside(held_, target);
}

}  // namespace tickvm
