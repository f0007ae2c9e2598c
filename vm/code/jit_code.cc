#include "vm/code/jit_code.h"

#include <algorithm>

#include "vm/code/code_spaces.h"
#include "vm/code/execution.h"
#include "vm/heap/isolate.h"
#include "vm/heap/pinned_array.h"

namespace tickvm::js {

JitCode::~JitCode() {
  for (SharedCacheEntry* const copy : copies) {
    isolate().caches().Unwatch(copy->key, copy->entry);
    isolate().caches().Unwatch(copy->key, any_copy);
    FreePinnedArray(std::span(copy, 1));
  }
  for (Field<Value>* const constant : constants) FreePinnedArray(std::span(constant, 1));
  if (block != nullptr) isolate().execution().code().machine_code().Free(block);
}

void JitCode::Trace(Tracer& tracer) {
  for (const CompiledFrame& compiled : frames) tracer.VisitPinned(compiled.function);
  for (const UnmadeObject& object : unmade) tracer.VisitPinned(object.shape);
  for (const Cell* const cell : mentioned) tracer.VisitPinned(cell);
  for (SharedCacheEntry* const copy : copies) copy->entry.Trace(tracer);
  for (Field<Value>* const constant : constants) tracer.Visit(*constant);
}

bool JitCode::HoldsTheDead(IsReached is_reached) const {
  const auto is_dead_shape = [is_reached](const Cell* cell) {
    return Shape::Matches(*cell) && static_cast<const Shape*>(cell)->HoldsTheDead(is_reached);
  };
  return std::ranges::any_of(mentioned, is_dead_shape) ||
         std::ranges::any_of(unmade, is_dead_shape, &UnmadeObject::shape) ||
         !std::ranges::all_of(constants,
                              [is_reached](const Field<Value>* word) { return is_reached(*word); });
}

std::optional<PropertyKey> JitCode::OutdatedKey() const {
  std::optional<PropertyKey> key;
  for (const SharedCacheEntry* const copy : copies) {
    if (copy->entry.IsValid()) continue;
    if (key && *key != copy->key) return std::nullopt;
    key = copy->key;
  }
  return key;
}

void JitCode::Abandon() {
  sites = std::vector<Site>();
  recoveries = std::vector<Recovery>();
}

const Site& JitCode::SiteAt(const std::byte* return_address) const {
  const auto offset = static_cast<uint32_t>(return_address - block->start);
  const auto site = std::ranges::lower_bound(sites, offset, {}, &Site::code_offset);
  VM_DCHECK(site != sites.end() && site->code_offset == offset);
  return *site;
}

const std::byte* JitCode::EntryAt(BytecodeOffset header) const {
  return block->start +
         std::ranges::lower_bound(loop_entries, header, {}, &LoopEntry::header)->code_offset;
}

PinnedOffset JitCode::AddConstant(Value value) {
  Field<Value>& word = *constants.emplace_back(NewPinnedArray<Field<Value>>(isolate(), 1).data());
  word = value;
  return OffsetOfPinned(&word);
}

CacheEntry& JitCode::Copy(const CacheEntry& entry, PropertyKey key) {
  SharedCacheEntry& copy =
      *copies.emplace_back(NewPinnedArray<SharedCacheEntry>(isolate(), 1).data());
  copy.entry = entry;
  copy.key = key;
  isolate().caches().Watch(key, copy.entry);
  if (any_copy.IsValid()) isolate().caches().Watch(key, any_copy);
  return copy.entry;
}

}  // namespace tickvm::js
