// Works out how an access would go for every object of one shape, without doing it.

#include "vm/caches/upcalls.h"
#include "vm/objects/array.h"
#include "vm/objects/names.h"
#include "vm/runtime/exotic.h"
#include "vm/runtime/global_scope.h"
#include "vm/runtime/upcalls.h"

namespace tickvm::js {
namespace {

bool IsOrdinaryFor(Cell* cell, PropertyKey key) {
  return !JSObject::Matches(*cell) || !IsExoticFor(static_cast<JSObject*>(cell), key);
}

bool IsWritableData(const PropertyInfo& property) {
  return (property.attributes & (kWritable | kAccessor | kVirtual)) == kWritable;
}

std::optional<Resolution> AtSlot(const Shape& shape, uint32_t slot, CacheKind if_inline,
                                 CacheKind if_overflow, Value payload = Value::Hole()) {
  const bool is_inline = slot < shape.inline_capacity;
  const size_t offset = is_inline ? shape.fields_size + slot * kWordSize
                                  : FixedArray::SizeFor(slot - shape.inline_capacity);
  if (offset > CacheEntry::kMaxOffset) return std::nullopt;
  return Resolution{is_inline ? if_inline : if_overflow, static_cast<int32_t>(offset), payload};
}

struct InheritedProperty {
  // Null if no prototype has the property.
  JSObject* holder = nullptr;
  PropertyInfo info{};

  Value value() const { return holder->SlotAt(info.slot); }
};

std::optional<InheritedProperty> FindInherited(const Shape& shape, PropertyKey key) {
  for (JSObject* holder = shape.prototype; holder != nullptr; holder = holder->prototype()) {
    // Generated code assigns global variables without telling anyone.
    if (IsExoticFor(holder, key) || holder->shape()->is_global) return std::nullopt;
    holder->shape()->in_cached_chain = true;
    if (const std::optional<PropertyInfo> found = holder->shape()->Find(key)) {
      if ((found->attributes & kVirtual) != 0) return std::nullopt;
      return InheritedProperty{holder, *found};
    }
  }
  return InheritedProperty{};
}

std::optional<Resolution> ResolveOwnLoad(const Shape& shape, const PropertyInfo& own) {
  if ((own.attributes & kAccessor) != 0) {
    return AtSlot(shape, own.slot, CacheKind::kInlineAccessor, CacheKind::kOverflowAccessor);
  }
  if ((own.attributes & kVirtual) == 0) {
    return AtSlot(shape, own.slot, CacheKind::kInlineSlot, CacheKind::kOverflowSlot);
  }
  switch (static_cast<VirtualProperty>(own.slot)) {
    case VirtualProperty::kArrayLength:
      return Resolution{CacheKind::kArrayLength};
    case VirtualProperty::kFunctionPrototype:
      return Resolution{CacheKind::kFunctionPrototype};
    default:
      return std::nullopt;
  }
}

std::optional<Resolution> ResolveLoad(Cell* target, PropertyKey key) {
  Shape& shape = *target->shape();
  if (!JSObject::Matches(*target)) {
    if (String::Matches(*target) && key == Name<"length">(target->isolate())) {
      return Resolution{CacheKind::kStringLength};
    }
  } else if (const std::optional<PropertyInfo> own = shape.Find(key)) {
    return ResolveOwnLoad(shape, *own);
  }
  const std::optional<InheritedProperty> inherited =
      IsPrivate(key) ? std::nullopt : FindInherited(shape, key);
  if (!inherited) return std::nullopt;
  if (inherited->holder == nullptr) return Resolution{CacheKind::kConstant, 0, Value::Undefined()};
  if ((inherited->info.attributes & kAccessor) == 0) {
    if (inherited->info.is_variable()) {
      return AtSlot(*inherited->holder->shape(), inherited->info.slot,
                    CacheKind::kInheritedInlineSlot, CacheKind::kInheritedOverflowSlot,
                    inherited->holder);
    }
    return Resolution{CacheKind::kConstant, 0, inherited->value()};
  }
  JSFunction* const getter = inherited->value().As<AccessorPair>()->getter->TryAs<JSFunction>();
  if (getter == nullptr) return std::nullopt;
  if (getter->info->native == TypedArrayLength && JSTypedArray::Matches(*target)) {
    return Resolution{CacheKind::kTypedArrayLength};
  }
  return Resolution{CacheKind::kAccessor, 0, getter};
}

std::optional<Resolution> ResolveStore(Cell* target, PropertyKey key, bool defines,
                                       KeyOrigin origin) {
  Shape& shape = *target->shape();
  if (!JSObject::Matches(*target)) return std::nullopt;
  if (const std::optional<PropertyInfo> own = shape.Find(key)) {
    // The assignment must reach PropertyCaches::Invalidate().
    if (shape.is_prototype && !own->is_variable()) return std::nullopt;
    if (defines ? own->attributes != kDefaultAttributes || IsPrivate(key) : !IsWritableData(*own)) {
      return std::nullopt;
    }
    return AtSlot(shape, own->slot, CacheKind::kInlineSlot, CacheKind::kOverflowSlot);
  }
  if (shape.is_global) return std::nullopt;
  if (!defines) {
    const std::optional<InheritedProperty> inherited =
        IsPrivate(key) ? std::nullopt : FindInherited(shape, key);
    if (!inherited) return std::nullopt;
    if (inherited->holder != nullptr && !IsWritableData(inherited->info)) {
      const AccessorPair* const pair = inherited->value().TryAs<AccessorPair>();
      if (pair == nullptr || !pair->setter->Is<JSFunction>()) return std::nullopt;
      return Resolution{CacheKind::kAccessor, 0, pair->setter};
    }
  }
  if (shape.is_unique || !shape.extensible) return std::nullopt;
  const Shape* const next = shape.TryWithProperty(key, kDefaultAttributes, origin);
  if (next == nullptr) return std::nullopt;
  return AtSlot(shape, shape.slot_count, CacheKind::kAddInlineSlot, CacheKind::kAddOverflowSlot,
                next);
}

std::optional<Resolution> ResolveInstanceOf(Cell* target, PropertyKey has_instance) {
  Isolate& vm = target->isolate();
  if (!JSFunction::Matches(*target) || BoundTarget(target) != nullptr) return std::nullopt;
  const std::optional<Resolution> method = ResolveLoad(target, has_instance);
  const std::optional<PropertyInfo> prototype = target->shape()->Find(Name<"prototype">(vm));
  if (!method || method->kind != CacheKind::kConstant ||
      method->payload != *vm.intrinsic(Intrinsic::kFunctionHasInstance) || !prototype ||
      (prototype->attributes & kAccessor) != 0) {
    return std::nullopt;
  }
  return ResolveOwnLoad(*target->shape(), *prototype);
}

}  // namespace

std::optional<Resolution> Resolve(Cell* target, PropertyKey key, AccessMode mode,
                                  KeyOrigin origin) {
  if (!IsOrdinaryFor(target, key)) return std::nullopt;
  if (mode == AccessMode::kLoad) return ResolveLoad(target, key);
  if (mode == AccessMode::kInstanceOf) return ResolveInstanceOf(target, key);
  return ResolveStore(target, key, mode == AccessMode::kDefine, origin);
}

Field<Value>* ResolveGlobal(Isolate& vm, PropertyKey name, AccessMode mode) {
  const bool loads = mode == AccessMode::kLoad || mode == AccessMode::kLoadOrUndefined;
  if (const GlobalScope::Binding* const binding = vm.extension<GlobalScope>().Find(name)) {
    return loads || !binding->is_const ? binding->value : nullptr;
  }
  const std::optional<PropertyInfo> property = vm.global()->shape()->Find(name);
  if (!property ||
      (loads ? (property->attributes & (kAccessor | kVirtual)) != 0 : !IsWritableData(*property))) {
    return nullptr;
  }
  return &vm.global()->SlotAt(property->slot);
}

}  // namespace tickvm::js
