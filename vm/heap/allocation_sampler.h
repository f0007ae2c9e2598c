// Picks allocations for the profiler, and follows them weakly to tell it which are still alive.
//
// In the nursery the next picked byte is an address, and the allocation limit is lowered to it, so
// the fast paths have no test of their own. For all other memory it is a countdown.
//
//   top          picked byte = allocation_limit           the nursery's own limit
//    |--- cell ---|-- cell -x-|--- cell ---| ...                     |
//                  ^ passes the limit, is sampled, and the limit moves on to the next picked byte
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "tickvm/allocation_reporter.h"
#include "vm/base/cell.h"

namespace tickvm::js {

class Isolate;
class LiveMap;
class Nursery;

class AllocationSampler {
 public:
  AllocationSampler(Isolate& vm, Nursery& nursery) : vm_(vm), nursery_(nursery) {}
  // All that it follows dies with the VM.
  ~AllocationSampler();

  void ReportTo(const ProfiledVm& profiled);
  // Starts, stops or changes the interval, as the running profiles need.
  void Refresh();
  bool is_on() const { return is_on_; }
  void OnHeapLimit() const { reporter_->HeapLimitReached(); }

  // These hear of a cell before it is initialized. The nursery's top must not have passed it yet.
  void OnYoungCell(std::byte* cell, size_t bytes);
  void OnOldCell(std::byte* cell, size_t bytes) { OnCell(old_, cell, bytes); }
  void OnPinnedCell(std::byte* cell, size_t bytes) { OnCell(pinned_, cell, bytes); }
  // A movable cell now starts at another of its words.
  void OnHeaderMoved(const Cell* from, Cell* to);

  // Memory that is no cell, told apart by the address of its owner, goes from one size to another.
  void OnGrowth(const void* owner, std::string_view type, size_t from, size_t to);
  void OnShrinking(const void* owner, size_t to);

  // The steps of a collection, in order. The last two are only for a full one.
  void BeforeScavenge();
  void AfterScavenge();
  void AfterMarking(const LiveMap& live);
  void BeforeCompaction(const LiveMap& live, std::byte* target);

 private:
  struct SampledCell {
    Cell* cell;
    AllocationId id;
  };
  struct CellList {
    std::vector<SampledCell> cells;
    size_t typed_count = 0;  // The profiler has been told the types of so many of the first.
  };
  struct SampledPart {
    size_t offset;  // Of one of its bytes, at random. It is dead once its owner lacks that byte.
    AllocationId id;
  };

  void PickYoungByte(std::byte* from);
  bool CountDown(size_t bytes);
  void OnCell(CellList& list, std::byte* cell, size_t bytes);
  void TellTypes(CellList& list);

  Isolate& vm_;
  Nursery& nursery_;
  std::optional<AllocationReporter> reporter_;
  bool is_on_ = false;
  uint64_t countdown_ = 0;

  // These two are in order of address.
  std::vector<SampledCell> young_;
  CellList old_;
  CellList pinned_;
  absl::flat_hash_map<const void*, std::vector<SampledPart>> parts_;
  // Gathered during a scavenge. It starts with one item for each of `young_`.
  std::vector<AllocationNews> news_;
};

}  // namespace tickvm::js
