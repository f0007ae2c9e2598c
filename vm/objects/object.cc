#include "vm/objects/object.h"

#include <algorithm>

#include "vm/heap/cell_size.h"
#include "vm/heap/heap.h"
#include "vm/heap/isolate.h"
#include "vm/heap/words.h"
#include "vm/objects/array.h"
#include "vm/objects/hashing.h"
#include "vm/objects/own_property.h"
#include "vm/objects/string.h"
#include "vm/objects/upcalls.h"

namespace tickvm::js {
namespace {

constexpr uint32_t kPlainObjectSlotCount = 4;
constexpr uint32_t kInitialGlobalSlots = 512;

uint32_t GrownCapacity(uint64_t current, uint32_t needed) {
  // Doubling saves copying while the array is small; a large one should not waste as much.
  constexpr uint64_t kLarge = 1 << 16;
  const uint64_t grown =
      current + (current < kLarge ? std::max<uint64_t>(current, 4) : current / 2);
  return std::max<uint64_t>(needed, std::min<uint64_t>(grown, FixedArray::kMaxLength));
}

struct IdentityHashes : Extension {
  explicit IdentityHashes(Isolate&) {}
  uint32_t count = 0;
};

void ReplaceOverflow(JSObject* object, std::span<const Value> values, uint32_t capacity) {
  Isolate& vm = object->isolate();
  const ShapeId identity_hash = object->overflow->shape_id;
  if (object->shape()->is_global) {
    object->overflow = FixedArray::NewPinned(vm, capacity);
    object->overflow->CopyIn(0, values);
    InvalidateAllCaches(vm);
  } else {
    object->overflow = FixedArray::New(vm, values, capacity);
  }
  object->overflow->shape_id = identity_hash;
}

bool HasAnyElement(const JSObject* object) {
  if (object->type == CellType::kStringWrapper) {
    if (static_cast<const JSPrimitiveWrapper*>(object)->primitive->As<String>()->length != 0) {
      return true;
    }
  } else if (object->type >= CellType::kFirstExotic) {
    return true;
  }
  const std::span<const Value> dense = object->elements->values();
  return object->shape()->has_sparse_elements ||
         std::any_of(dense.begin(), dense.end(), [](Value value) { return !value.IsHole(); });
}

}  // namespace

JSObject* JSObject::New(Isolate& vm, Shape* shape) {
  const size_t bytes = shape->object_size();
  auto* const object = static_cast<JSObject*>(Allocate(vm, bytes));
  static_cast<Cell&>(*object) = shape->header();
  *object->overflow.slot() = *object->elements.slot() = vm.empty_fixed_array;
  FillWithHoles(reinterpret_cast<Value*>(object + 1), (bytes - sizeof(JSObject)) / kWordSize);
  if (shape->slot_count > shape->inline_capacity) {
    object->overflow = FixedArray::New(vm, shape->slot_count - shape->inline_capacity);
  }
  return object;
}

JSObject* JSObject::NewPlain(Isolate& vm) { return New(vm, vm.plain_object_shape); }

JSObject* JSObject::NewGlobal(Isolate& vm, JSObject* prototype) {
  JSObject* const global = NewObject<PlainObject>(vm, prototype);
  global->MakeShapeUnique()->is_global = true;
  global->overflow = FixedArray::NewPinned(vm, kInitialGlobalSlots);
  return global;
}

void JSObject::Put(PropertyKey key, Value value, Attributes attributes) {
  // A transition shows more quickly than a search that the key is absent.
  if (shape()->FindTransition(key, attributes) == nullptr) {
    if (const OwnProperty own(this, key); own.exists()) return own.Redefine(value, attributes);
  }
  AddProperty(this, key, value, attributes, KeyOrigin::kNamed);
}

void JSObject::PutAccessor(PropertyKey key, Value getter, Value setter, Attributes attributes) {
  Put(key, AccessorPair::New(isolate(), getter, setter), attributes | kAccessor);
}

void JSObject::ReserveSlots(uint32_t slot_count) {
  const Shape* const layout = shape();
  FixedArray* const old = overflow;
  if (slot_count <= layout->inline_capacity + old->length) return;
  const uint32_t capacity = GrownCapacity(old->length, slot_count - layout->inline_capacity);
  ReplaceOverflow(this, old->values(), capacity);
}

void JSObject::ReplaceSlots(std::span<const Value> values) {
  const size_t inline_capacity = shape()->inline_capacity;
  for (size_t i = 0; i < inline_capacity; ++i) {
    SlotAt(i) = i < values.size() ? values[i] : Value::Hole();
  }
  const std::span<const Value> rest = values.subspan(std::min(inline_capacity, values.size()));
  ReplaceOverflow(this, rest, rest.size());
}

void JSObject::ReserveElements(uint32_t capacity) {
  if (capacity <= elements->length) return;
  elements =
      FixedArray::New(isolate(), elements->values(), GrownCapacity(elements->length, capacity));
}

Shape* JSObject::MakeShapeUnique() {
  if (Shape* const current = shape(); current->is_unique && !current->cached) return current;
  Shape* const unique = shape()->ToUnique();
  shape_id = unique->id();
  return unique;
}

void JSObject::MakePrototype() {
  if (shape()->is_prototype) return;
  MakeShapeUnique()->is_prototype = true;
  flags |= kGuardedElements;
  if (HasAnyElement(this)) isolate().prototypes_have_elements = true;
}

// A FixedArray has no shape, so the overflow array's header has room for the hash.
uint32_t JSObject::IdentityHash() {
  if (overflow->shape_id == ShapeId{}) [[unlikely]] {
    Isolate& vm = isolate();
    if (*overflow == vm.empty_fixed_array) overflow = FixedArray::New(vm, 0);
    const uint64_t serial = ++vm.extension<IdentityHashes>().count;
    overflow->shape_id = static_cast<ShapeId>(FinishHash(MixIntoHash(0, serial)));
  }
  return static_cast<uint32_t>(overflow->shape_id);
}

void InitializeBasicShapes(Isolate& vm) {
  vm.plain_object_shape =
      Shape::Initial(vm, CellType::kObject, sizeof(JSObject),
                     *vm.intrinsic(Intrinsic::kObjectPrototype), kPlainObjectSlotCount);
  vm.array_shape = JSArray::ShapeFor(vm, *vm.intrinsic(Intrinsic::kArrayPrototype));
  vm.heap().KeepForever(vm.plain_object_shape);
  vm.heap().KeepForever(vm.array_shape);
  const auto set_prototype = [&vm](ShapeId shape, Intrinsic prototype) {
    vm.intrinsic(prototype)->MakePrototype();
    PinnedAt<Shape>(vm, shape)->prototype = *vm.intrinsic(prototype);
  };
  set_prototype(vm.string_shape, Intrinsic::kStringPrototype);
  set_prototype(vm.symbol_shape, Intrinsic::kSymbolPrototype);
  set_prototype(vm.bigint_shape, Intrinsic::kBigIntPrototype);
}

AccessorPair* AccessorPair::New(Isolate& vm, Value getter, Value setter) {
  auto* const pair = static_cast<AccessorPair*>(Allocate(vm, sizeof(AccessorPair)));
  static_cast<Cell&>(*pair) =
      MakeHeader(ShapeId{}, CellType::kAccessorPair, 0, sizeof(AccessorPair));
  pair->getter = getter;
  pair->setter = setter;
  return pair;
}

}  // namespace tickvm::js
