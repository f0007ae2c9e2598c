// The methods of arrays and typed arrays that call a function for each element.

#include "vm/builtins/array_like.h"
#include "vm/builtins/receiver.h"
#include "vm/runtime/call.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/errors.h"

namespace tickvm::js {
namespace {

// Moves the cursor to the next element for which the callback's answer is `wanted`.
Result<bool> SeekElement(Isolate& vm, const ArrayLike& self, Arguments args, ElementCursor& cursor,
                         bool wanted) {
  while (TRY(cursor.Next())) {
    if (ToBoolean(TRY(CallOnElement(vm, self, args, cursor))) == wanted) return true;
  }
  return false;
}

Result<Value> ArrayLikeForEach(Isolate& vm, const ArrayLike& self, Arguments args) {
  TRY(RequireCallable(vm, *args[0]));
  ElementCursor cursor = self.Elements(self.holes());
  while (TRY(cursor.Next())) TRY(CallOnElement(vm, self, args, cursor));
  return Value::Undefined();
}

// `some` ends at a true answer, and `every` at a false one.
template <bool decisive>
Result<Value> ArrayLikeQuantify(Isolate& vm, const ArrayLike& self, Arguments args) {
  TRY(RequireCallable(vm, *args[0]));
  ElementCursor cursor = self.Elements(self.holes());
  return Value::Boolean(TRY(SeekElement(vm, self, args, cursor, decisive)) == decisive);
}

template <Direction direction, IterationKind result>
Result<Value> ArrayLikeFind(Isolate& vm, const ArrayLike& self, Arguments args) {
  TRY(RequireCallable(vm, *args[0]));
  ElementCursor cursor = self.Elements(Holes::kVisitAsUndefined, direction);
  const bool found = TRY(SeekElement(vm, self, args, cursor, true));
  if (result == IterationKind::kKeys) return found ? cursor.boxed_index() : Value::Int32(-1);
  return found ? *cursor.value() : Value::Undefined();
}

Result<Value> ArrayLikeMap(Isolate& vm, const ArrayLike& self, Arguments args) {
  TRY(RequireCallable(vm, *args[0]));
  const Root result(vm, TRY(self.NewOfSpecies(self.length())));
  ElementCursor cursor = self.Elements(self.holes());
  while (TRY(cursor.Next())) {
    TRY(self.Initialize(result, cursor.index(), TRY(CallOnElement(vm, self, args, cursor))));
  }
  return *result;
}

Result<Value> ArrayLikeFilter(Isolate& vm, const ArrayLike& self, Arguments args) {
  TRY(RequireCallable(vm, *args[0]));
  // A typed array cannot grow, so its elements first gather in an array.
  const Root<JSObject> kept(vm, self.typed() ? JSArray::New(vm) : TRY(self.NewOfSpecies(0)));
  uint64_t count = 0;
  ElementCursor cursor = self.Elements(self.holes());
  while (TRY(SeekElement(vm, self, args, cursor, true))) {
    TRY(CreateElement(vm, kept, count++, *cursor.value()));
  }
  if (!self.typed()) return *kept;
  const Root result(vm, TRY(self.NewOfSpecies(count)));
  for (uint64_t i = 0; i < count; ++i) TRY(SetElement(vm, result, i, TRY(GetElement(vm, kept, i))));
  return *result;
}

template <Direction direction>
Result<Value> ArrayLikeReduce(Isolate& vm, const ArrayLike& self, Arguments args) {
  TRY(RequireCallable(vm, *args[0]));
  ElementCursor cursor = self.Elements(self.holes(), direction);
  Root total(vm, *args[1]);
  if (args.size() < 2) {
    if (!TRY(cursor.Next()))
      return ThrowTypeError(vm, "Reduce of empty array with no initial value");
    total = *cursor.value();
  }
  while (TRY(cursor.Next())) {
    TRY(CheckInterrupts(vm));
    total = TRY(Call(vm, args[0], Value::Undefined(),
                     {*total, *cursor.value(), cursor.boxed_index(), *self.object()}));
  }
  return *total;
}

}  // namespace

void ArrayLikeInstaller::CallbackMethods() {
  using enum Direction;
  using enum InlineBuiltin;
  Shared<ArrayLikeQuantify<false>>("every", 1, kArrayEvery);
  Shared<ArrayLikeFilter>("filter", 1, kArrayFilter);
  Shared<ArrayLikeFind<kForward, IterationKind::kValues>>("find", 1, kArrayFind);
  Shared<ArrayLikeFind<kForward, IterationKind::kKeys>>("findIndex", 1, kArrayFindIndex);
  Shared<ArrayLikeFind<kBackward, IterationKind::kValues>>("findLast", 1);
  Shared<ArrayLikeFind<kBackward, IterationKind::kKeys>>("findLastIndex", 1);
  Shared<ArrayLikeForEach>("forEach", 1, kArrayForEach);
  Shared<ArrayLikeMap>("map", 1, kArrayMap);
  Shared<ArrayLikeReduce<kForward>>("reduce", 1, kArrayReduce);
  Shared<ArrayLikeReduce<kBackward>>("reduceRight", 1);
  Shared<ArrayLikeQuantify<true>>("some", 1, kArraySome);
}

}  // namespace tickvm::js
