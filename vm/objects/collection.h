// The hash table behind Map, Set, WeakMap and WeakSet. Nothing here collects.
//
// `entries` holds the keys, each followed by its value unless this is a Set, in order of insertion
// and with a hole where one was removed. `buckets` finds them by open addressing. When `entries`
// is full or mostly holes, both are replaced.
#pragma once

#include <cstdint>

#include "vm/base/result.h"
#include "vm/objects/array.h"

namespace tickvm::js {

struct JSCollection : JSObject {
  static constexpr uint32_t kMaxSize = 1 << 26;
  static bool Matches(const Cell& cell) {
    return cell.type >= CellType::kMap && cell.type <= CellType::kWeakSet;
  }
  static JSCollection* New(Isolate& vm, CellType type, JSObject* prototype);

  // The key's value, or in a Set the key; the hole if it is absent.
  Value Find(Value key);
  // A RangeError past kMaxSize or the heap's limit.
  Result<void> Insert(Value key, Value value);
  bool Erase(Value key);
  void Clear();
  // For a new collection, of the same type as `other` and not weak.
  void CopyFrom(const JSCollection* other);

  bool IsWeak() const { return type >= CellType::kWeakMap; }
  uint32_t entry_width() const { return type == CellType::kSet ? 1 : 2; }

  Field<FixedArray> entries;
  Field<FixedArray> buckets;
  // Positions in `entries`: no key is before the first, and the next one goes at the second.
  uint64_t begin;
  uint64_t end;
  // In a weak collection, this counts dead keys too until the arrays are next replaced.
  uint64_t size;

 private:
  // The bucket that refers to `key`, or the empty one where it would go.
  size_t Probe(Value key, uint32_t hash) const;
  void Reallocate(uint32_t capacity);
  Result<void> MakeRoom();
};

// A place in a Map or Set that stays right however the collection changes.
struct JSCollectionIterator : JSObject {
  static bool Matches(const Cell& cell) {
    return cell.type == CellType::kMapIterator || cell.type == CellType::kSetIterator;
  }
  // `type` is kMapIterator or kSetIterator.
  static JSCollectionIterator* New(Isolate& vm, CellType type, JSObject* prototype,
                                   JSCollection* collection);

  // Null at the end. Otherwise the key is the first word and the value the last of the entry.
  const Value* Next();

  // Null once exhausted.
  Field<JSCollection> collection;
  // The array that `position` refers to, which the collection may since have replaced.
  Field<FixedArray> entries;
  uint64_t position;
  IterationKind kind;
};

}  // namespace tickvm::js
