// The iterator of arrays and typed arrays.

#include "vm/builtins/array_like.h"
#include "vm/builtins/families.h"
#include "vm/builtins/typed_array.h"
#include "vm/builtins/typed_array_elements.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/iteration.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {
namespace {

template <ArrayFlavor flavor, IterationKind kind>
Result<Value> ArrayLikeIterate(Isolate& vm, Arguments args) {
  JSObject* const target = flavor == ArrayFlavor::kTypedArray ? *TRY(TypedArrayReceiver(vm, args))
                                                              : TRY(ToObject(vm, *args.receiver()));
  // Bytecode comes here when it finds the guard empty, as after any prototype has got a `next`.
  if (flavor == ArrayFlavor::kArray && kind == IterationKind::kValues) RenewArrayIterationGuard(vm);
  return NewArrayIterator(vm, target, kind);
}

Result<uint64_t> IteratedLength(Isolate& vm, Handle<JSObject> target) {
  if (const auto* const array = Value(*target).TryAs<JSArray>()) return array->length;
  if (const auto* const typed = Value(*target).TryAs<JSTypedArray>()) {
    TRY(RequireInBounds(vm, typed));
    return typed->length;
  }
  return LengthOfArrayLike(vm, target);
}

Result<Value> ArrayIteratorStep(Isolate& vm, Handle<> receiver) {
  if (!receiver->Is<JSArrayIterator>()) {
    return ThrowTypeError(vm, Describe(vm, *receiver), " is not an Array Iterator");
  }
  const Handle<JSArrayIterator> iterator = receiver.Cast<JSArrayIterator>();
  if (const auto* const typed = Value(*iterator->target).TryAs<JSTypedArray>();
      typed != nullptr && iterator->next_index < typed->length &&
      iterator->kind == IterationKind::kValues) {
    return LoadTypedElement(vm, typed, iterator->next_index++);
  }
  const Root target(vm, *iterator->target);
  if (*target == nullptr) return Value::Hole();
  const uint64_t index = iterator->next_index;
  if (index >= TRY(IteratedLength(vm, target))) {
    iterator->target = nullptr;
    return Value::Hole();
  }
  iterator->next_index = index + 1;
  if (iterator->kind == IterationKind::kKeys) return Value::Integer(index);
  const Value element = TRY(GetElement(vm, target, index));
  if (iterator->kind == IterationKind::kValues) return element;
  return NewEntry(vm, Value::Integer(index), element);
}

}  // namespace

void ArrayLikeInstaller::IteratorMethods() {
  using enum ArrayFlavor;
  using enum IterationKind;
  Either("entries", 0, ArrayLikeIterate<kArray, kEntries>, ArrayLikeIterate<kTypedArray, kEntries>);
  Either("keys", 0, ArrayLikeIterate<kArray, kKeys>, ArrayLikeIterate<kTypedArray, kKeys>);
  Property("@@iterator", Either("values", 0, ArrayLikeIterate<kArray, kValues>,
                                ArrayLikeIterate<kTypedArray, kValues>));
}

void InstallArrayIterator(Isolate& vm) {
  Installer prototype(vm, Intrinsic::kArrayIteratorPrototype, "ArrayIterator.prototype");
  JSFunction* const next = prototype.Method("next", 0, IteratorNext<ArrayIteratorStep>);
  next->info->iterator_step = ArrayIteratorStep;
  vm.SetIntrinsic(Intrinsic::kArrayIteratorNext, next);
  prototype.ToStringTag("Array Iterator");
}

}  // namespace tickvm::js
