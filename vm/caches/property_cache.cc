#include "vm/caches/property_cache.h"

#include "vm/caches/property_caches.h"
#include "vm/heap/isolate.h"
#include "vm/heap/pinned_array.h"

namespace tickvm::js {

void CacheEntry::Trace(Tracer& tracer) {
  if (IsValid() && kind() != CacheKind::kGlobal) {
    tracer.VisitPinned(PinnedAt<Shape>(IsolateOf(this), shape));
  }
  tracer.Visit(payload);
}

std::span<CacheEntry> PropertyCache::more_entries() const {
  if (more == PinnedOffset{}) return {};
  return {PinnedAt<CacheEntry>(IsolateOf(this), more), kMoreEntries};
}

void PropertyCache::Trace(Tracer& tracer) {
  tracer.VisitPinned(key);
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
