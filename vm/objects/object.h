// The layout of a JavaScript object, and access to its storage. Nothing here collects or looks
// at prototypes; the language's operations are in vm/runtime/properties.h.
//
//   | header | overflow | elements | the subclass's fields | inline slots |
//
// An object's dense elements all have the same attributes: the default ones until it is sealed or
// frozen. Any other index key, and one too far beyond the rest, is a property like a named one.
// Dense elements past an array's length, unused slots and absent elements are holes.
#pragma once

#include <cstdint>
#include <span>

#include "vm/heap/field.h"
#include "vm/heap/fixed_array.h"
#include "vm/objects/shape.h"

namespace tickvm::js {

struct JSObject : Cell {
  enum Flags : uint8_t {
    // Filling a hole takes the full algorithm: the object is exotic, not extensible, sparse, a
    // prototype, or an array whose length is read-only.
    kGuardedElements = 1 << 0,
    kCallable = 1 << 1,
    kConstructor = 1 << 2,
    // RestrictProperties() has sealed it, or frozen it too. Whatever overwrites a dense element
    // must test kFrozen, or else kGuardedElements, which both imply.
    kSealed = 1 << 3,
    kFrozen = 1 << 4,
  };
  static bool Matches(const Cell& cell) { return cell.type >= CellType::kFirstObject; }

  // All fields and slots are holes. There is overflow room for the shape's properties.
  static JSObject* New(Isolate& vm, Shape* shape);
  // `{}`.
  static JSObject* NewPlain(Isolate& vm);
  // Its slots are all in a pinned overflow array.
  static JSObject* NewGlobal(Isolate& vm, JSObject* prototype);

  JSObject* prototype() const { return shape()->prototype; }
  Field<Value>& SlotAt(uint32_t slot) {
    const Shape* const layout = shape();
    if (slot >= layout->inline_capacity) return overflow->at(slot - layout->inline_capacity);
    auto* const inline_slots = reinterpret_cast<std::byte*>(this) + layout->fields_size;
    return reinterpret_cast<Field<Value>*>(inline_slots)[slot];
  }
  // The hole if there is no such dense element.
  Value DenseElement(uint64_t index) const {
    return index < elements->length ? elements->get(index) : Value::Hole();
  }

  Attributes dense_attributes() const {
    if ((flags & kSealed) == 0) return kDefaultAttributes;
    return (flags & kFrozen) != 0 ? kEnumerable : kEnumerable | kWritable;
  }

  // Adds or replaces an own property without any check. For objects that the caller has made.
  void Put(PropertyKey key, Value value, Attributes attributes = kDefaultAttributes);
  // Either function may be undefined.
  void PutAccessor(PropertyKey key, Value getter, Value setter, Attributes attributes);
  // Grows the overflow array, geometrically, to hold this many slots in all.
  void ReserveSlots(uint32_t slot_count);
  // Puts `values` in the first slots, with an overflow array no larger than they need.
  void ReplaceSlots(std::span<const Value> values);
  // Grows the dense elements, geometrically, to at least this capacity.
  void ReserveElements(uint32_t capacity);
  // Gives the object a shape of its own, which may then be changed in place.
  Shape* MakeShapeUnique();
  // What an object must go through before any other inherits from it.
  void MakePrototype();
  // Stable across moves.
  uint32_t IdentityHash();

  Field<FixedArray> overflow;
  Field<FixedArray> elements;
};

// The base of each subclass T with a single CellType.
template <CellType type_of_cell>
struct ObjectOfType : JSObject {
  static constexpr CellType kType = type_of_cell;
  static bool Matches(const Cell& cell) { return cell.type == kType; }
};

template <typename T>
T* NewObject(Isolate& vm, JSObject* prototype, CellType type = T::kType) {
  return static_cast<T*>(JSObject::New(vm, Shape::Initial(vm, type, sizeof(T), prototype, 0)));
}

// Completes the shapes in IsolateData, once the intrinsic prototypes exist.
void InitializeBasicShapes(Isolate& vm);

using PlainObject = ObjectOfType<CellType::kObject>;

// What `new Number(1)` and its four siblings make.
struct JSPrimitiveWrapper : JSObject {
  Field<Value> primitive;
};

struct AccessorPair : Cell {
  static bool Matches(const Cell& cell) { return cell.type == CellType::kAccessorPair; }

  static AccessorPair* New(Isolate& vm, Value getter, Value setter);

  // Each is a function or undefined. A pair is replaced, never changed.
  Field<Value> getter;
  Field<Value> setter;
};

inline bool IsCallable(Value value) {
  return value.IsObject() && (value.AsCell()->flags & JSObject::kCallable) != 0;
}
inline bool IsConstructor(Value value) {
  return value.IsObject() && (value.AsCell()->flags & JSObject::kConstructor) != 0;
}

}  // namespace tickvm::js
