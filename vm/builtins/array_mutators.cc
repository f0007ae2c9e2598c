// The methods of arrays alone that add, remove or move elements. Each has a direct path for dense
// arrays, then the specification's steps for any other object.

#include <algorithm>
#include <cstdint>
#include <span>

#include "vm/builtins/array_like.h"
#include "vm/builtins/families.h"
#include "vm/objects/front_room.h"
#include "vm/runtime/conversions.h"

namespace tickvm::js {
namespace {

// Moving this many elements costs about as much as moving the front of their FixedArray.
constexpr uint64_t kShortMoveLength = 32;

void FillDense(JSArray* array, uint64_t begin, uint64_t end, Value value) {
  FixedArray* const elements = array->elements;
  if (value.IsCell()) {
    for (uint64_t i = begin; i < end; ++i) elements->at(i) = value;
  } else if (begin < end) {
    std::fill_n(elements->at(begin).slot(), end - begin, value);
  }
}

// Replaces `range` with `items`. False if the array cannot grow so far.
bool TrySpliceDense(Isolate& vm, JSArray* array, IndexRange range, std::span<const Value> items) {
  const uint64_t old_length = array->length;
  const uint64_t length = old_length - range.size() + items.size();
  const bool head_is_shorter = range.begin + kShortMoveLength < old_length - range.end;
  if (head_is_shorter && length < old_length) {
    array->elements->CopyIn(old_length - length, DenseValues(array).first(range.begin));
    DropFrontElements(array, old_length - length);
  } else if (head_is_shorter && length > old_length &&
             TryAddFrontElements(array, length - old_length)) {
    array->elements->CopyIn(0, array->elements->values().subspan(length - old_length, range.begin));
  } else if (length != old_length) {
    if (!TryReserveDense(vm, array, length)) return false;
    array->elements->CopyIn(range.begin + items.size(), DenseValues(array).subspan(range.end));
    FillDense(array, length, old_length, Value::Hole());
  }
  if (!items.empty()) array->elements->CopyIn(range.begin, items);
  array->length = length;
  if (length < old_length) array->ReleaseSpareElements();
  return true;
}

Result<void> MoveElements(Isolate& vm, Handle<JSObject> object, uint64_t from, uint64_t to,
                          uint64_t count, Direction direction) {
  for (uint64_t moved = 0; moved < count; ++moved) {
    const uint64_t i = direction == Direction::kForward ? moved : count - 1 - moved;
    TRY(SetOrDeleteElement(vm, object, to + i, TRY(GetElementIfPresent(vm, object, from + i))));
  }
  return {};
}

// An array whose length was assigned has no storage for its last holes, which makes moves slow.
void StoreHolesDensely(Isolate& vm, JSObject* object) {
  constexpr uint64_t kMaxLength = 1 << 20;
  auto* const array = Value(object).TryAs<JSArray>();
  if (array != nullptr && array->length > array->elements->length && array->length <= kMaxLength &&
      array->IsPlain()) {
    TryReserveDense(vm, array, array->length);
  }
}

// Replaces `range` with `items`, and gives the new length.
Result<Value> SpliceElements(Isolate& vm, const ArrayLike& self, IndexRange range,
                             HandleSpan items) {
  const uint64_t length = self.length() - range.size() + items.size();
  StoreHolesDensely(vm, *self.object());
  JSArray* const array = self.dense();
  if (array != nullptr && TrySpliceDense(vm, array, range, items.values())) {
    return Value::Integer(length);
  }
  TRY(CheckArrayLikeLength(vm, length));
  if (length != self.length()) {
    TRY(MoveElements(vm, self.object(), range.end, range.begin + items.size(),
                     self.length() - range.end,
                     length < self.length() ? Direction::kForward : Direction::kBackward));
    TRY(DeleteElements(vm, self.object(), length, self.length(), Direction::kBackward));
  }
  for (size_t i = 0; i < items.size(); ++i) {
    TRY(SetElement(vm, self.object(), range.begin + i, *items[i]));
  }
  TRY(SetLengthProperty(vm, self.object(), length));
  return Value::Integer(length);
}

Result<Value> ArrayLikePush(Isolate& vm, const ArrayLike& self, Arguments args) {
  return SpliceElements(vm, self, {self.length(), self.length()}, args);
}

Result<Value> ArrayPush(Isolate& vm, Arguments args) {
  JSArray* const array = AsDenseArray(*args.receiver());
  if (array == nullptr || !TryReserveDense(vm, array, array->length + args.size())) {
    return OnArray<ArrayLikePush>(vm, args);
  }
  for (const Value value : args.values()) array->elements->at(array->length++) = value;
  return Value::Integer(array->length);
}

Result<Value> ArrayUnshift(Isolate& vm, const ArrayLike& self, Arguments args) {
  return SpliceElements(vm, self, {0, 0}, args);
}

// `shift` and `pop`.
template <Direction from>
Result<Value> ArrayTakeEnd(Isolate& vm, const ArrayLike& self, Arguments) {
  if (self.length() == 0) {
    TRY(SetLengthProperty(vm, self.object(), 0));
    return Value::Undefined();
  }
  const uint64_t index = from == Direction::kForward ? 0 : self.length() - 1;
  const Root taken(vm, TRY(GetElement(vm, self.object(), index)));
  TRY(SpliceElements(vm, self, {index, index + 1}, {}));
  return *taken;
}

Result<Value> ArrayPop(Isolate& vm, Arguments args) {
  JSArray* const array = AsDenseArray(*args.receiver());
  if (array == nullptr) return OnArray<ArrayTakeEnd<Direction::kBackward>>(vm, args);
  if (array->length == 0) return Value::Undefined();
  const Value last = array->elements->get(--array->length);
  array->elements->at(array->length) = Value::Hole();
  array->ReleaseSpareElements();
  return HoleToUndefined(last);
}

// What splice and toSpliced are asked to remove.
Result<IndexRange> ToSplicedRange(Isolate& vm, Arguments args, uint64_t length) {
  const uint64_t begin = TRY(ToRelativeIndex(vm, args[0], length, 0));
  IndexRange range{begin, args.size() == 0 ? begin : length};
  if (args.size() > 1) {
    const double count = TRY(ToIntegerOrInfinity(vm, args[1]));
    range.end = begin + static_cast<uint64_t>(std::clamp<double>(count, 0, range.size()));
  }
  TRY(CheckArrayLikeLength(vm, length - range.size() + args.From(2).size()));
  return range;
}

Result<Value> ArraySplice(Isolate& vm, const ArrayLike& self, Arguments args) {
  const IndexRange range = TRY(ToSplicedRange(vm, args, self.length()));
  const Root removed(vm, TRY(SliceOfSpecies(vm, self, range)));
  TRY(SpliceElements(vm, self, range, args.From(2)));
  return *removed;
}

Result<Value> ArrayToSpliced(Isolate& vm, const ArrayLike& self, Arguments args) {
  const IndexRange range = TRY(ToSplicedRange(vm, args, self.length()));
  const HandleSpan items = args.From(2);
  const uint64_t items_end = range.begin + items.size();
  const Root result(vm, TRY(NewArrayOfLength(vm, items_end + self.length() - range.end)));
  for (uint64_t i = 0; i < result->length; ++i) {
    const uint64_t source = i < range.begin ? i : i - items_end + range.end;
    const Value value = i >= range.begin && i < items_end
                            ? *items[i - range.begin]
                            : TRY(GetElement(vm, self.object(), source));
    TRY(CreateElement(vm, result, i, value));
  }
  return *result;
}

Result<Value> ArrayCopyWithin(Isolate& vm, const ArrayLike& self, Arguments args) {
  const auto [to, from] = TRY(ToCopyWithinRanges(vm, args, self.length()));
  if (JSArray* const array = self.dense()) {
    array->elements->CopyIn(to, DenseValues(array).subspan(from.begin, from.size()));
  } else {
    const bool overlaps = from.begin < to && to < from.end;
    TRY(MoveElements(vm, self.object(), from.begin, to, from.size(),
                     overlaps ? Direction::kBackward : Direction::kForward));
  }
  return *self.object();
}

Result<Value> ArrayFill(Isolate& vm, const ArrayLike& self, Arguments args) {
  const IndexRange range = TRY(ToIndexRange(vm, args.From(1), self.length()));
  auto* const array = Value(*self.object()).TryAs<JSArray>();
  if (array != nullptr && array->IsPlain() && range.end <= array->length &&
      range.begin <= array->elements->length && TryReserveDense(vm, array, range.end)) {
    FillDense(array, range.begin, range.end, *args[0]);
    return array;
  }
  for (uint64_t i = range.begin; i < range.end; ++i)
    TRY(SetElement(vm, self.object(), i, *args[0]));
  return *self.object();
}

Result<Value> ArrayReverse(Isolate& vm, const ArrayLike& self, Arguments) {
  const Handle<JSObject> object = self.object();
  JSArray* const array = self.dense();
  for (uint64_t low = 0; low < self.length() / 2; ++low) {
    const uint64_t high = self.length() - 1 - low;
    if (array != nullptr) {
      const Value lower = array->elements->get(low);
      array->elements->at(low) = array->elements->get(high);
      array->elements->at(high) = lower;
      continue;
    }
    const Root lower(vm, TRY(GetElementIfPresent(vm, object, low)));
    const Value upper = TRY(GetElementIfPresent(vm, object, high));
    if (lower->IsHole() && upper.IsHole()) continue;
    TRY(SetOrDeleteElement(vm, object, low, upper));
    TRY(SetOrDeleteElement(vm, object, high, *lower));
  }
  return *object;
}

}  // namespace

void InstallArrayMutators(Isolate& vm) {
  ArrayLikeInstaller prototype(vm, ArrayFlavor::kArray);
  prototype.Method("copyWithin", 2, OnArray<ArrayCopyWithin>);
  prototype.Method("fill", 1, OnArray<ArrayFill>);
  prototype.Method("pop", 0, ArrayPop, InlineBuiltin::kArrayPop);
  prototype.Method("push", 1, ArrayPush, InlineBuiltin::kArrayPush);
  prototype.Method("reverse", 0, OnArray<ArrayReverse>);
  prototype.Method("shift", 0, OnArray<ArrayTakeEnd<Direction::kForward>>);
  prototype.Method("splice", 2, OnArray<ArraySplice>);
  prototype.Method("toSpliced", 2, OnArray<ArrayToSpliced>);
  prototype.Method("unshift", 1, OnArray<ArrayUnshift>);
}

}  // namespace tickvm::js
