#include "vm/objects/property_table.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace tickvm::js {
namespace {

constexpr size_t kMaxUnindexedEntries = 8;

}  // namespace

PropertyTable::PropertyTable(IsolateData& vm, std::span<const PropertyEntry> entries) : vm_(vm) {
  if (entries.size() >= kLeastCapacity) {
    Rebuild(entries, entries.size());
    return;
  }
  for (const PropertyEntry& entry : entries) entries_.push_back(entry);
  CountMemory();
}

PropertyTable::~PropertyTable() { RemoveExternalMemory(vm_, this, counted_bytes_); }

void PropertyTable::Add(PropertyKey key, PropertyInfo info) {
  if (IsFull()) Rebuild(entries(), entries_.size() - gap_count_);
  entries_.push_back({key, info});
  if (!buckets_.empty()) IndexEntry(entries_.size() - 1);
}

void PropertyTable::Remove(PropertyEntry* entry) {
  *entry = {};
  if (++gap_count_ > std::max(kMaxUnindexedEntries, entries_.size() / 2)) {
    Rebuild(entries(), entries_.size() - gap_count_);
  }
}

void PropertyTable::IndexEntry(size_t position) {
  size_t i = FirstBucket(entries_[position].key);
  // Taking over a removed entry's bucket keeps a key that comes and goes from lengthening its run.
  while (buckets_[i] != 0 && !entries_[buckets_[i] - 1].key.IsEmpty()) i = NextBucket(i);
  buckets_[i] = position + 1;
}

void PropertyTable::Rebuild(std::span<const PropertyEntry> entries, size_t count) {
  const size_t capacity = std::bit_ceil(std::max(kLeastCapacity, count + count / 4 + 1));
  Entries kept;
  kept.reserve(capacity);
  for (const PropertyEntry& entry : entries) {
    if (!entry.key.IsEmpty()) kept.push_back(entry);
  }
  entries_ = std::move(kept);
  gap_count_ = 0;

  buckets_ = std::vector<uint32_t>(capacity > kMaxUnindexedEntries ? 2 * capacity : 0);
  hash_shift_ = std::countl_zero(capacity);
  for (size_t i = 0; !buckets_.empty() && i < entries_.size(); ++i) IndexEntry(i);

  CountMemory();
}

void PropertyTable::CountMemory() {
  const size_t outside = entries_.capacity() > kLeastCapacity ? entries_.capacity() : 0;
  const size_t bytes =
      sizeof(*this) + outside * sizeof(PropertyEntry) + buckets_.size() * sizeof(uint32_t);
  if (counted_bytes_ != 0) RemoveExternalMemory(vm_, this, counted_bytes_);
  counted_bytes_ = bytes;
  AddExternalMemory(vm_, this, "(property table)", bytes);
}

}  // namespace tickvm::js
