// Interning of strings, and the property keys made from them.
#include <algorithm>
#include <bit>
#include <vector>

#include "vm/heap/cell_size.h"
#include "vm/heap/heap.h"
#include "vm/heap/isolate.h"
#include "vm/objects/string.h"
#include "vm/objects/string_units.h"

namespace tickvm::js {
namespace {

// Open addressing, at most half full. It does not keep its atoms alive.
class AtomTable final : public Extension, private WeakTable {
 public:
  explicit AtomTable(Isolate& vm) : vm_(vm), buckets_(kMinCapacity) {
    vm.heap().AddWeakTable(this);
  }

  String* Intern(StringView text, uint32_t hash) {
    const size_t mask = buckets_.size() - 1;
    size_t i = hash & mask;
    for (; buckets_[i].hash != 0; i = (i + 1) & mask) {
      if (buckets_[i].hash != hash) continue;
      String* const atom = AtomIn(buckets_[i]);
      if (EqualUnits(atom->View(), text)) return atom;
    }
    String* const atom = NewAtom(text, hash);
    buckets_[i] = {hash, OffsetOfPinned(atom)};
    if (++count_ > buckets_.size() / 2) Rehash(2 * buckets_.size());
    return atom;
  }

 private:
  struct Bucket {
    // Zero if empty.
    uint32_t hash;
    PinnedOffset atom;
  };
  // Enough for the built-ins' names.
  static constexpr size_t kMinCapacity = 2048;

  String* AtomIn(Bucket bucket) const { return PinnedAt<String>(vm_, bucket.atom); }

  String* NewAtom(StringView text, uint32_t hash) {
    const bool two_byte = !FitsLatin1(text);
    const size_t bytes = SequentialStringSize(text.length, two_byte);
    const uint8_t flags = String::kAtom | (two_byte ? String::kTwoByte : 0) |
                          (ParseArrayIndex(text) ? String::kSpellsIndex : 0);
    auto* const atom = static_cast<String*>(AllocatePinnedCell(vm_, bytes));
    static_cast<Cell&>(*atom) = MakeHeader(vm_.string_shape, CellType::kString, flags, bytes);
    atom->length = text.length;
    atom->hash = hash;
    CopyUnits(text, atom, 0);
    return atom;
  }

  void Rehash(size_t capacity) {
    const std::vector<Bucket> old = std::exchange(buckets_, std::vector<Bucket>(capacity));
    for (const Bucket bucket : old) {
      if (bucket.hash == 0) continue;
      size_t i = bucket.hash & (capacity - 1);
      while (buckets_[i].hash != 0) i = (i + 1) & (capacity - 1);
      buckets_[i] = bucket;
    }
  }

  void RemoveDead() override {
    const size_t count_before = count_;
    for (Bucket& bucket : buckets_) {
      if (bucket.hash == 0 || (AtomIn(bucket)->flags & Cell::kMarked) != 0) continue;
      bucket = {};
      --count_;
    }
    if (count_ != count_before) Rehash(std::max(kMinCapacity, std::bit_ceil(3 * count_)));
  }

  Isolate& vm_;
  std::vector<Bucket> buckets_;
  size_t count_ = 0;
};

}  // namespace

String* Intern(Isolate& vm, StringView text) {
  return vm.extension<AtomTable>().Intern(text, HashUnits(text));
}

String* Intern(Isolate& vm, String* string) {
  if (String* const known = string->KnownAtom()) return known;
  String* const atom = vm.extension<AtomTable>().Intern(string->View(), string->Hash());
  if ((string->flags & String::kSlice) != 0) TurnIntoSlice(string, atom, 0);
  string->flags |= String::kKnowsAtom;
  string->hash = static_cast<uint32_t>(OffsetOfPinned(atom));
  return atom;
}

PropertyKey KeyFromString(Isolate& vm, String* string) {
  if (const PropertyKey known = KnownKeyOf(string); !known.IsEmpty()) return known;
  if (const auto index = ParseArrayIndex(string->View())) return PropertyKey::Index(*index);
  return PropertyKey::FromWord(Intern(vm, string));
}

PropertyKey KeyFromString(Isolate& vm, StringView text) {
  if (const auto index = ParseArrayIndex(text)) return PropertyKey::Index(*index);
  return PropertyKey::FromWord(Intern(vm, text));
}

PropertyKey KeyFromUtf8(Isolate& vm, std::string_view text) {
  return KeyFromString(vm, IsAscii(text) ? ViewOf(text) : String::FromUtf8(vm, text)->View());
}

String* DecimalString(Isolate& vm, uint64_t integer) {
  if (integer < 10) return vm.latin1_strings['0' + integer];
  uint32_t length = 2;
  for (uint64_t bound = 100; integer >= bound; bound *= 10) ++length;
  String* const string = String::NewUninitialized(vm, length, /*two_byte=*/false);
  for (Latin1* digit = string->sequential_units<Latin1>() + length; integer != 0; integer /= 10) {
    *--digit = '0' + integer % 10;
  }
  return string;
}

PropertyKey KeyFromInteger(Isolate& vm, uint64_t integer) {
  if (integer <= PropertyKey::kMaxIndex) return PropertyKey::Index(integer);
  return PropertyKey::FromWord(Intern(vm, DecimalString(vm, integer)));
}

Value KeyToValue(Isolate& vm, PropertyKey key) {
  return key.IsIndex() ? DecimalString(vm, key.index()) : key.word();
}

}  // namespace tickvm::js
