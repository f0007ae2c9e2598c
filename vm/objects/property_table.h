// The properties that a shape lists, in order of creation and indexed by key.
#pragma once

#include <absl/container/inlined_vector.h>

#include <cstdint>
#include <span>
#include <vector>

#include "vm/objects/shape.h"

namespace tickvm::js {

class PropertyTable {
 public:
  // `entries` has no gaps.
  PropertyTable(IsolateData& vm, std::span<const PropertyEntry> entries);
  ~PropertyTable();
  PropertyTable(const PropertyTable&) = delete;
  PropertyTable& operator=(const PropertyTable&) = delete;

  // With a gap where each removed entry was.
  std::span<const PropertyEntry> entries() const { return {entries_.data(), entries_.size()}; }
  // Whether the next Add() takes time for the whole table.
  bool IsFull() const { return entries_.size() == entries_.capacity(); }

  // Null if absent. Valid until the next Add() or Remove().
  PropertyEntry* Find(PropertyKey key) {
    if (buckets_.empty()) {
      for (PropertyEntry& entry : entries_) {
        if (entry.key == key) return &entry;
      }
      return nullptr;
    }
    for (size_t i = FirstBucket(key); buckets_[i] != 0; i = NextBucket(i)) {
      PropertyEntry& entry = entries_[buckets_[i] - 1];
      if (entry.key == key) return &entry;
    }
    return nullptr;
  }
  // The key must be absent.
  void Add(PropertyKey key, PropertyInfo info);
  void Remove(PropertyEntry* entry);

  // The slots of removed properties, for new ones to use.
  std::vector<uint32_t> free_slots;

 private:
  size_t FirstBucket(PropertyKey key) const {
    return (key.word().bits() * 0x9E37'79B9'7F4A'7C15) >> hash_shift_;
  }
  size_t NextBucket(size_t bucket) const { return (bucket + 1) & (buckets_.size() - 1); }
  void IndexEntry(size_t position);
  void CountMemory();
  // Takes the entries that are no gaps, and leaves room for more.
  void Rebuild(std::span<const PropertyEntry> entries, size_t count);

  static constexpr size_t kLeastCapacity = 4;
  using Entries = absl::InlinedVector<PropertyEntry, kLeastCapacity>;

  Entries entries_;
  // An entry's position plus one, or zero. A small table has none, and is searched in order.
  std::vector<uint32_t> buckets_;
  int hash_shift_ = 0;
  uint32_t gap_count_ = 0;
  size_t counted_bytes_ = 0;
  IsolateData& vm_;
};

}  // namespace tickvm::js
