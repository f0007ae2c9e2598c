#include "vm/objects/collection.h"

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

#include "vm/heap/heap.h"
#include "vm/heap/isolate.h"
#include "vm/heap/upcalls.h"
#include "vm/objects/bigint.h"
#include "vm/objects/equality.h"
#include "vm/objects/hashing.h"
#include "vm/objects/string.h"
#include "vm/objects/upcalls.h"

namespace tickvm::js {
namespace {

// An array of entries begins with a pair of its own. The first word is the hole until an iterator
// sees the array, then true, and then the array that replaced it.
constexpr size_t kSuccessorPosition = 0;
constexpr size_t kFirstEntryPosition = 2;
constexpr uint32_t kMinCollectionCapacity = 4;

// Zero if empty. The hash's top bit is set, so the word never looks like a reference.
struct Bucket {
  uint32_t position;
  uint32_t hash;
};

std::span<Bucket> BucketsIn(FixedArray* array) {
  return {reinterpret_cast<Bucket*>(array + 1), array->length};
}

// Gives equal numbers equal words.
Value CanonicalKey(Value key) { return key.IsDouble() ? Value::Number(key.AsDouble() + 0.0) : key; }

uint32_t HashOfKey(Value key) {
  uint64_t word = key.bits();
  if (key.IsCell()) {
    if (key.IsString()) return key.As<String>()->Hash();
    if (key.IsObject()) return key.As<JSObject>()->IdentityHash();
    if (const BigInt* const integer = key.TryAs<BigInt>()) {
      word = integer->negative;
      for (const uint64_t digit : integer->digits()) word = MixIntoHash(word, digit);
    }
  }
  return FinishHash(MixIntoHash(0, word));
}

// The collector leaves null in place of a weak collection's dead key.
bool IsPresentKey(const JSCollection& collection, Value key) {
  return !key.IsHole() && !(collection.IsWeak() && key.IsNull());
}

uint32_t CapacityFor(uint64_t size) {
  return std::clamp<uint64_t>(std::bit_ceil(size + size / 2 + 1), kMinCollectionCapacity,
                              JSCollection::kMaxSize);
}

}  // namespace

JSCollection* JSCollection::New(Isolate& vm, CellType type, JSObject* prototype) {
  auto* const collection = NewObject<JSCollection>(vm, prototype, type);
  collection->entries = collection->buckets = vm.empty_fixed_array;
  collection->Reallocate(kMinCollectionCapacity);
  return collection;
}

size_t JSCollection::Probe(Value key, uint32_t hash) const {
  const std::span<const Bucket> table = BucketsIn(buckets);
  const size_t mask = table.size() - 1;
  size_t i = hash & mask;
  for (; table[i].hash != 0; i = (i + 1) & mask) {
    if (table[i].hash != hash) continue;
    const Value candidate = entries->get(table[i].position);
    if (candidate == key || (key.IsCell() && StrictEquals(key, candidate))) break;
  }
  return i;
}

Value JSCollection::Find(Value key) {
  key = CanonicalKey(key);
  const Bucket bucket = BucketsIn(buckets)[Probe(key, HashOfKey(key))];
  return bucket.hash == 0 ? Value::Hole() : entries->get(bucket.position + entry_width() - 1);
}

Result<void> JSCollection::Insert(Value key, Value value) {
  key = CanonicalKey(key);
  const uint32_t hash = HashOfKey(key);
  Bucket* bucket = &BucketsIn(buckets)[Probe(key, hash)];
  if (bucket->hash == 0) {
    if (end == entries->length) {
      TRY(MakeRoom());
      bucket = &BucketsIn(buckets)[Probe(key, hash)];
    }
    *bucket = {static_cast<uint32_t>(end), hash};
    entries->at(end) = key;
    end += entry_width();
    ++size;
  }
  if (entry_width() == 2) entries->at(bucket->position + 1) = value;
  return {};
}

bool JSCollection::Erase(Value key) {
  key = CanonicalKey(key);
  const std::span<Bucket> table = BucketsIn(buckets);
  size_t gap = Probe(key, HashOfKey(key));
  if (table[gap].hash == 0) return false;
  entries->at(table[gap].position) = Value::Hole();
  entries->at(table[gap].position + entry_width() - 1) = Value::Hole();
  while (begin < end && entries->get(begin).IsHole()) begin += entry_width();

  // Closes the gap with each later bucket that would otherwise be cut off from its start.
  const size_t mask = table.size() - 1;
  for (size_t i = (gap + 1) & mask; table[i].hash != 0; i = (i + 1) & mask) {
    if (((i - table[i].hash) & mask) >= ((i - gap) & mask)) table[std::exchange(gap, i)] = table[i];
  }
  table[gap] = {};

  constexpr size_t kMinShrunkBuckets = 64;
  if (--size < table.size() / 16 && table.size() > kMinShrunkBuckets) Reallocate(CapacityFor(size));
  return true;
}

void JSCollection::Clear() {
  // An iterator finds its place in the next array by counting the keys that are behind it.
  for (; begin < end; ++begin) entries->at(begin) = Value::Hole();
  buckets = isolate().empty_fixed_array;
  Reallocate(kMinCollectionCapacity);
}

void JSCollection::CopyFrom(const JSCollection* other) {
  entries = FixedArray::New(isolate(), other->entries->values());
  entries->at(kSuccessorPosition) = Value::Hole();
  buckets = FixedArray::New(isolate(), other->buckets->values());
  begin = other->begin;
  end = other->end;
  size = other->size;
}

Result<void> JSCollection::MakeRoom() {
  if (IsWeak()) {
    size = 0;
    for (size_t i = begin; i < end; i += 2) size += IsPresentKey(*this, entries->get(i)) ? 1 : 0;
  }
  const uint32_t capacity = CapacityFor(size);
  const size_t bytes = FixedArray::SizeFor(size_t{capacity} * entry_width());
  const Heap& heap = isolate().heap();
  if (size == kMaxSize || !heap.CanAllocate(bytes)) {
    return ThrowError(isolate(), ErrorType::kRangeError, {"Maximum collection size exceeded"});
  }
  if (bytes > FixedArray::SizeFor(entries->length) && !heap.CanGrowContainer(bytes)) {
    return TerminateOutOfMemory(isolate());
  }
  Reallocate(capacity);
  return {};
}

void JSCollection::Reallocate(uint32_t capacity) {
  const uint32_t width = entry_width();
  FixedArray* const old = entries;
  FixedArray* const fresh = FixedArray::New(isolate(), kFirstEntryPosition + capacity * width);
  if (IsWeak()) fresh->flags |= FixedArray::kEphemerons;

  // Where each old entry went, or zero. Left empty if every one kept its position.
  std::vector<uint32_t> moved_to;
  size_t next = kFirstEntryPosition;
  if (begin == next && end == next + size * width && !IsWeak()) {
    fresh->CopyIn(next, old->values().subspan(next, end - next));
    next = end;
  } else if (begin < end) {
    moved_to.resize(end / width);
    for (size_t i = begin; i < end; i += width) {
      if (!IsPresentKey(*this, old->get(i))) continue;
      moved_to[i / width] = next;
      for (uint32_t word = 0; word < width; ++word) fresh->at(next++) = old->get(i + word);
    }
  }

  FixedArray* const fresh_buckets = FixedArray::New(isolate(), 2 * capacity);
  const std::span<Bucket> table = BucketsIn(fresh_buckets);
  for (Bucket bucket : BucketsIn(buckets)) {
    if (!moved_to.empty()) bucket.position = moved_to[bucket.position >> (width - 1)];
    if (bucket.position == 0) continue;
    size_t i = bucket.hash & (table.size() - 1);
    while (table[i].hash != 0) i = (i + 1) & (table.size() - 1);
    table[i] = bucket;
  }

  if (old->length != 0 && old->get(kSuccessorPosition).IsTrue()) {
    old->at(kSuccessorPosition) = fresh;
    fresh->at(kSuccessorPosition) = Value::Boolean(true);
  }
  entries = fresh;
  buckets = fresh_buckets;
  begin = kFirstEntryPosition;
  end = next;
  size = (end - begin) / width;
}

JSCollectionIterator* JSCollectionIterator::New(Isolate& vm, CellType type, JSObject* prototype,
                                                JSCollection* collection) {
  auto* const iterator = NewObject<JSCollectionIterator>(vm, prototype, type);
  iterator->collection = collection;
  iterator->entries = collection->entries;
  iterator->position = collection->begin;
  collection->entries->at(kSuccessorPosition) = Value::Boolean(true);
  return iterator;
}

const Value* JSCollectionIterator::Next() {
  if (*collection == nullptr) return nullptr;
  const uint32_t width = collection->entry_width();
  while (*entries != *collection->entries) {
    uint64_t kept = kFirstEntryPosition;
    for (size_t i = kept; i < position; i += width) kept += entries->get(i).IsHole() ? 0 : width;
    position = kept;
    entries = entries->get(kSuccessorPosition).As<FixedArray>();
  }
  while (position < collection->end) {
    const Value* const entry = &entries->values()[position];
    position += width;
    if (!entry->IsHole()) return entry;
  }
  collection = nullptr;
  entries = nullptr;
  return nullptr;
}

}  // namespace tickvm::js
