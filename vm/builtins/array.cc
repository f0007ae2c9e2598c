// The Array constructor, and the methods of arrays alone that leave their receiver as it is.

#include <algorithm>
#include <cstdint>

#include "vm/builtins/array_like.h"
#include "vm/builtins/families.h"
#include "vm/builtins/object.h"
#include "vm/builtins/receiver.h"
#include "vm/objects/names.h"
#include "vm/runtime/call.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/iteration.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {
namespace {

Result<Value> ArrayConstructor(Isolate& vm, Arguments args) {
  const Handle<> new_target = args.new_target();
  JSArray* const array =
      new_target->IsUndefined() || *new_target == Value(*args.callee())
          ? JSArray::New(vm)
          : JSArray::NewWithPrototype(
                vm, TRY(GetPrototypeFromConstructor(vm, new_target, Intrinsic::kArrayPrototype)));
  if (args.size() == 1 && args[0]->IsNumber()) {
    return WithInitialLength(vm, array, args[0]->AsNumber());
  }
  if (args.size() != 0) {
    array->elements = FixedArray::New(vm, args.values());
    array->length = args.size();
  }
  return array;
}

Result<Value> ArrayIsArray(Isolate& vm, Arguments args) {
  return Value::Boolean(TRY(IsArray(vm, *args[0])));
}

// Whether Array.from and Array.of, called on `receiver`, make a plain array.
bool MakesPlainArrays(Isolate& vm, Value receiver) {
  return receiver == Value(*vm.intrinsic(Intrinsic::kArrayConstructor)) || !IsConstructor(receiver);
}

Result<JSObject*> NewArrayFor(Isolate& vm, Handle<> receiver, uint64_t length) {
  if (MakesPlainArrays(vm, *receiver)) return TRY(NewArrayOfLength(vm, length));
  return TRY(Construct(vm, receiver, {Value::Integer(length)})).As<JSObject>();
}

Result<Value> ArrayOf(Isolate& vm, Arguments args) {
  const Root result(vm, TRY(NewArrayFor(vm, args.receiver(), args.size())));
  for (size_t i = 0; i < args.size(); ++i) TRY(CreateElement(vm, result, i, *args[i]));
  TRY(SetLengthProperty(vm, result, args.size()));
  return *result;
}

Result<Value> ArrayFrom(Isolate& vm, Arguments args) {
  const Handle<> items = args[0];
  const Handle<> mapper = args[1];
  const bool plain = MakesPlainArrays(vm, *args.receiver());
  if (!mapper->IsUndefined()) {
    TRY(RequireCallable(vm, *mapper));
  } else if (plain && AsReadableArray(*items) != nullptr && IteratesAsPlainArray(vm, *items)) {
    JSArray* const copy = JSArray::New(vm, DenseValues(items->As<JSArray>()));
    for (size_t i = 0; i < copy->length; ++i) {
      if (copy->elements->get(i).IsHole()) copy->elements->at(i) = Value::Undefined();
    }
    return copy;
  }

  Root<JSObject> result(vm);
  uint64_t count = 0;
  const auto append = [&](Handle<> item) -> Result<void> {
    const Value value = mapper->IsUndefined()
                            ? *item
                            : TRY(Call(vm, mapper, *args[2], {*item, Value::Integer(count)}));
    return CreateElement(vm, result, count++, value);
  };
  if (items->IsNullish()) return ThrowTypeError(vm, Describe(vm, *items), " is not iterable");
  const Root method(vm, TRY(GetMethod(vm, items, Name<"@@iterator">(vm))));
  if (method->IsUndefined()) {
    const Root source(vm, TRY(ToObject(vm, *items)));
    const uint64_t length = TRY(LengthOfArrayLike(vm, source));
    result = TRY(NewArrayFor(vm, args.receiver(), length));
    ElementCursor cursor(vm, source, 0, length, Holes::kVisitAsUndefined);
    while (TRY(cursor.Next())) TRY(append(cursor.value()));
  } else {
    result = plain ? JSArray::New(vm) : TRY(Construct(vm, args.receiver())).As<JSObject>();
    TRY(ForEachIterated(vm, items, method, append));
  }
  TRY(SetLengthProperty(vm, result, count));
  return *result;
}

Result<bool> IsConcatSpreadable(Isolate& vm, Handle<> item) {
  if (!item->IsObject()) return false;
  const Value spreadable = TRY(Get(vm, item, Name<"@@isConcatSpreadable">(vm)));
  return spreadable.IsUndefined() ? IsArray(vm, *item) : ToBoolean(spreadable);
}

// Gives the result's length with `item` added.
Result<uint64_t> AppendConcatItem(Isolate& vm, Handle<JSObject> result, uint64_t length,
                                  Handle<> item) {
  if (!TRY(IsConcatSpreadable(vm, item))) {
    TRY(CheckArrayLikeLength(vm, length + 1));
    TRY(CreateElement(vm, result, length, *item));
    return length + 1;
  }
  const uint64_t count = TRY(LengthOfArrayLike(vm, item.Cast<JSObject>()));
  TRY(CheckArrayLikeLength(vm, length + count));
  TRY(CopyElements(vm, item.Cast<JSObject>(), 0, count, result, length));
  return length + count;
}

Result<Value> ArrayConcat(Isolate& vm, Arguments args) {
  const Root self(vm, TRY(ToObject(vm, *args.receiver())));
  const Root result(vm, TRY(ArraySpeciesCreate(vm, self, 0)));
  if (JSArray* const array = AsDenseArray(*result)) {
    const auto likely_size = [](Value item) {
      const JSArray* const dense = AsReadableArray(item);
      return dense != nullptr ? dense->length : 1;
    };
    uint64_t capacity = likely_size(*self);
    for (const Value item : args.values()) capacity += likely_size(item);
    TryReserveDense(vm, array, capacity);
  }
  uint64_t length = TRY(AppendConcatItem(vm, result, 0, self));
  for (size_t i = 0; i < args.size(); ++i) {
    length = TRY(AppendConcatItem(vm, result, length, args[i]));
  }
  TRY(SetLengthProperty(vm, result, length));
  return *result;
}

Result<Value> ArraySlice(Isolate& vm, const ArrayLike& self, Arguments args) {
  const IndexRange range = TRY(ToIndexRange(vm, args, self.length()));
  return SliceOfSpecies(vm, self, range);
}

// Appends `item`, or up to `depth` levels of its elements. Gives the result's new length.
Result<uint64_t> AppendFlattened(Isolate& vm, Handle<JSObject> result, uint64_t length,
                                 Handle<> item, double depth) {
  if (depth < 1 || !TRY(IsArray(vm, *item))) {
    TRY(CreateElement(vm, result, length, *item));
    return length + 1;
  }
  TRY(CheckStack(vm));
  TRY(CheckInterrupts(vm));
  const Handle<JSObject> array = item.Cast<JSObject>();
  ElementCursor cursor(vm, array, 0, TRY(LengthOfArrayLike(vm, array)), Holes::kSkip);
  while (TRY(cursor.Next())) {
    length = TRY(AppendFlattened(vm, result, length, cursor.value(), depth - 1));
  }
  return length;
}

Result<Value> ArrayFlat(Isolate& vm, const ArrayLike& self, Arguments args) {
  const double depth = args[0]->IsUndefined() ? 1 : TRY(ToIntegerOrInfinity(vm, args[0]));
  const Root result(vm, TRY(self.NewOfSpecies(0)));
  ElementCursor cursor = self.Elements(Holes::kSkip);
  for (uint64_t length = 0; TRY(cursor.Next());) {
    length = TRY(AppendFlattened(vm, result, length, cursor.value(), depth));
  }
  return *result;
}

Result<Value> ArrayFlatMap(Isolate& vm, const ArrayLike& self, Arguments args) {
  TRY(RequireCallable(vm, *args[0]));
  const Root result(vm, TRY(self.NewOfSpecies(0)));
  ElementCursor cursor = self.Elements(Holes::kSkip);
  for (uint64_t length = 0; TRY(cursor.Next());) {
    const Root mapped(vm, TRY(CallOnElement(vm, self, args, cursor)));
    length = TRY(AppendFlattened(vm, result, length, mapped, 1));
  }
  return *result;
}

Result<Value> ArrayToString(Isolate& vm, Arguments args) {
  const Root object(vm, TRY(ToObject(vm, *args.receiver())));
  const Root join(vm, TRY(Get(vm, object, Name<"join">(vm))));
  return IsCallable(*join) ? Call(vm, join, *object) : ObjectToString(vm, args);
}

JSObject* NewArrayUnscopables(Isolate& vm) {
  Installer names(vm, NewObject<PlainObject>(vm, nullptr), "");
  for (const char* name :
       {"at", "copyWithin", "entries", "fill", "find", "findIndex", "findLast", "findLastIndex",
        "flat", "flatMap", "includes", "keys", "toReversed", "toSorted", "toSpliced", "values"}) {
    names.Property(name, Value::Boolean(true), kDefaultAttributes);
  }
  return names.target();
}

}  // namespace

void InstallArray(Isolate& vm) {
  Installer array =
      InstallConstructor(vm, "Array", 1, ArrayConstructor, Intrinsic::kArrayPrototype);
  vm.SetIntrinsic(Intrinsic::kArrayConstructor, array.target());
  array.Method("from", 1, ArrayFrom);
  array.Method("isArray", 1, ArrayIsArray, InlineBuiltin::kArrayIsArray);
  array.Method("of", 0, ArrayOf);
  array.Species();

  ArrayLikeInstaller prototype(vm, ArrayFlavor::kArray);
  prototype.SharedMethods();
  prototype.Method("concat", 1, ArrayConcat);
  prototype.Method("flat", 0, OnArray<ArrayFlat>);
  prototype.Method("flatMap", 1, OnArray<ArrayFlatMap>);
  prototype.Method("slice", 2, OnArray<ArraySlice>);
  prototype.Method("toString", 0, ArrayToString);
  prototype.Property("@@unscopables", NewArrayUnscopables(vm), kConfigurable);
  vm.SetIntrinsic(Intrinsic::kArrayValues,
                  PeekProperty(vm, prototype.target(), Name<"values">(vm)));
}

}  // namespace tickvm::js
