#include "vm/objects/string.h"

#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "vm/base/utf.h"
#include "vm/heap/allocation.h"
#include "vm/heap/cell_size.h"
#include "vm/heap/isolate.h"
#include "vm/objects/string_limit.h"
#include "vm/objects/string_units.h"

namespace tickvm::js {
namespace {

// On a sequential string that only slices refer to, and that has room around the units in use. That
// keeps a loop that adds to either end of a string and reads it linear. Its `hash` is where those
// units end, and its first four bytes say where they begin. Only atoms use this bit otherwise.
constexpr uint8_t kGrowthBuffer = String::kSpellsIndex;
constexpr uint32_t kGrowthBufferHeader = sizeof(uint32_t);
constexpr uint32_t kMinGrowthBufferLength = 256;
// How far down a rope it is worth looking for the part that a program works on.
constexpr int kNearDepth = 4;

template <typename T>
T* NewIndirectString(Isolate& vm, uint8_t flags, uint32_t length) {
  auto* const string = static_cast<T*>(Allocate(vm, sizeof(T)));
  static_cast<Cell&>(*string) = MakeHeader(vm.string_shape, CellType::kString, flags, sizeof(T));
  string->length = length;
  string->hash = 0;
  return string;
}

bool IsRope(const String* string) { return (string->flags & String::kRope) != 0; }
bool IsSlice(const String* string) { return (string->flags & String::kSlice) != 0; }

// Writes the units of `rope` so that they end at `end`, but for any that are there already. Going
// from right to left needs no stack for what `+=` builds.
template <typename Unit>
void CopyLeaves(String* rope, Unit* end) {
  const auto copy = [&end](String* leaf) {
    const StringView units = leaf->View();
    end -= units.length;
    if (units.data != end) CopyUnits(units, end);
  };
  absl::InlinedVector<String*, 32> pending;
  for (String* part = rope;;) {
    if (IsRope(part)) {
      auto* const pair = static_cast<RopeString*>(part);
      part = pair->right;
      if (IsRope(part)) {
        pending.push_back(pair->left);
      } else {
        copy(part);
        part = pair->left;
      }
      continue;
    }
    copy(part);
    if (pending.empty()) return;
    part = pending.back();
    pending.pop_back();
  }
}

// A part of a rope, and how many of the rope's units come before it.
struct RopePart {
  RopePart LongerHalf() const {
    const auto* const pair = static_cast<RopeString*>(string);
    if (pair->left->length >= pair->right->length) return {pair->left, start};
    return {pair->right, start + pair->left->length};
  }
  bool IsMostOf(const String* rope) const { return string->length > rope->length / 2; }

  String* string;
  uint32_t start;
};

// The slice that makes up most of the rope, if there is one and it is not far down.
std::optional<RopePart> CoreOf(RopeString* rope) {
  constexpr int kMaxDepth = 256;
  if (rope->length < kMinGrowthBufferLength) return std::nullopt;
  RopePart part{rope, 0};
  for (int depth = 0; depth < kMaxDepth && IsRope(part.string) && part.IsMostOf(rope); ++depth) {
    part = part.LongerHalf();
  }
  return IsSlice(part.string) && part.IsMostOf(rope) ? std::optional(part) : std::nullopt;
}

uint32_t& BeginningOfUse(String* buffer) { return *buffer->sequential_units<uint32_t>(); }

// Where a rope's units are to lie.
struct Placement {
  String* base;
  uint32_t offset;
};

// Claims the room around the core, if that is in a growth buffer and the room is free.
std::optional<Placement> TryGrowInPlace(const RopeString* rope, RopePart core) {
  const auto* const slice = static_cast<SliceString*>(core.string);
  String* const buffer = slice->base;
  if ((buffer->flags & (kGrowthBuffer | String::kAtom)) != kGrowthBuffer ||
      buffer->two_byte() != rope->two_byte() || slice->offset < kGrowthBufferHeader + core.start) {
    return std::nullopt;
  }
  const uint32_t offset = slice->offset - core.start;
  const uint32_t end = offset + rope->length;
  const uint32_t core_end = slice->offset + slice->length;
  if ((core.start != 0 && slice->offset != BeginningOfUse(buffer)) ||
      (end != core_end && (core_end != buffer->hash || end > buffer->length))) {
    return std::nullopt;
  }
  BeginningOfUse(buffer) = std::min(BeginningOfUse(buffer), offset);
  buffer->hash = std::max(buffer->hash, end);
  return Placement{buffer, offset};
}

// With room on each side on which the rope has added to its core.
Placement NewGrowthBuffer(const RopeString* rope, RopePart core) {
  const bool prepends = core.start != 0;
  const bool appends = core.start + core.string->length != rope->length;
  const uint32_t room = rope->length / (prepends && appends ? 4 : 2);
  const uint32_t offset = kGrowthBufferHeader + (prepends ? room : 0);
  const uint32_t end = offset + rope->length;
  String* const buffer =
      String::NewUninitialized(rope->isolate(), end + (appends ? room : 0), rope->two_byte());
  buffer->flags |= kGrowthBuffer;
  BeginningOfUse(buffer) = offset;
  buffer->hash = end;
  return {buffer, offset};
}

Placement PlaceUnitsOf(RopeString* rope) {
  const std::optional<RopePart> core = CoreOf(rope);
  if (!core) return {String::NewUninitialized(rope->isolate(), rope->length, rope->two_byte()), 0};
  const std::optional<Placement> in_place = TryGrowInPlace(rope, *core);
  return in_place ? *in_place : NewGrowthBuffer(rope, *core);
}

void Flatten(RopeString* rope) {
  const auto [base, offset] = PlaceUnitsOf(rope);
  if (rope->two_byte()) {
    CopyLeaves(rope, base->sequential_units<char16_t>() + offset + rope->length);
  } else {
    CopyLeaves(rope, base->sequential_units<Latin1>() + offset + rope->length);
  }
  // A program that reads `text + "\n"` may go on adding to `text`, so that becomes flat too.
  const int levels = rope->length < kMinGrowthBufferLength ? 1 : kNearDepth;
  RopePart part{rope, 0};
  for (int level = 0; level < levels && IsRope(part.string) && part.IsMostOf(rope) &&
                      part.string->two_byte() == base->two_byte();
       ++level) {
    const RopePart whole = std::exchange(part, part.LongerHalf());
    TurnIntoSlice(whole.string, base, offset + whole.start);
  }
}

// A part near the top of the rope that has all of the units from `start` to `end`, and is a leaf or
// short. Else the rope itself: flattening it once is better than flattening most of it each time.
RopePart PartCovering(String* rope, uint32_t start, uint32_t end) {
  RopePart part{rope, 0};
  for (int depth = 0; depth < kNearDepth && IsRope(part.string); ++depth) {
    const auto* const pair = static_cast<RopeString*>(part.string);
    const uint32_t middle = part.start + pair->left->length;
    if (start < middle && end > middle) break;
    part = end <= middle ? RopePart{pair->left, part.start} : RopePart{pair->right, middle};
  }
  const bool is_cheap = !IsRope(part.string) || part.string->length < kMinGrowthBufferLength;
  return is_cheap ? part : RopePart{rope, 0};
}

}  // namespace

void TurnIntoSlice(String* indirect, String* base, uint32_t offset) {
  indirect->flags = String::kSlice | (base->flags & String::kTwoByte);
  auto* const slice = static_cast<SliceString*>(indirect);
  slice->base = base;
  slice->offset = offset;
}

String* String::NewUninitialized(Isolate& vm, uint32_t length, bool two_byte) {
  const size_t bytes = SequentialStringSize(length, two_byte);
  auto* const string = static_cast<String*>(Allocate(vm, bytes));
  static_cast<Cell&>(*string) =
      MakeHeader(vm.string_shape, CellType::kString, two_byte ? kTwoByte : 0, bytes);
  string->length = length;
  string->hash = 0;
  return string;
}

String* String::New(Isolate& vm, StringView text) {
  if (text.length <= 1) return text.length == 0 ? vm.empty_string : FromCodeUnit(vm, text[0]);
  String* const string = NewUninitialized(vm, text.length, text.two_byte && !FitsLatin1(text));
  CopyUnits(text, string, 0);
  return string;
}

String* String::FromLatin1(Isolate& vm, std::string_view text) { return New(vm, ViewOf(text)); }

String* String::FromUtf16(Isolate& vm, std::u16string_view text) { return New(vm, ViewOf(text)); }

String* String::FromUtf8(Isolate& vm, std::string_view text) {
  if (IsAscii(text)) return FromLatin1(vm, text);
  return FromUtf16(vm, Utf8ToUtf16(text));
}

String* String::FromCodeUnit(Isolate& vm, char16_t unit) {
  if (unit < vm.latin1_strings.size()) return vm.latin1_strings[unit];
  String* const string = NewUninitialized(vm, 1, true);
  string->sequential_units<char16_t>()[0] = unit;
  return string;
}

Result<String*> String::Concat(Isolate& vm, String* left, String* right) {
  if (left->length == 0) return right;
  if (right->length == 0) return left;
  const uint32_t length = left->length + right->length;
  const uint8_t width = (left->flags | right->flags) & kTwoByte;
  if (length < kMinIndirectLength) {
    String* const string = NewUninitialized(vm, length, width != 0);
    CopyUnits(left->View(), string, 0);
    CopyUnits(right->View(), string, left->length);
    return string;
  }
  TRY(CheckStringLength(vm, length, width != 0));
  auto* const rope = NewIndirectString<RopeString>(vm, kRope | width, length);
  rope->left = left;
  rope->right = right;
  return rope;
}

String* String::Substring(uint32_t start, uint32_t end) {
  VM_DCHECK(start <= end && end <= length);
  const uint32_t count = end - start;
  if (count == length) return this;
  if (count < kMinIndirectLength) return New(isolate(), ViewOfPart(start, count));
  View();
  auto* const slice = NewIndirectString<SliceString>(isolate(), kSlice | (flags & kTwoByte), count);
  const auto* const outer = IsSlice(this) ? static_cast<SliceString*>(this) : nullptr;
  slice->base = outer != nullptr ? outer->base.get() : this;
  slice->offset = (outer != nullptr ? outer->offset : 0) + start;
  return slice;
}

StringView String::ViewOfPart(uint32_t start, uint32_t count) {
  if (!IsRope(this)) return View().Sub(start, count);
  const RopePart part = PartCovering(this, start, start + count);
  return part.string->View().Sub(start - part.start, count);
}

StringView String::IndirectView() {
  if (IsRope(this)) Flatten(static_cast<RopeString*>(this));
  const auto* const slice = static_cast<SliceString*>(this);
  return StringView{slice->base.get() + 1, 0, two_byte()}.Sub(slice->offset, length);
}

uint32_t String::Hash() {
  if (const String* const atom = KnownAtom()) return atom->hash;
  if (hash == 0) hash = HashUnits(View());
  return hash;
}

bool String::Equals(String* other) {
  if (this == other) return true;
  if (length != other->length) return false;
  if (KnownAtom() != nullptr && other->KnownAtom() != nullptr) {
    return KnownAtom() == other->KnownAtom();
  }
  if (hash != 0 && other->hash != 0 && Hash() != other->Hash()) return false;
  return EqualUnits(View(), other->View());
}

int String::Compare(String* other) {
  const StringView left = View();
  const StringView right = other->View();
  const uint32_t common = std::min(left.length, right.length);
  if (!left.two_byte && !right.two_byte) {
    if (const int order = std::memcmp(left.data, right.data, common)) return order;
  } else {
    for (uint32_t i = 0; i < common; ++i) {
      if (left[i] != right[i]) return left[i] - right[i];
    }
  }
  return static_cast<int>(left.length) - static_cast<int>(right.length);
}

std::string String::ToUtf8() {
  const StringView text = View();
  if (text.two_byte) return Utf16ToUtf8({text.utf16().data(), text.length});
  const std::string_view bytes(static_cast<const char*>(text.data), text.length);
  return IsAscii(bytes) ? std::string(bytes) : Latin1ToUtf8(bytes);
}

std::u16string String::ToUtf16() {
  std::u16string units(length, 0);
  CopyUnits(View(), units.data());
  return units;
}

}  // namespace tickvm::js
