#include "vm/heap/marker.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <array>
#include <vector>

#include "vm/heap/cell_size.h"
#include "vm/heap/isolate.h"
#include "vm/heap/live_map.h"

namespace tickvm::js {
namespace {

class Marker final : public Tracer {
 public:
  Marker(Isolate& vm, LiveMap& live)
      : live_(live),
        old_(live.space()),
        pinned_{reinterpret_cast<std::byte*>(&vm) - kPinnedSpaceSize, kPinnedSpaceSize} {}

  void VisitSlot(Value* slot) override { Mark(*slot); }
  void VisitShortcuts(const Shortcuts& shortcuts) override { shortcuts_.push_back(shortcuts); }

  [[gnu::always_inline]] void Mark(Value word) {
    Cell* const cell = word.AsCell();
    if (old_.Contains(word)) {
      Reach(cell);
    } else if (pinned_.Contains(word)) {
      MarkPinned(cell);
    }
  }

  void Drain() {
    while (!reached_.empty() || !marked_.empty() || !pinned_stack_.empty()) {
      DrainOldCells();
      while (!pinned_stack_.empty()) {
        Cell* const cell = pinned_stack_.back();
        pinned_stack_.pop_back();
        ScanPinned(cell);
      }
    }
  }

  // Once all else is marked.
  void KeepLiveShortcuts() {
    const auto is_reached = [this](Value word) {
      return !old_.Contains(word) || live_.IsMarked(word.AsCell());
    };
    while (!shortcuts_.empty()) {
      const Shortcuts shortcuts = shortcuts_.back();
      shortcuts_.pop_back();
      shortcuts.drop_dead(*shortcuts.owner, is_reached);
      shortcuts.trace(*shortcuts.owner, *this);
      Drain();
    }
  }

  void ClearDeadEphemerons() {
    for (FixedArray* table : ephemeron_tables_) {
      for (size_t i = 0; i < table->length; i += 2) {
        if (!IsUnmarkedKey(table->get(i))) continue;
        table->at(i) = Value::Null();
        table->at(i + 1) = Value::Hole();
      }
    }
  }

 private:
  void MarkPinned(Cell* cell) {
    if ((cell->flags & Cell::kMarked) != 0) return;
    cell->flags |= Cell::kMarked;
    if (!HoldsRawData(*cell)) pinned_stack_.push_back(cell);
  }

  // Looking at a cell's mark at once would wait for memory. It is put off unless so many cells are
  // waiting that duplicates among them could take much room.
  [[gnu::always_inline]] void Reach(Cell* cell) {
    constexpr size_t kMaxReached = 1 << 14;
    if (reached_.size() < kMaxReached) [[likely]] {
      reached_.push_back(cell);
    } else if (live_.TryMark(cell)) {
      marked_.push_back(cell);
    }
  }

  // Cells pass through a short queue on their way from the stacks, which gives their memory and
  // their marks time to arrive.
  void DrainOldCells() {
    struct Waiting {
      Cell* cell;
      bool is_marked;
    };
    constexpr size_t kQueueSize = 32;
    constexpr size_t kUsualCellWords = 6;
    std::array<Waiting, kQueueSize> queue;
    for (size_t head = 0, tail = 0;;) {
      while (tail - head < kQueueSize) {
        const bool is_marked = reached_.empty();
        std::vector<Cell*>& stack = is_marked ? marked_ : reached_;
        if (stack.empty()) break;
        Cell* const cell = stack.back();
        stack.pop_back();
        __builtin_prefetch(cell);
        __builtin_prefetch(cell + kUsualCellWords - 1);
        live_.Prefetch(cell);
        queue[tail++ % kQueueSize] = {cell, is_marked};
      }
      if (head == tail) return;
      const auto [cell, is_marked] = queue[head++ % kQueueSize];
      if (is_marked || live_.TryMark(cell)) ScanOld(cell);
    }
  }

  [[gnu::always_inline]] void ScanOld(Cell* cell) {
    const size_t bytes = SizeOfCell(*cell);
    live_.MarkExtent(cell, bytes);
    if (cell->type >= CellType::kFirstObject) {
      MarkPinned(PinnedAt<Cell>(*reinterpret_cast<Isolate*>(pinned_.end()), cell->shape_id));
      if ((cell->flags & Cell::kAwaitedKey) != 0) ReleaseWaitingValues(cell);
    } else if (HoldsRawData(*cell)) {
      // A slice that knows its atom has it for its base.
      if (cell->type != CellType::kString) return;
      if (Cell* const atom = static_cast<StringCell*>(cell)->KnownAtom()) MarkPinned(atom);
      return;
    } else if (cell->type == CellType::kFixedArray && (cell->flags & FixedArray::kEphemerons)) {
      return ScanEphemerons(static_cast<FixedArray*>(cell));
    }
    for (const Value word : BodyOf(cell, bytes)) Mark(word);
  }

  void ScanPinned(Cell* cell) {
    if (cell->type == CellType::kNative) {
      auto& native = static_cast<NativeCell&>(*cell);
      return native.methods->trace(native, *this);
    }
    if (cell->type == CellType::kSymbol && (cell->flags & Cell::kAwaitedKey) != 0) {
      ReleaseWaitingValues(cell);
    }
    for (const Value word : BodyOf(cell, SizeOfCell(*cell))) Mark(word);
  }

  bool IsUnmarkedKey(Value key) const {
    if (pinned_.Contains(key)) return key.IsSymbol() && (key.AsCell()->flags & Cell::kMarked) == 0;
    return old_.Contains(key) && !live_.IsMarked(key.AsCell());
  }

  // Each pair is looked at once here and at most once more, so chains of them take linear time.
  void ScanEphemerons(FixedArray* table) {
    ephemeron_tables_.push_back(table);
    for (size_t i = 0; i < table->length; i += 2) {
      const Value key = table->get(i);
      const Value value = table->get(i + 1);
      if (!IsUnmarkedKey(key)) {
        // Of pinned keys only symbols can die, so an interned string must be kept.
        if (pinned_.Contains(key)) MarkPinned(key.AsCell());
        Mark(value);
      } else if (value.IsCell()) {
        key.AsCell()->flags |= Cell::kAwaitedKey;
        waiting_values_[key.AsCell()].push_back(value);
      }
    }
  }

  void ReleaseWaitingValues(Cell* key) {
    key->flags &= ~Cell::kAwaitedKey;
    const auto waiting = waiting_values_.extract(key);
    for (const Value value : waiting.mapped()) Mark(value);
  }

  LiveMap& live_;
  const MemoryRange old_;
  const MemoryRange pinned_;
  // Old cells yet to be scanned: those whose marks have not been looked at, and the others.
  std::vector<Cell*> reached_;
  std::vector<Cell*> marked_;
  std::vector<Cell*> pinned_stack_;
  std::vector<Shortcuts> shortcuts_;
  std::vector<FixedArray*> ephemeron_tables_;
  absl::flat_hash_map<Cell*, absl::InlinedVector<Value, 1>> waiting_values_;
};

}  // namespace

size_t MarkLiveCells(Isolate& vm, Spaces& spaces, LiveMap& live, bool measure_stack) {
  Marker marker(vm, live);
  for (const Cell* cell : spaces.permanent_cells) marker.Mark(cell);
  vm.TraceLastingRoots(marker);
  marker.Drain();
  const size_t lasting_bytes = measure_stack ? live.MarkedBytes() : 0;
  vm.TraceStackRoots(marker);
  marker.Drain();
  marker.KeepLiveShortcuts();
  marker.ClearDeadEphemerons();
  return measure_stack ? live.MarkedBytes() - lasting_bytes : 0;
}

}  // namespace tickvm::js
