// `for...in`. The keys are listed at the start; one that has since been deleted is skipped.

#include "vm/runtime/for_in.h"
#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <array>

#include "vm/heap/isolate.h"
#include "vm/objects/own_property.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/language.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {
namespace {

// The keys of the shared shapes that were enumerated lately.
struct ForInCache : Extension {
  struct Entry {
    const Shape* shape = nullptr;
    Value keys;
  };

  explicit ForInCache(Isolate& vm)
      : iterator_shape(
            Shape::Initial(vm, JSForInIterator::kType, sizeof(JSForInIterator), nullptr, 0)) {}
  Entry& EntryFor(const Shape* shape) {
    return entries[static_cast<uint32_t>(shape->id()) * 0x9E37'79B9U >> (32 - kIndexBits)];
  }
  void Trace(Tracer& tracer) override {
    tracer.VisitPinned(iterator_shape);
    tracer.VisitPinned(unenumerable_root);
    for (Entry& entry : entries) {
      tracer.VisitPinned(entry.shape);
      tracer.Visit(entry.keys);
    }
  }

  static constexpr int kIndexBits = 7;
  Shape* const iterator_shape;
  // The shape of the last prototype, such as Object.prototype, that ended a chain and added no key.
  const Shape* unenumerable_root = nullptr;
  std::array<Entry, 1 << kIndexBits> entries;
};

bool HasEnumerableProperty(Shape* shape, ForInCache& cache) {
  if (shape == cache.unenumerable_root) return false;
  const bool has_any = std::ranges::any_of(shape->properties(), [](const PropertyEntry& entry) {
    return (entry.info.attributes & kEnumerable) != 0;
  });
  if (!has_any && *shape->prototype == nullptr) {
    shape->cached = true;
    cache.unenumerable_root = shape;
  }
  return has_any;
}

bool InheritsNothingEnumerable(const JSObject* object, ForInCache& cache) {
  if (object->type == CellType::kProxy) return false;
  while ((object = object->prototype()) != nullptr) {
    if (!HasNoElements(object) || HasEnumerableProperty(object->shape(), cache)) return false;
  }
  return true;
}

bool IsShortOrdinaryChain(const JSObject* object) {
  constexpr int kMaxDepth = 8;
  for (int depth = 0; depth < kMaxDepth && object->type < CellType::kFirstExotic; ++depth) {
    object = object->prototype();
    if (object == nullptr) return true;
  }
  return false;
}

bool IsHiddenBefore(JSObject* object, const JSObject* holder, PropertyKey key) {
  while (object != holder && !OwnProperty(object, key).exists()) object = object->prototype();
  return object != holder;
}

// No script runs, so the objects themselves can tell which keys have been seen.
Result<void> ListOrdinaryChain(Isolate& vm, Handle<JSObject> object, RootedVector& keys) {
  for (Root<JSObject> holder(vm, *object); *holder != nullptr; holder = holder->prototype()) {
    const ptrdiff_t first = std::ssize(keys);
    TRY(EnumerableOwnKeys(vm, holder, keys));
    const auto is_hidden = [&](Value word) {
      return IsHiddenBefore(*object, *holder, PropertyKey::FromWord(word));
    };
    keys.erase(std::remove_if(keys.begin() + first, keys.end(), is_hidden), keys.end());
  }
  return {};
}

Result<void> ListInheritedKeysToo(Isolate& vm, Handle<JSObject> object, RootedVector& keys) {
  if (IsShortOrdinaryChain(*object)) return ListOrdinaryChain(vm, object, keys);
  // It keeps the words in `seen` alive.
  RootedVector all(vm);
  absl::flat_hash_set<PropertyKey> seen;
  for (Root<JSObject> holder(vm, *object); *holder != nullptr;) {
    TRY(CheckInterrupts(vm));
    const size_t first = all.size();
    TRY(OwnPropertyKeys(vm, holder, all));
    for (size_t i = first; i < all.size(); ++i) {
      const PropertyKey key = PropertyKey::FromWord(all[i]);
      if (key.IsSymbol() || seen.contains(key)) continue;
      PropertyDescriptor own(vm);
      if (!TRY(GetOwnProperty(vm, holder, key, own))) continue;
      seen.insert(key);
      if (*own.enumerable) keys.push_back(key.word());
    }
    holder = TRY(GetPrototypeOf(vm, holder)).TryAs<JSObject>();
  }
  return {};
}

Result<FixedArray*> ListForInKeys(Isolate& vm, Handle<JSObject> object, bool only_own) {
  RootedVector keys(vm);
  TRY(only_own ? EnumerableOwnKeys(vm, object, keys) : ListInheritedKeysToo(vm, object, keys));
  return FixedArray::New(vm, keys);
}

}  // namespace

Result<Value> runtime::StartForIn(Isolate& vm, Arguments args) {
  ForInCache& cache = vm.extension<ForInCache>();
  const Root object(vm, TRY(ToObject(vm, *args[0])));
  Shape* const shape = object->shape();
  const bool only_own = InheritsNothingEnumerable(*object, cache);
  const bool is_cacheable = only_own && !shape->is_unique && HasNoElements(*object);
  ForInCache::Entry& entry = cache.EntryFor(shape);
  FixedArray* const keys = is_cacheable && entry.shape == shape
                               ? entry.keys.As<FixedArray>()
                               : TRY(ListForInKeys(vm, object, only_own));
  auto* const iterator = static_cast<JSForInIterator*>(JSObject::New(vm, cache.iterator_shape));
  iterator->object = *object;
  iterator->keys = keys;
  if (is_cacheable) {
    entry = {shape, keys};
    iterator->complete_shape = shape;
  }
  return iterator;
}

Result<Value> JSForInIterator::Step(Isolate& vm, Handle<JSForInIterator> iterator) {
  while (iterator->next_index < iterator->keys->length) {
    const PropertyKey key = PropertyKey::FromWord(iterator->keys->get(iterator->next_index++));
    if (iterator->object->shape() == *iterator->complete_shape ||
        iterator->object->type == CellType::kProxy ||
        TRY(HasProperty(vm, Root(vm, *iterator->object), key))) {
      return KeyToValue(vm, key);
    }
  }
  return Value::Hole();
}

}  // namespace tickvm::js
