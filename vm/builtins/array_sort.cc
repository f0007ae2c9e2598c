// sort and toSorted, for arrays and typed arrays.

#include <algorithm>
#include <cstdint>
#include <vector>

#include "vm/builtins/array_like.h"
#include "vm/builtins/merge_sort.h"
#include "vm/builtins/numeric_sort.h"
#include "vm/builtins/typed_array_elements.h"
#include "vm/heap/heap.h"
#include "vm/runtime/call.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/errors.h"

namespace tickvm::js {
namespace {

template <typename Less>
Result<void> SortValues(Isolate& vm, RootedVector& values, Less less) {
  RootedVector scratch(vm);
  scratch.resize(values.size() / 2);
  return MergeSorter(scratch.data(), less).Sort(values);
}

Result<void> SortByComparator(Isolate& vm, RootedVector& values, Handle<> comparator) {
  return SortValues(vm, values, [&](const Value& later, const Value& earlier) -> Result<bool> {
    TRY(CheckInterrupts(vm));
    const Value order = TRY(Call(vm, comparator, Value::Undefined(), {later, earlier}));
    if (order.IsInt32()) return order.AsInt32() < 0;
    const Root rooted(vm, order);
    return TRY(ToNumber(vm, rooted)) < 0;
  });
}

// Converts each value once, not once for each comparison.
Result<void> SortByText(Isolate& vm, RootedVector& values) {
  struct Item {
    // The first code units, which decide most comparisons without touching the strings.
    uint64_t prefix;
    uint32_t position;
  };
  constexpr uint32_t kPrefixUnits = sizeof(uint64_t) / sizeof(char16_t);
  const size_t count = values.size();
  RootedVector texts(vm);
  texts.reserve(count);
  std::vector<Item> items(count + count / 2);
  for (uint32_t i = 0; i < count; ++i) {
    TRY(CheckInterrupts(vm));
    String* const text = TRY(ToString(vm, values.handles()[i]));
    texts.push_back(text);
    const StringView view = text->View();
    for (uint32_t unit = 0; unit < kPrefixUnits; ++unit) {
      items[i].prefix = items[i].prefix << 16 | (unit < view.length ? view[unit] : 0);
    }
    items[i].position = i;
  }
  const auto less = [&](const Item& later, const Item& earlier) -> Result<bool> {
    TRY(CheckInterrupts(vm));
    if (later.prefix != earlier.prefix) return later.prefix < earlier.prefix;
    return texts[later.position].As<String>()->Compare(texts[earlier.position].As<String>()) < 0;
  };
  TRY(MergeSorter(items.data() + count, less).Sort({items.data(), count}));
  for (size_t i = 0; i < count; ++i) texts[i] = values[items[i].position];
  values.swap(texts);
  return {};
}

enum class SortInto : bool { kReceiver, kCopy };

Result<Value> SortArrayLike(Isolate& vm, const ArrayLike& self, Handle<> comparator,
                            SortInto into) {
  const bool in_place = into == SortInto::kReceiver;
  const Root result(vm, in_place ? *self.object() : TRY(self.NewOfSameType(self.length())));
  if (self.typed() && comparator->IsUndefined()) {
    auto* const array = static_cast<JSTypedArray*>(*result);
    if (!in_place) CopyTypedElements(array, 0, *self.typed_array());
    TRY(VisitElementType(
        array->type, [&]<typename T>(T) { return SortNumerically(vm, TypedElements<T>(array)); }));
    return *result;
  }

  RootedVector values(vm);
  values.reserve(std::min(self.length(), self.object()->elements->length));
  uint64_t undefined_count = 0;
  ElementCursor cursor = self.Elements(in_place ? self.holes() : Holes::kVisitAsUndefined);
  while (TRY(cursor.Next())) {
    if (cursor.value()->IsUndefined()) {
      ++undefined_count;
    } else if (values.size() < FixedArray::kMaxLength &&
               vm.heap().CanAllocate(FixedArray::SizeFor(values.size()))) {
      values.push_back(*cursor.value());
    } else {
      return ThrowRangeError(vm, "Too many elements to sort");
    }
  }
  if (values.size() > 1) {
    TRY(comparator->IsUndefined() ? SortByText(vm, values)
                                  : SortByComparator(vm, values, comparator));
  }

  const uint64_t present = values.size() + undefined_count;
  for (uint64_t i = 0; i < present; ++i) {
    const Value value = *values.handles()[i];
    TRY(in_place ? SetElement(vm, result, i, value) : self.Initialize(result, i, value));
  }
  TRY(DeleteElements(vm, result, present, self.length(), Direction::kForward));
  return *result;
}

template <ArrayFlavor flavor, SortInto into>
Result<Value> ArrayLikeSort(Isolate& vm, Arguments args) {
  if (!args[0]->IsUndefined() && !IsCallable(*args[0])) {
    return ThrowTypeError(vm, "The comparison function must be either a function or undefined");
  }
  ArrayLike self(vm, flavor);
  TRY(self.Open(args));
  return SortArrayLike(vm, self, args[0], into);
}

}  // namespace

void ArrayLikeInstaller::SortMethods() {
  using enum ArrayFlavor;
  Either("sort", 1, ArrayLikeSort<kArray, SortInto::kReceiver>,
         ArrayLikeSort<kTypedArray, SortInto::kReceiver>);
  Either("toSorted", 1, ArrayLikeSort<kArray, SortInto::kCopy>,
         ArrayLikeSort<kTypedArray, SortInto::kCopy>);
}

}  // namespace tickvm::js
