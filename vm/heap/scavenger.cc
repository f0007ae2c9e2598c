#include "vm/heap/scavenger.h"

#include <cstring>
#include <vector>

#include "vm/heap/cell_size.h"
#include "vm/heap/isolate.h"
#include "vm/heap/spaces.h"

namespace tickvm::js {
namespace {

// A copied cell's header is replaced by its new address, whose top bits read as a size of zero.
class Scavenger final : public Tracer {
 public:
  Scavenger(MemoryRange nursery, std::byte* top) : nursery_(nursery), scan_(top), top_(top) {}

  void VisitSlot(Value* slot) override {
    ++root_count_;
    Forward(slot, nursery_, top_);
  }

  // No header looks like a reference, so the copies are scanned as one run of words, less the
  // cells of raw data.
  void ScanCopies() {
    const MemoryRange nursery = nursery_;
    std::byte* scan = scan_;
    std::byte* top = top_;
    for (size_t next_raw = 0; scan < top;) {
      const bool raw_ahead = next_raw < raw_runs_.size();
      for (std::byte* const end = raw_ahead ? raw_runs_[next_raw].start : top; scan < end;
           scan += kWordSize) {
        Forward(reinterpret_cast<Value*>(scan), nursery, top);
      }
      if (raw_ahead) scan = raw_runs_[next_raw++].end();
    }
    top_ = top;
  }

  std::byte* top() const { return top_; }
  size_t root_count() const { return root_count_; }

 private:
  // The range and the top are passed in so that the scan can keep them in registers.
  [[gnu::always_inline]] void Forward(Value* slot, MemoryRange nursery, std::byte*& top) {
    if (!nursery.Contains(*slot)) return;
    Cell* const cell = slot->AsCell();
    if (cell->size_in_words == 0) {
      *slot = ForwardingAddress(cell);
    } else if (cell->type <= CellType::kBigInt) {
      top = ForwardPrimitive(slot, top);
    } else {
      *slot = Copy(cell, top);
    }
  }

  [[gnu::noinline]] std::byte* ForwardPrimitive(Value* slot, std::byte* top) {
    Cell* const cell = slot->AsCell();
    if (Cell* const whole = WholeBaseOf(cell)) {
      *slot = whole;
      Forward(slot, nursery_, top);
      SetForwardingAddress(cell, *slot);
      return top;
    }
    std::byte* const start = top;
    const bool raw = HoldsRawData(*cell);
    *slot = Copy(cell, top);
    if (raw) raw_runs_.push_back({start, static_cast<size_t>(top - start)});
    return top;
  }

  [[gnu::always_inline]] static Value Copy(Cell* cell, std::byte*& top) {
    // Most cells fit one block, which makes the copy free of branches that are hard to predict.
    constexpr size_t kBlock = 64;
    const size_t bytes = SizeOfCell(*cell);
    const auto* const from = reinterpret_cast<const std::byte*>(cell);
    std::byte* const to = top;
    std::memcpy(to, from, kBlock);
    if (bytes > kBlock) std::memcpy(to + kBlock, from + kBlock, bytes - kBlock);
    top += bytes;
    const Value copy(reinterpret_cast<Cell*>(to));
    SetForwardingAddress(cell, copy);
    return copy;
  }

  static Value ForwardingAddress(const Cell* cell) { return std::bit_cast<Value>(*cell); }
  static void SetForwardingAddress(Cell* cell, Value copy) { *cell = std::bit_cast<Cell>(copy); }

  const MemoryRange nursery_;
  std::byte* const scan_;
  std::byte* top_;
  std::vector<MemoryRange> raw_runs_;
  size_t root_count_ = 0;
};

}  // namespace

ScavengeResult Scavenge(Isolate& vm, Spaces& spaces) {
  const MemoryRange nursery = spaces.nursery.used();
  std::byte* const start = spaces.old.TopWithRoomFor(nursery.size);
  Scavenger scavenger(nursery, start);
  vm.TraceRoots(scavenger);
  for (Value* slot : spaces.remembered_slots.slots()) scavenger.VisitSlot(slot);
  spaces.remembered_slots.Clear();
  scavenger.ScanCopies();
  spaces.old.SetTop(scavenger.top());
  return {static_cast<size_t>(scavenger.top() - start), scavenger.root_count()};
}

}  // namespace tickvm::js
