#include "vm/runtime/construction.h"

#include "vm/code/function.h"
#include "vm/objects/names.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {
namespace {

// The first few instances get generous room, and show how much the later ones need.
constexpr uint8_t kConstructionsToTrack = 7;

bool NeedsReceiver(Value callee) {
  const JSFunction* const function = callee.TryAs<JSFunction>();
  return function != nullptr && (function->info->kind == ClosureKind::kNormal ||
                                 function->info->kind == ClosureKind::kBaseConstructor);
}

// Whether `instance_shape` will be told of any change to the `prototype` property.
bool HasStablePrototype(Isolate& vm, const JSFunction& function) {
  const std::optional<PropertyInfo> property = function.shape()->Find(Name<"prototype">(vm));
  return property && ((property->attributes & kVirtual) != 0 ||
                      (property->attributes & (kWritable | kConfigurable | kAccessor)) == 0);
}

}  // namespace

Value TryNewReceiver(Value callee, Value new_target) {
  if (!NeedsReceiver(callee)) return Value::Undefined();
  const JSFunction* const target = new_target.TryAs<JSFunction>();
  Shape* const shape = target != nullptr ? target->instance_shape.get() : nullptr;
  if (shape == nullptr) return Value::Hole();
  if (shape->constructions_left != 0 && --shape->constructions_left == 0) {
    shape->FinishSlackTracking();
  }
  return JSObject::New(shape->isolate(), shape);
}

Result<Value> NewReceiver(Isolate& vm, Handle<> callee, Handle<> new_target) {
  if (const Value receiver = TryNewReceiver(*callee, *new_target); !receiver.IsHole()) {
    return receiver;
  }
  JSObject* const prototype =
      TRY(GetPrototypeFromConstructor(vm, new_target, Intrinsic::kObjectPrototype));
  JSFunction* const target = new_target->TryAs<JSFunction>();
  if (target == nullptr || !HasStablePrototype(vm, *target)) {
    return NewObject<PlainObject>(vm, prototype);
  }
  Shape* const shape = Shape::NewForInstances(vm, prototype);
  shape->constructions_left = kConstructionsToTrack;
  target->instance_shape = shape;
  return JSObject::New(vm, shape);
}

}  // namespace tickvm::js
