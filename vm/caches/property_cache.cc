#include "vm/caches/property_cache.h"

#include "vm/caches/property_caches.h"
#include "vm/heap/isolate.h"
#include "vm/heap/pinned_array.h"

namespace tickvm::js {

const Shape* CacheEntry::cached_shape() const {
  return IsValid() && kind() != CacheKind::kGlobal ? PinnedAt<Shape>(IsolateOf(this), shape)
                                                   : nullptr;
}

void CacheEntry::Trace(Tracer& tracer) {
  tracer.VisitPinned(cached_shape());
  tracer.Visit(payload);
}

std::span<CacheEntry> PropertyCache::more_entries() const {
  if (more == PinnedOffset{}) return {};
  return {PinnedAt<CacheEntry>(IsolateOf(this), more), kMoreEntries};
}

// An entry's payload is alive if its shape's prototype is.
void PropertyCache::WipeDeadEntries(IsReached is_reached) {
  const auto wipe_if_dead = [is_reached](CacheEntry& entry) {
    const Shape* const shape = entry.cached_shape();
    if (shape != nullptr && shape->HoldsTheDead(is_reached)) entry.Wipe();
  };
  wipe_if_dead(first);
  for (CacheEntry& entry : more_entries()) wipe_if_dead(entry);
}

void PropertyCache::TraceEntries(Tracer& tracer) {
  first.Trace(tracer);
  for (CacheEntry& entry : more_entries()) entry.Trace(tracer);
}

void PropertyCache::Release() {
  if (!HasRun()) return;
  PropertyCaches& caches = IsolateOf(this).caches();
  caches.Unwatch(key, first);
  for (CacheEntry& entry : more_entries()) caches.Unwatch(key, entry);
  FreePinnedArray(more_entries());
}

}  // namespace tickvm::js
