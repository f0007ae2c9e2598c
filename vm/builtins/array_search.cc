// indexOf, lastIndexOf and includes, for arrays and typed arrays.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>

#include "vm/builtins/array_like.h"
#include "vm/builtins/typed_array_elements.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/operators.h"

namespace tickvm::js {
namespace {

constexpr int64_t kNoSuchElement = -1;
constexpr uint32_t kLongNeedleLength = 256;

struct ElementSearch {
  template <typename T, typename Matches>
  int64_t Scan(const T* elements, Matches matches) const {
    if (direction == Direction::kForward) {
      const T* const found = std::find_if(elements + begin, elements + end, matches);
      return found == elements + end ? kNoSuchElement : found - elements;
    }
    for (uint64_t i = end; i-- > begin;) {
      if (matches(elements[i])) return static_cast<int64_t>(i);
    }
    return kNoSuchElement;
  }

  // The needle is neither NaN nor undefined, so both equalities agree and holes never match.
  int64_t InDense(const Value* elements, Value needle) const {
    if (needle.IsNumber()) {
      const double number = needle.AsNumber();
      // Both boxings of the number; for zero, both signs of the double too.
      const Value compact = Value::Number(number == 0 ? 0 : number);
      const Value wide = Value::Double(number);
      const Value other_zero = Value::Double(number == 0 ? -number : number);
      return Scan(elements, [=](Value v) { return v == compact || v == wide || v == other_zero; });
    }
    if (String* const string = needle.TryAs<String>()) {
      return Scan(elements, [=](Value v) {
        return v == needle || (v.IsString() && v.As<String>()->length == string->length &&
                               string->Equals(v.As<String>()));
      });
    }
    if (needle.IsBigInt()) return Scan(elements, [=](Value v) { return StrictEquals(v, needle); });
    return Scan(elements, [=](Value v) { return v == needle; });
  }

  int64_t InTypedArray(const JSTypedArray* array, double number) const {
    return VisitElementType(array->type, [&]<typename T>(T) {
      const T needle = ElementFromDouble<T>(number);
      if (kIsBigIntElement<T> || static_cast<double>(needle) != number) return kNoSuchElement;
      return Scan(TypedElements<T>(array).data(), [=](T element) { return element == needle; });
    });
  }

  Result<int64_t> In(Isolate& vm, const ArrayLike& self, Handle<> needle) const {
    if (begin >= end) return kNoSuchElement;
    const bool is_nan = needle->IsDouble() && std::isnan(needle->AsDouble());
    // Comparing long strings takes time and flattens ropes, so it needs safepoints.
    const bool is_long = needle->IsString() && needle->As<String>()->length > kLongNeedleLength;
    if (!is_nan && !is_long && !needle->IsUndefined()) {
      if (const JSArray* const array = self.readable()) {
        return InDense(DenseValues(array).data(), *needle);
      }
      if (self.typed() && needle->IsNumber() && end <= self.typed_array()->length) {
        return InTypedArray(*self.typed_array(), needle->AsNumber());
      }
    }
    const bool reads_holes =
        same_value_zero && (needle->IsUndefined() || !HasOnlyOwnElements(vm, *self.object()));
    ElementCursor cursor(vm, self.object(), begin, end,
                         reads_holes ? Holes::kVisitAsUndefined : Holes::kSkip, direction);
    while (TRY(cursor.Next())) {
      TRY(CheckInterrupts(vm));
      if ((same_value_zero ? SameValueZero : StrictEquals)(*cursor.value(), *needle)) {
        return static_cast<int64_t>(cursor.index());
      }
    }
    return kNoSuchElement;
  }

  uint64_t begin;
  uint64_t end;
  Direction direction;
  // As `includes` compares, which also takes a hole for undefined.
  bool same_value_zero;
};

Result<int64_t> SearchForward(Isolate& vm, const ArrayLike& self, Arguments args,
                              bool same_value_zero) {
  if (self.length() == 0) return kNoSuchElement;
  const uint64_t begin = args.size() < 2 ? 0 : TRY(ToRelativeIndex(vm, args[1], self.length(), 0));
  return ElementSearch{begin, self.length(), Direction::kForward, same_value_zero}.In(vm, self,
                                                                                      args[0]);
}

Result<Value> ArrayLikeIndexOf(Isolate& vm, const ArrayLike& self, Arguments args) {
  return Value::Integer(TRY(SearchForward(vm, self, args, false)));
}

Result<Value> ArrayLikeIncludes(Isolate& vm, const ArrayLike& self, Arguments args) {
  return Value::Boolean(TRY(SearchForward(vm, self, args, true)) != kNoSuchElement);
}

Result<Value> ArrayLikeLastIndexOf(Isolate& vm, const ArrayLike& self, Arguments args) {
  uint64_t end = self.length();
  if (end != 0 && args.size() > 1) {
    const auto length = static_cast<double>(end);
    const double last = TRY(ToIntegerOrInfinity(vm, args[1]));
    end = static_cast<uint64_t>(std::clamp((last < 0 ? last + length : last) + 1, 0.0, length));
  }
  return Value::Integer(
      TRY(ElementSearch{0, end, Direction::kBackward, false}.In(vm, self, args[0])));
}

}  // namespace

void ArrayLikeInstaller::SearchMethods() {
  Shared<ArrayLikeIncludes>("includes", 1);
  Shared<ArrayLikeIndexOf>("indexOf", 1);
  Shared<ArrayLikeLastIndexOf>("lastIndexOf", 1);
}

}  // namespace tickvm::js
