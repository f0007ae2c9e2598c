// Iterator, Iterator.from, and the methods of Iterator.prototype that consume an iterator. Those
// that make another are in iterator_helpers.cc.
#include "vm/builtins/iterator.h"

#include <absl/functional/function_ref.h>

#include <cstdint>

#include "vm/builtins/array_elements.h"
#include "vm/builtins/receiver.h"
#include "vm/objects/names.h"
#include "vm/runtime/call.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/iteration.h"
#include "vm/runtime/operators.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {
namespace {

// What Iterator.from makes of an iterator that does not inherit from Iterator.prototype.
struct JSIteratorWrapper : ObjectOfType<CellType::kIteratorWrapper> {
  Field<Value> iterator;
  Field<Value> next;
};

Result<Value> IteratorWrapperNext(Isolate& vm, Arguments args) {
  const Handle<JSIteratorWrapper> wrapper = TRY(ReceiverAs<JSIteratorWrapper>(vm, args));
  return Call(vm, Root(vm, *wrapper->next), wrapper->iterator);
}

Result<Value> IteratorWrapperReturn(Isolate& vm, Arguments args) {
  const Root iterator(vm, *TRY(ReceiverAs<JSIteratorWrapper>(vm, args))->iterator);
  const Root method(vm, TRY(GetMethod(vm, iterator, Name<"return">(vm))));
  if (method->IsUndefined()) return NewIteratorResult(vm, Value::Undefined(), /*done=*/true);
  return Call(vm, method, *iterator);
}

JSObject* NewIteratorWrapperPrototype(Isolate& vm) {
  Installer prototype(vm, NewObject<PlainObject>(vm, *vm.intrinsic(Intrinsic::kIteratorPrototype)),
                      "IteratorWrapper.prototype");
  prototype.Method("next", 0, IteratorWrapperNext);
  prototype.Method("return", 0, IteratorWrapperReturn);
  return prototype.target();
}

Result<Value> IteratorConstructor(Isolate& vm, Arguments args) {
  TRY(RequireNew(vm, args));
  if (*args.new_target() == Value(*args.callee())) {
    return ThrowTypeError(vm, "Abstract class Iterator not directly constructable");
  }
  return NewObject<PlainObject>(
      vm, TRY(GetPrototypeFromConstructor(vm, args.new_target(), Intrinsic::kIteratorPrototype)));
}

JSObject* NewIteratorConstructor(Isolate& vm);

Result<Value> IteratorFrom(Isolate& vm, Arguments args) {
  if (!args[0]->IsObject() && !args[0]->IsString()) {
    return ThrowTypeError(vm, "Iterator.from called on non-object");
  }
  const Root iterator(vm, TRY(ToFlattenedIterator(vm, args[0])));
  const Root next(vm, TRY(Get(vm, iterator, Name<"next">(vm))));
  if (TRY(OrdinaryHasInstance(vm, MadeOnce<NewIteratorConstructor>(vm), iterator)))
    return *iterator;
  auto* const wrapper =
      NewObject<JSIteratorWrapper>(vm, *MadeOnce<NewIteratorWrapperPrototype>(vm));
  wrapper->iterator = *iterator;
  wrapper->next = *next;
  return wrapper;
}

// Unlike other constructors it is no data property of its prototype: see SetShadowingProperty().
JSObject* NewIteratorConstructor(Isolate& vm) {
  JSFunction* const constructor = NewUnlinkedConstructor(
      vm, "Iterator", 0, IteratorConstructor, *vm.intrinsic(Intrinsic::kIteratorPrototype));
  Installer(vm, constructor, "Iterator").Method("from", 1, IteratorFrom);
  return constructor;
}

Result<Value> GetIteratorConstructor(Isolate& vm, Arguments) {
  return *MadeOnce<NewIteratorConstructor>(vm);
}

Result<Value> GetIteratorTag(Isolate& vm, Arguments) { return Atom<"Iterator">(vm); }

// `constructor` and Symbol.toStringTag are accessors, so that old code can assign them on an
// object that inherits from Iterator.prototype even when that is frozen.
template <NameLiteral name>
Result<Value> SetShadowingProperty(Isolate& vm, Arguments args) {
  const Handle<JSObject> object = TRY(ReceiverAs<JSObject>(vm, args));
  const PropertyKey key = Name<name>(vm);
  if (*object == *vm.intrinsic(Intrinsic::kIteratorPrototype)) {
    return ThrowTypeError(vm, "Cannot assign to read only property '", Describe(vm, key),
                          "' of Iterator.prototype");
  }
  TRY(TRY(HasOwnProperty(vm, object, key)) ? Set(vm, object, key, args[0])
                                           : CreateDataProperty(vm, object, key, args[0]));
  return Value::Undefined();
}

// Gives the first value that `is_wanted`, after closing the iterator; or the hole.
Result<Value> SeekIterated(Isolate& vm, Handle<> iterator,
                           absl::FunctionRef<Result<bool>(Handle<> value, Value index)> is_wanted) {
  const Root next(vm, TRY(Get(vm, iterator, Name<"next">(vm))));
  Root<> value(vm);
  for (int64_t index = 0;; ++index) {
    TRY(CheckInterrupts(vm));
    value = TRY(IteratorStep(vm, iterator, next));
    if (value->IsHole()) return *value;
    const Result<bool> wanted = is_wanted(value, Value::Integer(index));
    if (!wanted.ok()) return IteratorCloseAndRethrow(vm, iterator);
    if (!wanted.value()) continue;
    TRY(IteratorClose(vm, iterator));
    return *value;
  }
}

// The first value for which the callback's answer is `answer`, or the hole.
Result<Value> SeekByCallback(Isolate& vm, Arguments args, bool answer) {
  return SeekIterated(
      vm, TRY(IteratorWithCallback(vm, args)), [&](Handle<> value, Value index) -> Result<bool> {
        const Value given = TRY(Call(vm, args[0], Value::Undefined(), {*value, index}));
        return ToBoolean(given) == answer;
      });
}

Result<Value> IteratorFind(Isolate& vm, Arguments args) {
  return HoleToUndefined(TRY(SeekByCallback(vm, args, true)));
}

Result<Value> IteratorSome(Isolate& vm, Arguments args) {
  return Value::Boolean(!TRY(SeekByCallback(vm, args, true)).IsHole());
}

Result<Value> IteratorEvery(Isolate& vm, Arguments args) {
  return Value::Boolean(TRY(SeekByCallback(vm, args, false)).IsHole());
}

Result<Value> IteratorForEach(Isolate& vm, Arguments args) {
  TRY(SeekIterated(vm, TRY(IteratorWithCallback(vm, args)),
                   [&](Handle<> value, Value index) -> Result<bool> {
                     TRY(Call(vm, args[0], Value::Undefined(), {*value, index}));
                     return false;
                   }));
  return Value::Undefined();
}

Result<Value> IteratorReduce(Isolate& vm, Arguments args) {
  Root total(vm, args.size() < 2 ? Value::Hole() : *args[1]);
  TRY(SeekIterated(
      vm, TRY(IteratorWithCallback(vm, args)), [&](Handle<> value, Value index) -> Result<bool> {
        total = total->IsHole()
                    ? *value
                    : TRY(Call(vm, args[0], Value::Undefined(), {*total, *value, index}));
        return false;
      }));
  if (total->IsHole()) return ThrowTypeError(vm, "Reduce of a done iterator with no initial value");
  return *total;
}

Result<Value> IteratorToArray(Isolate& vm, Arguments args) {
  const Root array(vm, JSArray::New(vm));
  TRY(SeekIterated(vm, TRY(ReceiverAs<JSObject>(vm, args)),
                   [&](Handle<> value, Value) -> Result<bool> {
                     TRY(CreateElement(vm, array, array->length, *value));
                     return false;
                   }));
  return *array;
}

}  // namespace

Result<Handle<JSObject>> IteratorWithCallback(Isolate& vm, Arguments args) {
  const Handle<JSObject> iterator = TRY(ReceiverAs<JSObject>(vm, args));
  if (!RequireCallable(vm, *args[0]).ok()) return IteratorCloseAndRethrow(vm, iterator);
  return iterator;
}

Result<JSObject*> ToFlattenedIterator(Isolate& vm, Handle<> value) {
  const Root method(vm, TRY(GetMethod(vm, value, Name<"@@iterator">(vm))));
  const Value iterator = method->IsUndefined() ? *value : TRY(Call(vm, method, *value));
  if (!iterator.IsObject())
    return ThrowTypeError(vm, Describe(vm, iterator), " is not an iterator");
  return iterator.As<JSObject>();
}

void InstallIterator(Isolate& vm) {
  DeferGlobal(vm, "Iterator",
              [](Isolate& isolate) { return *MadeOnce<NewIteratorConstructor>(isolate); });
  Installer prototype(vm, Intrinsic::kIteratorPrototype, "Iterator.prototype");
  prototype.Accessor("constructor", GetIteratorConstructor, SetShadowingProperty<"constructor">);
  prototype.Method("reduce", 1, IteratorReduce);
  prototype.Method("toArray", 0, IteratorToArray);
  prototype.Method("forEach", 1, IteratorForEach);
  prototype.Method("some", 1, IteratorSome);
  prototype.Method("every", 1, IteratorEvery);
  prototype.Method("find", 1, IteratorFind);
  InstallIteratorHelpers(prototype);
  prototype.Method("@@iterator", 0, ReturnReceiver);
  prototype.Accessor("@@toStringTag", GetIteratorTag, SetShadowingProperty<"@@toStringTag">);
}

}  // namespace tickvm::js
