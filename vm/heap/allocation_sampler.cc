#include "vm/heap/allocation_sampler.h"

#include <algorithm>
#include <utility>

#include "vm/heap/isolate.h"
#include "vm/heap/live_map.h"
#include "vm/heap/scavenger.h"
#include "vm/heap/spaces.h"
#include "vm/heap/upcalls.h"

namespace tickvm::js {

AllocationSampler::~AllocationSampler() {
  std::vector<AllocationNews> deaths;
  for (const auto* cells : {&young_, &old_.cells, &pinned_.cells}) {
    for (const SampledCell& sampled : *cells) deaths.push_back({sampled.id});
  }
  for (const auto& [owner, parts] : parts_) {
    for (const SampledPart& part : parts) deaths.push_back({part.id});
  }
  AllocationReporter::Tell(std::move(deaths));
}

void AllocationSampler::ReportTo(const ProfiledVm& profiled) {
  reporter_.emplace(profiled, [&vm = vm_] { vm.RequestInterrupt(kRefreshSampler); });
  Refresh();
}

void AllocationSampler::Refresh() {
  if (!reporter_->Refresh()) return;
  is_on_ = reporter_->is_sampling();
  if (is_on_) {
    countdown_ = reporter_->DrawDistance();
    return PickYoungByte(vm_.allocation_top);
  }
  nursery_.SetPickedByte(Nursery::kNoPickedByte);
  young_ = std::vector<SampledCell>();
  old_ = CellList();
  pinned_ = CellList();
  parts_.clear();
}

void AllocationSampler::PickYoungByte(std::byte* from) {
  nursery_.SetPickedByte(AddressOf(from) + reporter_->DrawDistance());
}

void AllocationSampler::OnYoungCell(std::byte* cell, size_t bytes) {
  if (AddressOf(cell) + bytes <= nursery_.picked_byte()) return;
  // Most young cells are garbage, so one counts as alive only once it has survived a collection.
  young_.push_back({reinterpret_cast<Cell*>(cell), reporter_->Sampled(bytes, /*is_alive=*/false)});
  PickYoungByte(cell + bytes);
}

bool AllocationSampler::CountDown(size_t bytes) {
  if (!is_on_) return false;
  const bool is_picked = bytes > countdown_;
  countdown_ = is_picked ? reporter_->DrawDistance() : countdown_ - bytes;
  return is_picked;
}

void AllocationSampler::OnCell(CellList& list, std::byte* cell, size_t bytes) {
  if (!CountDown(bytes)) return;
  list.cells.push_back(
      {reinterpret_cast<Cell*>(cell), reporter_->Sampled(bytes, /*is_alive=*/true)});
}

void AllocationSampler::OnHeaderMoved(const Cell* from, Cell* to) {
  std::vector<SampledCell>& cells = IsYoung(from) ? young_ : old_.cells;
  const auto found = std::ranges::lower_bound(cells, from, std::less<>(), &SampledCell::cell);
  if (found != cells.end() && found->cell == from) found->cell = to;
}

void AllocationSampler::OnGrowth(const void* owner, std::string_view type, size_t from, size_t to) {
  if (!CountDown(to - from)) return;
  parts_[owner].push_back({from + reporter_->DrawBelow(to - from),
                           reporter_->Sampled(to - from, /*is_alive=*/true, type)});
}

void AllocationSampler::OnShrinking(const void* owner, size_t to) {
  if (!is_on_) return;
  const auto found = parts_.find(owner);
  if (found == parts_.end()) return;
  // An owner grows at its end, so its parts are in order of offset.
  std::vector<SampledPart>& parts = found->second;
  std::vector<AllocationNews> deaths;
  for (; !parts.empty() && parts.back().offset >= to; parts.pop_back()) {
    deaths.push_back({parts.back().id});
  }
  if (parts.empty()) parts_.erase(found);
  AllocationReporter::Tell(std::move(deaths));
}

void AllocationSampler::TellTypes(CellList& list) {
  for (; list.typed_count < list.cells.size(); ++list.typed_count) {
    const SampledCell sampled = list.cells[list.typed_count];
    news_.push_back({sampled.id, /*is_alive=*/true, AllocationTypeOf(sampled.cell)});
  }
}

// Only now is every sampled cell sure to be initialized, and the dead ones still whole.
void AllocationSampler::BeforeScavenge() {
  for (SampledCell& sampled : young_) {
    news_.push_back({sampled.id, /*is_alive=*/false, AllocationTypeOf(sampled.cell)});
    if (WholeBaseOf(sampled.cell) != nullptr) sampled.cell = nullptr;
  }
  TellTypes(old_);
  TellTypes(pinned_);
}

void AllocationSampler::AfterScavenge() {
  if (!is_on_) return;
  for (size_t i = 0; i < young_.size(); ++i) {
    Cell* const copy = young_[i].cell != nullptr ? SurvivorOf(young_[i].cell) : nullptr;
    if (copy == nullptr) continue;
    news_[i].is_alive = true;
    old_.cells.push_back({copy, young_[i].id});
  }
  young_.clear();
  std::ranges::sort(std::span(old_.cells).subspan(old_.typed_count), {}, &SampledCell::cell);
  old_.typed_count = old_.cells.size();
  AllocationReporter::Tell(std::exchange(news_, {}));
}

void AllocationSampler::AfterMarking(const LiveMap& live) {
  std::vector<AllocationNews> deaths;
  const auto remove_dead = [&deaths](CellList& list, auto is_marked) {
    std::erase_if(list.cells, [&](const SampledCell& sampled) {
      if (is_marked(sampled.cell)) return false;
      deaths.push_back({sampled.id});
      return true;
    });
    list.typed_count = list.cells.size();
  };
  remove_dead(old_, [&live](const Cell* cell) { return live.IsMarked(cell); });
  remove_dead(pinned_, [](const Cell* cell) { return (cell->flags & Cell::kMarked) != 0; });
  AllocationReporter::Tell(std::move(deaths));
}

void AllocationSampler::BeforeCompaction(const LiveMap& live, std::byte* target) {
  for (SampledCell& sampled : old_.cells) {
    sampled.cell = reinterpret_cast<Cell*>(target + live.LiveBytesBefore(sampled.cell));
  }
}

}  // namespace tickvm::js
