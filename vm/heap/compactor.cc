#include "vm/heap/compactor.h"

#include <cstring>

#include "vm/heap/cell_size.h"
#include "vm/heap/isolate.h"
#include "vm/heap/live_map.h"

namespace tickvm::js {
namespace {

class Compactor final : public Tracer {
 public:
  Compactor(const LiveMap& live, std::byte* target) : live_(live), target_(target) {
    const MemoryRange space = live.space();
    std::byte* const first_moved = target == space.start ? live.NextDead(target) : space.start;
    moving_ = {first_moved, static_cast<size_t>(space.end() - first_moved)};
  }

  void VisitSlot(Value* slot) override { Update(*slot, moving_); }

  void UpdatePinned(Cell* cell) {
    if (cell->type == CellType::kNative) {
      auto& native = static_cast<NativeCell&>(*cell);
      native.methods->trace(native, *this);
    } else {
      UpdateCell(cell, moving_);
    }
  }

  // Updates each run of adjacent live cells, and moves it as one.
  void Slide() {
    const MemoryRange space = live_.space();
    const MemoryRange moving = moving_;
    std::byte* to = target_;
    for (std::byte* run = live_.NextLive(space.start); run < space.end();) {
      std::byte* const run_end = live_.NextDead(run);
      for (std::byte* cell = run; cell < run_end;) {
        cell += UpdateCell(reinterpret_cast<Cell*>(cell), moving);
      }
      if (to != run) std::memmove(to, run, run_end - run);
      to += run_end - run;
      run = live_.NextLive(run_end);
    }
  }

 private:
  [[gnu::always_inline]] void Update(Value& word, MemoryRange moving) const {
    if (moving.Contains(word)) {
      word = reinterpret_cast<Cell*>(target_ + live_.LiveBytesBefore(word.AsCell()));
    }
  }

  // Returns its size.
  [[gnu::always_inline]] size_t UpdateCell(Cell* cell, MemoryRange moving) const {
    const size_t bytes = SizeOfCell(*cell);
    if (!HoldsRawData(*cell)) {
      for (Value& word : BodyOf(cell, bytes)) Update(word, moving);
    }
    return bytes;
  }

  const LiveMap& live_;
  std::byte* const target_;
  MemoryRange moving_;
};

}  // namespace

void CompactOldSpace(Isolate& vm, Spaces& spaces, LiveMap& live) {
  const MemoryRange result = spaces.old.CompactionTarget(live.CountLiveWords());
  const MemoryRange space = live.space();
  // Where next to nothing has died, moving all the rest would cost far more than it frees.
  if (result.start == space.start && space.size - result.size < space.size / 64) return;
  spaces.sampler.BeforeCompaction(live, result.start);
  Compactor compactor(live, result.start);
  vm.TraceRoots(compactor);
  for (Cell* cell : spaces.pinned.cells()) compactor.UpdatePinned(cell);
  if (spaces.before_sliding) spaces.before_sliding(live);
  compactor.Slide();
  spaces.old.FinishCompaction(result);
}

}  // namespace tickvm::js
