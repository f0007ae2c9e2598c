// The young cells that own memory outside the heap, so that a nursery collection can free it.
#pragma once

#include <cstddef>
#include <vector>

#include "vm/base/cell.h"
#include "vm/heap/scavenger.h"

namespace tickvm::js {

class YoungOwners {
 public:
  // Is given a dead cell. It may read the cell, and the pinned cells that that refers to.
  using Release = void (*)(Cell* owner);

  void Add(Cell* owner, size_t owned_bytes, Release release) {
    owners_.push_back({owner, release});
    bytes_ += owned_bytes;
  }
  // What they owned when they were added.
  size_t bytes() const { return bytes_; }

  // After a scavenge, before the nursery is reset. Forgets the survivors.
  void ReleaseDead() {
    for (const auto [owner, release] : owners_) {
      if (SurvivorOf(owner) == nullptr) release(owner);
    }
    owners_.clear();
    bytes_ = 0;
  }

 private:
  struct Entry {
    Cell* owner;
    Release release;
  };

  std::vector<Entry> owners_;
  size_t bytes_ = 0;
};

}  // namespace tickvm::js
