// Gives each cell of a snapshot a serial number that it keeps for life, at four bytes a cell.
//
// The collector never changes the order of old or of pinned cells. So the numbers are a plain list
// in that order, beside a set of the cells' places, and a full collection only strikes out the
// dead.
#pragma once

#include <cstdint>
#include <deque>

#include "vm/heap/heap.h"
#include "vm/heap/isolate.h"
#include "vm/snapshot/cell_set.h"

namespace tickvm::js::snapshot {

class CellIds final : public Extension, private WeakTable {
 public:
  explicit CellIds(Isolate& vm);

  // Numbers the cells that have no number yet, and forgets those that are not in `cells`.
  void Update(const CellSet& cells);

  // Reads the numbers in the order of CellSet::ForEach().
  class Reader {
   public:
    explicit Reader(const CellIds& ids) : ids_(ids), next_(ids.pinned_.serials.begin()) {}
    uint32_t Next() {
      if (next_ == ids_.pinned_.serials.end()) next_ = ids_.old_.serials.begin();
      return *next_++;
    }

   private:
    const CellIds& ids_;
    std::deque<uint32_t>::const_iterator next_;
  };

 private:
  struct Space {
    // Keeps the cells for whose place `new_place` gives one.
    void Move(auto new_place);

    WordSet places;
    // A deque, so that it can be rewritten from front to back without holding two copies.
    std::deque<uint32_t> serials;
  };

  void Update(Space& space, const WordSet& places);
  void RemoveDead() override;
  void BeforeSliding(const LiveMap& live);

  Isolate& vm_;
  Space pinned_;
  Space old_;
  uint32_t next_serial_ = 0;
};

}  // namespace tickvm::js::snapshot
