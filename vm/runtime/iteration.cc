#include "vm/runtime/iteration.h"

#include "vm/caches/property_watch.h"
#include "vm/objects/array.h"
#include "vm/objects/names.h"
#include "vm/runtime/call.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/language.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {
namespace {

struct IteratorResultShape : Extension {
  explicit IteratorResultShape(Isolate& vm)
      : shape(Shape::Initial(vm, CellType::kObject, sizeof(JSObject),
                             *vm.intrinsic(Intrinsic::kObjectPrototype), 2)
                  ->WithProperty(Name<"value">(vm), kDefaultAttributes)
                  ->WithProperty(Name<"done">(vm), kDefaultAttributes)) {}
  void Trace(Tracer& tracer) override { tracer.VisitPinned(shape); }

  Shape* const shape;
};

struct ArrayIteratorShape : Extension {
  explicit ArrayIteratorShape(Isolate& vm)
      : shape(Shape::Initial(vm, JSArrayIterator::kType, sizeof(JSArrayIterator),
                             *vm.intrinsic(Intrinsic::kArrayIteratorPrototype), 0)) {}
  void Trace(Tracer& tracer) override { tracer.VisitPinned(shape); }

  Shape* const shape;
};

// The properties through which a script can observe the iteration of an array.
class ArrayIterationProtocol : public Extension {
 public:
  explicit ArrayIterationProtocol(Isolate& vm)
      : guard_(static_cast<Guard*>(FixedArray::NewPinned(vm, sizeof(CacheEntry) / kWordSize))) {}
  void Trace(Tracer& tracer) override { tracer.VisitPinned(guard_); }

  bool IsIntact(Isolate& vm) { return !guard_->entry.payload->IsHole() || Check(vm); }
  FixedArray* guard() const { return guard_; }

 private:
  // The entry's payload lies where a context has its first slot.
  struct Guard : FixedArray {
    CacheEntry entry;
  };
  static_assert(offsetof(CacheEntry, payload) == kContextFirstSlotIndex * kWordSize);

  bool Check(Isolate& vm) {
    using enum Intrinsic;
    const auto confirm = [&](Intrinsic holder, PropertyKey key, Value usual) {
      return PeekProperty(vm, *vm.intrinsic(holder), key) == usual &&
             WatchProperty(*vm.intrinsic(holder), key, guard_->entry);
    };
    const bool intact =
        confirm(kArrayPrototype, Name<"@@iterator">(vm), *vm.intrinsic(kArrayValues)) &&
        confirm(kArrayIteratorPrototype, Name<"next">(vm), *vm.intrinsic(kArrayIteratorNext)) &&
        confirm(kArrayIteratorPrototype, Name<"return">(vm), Value::Undefined());
    if (intact) guard_->entry.payload = *vm.intrinsic(kArrayValues);
    return intact;
  }

  Guard* const guard_;
};

// The iterator that an iteration by index has done without.
JSArrayIterator* IteratorAtIndex(Isolate& vm, Value object, Value index) {
  JSArrayIterator* const iterator =
      NewArrayIterator(vm, object.As<JSObject>(), IterationKind::kValues);
  iterator->next_index = static_cast<uint64_t>(index.AsNumber());
  return iterator;
}

Value NewBadIteratorResultError(Isolate& vm, Value result) {
  return NewError(vm, ErrorType::kTypeError,
                  "Iterator result " + Describe(vm, result) + " is not an object");
}

Thrown ThrowBadIteratorResult(Isolate& vm, Value result) {
  return vm.Throw(NewBadIteratorResultError(vm, result));
}

// What `return` gave, or the hole if the iterator has no such method.
Result<Value> CallIteratorReturn(Isolate& vm, Handle<> iterator) {
  const Root method(vm, TRY(GetMethod(vm, iterator, Name<"return">(vm))));
  if (method->IsUndefined()) return Value::Hole();
  return Call(vm, method, *iterator);
}

Thrown ThrowNotIterable(Isolate& vm, Value value) {
  return ThrowTypeError(vm, Describe(vm, value), " is not iterable");
}

Result<JSObject*> GetIteratorFromMethod(Isolate& vm, Handle<> iterable, Handle<> method) {
  if (!IsCallable(*method)) return ThrowNotIterable(vm, *iterable);
  const Value iterator = TRY(Call(vm, method, *iterable));
  if (iterator.IsObject()) return iterator.As<JSObject>();
  return ThrowTypeError(vm, "Result of the Symbol.iterator method is not an object");
}

Result<void> DrainIterator(Isolate& vm, JSObject* fresh_iterator,
                           absl::FunctionRef<Result<void>(Handle<>)> visit) {
  const Root iterator(vm, fresh_iterator);
  const Root next(vm, TRY(Get(vm, iterator, Name<"next">(vm))));
  Root<> value(vm);
  while (true) {
    TRY(CheckInterrupts(vm));
    value = TRY(IteratorStep(vm, iterator, next));
    if (value->IsHole()) return {};
    if (!visit(value).ok()) return IteratorCloseAndRethrow(vm, iterator);
  }
}

}  // namespace

JSObject* NewIteratorResult(Isolate& vm, Value value, bool done) {
  JSObject* const result = JSObject::New(vm, vm.extension<IteratorResultShape>().shape);
  result->SlotAt(0) = value;
  result->SlotAt(1) = Value::Boolean(done);
  return result;
}

bool IteratesAsPlainArray(Isolate& vm, Value value) {
  auto* const array = value.TryAs<JSArray>();
  if (array == nullptr || !array->IsPlainToRead()) return false;
  return vm.extension<ArrayIterationProtocol>().IsIntact(vm) &&
         (array->HasUsualProperties() || PeekProperty(vm, array, Name<"@@iterator">(vm)) ==
                                             *vm.intrinsic(Intrinsic::kArrayValues));
}

JSArrayIterator* NewArrayIterator(Isolate& vm, JSObject* target, IterationKind kind) {
  auto* const iterator =
      static_cast<JSArrayIterator*>(JSObject::New(vm, vm.extension<ArrayIteratorShape>().shape));
  iterator->target = target;
  iterator->kind = kind;
  return iterator;
}

FixedArray* RenewArrayIterationGuard(Isolate& vm) {
  ArrayIterationProtocol& protocol = vm.extension<ArrayIterationProtocol>();
  protocol.IsIntact(vm);
  return protocol.guard();
}

Result<Value> runtime::IsWrittenInScript(Isolate&, Arguments args) {
  const auto* const function = args[0]->TryAs<JSFunction>();
  return Value::Boolean(function != nullptr && !function->info->IsNative());
}

Result<Value> runtime::NewBadResultError(Isolate& vm, Arguments args) {
  return NewBadIteratorResultError(vm, *args[0]);
}

Result<Value> runtime::CreateIteratorAtIndex(Isolate& vm, Arguments args) {
  return IteratorAtIndex(vm, *args[0], *args[1]);
}

Result<Value> StepByIndex(Isolate& vm, Handle<> object, Value index) {
  return IteratorStep(vm, Root(vm, IteratorAtIndex(vm, *object, index)),
                      vm.intrinsic(Intrinsic::kArrayIteratorNext));
}

Result<JSObject*> GetIterator(Isolate& vm, Handle<> iterable) {
  if (iterable->IsNullish()) return ThrowNotIterable(vm, *iterable);
  const Root method(vm, TRY(Get(vm, iterable, Name<"@@iterator">(vm))));
  return GetIteratorFromMethod(vm, iterable, method);
}

Result<Value> IteratorStep(Isolate& vm, Handle<> iterator, Handle<> next) {
  if (const auto* const function = next->TryAs<JSFunction>()) {
    if (const IteratorStepFunction step = function->info->iterator_step) return step(vm, iterator);
  }
  const Root result(vm, TRY(Call(vm, next, *iterator)));
  if (!result->IsObject()) return ThrowBadIteratorResult(vm, *result);
  return ValueOfIteratorResult(vm, result.Cast<JSObject>());
}

Result<Value> ValueOfIteratorResult(Isolate& vm, Handle<JSObject> result) {
  if (result->shape() == vm.extension<IteratorResultShape>().shape) {
    return ToBoolean(*result->SlotAt(1)) ? Value::Hole() : *result->SlotAt(0);
  }
  if (ToBoolean(TRY(Get(vm, result, Name<"done">(vm))))) return Value::Hole();
  return Get(vm, result, Name<"value">(vm));
}

Result<void> IteratorClose(Isolate& vm, Handle<> iterator) {
  const Value result = TRY(CallIteratorReturn(vm, iterator));
  if (result.IsHole() || result.IsObject()) return {};
  return ThrowBadIteratorResult(vm, result);
}

Thrown IteratorCloseAndRethrow(Isolate& vm, Handle<> iterator) {
  const Root exception(vm, TRY(vm.Catch()));
  if (!CallIteratorReturn(vm, iterator).ok()) TRY(vm.Catch());
  return vm.Throw(*exception);
}

Result<void> ForEachIterated(Isolate& vm, Handle<> iterable,
                             absl::FunctionRef<Result<void>(Handle<>)> visit) {
  return DrainIterator(vm, TRY(GetIterator(vm, iterable)), visit);
}

Result<void> ForEachIterated(Isolate& vm, Handle<> iterable, Handle<> method,
                             absl::FunctionRef<Result<void>(Handle<>)> visit) {
  return DrainIterator(vm, TRY(GetIteratorFromMethod(vm, iterable, method)), visit);
}

}  // namespace tickvm::js
