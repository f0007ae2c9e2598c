#include "vm/objects/own_property.h"

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include "vm/heap/heap.h"
#include "vm/heap/isolate.h"
#include "vm/objects/deleted_elements.h"
#include "vm/objects/property_table.h"
#include "vm/objects/shape_memo.h"
#include "vm/objects/symbol.h"
#include "vm/objects/upcalls.h"

namespace tickvm::js {
namespace {

// Finding another shared shape takes time for all the properties, so large objects go unique.
constexpr size_t kMaxReshapedProperties = 64;
// Sparse elements become dense when at least one in this many would be present.
constexpr uint64_t kWorstDensity = 16;

void TellCaches(JSObject* object, PropertyKey key) {
  const Shape* const shape = object->shape();
  if (shape->in_cached_chain || shape->is_global) InvalidateCaches(object->isolate(), key);
}

bool CanReshape(const Shape* shape) {
  return !shape->is_unique && shape->properties().size() <= kMaxReshapedProperties;
}

// Moves the object to the shape under `root` that has the same properties in the same slots.
template <typename AttributesOf>
void Reshape(JSObject* object, Shape* root, AttributesOf attributes_of) {
  const Shape* const old = object->shape();
  Shape* shape = root;
  for (size_t i = 0; i < old->properties().size(); ++i) {
    const PropertyEntry entry = old->properties()[i];
    const Attributes attributes = attributes_of(entry);
    shape = (attributes & kVirtual) == 0
                ? shape->WithProperty(entry.key, attributes)
                : shape->WithVirtualProperty(entry.key, attributes,
                                             static_cast<VirtualProperty>(entry.info.slot));
  }
  object->shape_id = (old->extensible ? shape : shape->WithoutExtensibility())->id();
}

// The object's shape is unique and may change.
uint32_t TakeSlot(JSObject* object) {
  Shape* const shape = object->shape();
  std::vector<uint32_t>& free_slots = shape->table().free_slots;
  if (free_slots.empty()) {
    object->ReserveSlots(shape->slot_count + 1);
    return shape->slot_count++;
  }
  const uint32_t slot = free_slots.back();
  free_slots.pop_back();
  return slot;
}

// The object's shape is unique and may change. Once most slots are free, it renumbers the others.
void GiveBackSlot(JSObject* object, uint32_t slot) {
  constexpr size_t kMaxIdleSlots = 64;
  Shape* const shape = object->shape();
  PropertyTable& table = shape->table();
  table.free_slots.push_back(slot);
  if (table.free_slots.size() <= kMaxIdleSlots + size_t{shape->slot_count} * 3 / 4) return;

  std::vector<Value> values;
  for (const PropertyEntry& entry : table.entries()) {
    if (entry.key.IsEmpty() || (entry.info.attributes & kVirtual) != 0) continue;
    values.push_back(object->SlotAt(entry.info.slot));
    table.Find(entry.key)->info.slot = values.size() - 1;
    TellCaches(object, entry.key);
  }
  table.free_slots = std::vector<uint32_t>();
  shape->slot_count = values.size();
  object->ReplaceSlots(values);
}

void AddToUniqueShape(JSObject* object, PropertyKey key, Value value, Attributes attributes) {
  if (Heap& heap = object->isolate().heap(); heap.is_overrun()) heap.ChargeTableEntry();
  Shape* const shape = object->MakeShapeUnique();
  const uint32_t slot = TakeSlot(object);
  shape->AddEntry(key, {slot, attributes});
  object->SlotAt(slot) = value;
  if (key.IsIndex()) {
    shape->has_sparse_elements = true;
    object->flags |= JSObject::kGuardedElements;
  }
  TellCaches(object, key);
}

bool CanBeDense(JSObject* object, uint64_t capacity) {
  return object->type < CellType::kFirstExotic && capacity <= FixedArray::kMaxLength &&
         (capacity <= object->elements->length ||
          object->isolate().heap().CanGrowContainer(FixedArray::SizeFor(capacity)));
}

bool IsCloseToDenseElements(const JSObject* object, uint32_t index) {
  constexpr uint64_t kMaxObjectGap = 256;
  constexpr uint64_t kMaxArrayGap = 1024;
  constexpr uint64_t kMaxTrustedLength = 1 << 20;
  if (object->type != CellType::kArray) return index < object->elements->length + kMaxObjectGap;
  // A script that sets the length first means to fill the array.
  const uint64_t length = static_cast<const JSArray*>(object)->length;
  return index < object->elements->length + kMaxArrayGap ||
         (index < length && length <= kMaxTrustedLength && !object->shape()->has_sparse_elements);
}

// Moves the sparse elements among the dense ones, if they are all ordinary and close enough.
void TryMakeDense(JSObject* object) {
  std::vector<uint32_t> indices;
  uint64_t end = 0;
  for (const PropertyEntry& entry : object->shape()->properties()) {
    if (!entry.key.IsIndex()) continue;
    if (entry.info.attributes != kDefaultAttributes) return;
    indices.push_back(entry.key.index());
    end = std::max(end, uint64_t{entry.key.index()} + 1);
  }
  if (end > object->elements->length + indices.size() * kWorstDensity || !CanBeDense(object, end)) {
    return;
  }
  object->ReserveElements(end);
  for (const uint32_t index : indices) {
    const OwnProperty sparse(object, PropertyKey::Index(index));
    const Value value = sparse.Read();
    sparse.Remove();
    object->elements->at(index) = value;
  }
  Shape* const shape = object->MakeShapeUnique();
  shape->has_sparse_elements = false;
  const auto* const array = Value(object).TryAs<JSArray>();
  if (shape->extensible && !shape->is_prototype && (!array || HasWritableLength(array))) {
    object->flags &= ~JSObject::kGuardedElements;
  }
}

void MakeElementsSparse(JSObject* object) {
  const Attributes attributes = object->dense_attributes();
  const std::span<const Value> dense = object->elements->values();
  object->elements = object->isolate().empty_fixed_array;
  for (uint32_t i = 0; i < dense.size(); ++i) {
    if (!dense[i].IsHole()) AddToUniqueShape(object, PropertyKey::Index(i), dense[i], attributes);
  }
}

void AddElement(JSObject* object, uint32_t index, Value value, Attributes attributes) {
  if (index >= object->elements->length && AreThinnedByDeletions(object->elements)) {
    MakeElementsSparse(object);
  }
  Shape* const shape = object->shape();
  if (shape->is_prototype) object->isolate().prototypes_have_elements = true;
  if (attributes == kDefaultAttributes && IsCloseToDenseElements(object, index) &&
      CanBeDense(object, uint64_t{index} + 1)) {
    const bool reconsider = shape->has_sparse_elements && index >= object->elements->length;
    object->ReserveElements(index + 1);
    object->elements->at(index) = value;
    // Looking at the sparse elements then costs no more than the growth did.
    if (reconsider && shape->slot_count <= index) TryMakeDense(object);
  } else {
    const bool reconsider = shape->has_sparse_elements && shape->table().IsFull();
    AddToUniqueShape(object, PropertyKey::Index(index), value, attributes);
    if (reconsider) TryMakeDense(object);
  }
  if (auto* const array = Value(object).TryAs<JSArray>(); array && index >= array->length) {
    array->length = uint64_t{index} + 1;
  }
}

// The least length from `length` on that cuts off no dense element.
uint32_t LengthKeepingDenseElements(const JSArray* array, uint32_t length) {
  uint32_t end = std::min(array->length, array->elements->length);
  while (end > length && array->elements->get(end - 1).IsHole()) --end;
  return std::max(end, length);
}

// Returns the length that is left.
uint32_t RemoveSparseElementsFrom(JSArray* array, uint32_t length) {
  std::vector<uint32_t> indices;
  const std::span<const PropertyEntry> properties = array->shape()->properties();
  if (array->length - length < properties.size()) {
    for (uint32_t i = length; i < array->length; ++i) indices.push_back(i);
  } else {
    for (const PropertyEntry& entry : properties) {
      if (entry.key.IsIndex() && entry.key.index() >= length) indices.push_back(entry.key.index());
    }
  }
  std::sort(indices.begin(), indices.end(), std::greater());
  for (const uint32_t index : indices) {
    const OwnProperty element(array, PropertyKey::Index(index));
    if (!element.exists()) continue;
    if (!element.Has(kConfigurable)) return index + 1;
    element.Remove();
  }
  return length;
}

}  // namespace

Value OwnProperty::ReadVirtual() const {
  if (IsVirtual(VirtualProperty::kDeferredGlobal)) {
    const Value value = MakeDeferredGlobal(holder_->isolate(), key_);
    WriteVirtual(value);
    return value;
  }
  return ReadVirtualProperty(holder_, static_cast<VirtualProperty>(info_.slot));
}

void OwnProperty::WriteVirtual(Value value) const {
  if (IsVirtual(VirtualProperty::kDeferredGlobal)) return Redefine(value, attributes());
  WriteVirtualProperty(holder_, static_cast<VirtualProperty>(info_.slot), value);
}

// Closures share their `length` and `name`, so those stay virtual only while they cannot differ.
bool OwnProperty::CanStayVirtual(Value value, Attributes attributes) const {
  if ((attributes & kAccessor) != 0 || IsVirtual(VirtualProperty::kDeferredGlobal)) return false;
  const bool shared =
      IsVirtual(VirtualProperty::kFunctionLength) || IsVirtual(VirtualProperty::kFunctionName);
  return !shared || ((attributes & kWritable) == 0 && value == ReadVirtual());
}

void OwnProperty::Write(Value value) const {
  if (place_ == Place::kDense) {
    holder_->elements->at(key_.index()) = value;
    return;
  }
  if (place_ == Place::kSlot) {
    holder_->SlotAt(info_.slot) = value;
  } else {
    WriteVirtual(value);
  }
  if (holder_->shape()->is_prototype) NoteAssignmentToPrototype(value);
}

void OwnProperty::NoteAssignmentToPrototype(Value value) const {
  if (holder_->shape()->in_cached_chain) InvalidateCaches(holder_->isolate(), key_);
  // Calls gain too much from a known method for one to become a variable.
  if (place_ != Place::kSlot || IsCallable(value)) return;
  PropertyInfo& info = holder_->shape()->table().Find(key_)->info;
  if (!info.is_variable()) ++info.assignments;
}

void OwnProperty::ChangeAttributes(Attributes attributes) const {
  if (attributes == info_.attributes && !Has(kAccessor)) return;
  if (CanReshape(holder_->shape())) {
    Reshape(holder_, holder_->shape()->TreeRoot(), [&](const PropertyEntry& entry) {
      return entry.key == key_ ? attributes : entry.info.attributes;
    });
  } else {
    holder_->MakeShapeUnique()->table().Find(key_)->info.attributes = attributes;
    TellCaches(holder_, key_);
  }
}

void OwnProperty::Redefine(Value value, Attributes attributes) const {
  if (place_ == Place::kDense) {
    if (attributes == info_.attributes) return Write(value);
    Remove();
    return AddToUniqueShape(holder_, key_, value, attributes);
  }
  if (place_ == Place::kVirtual && !CanStayVirtual(value, attributes)) {
    PropertyEntry* const entry = holder_->MakeShapeUnique()->table().Find(key_);
    entry->info = {TakeSlot(holder_), attributes};
    holder_->SlotAt(entry->info.slot) = value;
    return TellCaches(holder_, key_);
  }
  ChangeAttributes(place_ == Place::kVirtual ? attributes | kVirtual : attributes);
  if (IsArrayLength() && (attributes & kWritable) == 0)
    holder_->flags |= JSObject::kGuardedElements;
  Write(value);
}

void OwnProperty::Remove() const {
  if (place_ == Place::kDense) {
    Write(Value::Hole());
    if (CountDeletedElement(holder_->elements)) MakeElementsSparse(holder_);
    return;
  }
  if (place_ == Place::kSlot) holder_->SlotAt(info_.slot) = Value::Hole();
  if (const Shape* const previous = holder_->shape()->WithoutLastProperty(key_)) {
    holder_->shape_id = previous->id();
    return;
  }
  Shape* const shape = holder_->MakeShapeUnique();
  PropertyTable& table = shape->table();
  table.Remove(table.Find(key_));
  if (place_ == Place::kSlot) GiveBackSlot(holder_, info_.slot);
  TellCaches(holder_, key_);
}

void AddProperty(JSObject* object, PropertyKey key, Value value, Attributes attributes,
                 KeyOrigin origin) {
  if (key.IsIndex()) return AddElement(object, key.index(), value, attributes);
  const Shape* const next = object->shape()->TryWithProperty(key, attributes, origin);
  if (next == nullptr) return AddToUniqueShape(object, key, value, attributes);
  if (next->slot_count > next->inline_capacity) object->ReserveSlots(next->slot_count);
  object->shape_id = next->id();
  object->SlotAt(next->slot_count - 1) = value;
}

void ChangePrototype(JSObject* object, JSObject* prototype) {
  Isolate& vm = object->isolate();
  const Shape* const old = object->shape();
  if (CanReshape(old)) {
    Shape* const root =
        Shape::Initial(vm, old->object_type, old->fields_size, prototype, old->inline_capacity);
    return Reshape(object, root, [](const PropertyEntry& entry) { return entry.info.attributes; });
  }
  if (prototype != nullptr) prototype->MakePrototype();
  Shape* const shape = object->MakeShapeUnique();
  shape->prototype = prototype;
  if (shape->in_cached_chain || shape->is_global) InvalidateAllCaches(vm);
}

void EndExtensibility(JSObject* object) {
  object->flags |= JSObject::kGuardedElements;
  if (object->shape()->is_unique) {
    object->MakeShapeUnique()->extensible = false;
  } else {
    object->shape_id = object->shape()->WithoutExtensibility()->id();
  }
}

void RestrictProperties(JSObject* object, IntegrityLevel level) {
  if (WasRestricted(object, level)) return;
  const bool freezes = level == IntegrityLevel::kFrozen;
  object->flags |=
      JSObject::kGuardedElements | JSObject::kSealed | (freezes ? JSObject::kFrozen : 0);
  const Attributes removed = freezes ? kConfigurable | kWritable : kConfigurable;
  const auto restricted = [removed](const PropertyEntry& entry) {
    return Without(entry.info.attributes, IsPrivate(entry.key) ? kNoAttributes : removed);
  };
  if (Shape* const shape = object->shape(); !shape->is_unique) {
    const ShapeChange change = freezes ? ShapeChange::kFreeze : ShapeChange::kSeal;
    object->shape_id = ShapeMemo::Derive(shape, change, [&] {
                         Reshape(object, shape->TreeRoot(), restricted);
                         return object->shape()->WithoutExtensibility();
                       })->id();
    return;
  }
  Shape* const unique = object->MakeShapeUnique();
  unique->extensible = false;
  PropertyTable& table = unique->table();
  for (const PropertyEntry& entry : table.entries()) {
    if (entry.key.IsEmpty()) continue;
    table.Find(entry.key)->info.attributes = restricted(entry);
    TellCaches(object, entry.key);
  }
}

// `length` is an array's first property, and cannot be deleted.
bool HasWritableLength(const JSArray* array) {
  return (array->flags & JSObject::kGuardedElements) == 0 ||
         (array->shape()->properties().front().info.attributes & kWritable) != 0;
}

bool ResizeArray(JSArray* array, uint32_t length) {
  uint32_t kept = length < array->length && array->shape()->has_sparse_elements
                      ? RemoveSparseElementsFrom(array, length)
                      : length;
  if (WasRestricted(array, IntegrityLevel::kSealed)) kept = LengthKeepingDenseElements(array, kept);
  const uint64_t old_length = std::exchange(array->length, kept);
  if (kept < old_length) array->ReleaseSpareElements();
  FixedArray* const dense = array->elements;
  for (uint64_t i = kept; i < std::min(old_length, dense->length); ++i)
    dense->at(i) = Value::Hole();
  if (kept == 0 && array->shape()->has_sparse_elements) TryMakeDense(array);
  return kept == length;
}

}  // namespace tickvm::js
