// Reading and writing the elements of arrays and of objects used as arrays.
//
// Each operation is the specification's, for any index below 2^53, with the dense case inline.
// The others are safepoints, so a loop over them needs no CheckInterrupts() of its own. A value to
// store is passed raw, and rooted before anything can collect.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "vm/heap/isolate.h"
#include "vm/objects/array.h"

namespace tickvm::js {

// `[key, value]`.
inline JSArray* NewEntry(Isolate& vm, Value key, Value value) {
  const Value pair[] = {key, value};
  return JSArray::New(vm, pair);
}
// ArrayCreate: all holes, and a RangeError for a length that no array can have. Does not collect.
Result<JSArray*> NewArrayOfLength(Isolate& vm, uint64_t length);
// Gives a fresh array its length, with room for the elements unless they are very many.
Result<JSArray*> WithInitialLength(Isolate& vm, JSArray* array, double length);
Result<JSObject*> ArraySpeciesCreate(Isolate& vm, Handle<JSObject> original, uint64_t length);
// A TypeError past 2^53 - 1.
Result<void> CheckArrayLikeLength(Isolate& vm, uint64_t length);
// Makes room for this many dense elements, unless that is more than the heap allows.
bool TryReserveDense(Isolate& vm, JSArray* array, uint64_t capacity);

// HasProperty, then Get: the hole if there is no such element.
Result<Value> GetElementIfPresent(Isolate& vm, Handle<JSObject> object, uint64_t index);
Result<Value> GetElementSlow(Isolate& vm, Handle<JSObject> object, uint64_t index);
Result<void> SetElementSlow(Isolate& vm, Handle<JSObject> object, uint64_t index, Value value);
Result<void> CreateElementSlow(Isolate& vm, Handle<JSObject> object, uint64_t index, Value value);
// Deletes the element if `value` is the hole.
Result<void> SetOrDeleteElement(Isolate& vm, Handle<JSObject> object, uint64_t index, Value value);
Result<void> SetLengthProperty(Isolate& vm, Handle<JSObject> object, uint64_t length);

inline Result<Value> GetElement(Isolate& vm, Handle<JSObject> object, uint64_t index) {
  const Value value = object->DenseElement(index);
  return value.IsHole() ? GetElementSlow(vm, object, index) : value;
}

inline Result<void> SetElement(Isolate& vm, Handle<JSObject> object, uint64_t index, Value value) {
  if (object->DenseElement(index).IsHole() || (object->flags & JSObject::kFrozen) != 0) {
    return SetElementSlow(vm, object, index, value);
  }
  object->elements->at(index) = value;
  return {};
}

// CreateDataPropertyOrThrow.
inline Result<void> CreateElement(Isolate& vm, Handle<JSObject> object, uint64_t index,
                                  Value value) {
  if (object->type != CellType::kArray || (object->flags & JSObject::kGuardedElements) != 0 ||
      index >= object->elements->length) {
    return CreateElementSlow(vm, object, index, value);
  }
  auto* const array = static_cast<JSArray*>(*object);
  array->elements->at(index) = value;
  if (index >= array->length) array->length = index + 1;
  return {};
}

// Appends all the elements to `list`.
Result<void> CreateListFromArrayLike(Isolate& vm, Handle<> object, RootedVector& list);

enum class Direction : int8_t { kForward = 1, kBackward = -1 };
enum class Holes : bool { kSkip, kVisitAsUndefined };

// Whether an index that the object itself lacks is absent, with no script the wiser.
inline bool HasOnlyOwnElements(Isolate& vm, const JSObject* object) {
  return object->type < CellType::kFirstExotic && !vm.prototypes_have_elements;
}

// Creates in `target`, from index `to` on, the elements that `source` has in [begin, end).
Result<void> CopyElements(Isolate& vm, Handle<JSObject> source, uint64_t begin, uint64_t end,
                          Handle<JSObject> target, uint64_t to);
// Deletes [begin, end), in time for the elements that exist.
Result<void> DeleteElements(Isolate& vm, Handle<JSObject> object, uint64_t begin, uint64_t end,
                            Direction direction);

// Visits the elements in [begin, end), seeing whatever scripts do to the object meanwhile.
// Skipping holes takes time for the elements that exist, not for the length.
class ElementCursor {
 public:
  ElementCursor(Isolate& vm, Handle<JSObject> object, uint64_t begin, uint64_t end, Holes holes,
                Direction direction = Direction::kForward)
      : vm_(vm),
        object_(object),
        value_(vm),
        sparse_shape_(vm),
        index_(direction == Direction::kForward ? begin - 1 : end),
        remaining_(end > begin ? end - begin : 0),
        direction_(direction),
        holes_(holes) {}

  // Moves to the next element, if there is one.
  Result<bool> Next() {
    if (remaining_ == 0) return false;
    Advance(1);
    value_ = object_->DenseElement(index_);
    return value_->IsHole() ? NextSlow() : true;
  }
  // Moves to the next index that may hold an element, without reading it.
  Result<bool> NextCandidate();
  uint64_t index() const { return index_; }
  Value boxed_index() const { return Value::Integer(static_cast<int64_t>(index_)); }
  Handle<> value() const { return value_; }

 private:
  void Advance(uint64_t count) {
    index_ += count * static_cast<uint64_t>(direction_);
    remaining_ -= count;
  }
  Result<bool> NextSlow();
  Result<uint64_t> DistanceToCandidate();

  Isolate& vm_;
  Handle<JSObject> object_;
  Root<> value_;
  // While the object has this shape, `sparse_indices_` lists, in order, all that are not dense.
  Root<Shape> sparse_shape_;
  std::vector<uint32_t> sparse_indices_;
  uint64_t holes_since_listing_ = 0;
  uint64_t index_;
  uint64_t remaining_;
  Direction direction_;
  Holes holes_;
};

}  // namespace tickvm::js
