#include "vm/caches/property_caches.h"

#include <cstring>
#include <span>

#include "platform/memory.h"
#include "vm/caches/upcalls.h"
#include "vm/heap/isolate.h"
#include "vm/heap/pinned_array.h"
#include "vm/heap/upcalls.h"
#include "vm/objects/object.h"
#include "vm/objects/upcalls.h"

namespace tickvm::js {
namespace {

void FillEntry(CacheEntry& entry, ShapeId shape, const Resolution& resolution) {
  entry.shape = shape;
  entry.action = static_cast<uint32_t>(resolution.kind) | resolution.offset
                                                              << CacheEntry::kOffsetShift;
  entry.payload = resolution.payload;
}

void WipeEntries(const absl::flat_hash_set<CacheEntry*>& entries) {
  for (CacheEntry* const entry : entries) entry->Wipe();
}

// A program that keeps changing a prototype would pay for each entry and never hit it, and one that
// keeps making an irregular access would pay for finding that out.
bool IsWorthRefilling(PropertyCache& cache) {
  constexpr uint8_t kFreeRefills = 32;
  if (++cache.wipes != 0) return cache.wipes <= kFreeRefills;
  cache.wipes = kFreeRefills;
  return true;
}

// An entry must first be earned: the next change to a cached dictionary costs it a new shape, and
// the shape of an object with a fresh prototype may never be seen again.
bool IsWorthSharing(Shape& shape, KeyOrigin origin) {
  constexpr uint8_t kPriceForDictionary = 64;
  constexpr uint8_t kUsualPrice = 3;
  if (shape.IsDictionary() && origin == KeyOrigin::kComputed) return false;
  return shape.cached ||
         ++shape.uncached_accesses > (shape.IsDictionary() ? kPriceForDictionary : kUsualPrice);
}

}  // namespace

PropertyCaches::PropertyCaches(Isolate& vm) : vm_(vm) {
  for (SharedCacheEntry*& table : vm.shared_caches) {
    table = NewPinnedArray<SharedCacheEntry>(vm, kSharedCacheSize).data();
  }
}

void PropertyCaches::Watch(Dependents& dependents, PropertyKey key, CacheEntry& entry) {
  key.word().AsCell()->flags |= String::kCacheDependents;
  dependents[key].insert(&entry);
}

void PropertyCaches::Unwatch(PropertyKey key, CacheEntry& entry) {
  const auto found = dependents_.find(key);
  if (found != dependents_.end() && found->second.erase(&entry) != 0 && found->second.empty()) {
    dependents_.erase(found);
  }
}

void PropertyCaches::InvalidateDependents(PropertyKey key) {
  key.word().AsCell()->flags &= ~String::kCacheDependents;
  for (Dependents* const dependents : {&dependents_, &shared_dependents_}) {
    if (const auto node = dependents->extract(key)) WipeEntries(node.mapped());
  }
}

void PropertyCaches::InvalidateAll() {
  for (Dependents* const dependents : {&dependents_, &shared_dependents_}) {
    for (const auto& [key, entries] : *dependents) WipeEntries(entries);
    dependents->clear();
  }
}

void PropertyCaches::ClearSharedTables() {
  shared_dependents_.clear();
  for (size_t mode = 0; mode < in_use_.size(); ++mode) {
    if (!std::exchange(in_use_[mode], false)) continue;
    std::memset(static_cast<void*>(vm_.shared_caches[mode]), 0,
                kSharedCacheSize * sizeof(SharedCacheEntry));
  }
}

void PropertyCaches::ReleaseSharedTables() {
  for (SharedCacheEntry* table : vm_.shared_caches) {
    platform::DiscardPages(std::as_writable_bytes(std::span(table, kSharedCacheSize)));
  }
}

CacheEntry* PropertyCaches::FreeEntry(PropertyCache& cache, ShapeId shape) {
  if (!cache.first.IsValid() || cache.first.shape == shape) return &cache.first;
  if (cache.more == PinnedOffset{}) {
    cache.more =
        OffsetOfPinned(NewPinnedArray<CacheEntry>(vm_, PropertyCache::kMoreEntries).data());
  }
  for (CacheEntry& entry : cache.more_entries()) {
    if (!entry.IsValid() || entry.shape == shape) return &entry;
  }
  return nullptr;
}

void PropertyCaches::Update(PropertyCache& cache, Value target) {
  if (!target.IsCell()) {
    cache.irregular = true;
    return;
  }
  Cell* const cell = target.AsCell();
  if (cache.megamorphic) {
    UpdateShared(cell, cache.key, cache.mode, KeyOrigin::kNamed);
    return;
  }
  const bool may_be_futile = cache.irregular || (cache.first.action != 0 && !cache.first.IsValid());
  if (may_be_futile && !IsWorthRefilling(cache)) return;
  const std::optional<Resolution> resolution =
      Resolve(cell, cache.key, cache.mode, KeyOrigin::kNamed);
  if (!resolution) {
    cache.irregular = true;
  } else if (CacheEntry* const entry = FreeEntry(cache, cell->shape_id)) {
    cell->shape()->cached = true;
    FillEntry(*entry, cell->shape_id, *resolution);
    if (CanGoOutOfDate(resolution->kind, cache.mode)) Watch(cache.key, *entry);
  } else {
    cache.megamorphic = true;
  }
}

void PropertyCaches::UpdateGlobal(PropertyCache& cache) {
  Field<Value>* const variable = ResolveGlobal(vm_, cache.key, cache.mode);
  cache.irregular = variable == nullptr;
  if (variable == nullptr) return;
  FillEntry(cache.first, OffsetOfPinned(variable), {CacheKind::kGlobal});
  Watch(cache.key, cache.first);
}

SharedCacheEntry& PropertyCaches::SharedEntryFor(ShapeId shape, PropertyKey key,
                                                 AccessMode mode) const {
  const uint32_t hash = static_cast<uint32_t>(shape) ^ key.word().bits();
  return vm_
      .shared_caches[static_cast<size_t>(mode)][(hash >> kSharedCacheHashShift) % kSharedCacheSize];
}

const CacheEntry* PropertyCaches::FindShared(ShapeId shape, PropertyKey key,
                                             AccessMode mode) const {
  const SharedCacheEntry& shared = SharedEntryFor(shape, key, mode);
  return shared.entry.shape == shape && shared.key == key ? &shared.entry : nullptr;
}

void PropertyCaches::UpdateShared(Cell* target, PropertyKey key, AccessMode mode,
                                  KeyOrigin origin) {
  SharedCacheEntry& shared = SharedEntryFor(target->shape_id, key, mode);
  if (shared.entry.shape == target->shape_id && shared.key == key) return;
  if (!IsWorthSharing(*target->shape(), origin)) return;
  const std::optional<Resolution> resolution = Resolve(target, key, mode, origin);
  if (!resolution) return;
  target->shape()->cached = true;
  in_use_[static_cast<size_t>(mode)] = true;
  shared.key = key;
  FillEntry(shared.entry, target->shape_id, *resolution);
  if (CanGoOutOfDate(resolution->kind, mode)) Watch(shared_dependents_, key, shared.entry);
}

void InvalidateCaches(Isolate& vm, PropertyKey key) { vm.caches().Invalidate(key); }

void InvalidateAllCaches(Isolate& vm) { vm.caches().InvalidateAll(); }

void ClearSharedCaches(Isolate& vm) { vm.caches().ClearSharedTables(); }

}  // namespace tickvm::js
