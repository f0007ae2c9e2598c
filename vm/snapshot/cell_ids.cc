#include "vm/snapshot/cell_ids.h"

#include <optional>
#include <utility>

#include "vm/heap/live_map.h"

namespace tickvm::js::snapshot {

CellIds::CellIds(Isolate& vm) : vm_(vm) {
  vm.heap().AddWeakTable(this);
  vm.heap().spaces().before_sliding = [this](const LiveMap& live) { BeforeSliding(live); };
}

void CellIds::Space::Move(auto new_place) {
  WordSet moved(places.bytes_covered());
  auto from = serials.begin();
  auto to = serials.begin();
  places.ForEach([&](size_t word) {
    const uint32_t serial = *from++;
    const std::optional<size_t> place = new_place(word);
    if (!place) return;
    moved.Insert(*place);
    *to++ = serial;
  });
  serials.erase(to, serials.end());
  places = std::move(moved);
}

void CellIds::RemoveDead() {
  pinned_.Move([this](size_t word) -> std::optional<size_t> {
    if ((PinnedCellAt(vm_, word)->flags & Cell::kMarked) == 0) return std::nullopt;
    return word;
  });
}

void CellIds::BeforeSliding(const LiveMap& live) {
  old_.Move([&live](size_t word) -> std::optional<size_t> {
    const Cell* const cell = OldCellAt(live.space(), word);
    if (!live.IsMarked(cell)) return std::nullopt;
    return live.LiveBytesBefore(cell) / kWordSize;
  });
}

void CellIds::Update(const CellSet& cells) {
  Update(pinned_, cells.pinned());
  Update(old_, cells.old());
}

void CellIds::Update(Space& space, const WordSet& places) {
  space.Move([&places](size_t word) -> std::optional<size_t> {
    if (!places.Contains(word)) return std::nullopt;
    return word;
  });
  places.ForEach([&](size_t word) {
    if (!space.places.Contains(word)) return space.serials.push_back(next_serial_++);
    space.serials.push_back(space.serials.front());
    space.serials.pop_front();
  });
  space.places = places;
}

}  // namespace tickvm::js::snapshot
