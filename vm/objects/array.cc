#include "vm/objects/array.h"

#include "vm/heap/isolate.h"
#include "vm/objects/names.h"
#include "vm/objects/own_property.h"

namespace tickvm::js {
namespace {

bool MayInheritElements(const JSObject* object) {
  while ((object = object->prototype()) != nullptr) {
    if (!HasNoElements(object)) return true;
  }
  return false;
}

}  // namespace

JSArray* JSArray::New(Isolate& vm, uint32_t capacity) {
  auto* const array = static_cast<JSArray*>(Allocate(vm, sizeof(JSArray)));
  static_cast<Cell&>(*array) = {vm.array_shape->id(), kType, 0, sizeof(JSArray) / kWordSize};
  *array->overflow.slot() = *array->elements.slot() = vm.empty_fixed_array;
  array->length = 0;
  if (capacity != 0) array->elements = FixedArray::New(vm, capacity);
  return array;
}

JSArray* JSArray::New(Isolate& vm, std::span<const Value> values) {
  JSArray* const array = New(vm);
  if (!values.empty()) array->elements = FixedArray::New(vm, values);
  array->length = values.size();
  return array;
}

JSArray* JSArray::NewWithPrototype(Isolate& vm, JSObject* prototype) {
  const bool usual = vm.array_shape != nullptr && *vm.array_shape->prototype == prototype;
  return usual ? New(vm) : static_cast<JSArray*>(JSObject::New(vm, ShapeFor(vm, prototype)));
}

Shape* JSArray::ShapeFor(Isolate& vm, JSObject* prototype) {
  return Shape::Initial(vm, kType, sizeof(JSArray), prototype, 0)
      ->WithVirtualProperty(Name<"length">(vm), kWritable, VirtualProperty::kArrayLength);
}

bool JSArray::IsPlain() const {
  return (flags & kGuardedElements) == 0 &&
         (!isolate().prototypes_have_elements || !MayInheritElements(this));
}

bool JSArray::IsPlainToRead() const {
  return ((flags & kGuardedElements) == 0 || !shape()->has_sparse_elements) &&
         (!isolate().prototypes_have_elements || !MayInheritElements(this));
}

bool JSArray::HasUsualProperties() const {
  const Shape* const own = shape();
  const Shape* const usual = isolate().array_shape;
  return own == usual || (own->slot_count == 0 && *own->prototype == *usual->prototype);
}

void JSArray::ReleaseSpareElements() {
  if (elements->length <= kIdleCapacity + (length << kSpareCapacityShift)) return;
  elements = FixedArray::New(isolate(), elements->values().first(length));
}

void JSArray::Append(Value value) {
  if (length >= elements->length) [[unlikely]] {
    if (length >= FixedArray::kMaxLength) return Put(KeyFromInteger(isolate(), length), value);
    ReserveElements(length + 1);
  }
  elements->at(length++) = value;
}

}  // namespace tickvm::js
