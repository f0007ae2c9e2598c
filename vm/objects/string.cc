#include "vm/objects/string.h"

#include <absl/container/inlined_vector.h>

#include <algorithm>

#include "vm/base/utf.h"
#include "vm/heap/allocation.h"
#include "vm/heap/cell_size.h"
#include "vm/heap/isolate.h"
#include "vm/objects/string_limit.h"
#include "vm/objects/string_units.h"

namespace tickvm::js {
namespace {

// On a sequential string that only slices refer to: its `hash` counts the units in use, and the
// rest is room to append in. That keeps a loop that appends to a string and reads it linear.
// Only atoms use this bit otherwise.
constexpr uint8_t kAppendBuffer = String::kSpellsIndex;
constexpr uint32_t kMinAppendBufferLength = 256;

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

// Writes the units of `rope` so that they end at `end`. Going from right to left needs no stack for
// what `+=` builds.
template <typename Unit>
void CopyLeaves(String* rope, Unit* end, bool skip_first) {
  absl::InlinedVector<String*, 32> pending;
  for (String* part = rope;;) {
    if (IsRope(part)) {
      auto* const pair = static_cast<RopeString*>(part);
      part = pair->right;
      if (IsRope(part)) {
        pending.push_back(pair->left);
      } else {
        end -= part->length;
        CopyUnits(part->View(), end);
        part = pair->left;
      }
      continue;
    }
    if (pending.empty() && skip_first) return;
    end -= part->length;
    CopyUnits(part->View(), end);
    if (pending.empty()) return;
    part = pending.back();
    pending.pop_back();
  }
}

// The rope's first leaf, if that is a slice, makes up most of it, and is not far down.
SliceString* LongPrefixOf(RopeString* rope) {
  if (rope->length < kMinAppendBufferLength) return nullptr;
  String* first = rope;
  for (int depth = 0; depth < 256 && IsRope(first); ++depth) {
    first = static_cast<RopeString*>(first)->left;
  }
  return IsSlice(first) && first->length > rope->length / 2 ? static_cast<SliceString*>(first)
                                                            : nullptr;
}

// A buffer is never filled to its end, so no slice covers it all and is replaced by it.
bool CanAppendInPlace(const SliceString* prefix, const RopeString* rope) {
  const String* const buffer = prefix->base;
  return (buffer->flags & (kAppendBuffer | String::kAtom)) == kAppendBuffer &&
         buffer->two_byte() == rope->two_byte() &&
         prefix->offset + prefix->length == buffer->hash &&
         prefix->offset + rope->length < buffer->length;
}

void Flatten(RopeString* rope) {
  const SliceString* const prefix = LongPrefixOf(rope);
  const bool in_place = prefix != nullptr && CanAppendInPlace(prefix, rope);
  const uint32_t offset = in_place ? prefix->offset : 0;
  const uint32_t end = offset + rope->length;
  const uint32_t room = prefix != nullptr ? end / 2 : 0;
  String* const base =
      in_place ? prefix->base.get()
               : String::NewUninitialized(rope->isolate(), end + room, rope->two_byte());
  if (rope->two_byte()) {
    CopyLeaves(rope, base->sequential_units<char16_t>() + end, in_place);
  } else {
    CopyLeaves(rope, base->sequential_units<Latin1>() + end, in_place);
  }
  if (prefix != nullptr) {
    base->flags |= kAppendBuffer;
    base->hash = end;
  }
  TurnIntoSlice(rope, base, offset);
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
  const StringView text = View();
  if (count < kMinIndirectLength) return New(isolate(), text.Sub(start, count));
  auto* const slice = NewIndirectString<SliceString>(isolate(), kSlice | (flags & kTwoByte), count);
  const auto* const outer = IsSlice(this) ? static_cast<SliceString*>(this) : nullptr;
  slice->base = outer != nullptr ? outer->base.get() : this;
  slice->offset = (outer != nullptr ? outer->offset : 0) + start;
  return slice;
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
