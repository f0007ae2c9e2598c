#include "vm/builtins/array_elements.h"

#include <algorithm>

#include "vm/builtins/installer.h"
#include "vm/builtins/typed_array_elements.h"
#include "vm/heap/heap.h"
#include "vm/objects/names.h"
#include "vm/objects/own_property.h"
#include "vm/runtime/arguments.h"
#include "vm/runtime/call.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {
namespace {

constexpr uint64_t kArrayIndexCount = uint64_t{PropertyKey::kMaxIndex} + 1;
// A longer new array may well stay sparse, so its elements grow only as they are written.
constexpr uint64_t kMaxPreallocatedLength = 1 << 24;
// Far more than a call's arguments can be, as they must fit on the stack.
constexpr uint64_t kMaxListLength = 1 << 24;

// The value of an own data element however it is kept, or the hole if that is not quick to tell.
Value PeekElement(Isolate& vm, JSObject* object, uint64_t index) {
  if (const auto* const typed = Value(object).TryAs<JSTypedArray>()) {
    return index < typed->length ? LoadTypedElement(vm, typed, index) : Value::Hole();
  }
  if (index >= kArrayIndexCount) return Value::Hole();
  if (object->type >= CellType::kFirstExotic) return PeekMappedArgument(object, index);
  const OwnProperty own(object, PropertyKey::Index(index));
  return own.exists() && !own.Has(kAccessor) ? own.Read() : Value::Hole();
}

}  // namespace

Result<JSArray*> WithInitialLength(Isolate& vm, JSArray* array, double length) {
  if (!(length >= 0 && length <= kArrayIndexCount) || length != static_cast<uint32_t>(length)) {
    return ThrowRangeError(vm, "Invalid array length");
  }
  array->length = static_cast<uint32_t>(length);
  if (array->length != 0 && array->length <= kMaxPreallocatedLength &&
      vm.heap().CanAllocate(FixedArray::SizeFor(array->length))) {
    array->elements = FixedArray::New(vm, array->length);
  }
  return array;
}

Result<JSArray*> NewArrayOfLength(Isolate& vm, uint64_t length) {
  return WithInitialLength(vm, JSArray::New(vm), static_cast<double>(length));
}

Result<JSObject*> ArraySpeciesCreate(Isolate& vm, Handle<JSObject> original, uint64_t length) {
  Root<> constructor(vm);
  if (TRY(IsArray(vm, *original)) &&
      !HasDefaultSpecies(vm, *original, Intrinsic::kArrayConstructor)) {
    constructor = TRY(Get(vm, original, Name<"constructor">(vm)));
    if (constructor->IsObject()) {
      constructor = TRY(Get(vm, constructor, Name<"@@species">(vm)));
      if (constructor->IsNull()) constructor = Value::Undefined();
    }
  }
  if (constructor->IsUndefined()) return TRY(NewArrayOfLength(vm, length));
  return TRY(Construct(vm, constructor, {Value::Integer(length)})).As<JSObject>();
}

Result<void> CheckArrayLikeLength(Isolate& vm, uint64_t length) {
  if (length <= kMaxSafeInteger) return {};
  return ThrowTypeError(vm, "The length would exceed 2**53 - 1");
}

bool TryReserveDense(Isolate& vm, JSArray* array, uint64_t capacity) {
  if (capacity <= array->elements->length) return true;
  if (capacity > FixedArray::kMaxLength ||
      !vm.heap().CanGrowContainer(FixedArray::SizeFor(capacity))) {
    return false;
  }
  array->ReserveElements(capacity);
  return true;
}

Result<Value> GetElementIfPresent(Isolate& vm, Handle<JSObject> object, uint64_t index) {
  TRY(CheckInterrupts(vm));
  if (const Value value = PeekElement(vm, *object, index); !value.IsHole()) return value;
  if (HasOnlyOwnElements(vm, *object) && !object->shape()->has_sparse_elements &&
      index < kArrayIndexCount) {
    return Value::Hole();
  }
  const Root key(vm, KeyFromInteger(vm, index));
  if (!TRY(HasProperty(vm, object, key))) return Value::Hole();
  return Get(vm, object, key);
}

Result<Value> GetElementSlow(Isolate& vm, Handle<JSObject> object, uint64_t index) {
  TRY(CheckInterrupts(vm));
  if (const Value value = PeekElement(vm, *object, index); !value.IsHole()) return value;
  const Root key(vm, KeyFromInteger(vm, index));
  return Get(vm, object, key);
}

Result<void> SetElementSlow(Isolate& vm, Handle<JSObject> object, uint64_t index, Value value) {
  const Root rooted(vm, value);
  TRY(CheckInterrupts(vm));
  if (JSTypedArray::Matches(**object)) {
    return SetTypedElement(vm, object.Cast<JSTypedArray>(), index, rooted);
  }
  const Root key(vm, KeyFromInteger(vm, index));
  TRY(Set(vm, object, key, rooted));
  return {};
}

Result<void> CreateElementSlow(Isolate& vm, Handle<JSObject> object, uint64_t index, Value value) {
  const Root rooted(vm, value);
  TRY(CheckInterrupts(vm));
  JSArray* const array = AsDenseArray(*object);
  if (array != nullptr && index == array->length && TryReserveDense(vm, array, index + 1)) {
    array->Append(*rooted);
    return {};
  }
  const Root key(vm, KeyFromInteger(vm, index));
  TRY(CreateDataProperty(vm, object, key, rooted));
  return {};
}

Result<void> SetOrDeleteElement(Isolate& vm, Handle<JSObject> object, uint64_t index, Value value) {
  if (!value.IsHole()) return SetElement(vm, object, index, value);
  TRY(CheckInterrupts(vm));
  const Root key(vm, KeyFromInteger(vm, index));
  TRY(DeleteProperty(vm, object, key, OnFailure::kThrow));
  return {};
}

Result<void> SetLengthProperty(Isolate& vm, Handle<JSObject> object, uint64_t length) {
  const auto* const array = Value(*object).TryAs<JSArray>();
  if (array != nullptr && array->length == length && array->IsPlain()) return {};
  const Root value(vm, Value::Integer(length));
  TRY(Set(vm, object, Name<"length">(vm), value));
  return {};
}

Result<void> CreateListFromArrayLike(Isolate& vm, Handle<> object, RootedVector& list) {
  if (!object->IsObject())
    return ThrowTypeError(vm, "CreateListFromArrayLike called on non-object");
  const Handle<JSObject> source = object.Cast<JSObject>();
  const uint64_t length = TRY(LengthOfArrayLike(vm, source));
  if (length > kMaxListLength) return ThrowRangeError(vm, "Too many arguments in function call");
  list.reserve(list.size() + length);
  for (uint32_t i = 0; i < length; ++i) list.push_back(TRY(GetElement(vm, source, i)));
  return {};
}

Result<void> CopyElements(Isolate& vm, Handle<JSObject> source, uint64_t begin, uint64_t end,
                          Handle<JSObject> target, uint64_t to) {
  const JSArray* const dense_source = AsReadableArray(*source);
  JSArray* const dense_target = AsDenseArray(*target);
  if (dense_source != nullptr && end <= dense_source->length && dense_target != nullptr &&
      dense_target->length == to && TryReserveDense(vm, dense_target, to + end - begin)) {
    dense_target->elements->CopyIn(to, DenseValues(dense_source).subspan(begin, end - begin));
    dense_target->length += end - begin;
    return {};
  }
  ElementCursor cursor(vm, source, begin, end, Holes::kSkip);
  while (TRY(cursor.Next())) {
    TRY(CreateElement(vm, target, to + cursor.index() - begin, *cursor.value()));
  }
  return {};
}

Result<void> DeleteElements(Isolate& vm, Handle<JSObject> object, uint64_t begin, uint64_t end,
                            Direction direction) {
  if (begin >= end) return {};
  ElementCursor cursor(vm, object, begin, end, Holes::kSkip, direction);
  while (TRY(cursor.NextCandidate())) {
    TRY(SetOrDeleteElement(vm, object, cursor.index(), Value::Hole()));
  }
  return {};
}

Result<bool> ElementCursor::NextCandidate() {
  const uint64_t distance = TRY(DistanceToCandidate());
  if (distance > remaining_) return false;
  Advance(distance);
  return true;
}

Result<bool> ElementCursor::NextSlow() {
  if (holes_ == Holes::kVisitAsUndefined) {
    value_ = TRY(GetElementSlow(vm_, object_, index_));
    return true;
  }
  do {
    value_ = TRY(GetElementIfPresent(vm_, object_, index_));
    if (!value_->IsHole()) return true;
  } while (TRY(NextCandidate()));
  return false;
}

Result<uint64_t> ElementCursor::DistanceToCandidate() {
  const uint64_t dense_end = object_->elements->length;
  if (index_ < dense_end || index_ >= kArrayIndexCount || !HasOnlyOwnElements(vm_, *object_)) {
    return 1;
  }
  Shape* const shape = object_->shape();
  if (!shape->has_sparse_elements) {
    sparse_indices_.clear();
    sparse_shape_ = nullptr;
  } else if (shape != *sparse_shape_) {
    // Waiting until stepping has cost as much as listing will keeps the total linear.
    if (++holes_since_listing_ < shape->slot_count + dense_end) return 1;
    holes_since_listing_ = 0;
    RootedVector keys(vm_);
    TRY(OrdinaryOwnPropertyKeys(vm_, object_, keys));
    sparse_indices_.clear();
    for (const Value word : keys) {
      const PropertyKey key = PropertyKey::FromWord(word);
      if (key.IsIndex()) sparse_indices_.push_back(key.index());
    }
    sparse_shape_ = object_->shape();
    sparse_shape_->cached = true;
  }
  if (direction_ == Direction::kForward) {
    const auto above = std::upper_bound(sparse_indices_.begin(), sparse_indices_.end(), index_);
    return (above == sparse_indices_.end() ? kArrayIndexCount : *above) - index_;
  }
  const auto at = std::lower_bound(sparse_indices_.begin(), sparse_indices_.end(), index_);
  const uint64_t sparse_end = at == sparse_indices_.begin() ? 0 : at[-1] + uint64_t{1};
  return index_ + 1 - std::max(dense_end, sparse_end);
}

}  // namespace tickvm::js
