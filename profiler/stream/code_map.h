// Answers "which code occupied this address?" for the tick being processed.
//
// Invariants:
//  - Ranges never overlap: adding or moving code evicts whatever it lands on.
//  - Events are applied in the order the VM issued them, so a lookup sees the code space as it
//    was when the tick was taken.
//  - Addresses are keys and nothing more. The code may be long gone.
//
// Not thread-safe. Allocates, so never used from a signal handler.

#pragma once

#include <cstdint>
#include <iterator>
#include <utility>
#include <vector>

#include "absl/container/btree_map.h"
#include "tickvm/profiler_types.h"

namespace tickvm {

// `Code` is whatever the owner keeps per piece of code. It is destroyed on eviction.
template <typename Code>
class CodeMap {
 public:
  struct Entry {
    AddressRange range;
    Code code{};
  };

  // Empty code can hold no tick and is not kept.
  void Add(AddressRange range, Code code) {
    if (range.end <= range.start) return;
    Evict(range);
    hints_.resize(size_t{1} << kHintBits);
    if (free_slots_.empty()) {
      free_slots_.push_back(static_cast<Slot>(entries_.size()));
      entries_.emplace_back();
    }
    const Slot slot = free_slots_.back();
    free_slots_.pop_back();
    entries_[slot] = {range, std::move(code)};
    by_start_.emplace(range.start, slot);
  }

  // Move and Remove return false if no code starts at the address.
  bool Move(Address from, Address to) {
    Entry* entry = FindStart(from);
    if (entry == nullptr) return false;
    const AddressRange range = {to, to + entry->range.size()};
    Code code = std::move(entry->code);
    Remove(from);
    Add(range, std::move(code));
    return true;
  }

  bool Remove(Address start) {
    const auto it = by_start_.find(start);
    if (it == by_start_.end()) return false;
    Erase(it);
    return true;
  }

  void Evict(AddressRange range) {
    auto it = by_start_.lower_bound(range.start);
    if (it != by_start_.begin() && entries_[std::prev(it)->second].range.end > range.start) --it;
    while (it != by_start_.end() && it->first < range.end) it = Erase(it);
  }

  // The result of a lookup is valid until the map next changes.
  Entry* Find(Address address) {
    if (hints_.empty()) return nullptr;
    // A hint is checked against the slot's present range, so no change has to invalidate it.
    Slot& hint = hints_[(address * kHashMultiplier) >> (64 - kHintBits)];
    if (entries_[hint].range.Contains(address)) return &entries_[hint];
    const auto after = by_start_.upper_bound(address);
    if (after == by_start_.begin()) return nullptr;
    const Slot slot = std::prev(after)->second;
    if (!entries_[slot].range.Contains(address)) return nullptr;
    hint = slot;
    return &entries_[slot];
  }

  Entry* FindStart(Address start) {
    const auto it = by_start_.find(start);
    return it == by_start_.end() ? nullptr : &entries_[it->second];
  }

  size_t size() const { return by_start_.size(); }

 private:
  using Slot = uint32_t;
  using Index = absl::btree_map<Address, Slot>;

  // Room for the call sites that are hot in a large program, in 64 KiB.
  static constexpr int kHintBits = 14;
  static constexpr uint64_t kHashMultiplier = 0x9E3779B97F4A7C15;

  typename Index::iterator Erase(typename Index::iterator it) {
    entries_[it->second] = {};
    free_slots_.push_back(it->second);
    return by_start_.erase(it);
  }

  std::vector<Entry> entries_ = std::vector<Entry>(1);  // Slot 0 stays empty, for unused hints.
  std::vector<Slot> free_slots_;
  Index by_start_;
  std::vector<Slot> hints_;  // Empty until there is code.
};

}  // namespace tickvm
