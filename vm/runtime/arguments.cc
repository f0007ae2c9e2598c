// Arguments objects and rest parameters.
#include "vm/runtime/arguments.h"

#include "vm/code/execution.h"
#include "vm/objects/array.h"
#include "vm/objects/names.h"
#include "vm/runtime/language.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {
namespace {

// A sloppy function's arguments, whose first elements are its parameters.
struct JSMappedArguments : ObjectOfType<CellType::kMappedArguments> {
  // Null unless the element is a parameter.
  Field<Value>* ParameterAt(PropertyKey key) const {
    if (key.index() >= context_indexes->length) return nullptr;
    const Value index = context_indexes->get(key.index());
    return index.IsHole() ? nullptr : &context->at(index.AsInt32());
  }
  // Null unless the element is still as it was created.
  Field<Value>* PristineAt(PropertyKey key) const {
    if (key.index() >= pristine->length || pristine->get(key.index()).IsHole()) return nullptr;
    Field<Value>* const parameter = ParameterAt(key);
    return parameter != nullptr ? parameter : &pristine->at(key.index());
  }
  // Makes the element an ordinary stored property.
  void Store(PropertyKey key) {
    if (const Field<Value>* const element = PristineAt(key)) {
      Put(key, *element);
      pristine->at(key.index()) = Value::Hole();
    }
  }
  void Unmap(PropertyKey key) {
    if (ParameterAt(key) == nullptr) return;
    context_indexes = FixedArray::New(isolate(), context_indexes->values());
    context_indexes->at(key.index()) = Value::Hole();
  }

  Field<FixedArray> context;
  // May be shared with other calls of the function.
  Field<FixedArray> context_indexes;
  // The elements that have not been redefined or deleted; holes for the rest.
  Field<FixedArray> pristine;
};

JSMappedArguments* AsMapped(Handle<> object) { return object->As<JSMappedArguments>(); }

Result<bool> GetOwnArgument(Isolate& vm, Handle<JSObject> object, PropertyKey key,
                            PropertyDescriptor& found) {
  if (const Field<Value>* const element = AsMapped(object)->PristineAt(key)) {
    found.SetData(*element, kDefaultAttributes);
    return true;
  }
  if (!TRY(OrdinaryGetOwnProperty(vm, object, key, found))) return false;
  if (const Field<Value>* const parameter = AsMapped(object)->ParameterAt(key)) {
    found.value = *parameter;
  }
  return true;
}

Result<bool> DefineArgument(Isolate& vm, Handle<JSObject> object, PropertyKey key,
                            const PropertyDescriptor& descriptor, OnFailure on_failure) {
  AsMapped(object)->Store(key);
  if (!TRY(OrdinaryDefineOwnProperty(vm, object, key, descriptor, on_failure))) return false;
  Field<Value>* const parameter = AsMapped(object)->ParameterAt(key);
  if (parameter != nullptr && !descriptor.value->IsHole()) *parameter = *descriptor.value;
  if (descriptor.IsAccessor() || descriptor.writable == false) AsMapped(object)->Unmap(key);
  return true;
}

Result<Value> GetArgument(Isolate& vm, Handle<> object, PropertyKey key, Handle<> receiver) {
  if (const Field<Value>* const element = AsMapped(object)->PristineAt(key)) return element->get();
  return OrdinaryGet(vm, object, key, receiver);
}

Result<bool> SetArgument(Isolate& vm, Handle<> object, PropertyKey key, Handle<> value,
                         Handle<> receiver, OnFailure on_failure) {
  Field<Value>* const element = AsMapped(object)->PristineAt(key);
  if (element == nullptr || *receiver != *object) {
    return OrdinarySet(vm, object, key, value, receiver, on_failure);
  }
  *element = *value;
  return true;
}

Result<bool> DeleteArgument(Isolate& vm, Handle<JSObject> object, PropertyKey key,
                            OnFailure on_failure) {
  AsMapped(object)->Store(key);
  if (!TRY(OrdinaryDeleteProperty(vm, object, key, on_failure))) return false;
  AsMapped(object)->Unmap(key);
  return true;
}

Result<void> ListArgumentKeys(Isolate& vm, Handle<JSObject> object, RootedVector& keys) {
  for (uint32_t i = 0; i < AsMapped(object)->pristine->length; ++i) {
    AsMapped(object)->Store(PropertyKey::Index(i));
  }
  return OrdinaryOwnPropertyKeys(vm, object, keys);
}

struct ArgumentsShapes : Extension {
  enum Slot : uint32_t { kLength, kCallee, kIterator, kSlotCount };

  explicit ArgumentsShapes(Isolate& vm)
      : strict(NewShape(vm, CellType::kArguments, sizeof(JSObject), kAccessor)),
        sloppy(NewShape(vm, CellType::kArguments, sizeof(JSObject), kMethodAttributes)),
        mapped(
            NewShape(vm, JSMappedArguments::kType, sizeof(JSMappedArguments), kMethodAttributes)),
        forbidden_callee(AccessorPair::New(vm, *vm.intrinsic(Intrinsic::kThrowTypeError),
                                           *vm.intrinsic(Intrinsic::kThrowTypeError))) {}

  static Shape* NewShape(Isolate& vm, CellType type, size_t size, Attributes callee) {
    return Shape::Initial(vm, type, size, *vm.intrinsic(Intrinsic::kObjectPrototype), kSlotCount)
        ->WithProperty(Name<"length">(vm), kMethodAttributes)
        ->WithProperty(Name<"callee">(vm), callee)
        ->WithProperty(Name<"@@iterator">(vm), kMethodAttributes);
  }
  void Trace(Tracer& tracer) override {
    for (const Shape* const shape : {strict, sloppy, mapped}) tracer.VisitPinned(shape);
    tracer.Visit(forbidden_callee);
  }

  Shape* strict;
  Shape* sloppy;
  Shape* mapped;
  Value forbidden_callee;
};

JSObject* NewArgumentsObject(Isolate& vm, Shape* ArgumentsShapes::*shape) {
  const ArgumentsShapes& shapes = vm.extension<ArgumentsShapes>();
  const CallingFrame frame = vm.execution().calling_frame();
  JSObject* const object = JSObject::New(vm, shapes.*shape);
  object->SlotAt(ArgumentsShapes::kLength) = Value::Integer(frame.arguments.size());
  object->SlotAt(ArgumentsShapes::kCallee) =
      shape == &ArgumentsShapes::strict ? shapes.forbidden_callee : *frame.function;
  object->SlotAt(ArgumentsShapes::kIterator) = *vm.intrinsic(Intrinsic::kArrayValues);
  FixedArray* const values = FixedArray::New(vm, frame.arguments.values());
  auto* const mapped = Value(object).TryAs<JSMappedArguments>();
  (mapped != nullptr ? mapped->pristine : object->elements) = values;
  return object;
}

}  // namespace

const ExoticMethods kMappedArgumentsMethods = {.get_own = GetOwnArgument,
                                               .define_own = DefineArgument,
                                               .get = GetArgument,
                                               .set = SetArgument,
                                               .remove = DeleteArgument,
                                               .own_keys = ListArgumentKeys};

Value PeekMappedArgument(const JSObject* object, uint32_t index) {
  const auto* const mapped = Value(object).TryAs<JSMappedArguments>();
  const Field<Value>* const element =
      mapped != nullptr ? mapped->PristineAt(PropertyKey::Index(index)) : nullptr;
  return element != nullptr ? element->get() : Value::Hole();
}

Result<Value> runtime::CreateRestParameter(Isolate& vm, Arguments args) {
  return JSArray::New(vm,
                      vm.execution().calling_frame().arguments.From(args[0]->AsInt32()).values());
}

Result<Value> runtime::CreateStrictArguments(Isolate& vm, Arguments) {
  return NewArgumentsObject(vm, &ArgumentsShapes::strict);
}

Result<Value> runtime::CreateSloppyArguments(Isolate& vm, Arguments) {
  return NewArgumentsObject(vm, &ArgumentsShapes::sloppy);
}

Result<Value> runtime::CreateMappedArguments(Isolate& vm, Arguments args) {
  auto* const object =
      static_cast<JSMappedArguments*>(NewArgumentsObject(vm, &ArgumentsShapes::mapped));
  FixedArray* const indexes = args[1]->As<FixedArray>();
  const size_t count = object->pristine->length;
  object->context = args[0]->As<FixedArray>();
  object->context_indexes =
      count < indexes->length ? FixedArray::New(vm, indexes->values().first(count)) : indexes;
  return object;
}

}  // namespace tickvm::js
