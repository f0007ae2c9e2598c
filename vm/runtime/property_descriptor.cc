// Property descriptors, and the objects that scripts know them as.

#include "vm/heap/isolate.h"
#include "vm/objects/names.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/operators.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {
namespace {

struct DataDescriptorShape : Extension {
  explicit DataDescriptorShape(Isolate& vm)
      : shape(vm.plain_object_shape->WithProperty(Name<"value">(vm), kDefaultAttributes)
                  ->WithProperty(Name<"writable">(vm), kDefaultAttributes)
                  ->WithProperty(Name<"enumerable">(vm), kDefaultAttributes)
                  ->WithProperty(Name<"configurable">(vm), kDefaultAttributes)) {}
  void Trace(Tracer& tracer) override { tracer.VisitPinned(shape); }

  Shape* const shape;
};

// The hole if there is none.
Result<Value> DescriptorField(Isolate& vm, Handle<JSObject> object, PropertyKey key) {
  return TRY(HasProperty(vm, object, key)) ? Get(vm, object, key) : Value::Hole();
}

Result<std::optional<bool>> DescriptorFlag(Isolate& vm, Handle<JSObject> object, PropertyKey key) {
  const Value value = TRY(DescriptorField(vm, object, key));
  return value.IsHole() ? std::nullopt : std::optional(ToBoolean(value));
}

Result<Value> DescriptorFunction(Isolate& vm, Handle<JSObject> object, PropertyKey key,
                                 std::string_view role) {
  const Value value = TRY(DescriptorField(vm, object, key));
  if (value.IsHole() || value.IsUndefined() || IsCallable(value)) return value;
  return ThrowTypeError(vm, role, " must be a function: ", Describe(vm, value));
}

bool LeavesUnchanged(Handle<> change, Handle<> current) {
  return change->IsHole() || SameValue(*change, *current);
}

}  // namespace

PropertyDescriptor::PropertyDescriptor(Isolate& vm)
    : value(vm, Value::Hole()), getter(vm, Value::Hole()), setter(vm, Value::Hole()) {}

PropertyDescriptor::PropertyDescriptor(Isolate& vm, Value data, Attributes attributes)
    : PropertyDescriptor(vm) {
  SetData(data, attributes);
}

void PropertyDescriptor::SetData(Value data, Attributes attributes) {
  value = data;
  getter = Value::Hole();
  setter = Value::Hole();
  writable = (attributes & kWritable) != 0;
  enumerable = (attributes & kEnumerable) != 0;
  configurable = (attributes & kConfigurable) != 0;
}

Result<void> ToPropertyDescriptor(Isolate& vm, Handle<> object, PropertyDescriptor& descriptor) {
  if (!object->IsObject()) {
    return ThrowTypeError(vm, "Property description must be an object: ", Describe(vm, *object));
  }
  const Handle<JSObject> source = object.Cast<JSObject>();
  descriptor.enumerable = TRY(DescriptorFlag(vm, source, Name<"enumerable">(vm)));
  descriptor.configurable = TRY(DescriptorFlag(vm, source, Name<"configurable">(vm)));
  descriptor.value = TRY(DescriptorField(vm, source, Name<"value">(vm)));
  descriptor.writable = TRY(DescriptorFlag(vm, source, Name<"writable">(vm)));
  descriptor.getter = TRY(DescriptorFunction(vm, source, Name<"get">(vm), "Getter"));
  descriptor.setter = TRY(DescriptorFunction(vm, source, Name<"set">(vm), "Setter"));
  if (!descriptor.IsAccessor() || !descriptor.IsData()) return {};
  return ThrowTypeError(vm,
                        "Invalid property descriptor. Cannot both specify accessors and a value or "
                        "writable attribute");
}

JSObject* FromPropertyDescriptor(Isolate& vm, const PropertyDescriptor& descriptor) {
  if (!descriptor.value->IsHole() && descriptor.writable && descriptor.enumerable &&
      descriptor.configurable) {
    JSObject* const complete = JSObject::New(vm, vm.extension<DataDescriptorShape>().shape);
    complete->SlotAt(0) = *descriptor.value;
    complete->SlotAt(1) = Value::Boolean(*descriptor.writable);
    complete->SlotAt(2) = Value::Boolean(*descriptor.enumerable);
    complete->SlotAt(3) = Value::Boolean(*descriptor.configurable);
    return complete;
  }
  JSObject* const object = JSObject::NewPlain(vm);
  const auto put_value = [object](PropertyKey key, Handle<> value) {
    if (!value->IsHole()) object->Put(key, *value);
  };
  const auto put_flag = [object](PropertyKey key, std::optional<bool> flag) {
    if (flag) object->Put(key, Value::Boolean(*flag));
  };
  put_value(Name<"value">(vm), descriptor.value);
  put_flag(Name<"writable">(vm), descriptor.writable);
  put_value(Name<"get">(vm), descriptor.getter);
  put_value(Name<"set">(vm), descriptor.setter);
  put_flag(Name<"enumerable">(vm), descriptor.enumerable);
  put_flag(Name<"configurable">(vm), descriptor.configurable);
  return object;
}

bool IsCompatibleDescriptor(bool extensible, const PropertyDescriptor& descriptor,
                            const PropertyDescriptor* current) {
  if (current == nullptr) return extensible;
  if (current->configurable == true) return true;
  if (descriptor.configurable == true ||
      (descriptor.enumerable && descriptor.enumerable != current->enumerable)) {
    return false;
  }
  if (current->IsAccessor()) {
    return !descriptor.IsData() && LeavesUnchanged(descriptor.getter, current->getter) &&
           LeavesUnchanged(descriptor.setter, current->setter);
  }
  if (descriptor.IsAccessor()) return false;
  return current->writable == true ||
         (descriptor.writable != true && LeavesUnchanged(descriptor.value, current->value));
}

}  // namespace tickvm::js
