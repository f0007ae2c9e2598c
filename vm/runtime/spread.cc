// `...` in calls, literals and patterns.
#include <absl/container/inlined_vector.h>

#include <algorithm>

#include "vm/builtins/array_elements.h"
#include "vm/isolate.h"
#include "vm/objects/array.h"
#include "vm/runtime/call.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/iteration.h"
#include "vm/runtime/language.h"
#include "vm/runtime/properties.h"

namespace tickvm::js::runtime {
namespace {

// A plain array's length may exceed its storage.
bool IsStoredWhole(const JSArray* array) { return array->length <= array->elements->length; }

bool CanCopyElements(Isolate& vm, Value iterable) {
  return IteratesAsPlainArray(vm, iterable) && IsStoredWhole(iterable.As<JSArray>());
}

Result<Value> AppendAll(Isolate& vm, Handle<JSArray> array, Handle<> iterable) {
  if (CanCopyElements(vm, *iterable) &&
      array->length + iterable->As<JSArray>()->length <= FixedArray::kMaxLength) {
    const std::span<const Value> elements = DenseValues(iterable->As<JSArray>());
    array->ReserveElements(array->length + elements.size());
    FixedArray* const storage = array->elements;
    storage->CopyIn(array->length, elements);
    for (size_t i = 0; i < elements.size(); ++i) {
      if (elements[i].IsHole()) storage->at(array->length + i) = Value::Undefined();
    }
    array->length += elements.size();
    return *array;
  }
  TRY(ForEachIterated(vm, iterable, [&](Handle<> value) -> Result<void> {
    array->Append(*value);
    return {};
  }));
  return *array;
}

// The arguments from the third on, with the last one spread.
Result<absl::InlinedVector<Value, 16>> GatherArguments(Isolate& vm, Arguments args) {
  const std::span<const Value> listed = args.values().subspan(2, args.size() - 3);
  const JSArray* const array = args.values().back().As<JSArray>();
  if (!IsStoredWhole(array)) return ThrowStackOverflow(vm);
  absl::InlinedVector<Value, 16> all(listed.size() + array->length);
  std::ranges::transform(DenseValues(array), std::ranges::copy(listed, all.begin()).out,
                         HoleToUndefined);
  return all;
}

}  // namespace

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
  while (true) {
    TRY(CheckInterrupts(vm));
    const Value value = TRY(IteratorStep(vm, args[0], args[1]));
    if (value.IsHole()) return *array;
    array->Append(value);
  }
}

Result<Value> CallWithSpread(Isolate& vm, Arguments args) {
  const auto arguments = GatherArguments(vm, args);
  if (!arguments.ok()) return Thrown{};
  return Call(vm, args[0], *args[1], arguments.value());
}

Result<Value> ConstructWithSpread(Isolate& vm, Arguments args) {
  const auto arguments = GatherArguments(vm, args);
  if (!arguments.ok()) return Thrown{};
  return Construct(vm, args[0], arguments.value(), args[1]);
}

Result<Value> SpreadProperties(Isolate& vm, Arguments args) {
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

}  // namespace tickvm::js::runtime
