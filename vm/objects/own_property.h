// Changes to what one object stores. These keep the invariants of Shape and JSObject, and check
// none of the language's rules. Nothing here collects or looks at prototypes.
#pragma once

#include <cstdint>

#include "vm/objects/array.h"
#include "vm/objects/object.h"

namespace tickvm::js {

constexpr Attributes Without(Attributes attributes, Attributes removed) {
  return static_cast<Attributes>(attributes & ~removed);
}

// Whether the object has no element of any kind, so that its shape lists all of its keys.
inline bool HasNoElements(const JSObject* object) {
  return object->type < CellType::kFirstExotic && object->elements->length == 0 &&
         !object->shape()->has_sparse_elements;
}

// The outcome of looking for a stored property. Valid until the object changes or moves.
class OwnProperty {
 public:
  OwnProperty(JSObject* holder, PropertyKey key) : holder_(holder), key_(key) {
    if (key.IsIndex()) {
      if (!holder->DenseElement(key.index()).IsHole()) {
        info_.attributes = holder->dense_attributes();
        place_ = Place::kDense;
        return;
      }
      if (!holder->shape()->has_sparse_elements) return;
    }
    if (const PropertyEntry* const found = holder->shape()->FindEntry(key)) {
      info_ = found->info;
      place_ = Has(kVirtual) ? Place::kVirtual : Place::kSlot;
    }
  }

  bool exists() const { return place_ != Place::kAbsent; }
  Attributes attributes() const { return Without(info_.attributes, kVirtual); }
  bool Has(Attributes attribute) const { return (info_.attributes & attribute) != 0; }
  bool IsArrayLength() const { return IsVirtual(VirtualProperty::kArrayLength); }

  bool IsErrorStack() const { return IsVirtual(VirtualProperty::kErrorStack); }

  // The data value, or the AccessorPair.
  Value Read() const {
    if (place_ == Place::kSlot) return holder_->SlotAt(info_.slot);
    return place_ == Place::kDense ? holder_->elements->get(key_.index()) : ReadVirtual();
  }
  // For a writable data property. An array's length takes ResizeArray() instead.
  void Write(Value value) const;
  // An array's length keeps its value.
  void Redefine(Value value, Attributes attributes) const;
  void Remove() const;

 private:
  enum class Place : uint8_t { kAbsent, kDense, kSlot, kVirtual };

  bool IsVirtual(VirtualProperty which) const {
    return place_ == Place::kVirtual && info_.slot == static_cast<uint32_t>(which);
  }
  Value ReadVirtual() const;
  void WriteVirtual(Value value) const;
  bool CanStayVirtual(Value value, Attributes attributes) const;
  void ChangeAttributes(Attributes attributes) const;
  void NoteAssignmentToPrototype(Value value) const;

  JSObject* holder_;
  PropertyKey key_;
  PropertyInfo info_{0, kDefaultAttributes};
  Place place_ = Place::kAbsent;
};

// The key must be absent. An array's length grows to cover it.
void AddProperty(JSObject* object, PropertyKey key, Value value, Attributes attributes,
                 KeyOrigin origin);
// `prototype` may be null.
void ChangePrototype(JSObject* object, JSObject* prototype);
void EndExtensibility(JSObject* object);

enum class IntegrityLevel : bool { kSealed, kFrozen };
// Seals or freezes an object that is not exotic. Private properties stay as they are.
void RestrictProperties(JSObject* object, IntegrityLevel level);
// Whether that has been done. An object may also get there one property at a time.
inline bool WasRestricted(const JSObject* object, IntegrityLevel level) {
  return (object->flags &
          (level == IntegrityLevel::kFrozen ? JSObject::kFrozen : JSObject::kSealed)) != 0;
}

bool HasWritableLength(const JSArray* array);
// Removes the elements from `length` on. Returns false, having stopped just above it, if one of
// them is not configurable.
bool ResizeArray(JSArray* array, uint32_t length);

}  // namespace tickvm::js
