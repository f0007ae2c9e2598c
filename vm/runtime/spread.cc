// `...` in calls, literals and patterns.
#include <absl/container/inlined_vector.h>

#include <algorithm>

#include "vm/heap/isolate.h"
#include "vm/objects/array.h"
#include "vm/objects/shape_memo.h"
#include "vm/objects/symbol.h"
#include "vm/runtime/call.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/iteration.h"
#include "vm/runtime/language.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {
namespace {

bool IsListedIn(HandleSpan words, PropertyKey key) {
  return std::find(words.values().begin(), words.values().end(), key.word()) !=
         words.values().end();
}

// Whether copying the properties in their stored order is right, and runs no script.
bool HasOnlyNamedData(const JSObject* object) {
  const std::span<const PropertyEntry> properties = object->shape()->properties();
  return object->type == CellType::kObject && object->elements->length == 0 &&
         std::all_of(properties.begin(), properties.end(), [](const PropertyEntry& entry) {
           return (entry.info.attributes & (kEnumerable | kAccessor)) == kEnumerable &&
                  !entry.key.IsIndex() && !IsPrivate(entry.key);
         });
}

void CopyNamedData(JSObject* target, JSObject* source, HandleSpan excluded) {
  const Shape* const shape = source->shape();
  const size_t count = shape->properties().size();
  if (excluded.size() == 0) target->ReserveSlots(target->shape()->slot_count + count);
  for (size_t i = 0; i < count; ++i) {
    const PropertyEntry entry = shape->properties()[i];
    if (!IsListedIn(excluded, entry.key)) target->Put(entry.key, source->SlotAt(entry.info.slot));
  }
}

// If spreading `source` into the new object `target` would copy it slot for slot, the shape of the
// result. Else null.
Shape* ShapeOfClone(const JSObject* target, const JSObject* source) {
  Shape* const shape = source->shape();
  if (target->shape()->slot_count != 0 || target->elements->length != 0 || shape->is_unique ||
      shape->is_tracking_slack || source->elements->length != 0 ||
      source->prototype() != target->prototype()) {
    return nullptr;
  }
  return ShapeMemo::Derive(shape, ShapeChange::kSpread, [&]() -> Shape* {
    if (!HasOnlyNamedData(source)) return nullptr;
    Shape* writable = shape->TreeRoot();
    for (size_t i = 0; i < shape->properties().size(); ++i) {
      writable = writable->WithProperty(shape->properties()[i].key, kDefaultAttributes);
    }
    return writable;
  });
}

JSObject* CloneNamedData(Isolate& vm, JSObject* source, Shape* shape) {
  JSObject* const clone = JSObject::New(vm, shape);
  for (uint32_t i = 0; i < shape->slot_count; ++i) clone->SlotAt(i) = source->SlotAt(i);
  return clone;
}

// A plain array's length may exceed its storage.
bool IsStoredWhole(const JSArray* array) { return array->length <= array->elements->length; }

bool CanCopyElements(Isolate& vm, Value iterable) {
  return IteratesAsPlainArray(vm, iterable) && IsStoredWhole(iterable.As<JSArray>());
}

// `array` is new. Holes become undefined.
void AppendElements(JSArray* array, std::span<const Value> elements) {
  if (array->length == 0) {
    array->elements = FixedArray::New(array->isolate(), elements);
  } else {
    array->ReserveElements(array->length + elements.size());
    array->elements->CopyIn(array->length, elements);
  }
  FixedArray* const storage = array->elements;
  for (size_t i = 0; i < elements.size(); ++i) {
    if (elements[i].IsHole()) storage->at(array->length + i) = Value::Undefined();
  }
  array->length += elements.size();
}

Result<Value> AppendAll(Isolate& vm, Handle<JSArray> array, Handle<> iterable) {
  if (CanCopyElements(vm, *iterable) &&
      array->length + iterable->As<JSArray>()->length <= FixedArray::kMaxLength) {
    AppendElements(*array, DenseValues(iterable->As<JSArray>()));
    return *array;
  }
  TRY(ForEachIterated(vm, iterable, [&](Handle<> value) -> Result<void> {
    array->Append(*value);
    return {};
  }));
  return *array;
}

// Gives `call` the arguments from the third on, with the last one spread.
template <typename Caller>
Result<Value> WithSpreadArguments(Isolate& vm, Arguments args, Caller call) {
  const std::span<const Value> listed = args.values().subspan(2, args.size() - 3);
  const JSArray* const array = args.values().back().As<JSArray>();
  if (!IsStoredWhole(array)) return ThrowStackOverflow(vm);
  const std::span<const Value> spread = DenseValues(array);
  if (listed.empty() && std::ranges::none_of(spread, &Value::IsHole)) return call(spread);
  absl::InlinedVector<Value, 16> all;
  all.reserve(listed.size() + spread.size());
  for (const Value value : listed) all.push_back(value);
  for (const Value value : spread) all.push_back(HoleToUndefined(value));
  return call({all.data(), all.size()});
}

}  // namespace

Result<void> CopyDataProperties(Isolate& vm, Handle<JSObject> target, Handle<> source,
                                HandleSpan excluded) {
  if (source->IsNullish()) return {};
  const Root from(vm, TRY(ToObject(vm, *source)));
  if (HasOnlyNamedData(*from)) {
    CopyNamedData(*target, *from, excluded);
    return {};
  }
  RootedVector keys(vm);
  TRY(OwnPropertyKeys(vm, from, keys));
  for (const Value word : keys) {
    const PropertyKey key = PropertyKey::FromWord(word);
    if (IsListedIn(excluded, key)) continue;
    TRY(CheckInterrupts(vm));
    PropertyDescriptor own(vm);
    if (!TRY(GetOwnProperty(vm, from, key, own)) || !*own.enumerable) continue;
    const Value value = TRY(Get(vm, from, key));
    target->Put(key, value);
  }
  return {};
}

namespace runtime {

Result<Value> NewNotIterableError(Isolate& vm, Arguments args) {
  return NewError(vm, ErrorType::kTypeError, Describe(vm, *args[0]) + " is not iterable");
}

Result<Value> AppendValues(Isolate&, Arguments args) {
  JSArray* const array = args[0]->As<JSArray>();
  for (const Value value : args.From(1).values()) array->Append(value);
  return array;
}

Result<Value> AppendIterable(Isolate& vm, Arguments args) {
  return AppendAll(vm, args[0].Cast<JSArray>(), args[1]);
}

Result<Value> IterableAsArray(Isolate& vm, Arguments args) {
  if (CanCopyElements(vm, *args[0])) return *args[0];
  return AppendAll(vm, Root(vm, JSArray::New(vm)), args[0]);
}

Result<Value> DrainIntoArray(Isolate& vm, Arguments args) {
  const Root array(vm, JSArray::New(vm));
  if (args[2]->IsHole()) return *array;
  const bool by_index = args[1]->IsNumber();
  if (const JSArray* const source = by_index ? AsReadableArray(*args[0]) : nullptr) {
    const std::span<const Value> all = DenseValues(source);
    AppendElements(*array, all.subspan(std::min<size_t>(args[1]->AsInt32(), all.size())));
    return *array;
  }
  const Root iterator(vm, by_index ? TRY(CreateIteratorAtIndex(vm, args)) : *args[0]);
  const Handle<> next = by_index ? Handle<>(vm.intrinsic(Intrinsic::kArrayIteratorNext)) : args[1];
  while (true) {
    TRY(CheckInterrupts(vm));
    const Value value = TRY(IteratorStep(vm, iterator, next));
    if (value.IsHole()) return *array;
    array->Append(value);
  }
}

Result<Value> CallWithSpread(Isolate& vm, Arguments args) {
  return WithSpreadArguments(
      vm, args, [&](std::span<const Value> all) { return Call(vm, args[0], *args[1], all); });
}

Result<Value> ConstructWithSpread(Isolate& vm, Arguments args) {
  return WithSpreadArguments(
      vm, args, [&](std::span<const Value> all) { return Construct(vm, args[0], all, args[1]); });
}

Result<Value> SpreadProperties(Isolate& vm, Arguments args) {
  if (JSObject* const source = args[1]->TryAs<JSObject>()) {
    if (Shape* const shape = ShapeOfClone(args[0]->As<JSObject>(), source)) {
      return CloneNamedData(vm, source, shape);
    }
  }
  TRY(CopyDataProperties(vm, args[0].Cast<JSObject>(), args[1], {}));
  return *args[0];
}

Result<Value> CopyRemainingProperties(Isolate& vm, Arguments args) {
  RootedVector excluded(vm);
  excluded.reserve(args.size());
  for (size_t i = 1; i < args.size(); ++i)
    excluded.push_back(TRY(ToPropertyKey(vm, args[i])).word());
  const Root rest(vm, JSObject::NewPlain(vm));
  TRY(CopyDataProperties(vm, rest, args[0], excluded.handles()));
  return *rest;
}

}  // namespace runtime
}  // namespace tickvm::js
