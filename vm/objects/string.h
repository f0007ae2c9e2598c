// Immutable text, in Latin-1 or UTF-16 code units. Nothing here collects.
//
//   sequential   the units follow the cell
//   rope         two strings joined; reading it flattens it, which turns it into a slice
//   slice        part or all of a sequential string
//
// An atom is a pinned sequential string that is the only atom with its text. A UTF-16 string may
// hold only Latin-1 characters, and hashes and compares as its Latin-1 twin does.
#pragma once

#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "vm/base/property_key.h"
#include "vm/base/result.h"
#include "vm/heap/field.h"
#include "vm/heap/primitive_cells.h"

namespace tickvm::js {

using Latin1 = uint8_t;

// A flat string's units, valid until the next collection.
struct StringView {
  char16_t operator[](uint32_t i) const { return two_byte ? utf16()[i] : latin1()[i]; }
  std::span<const Latin1> latin1() const { return {static_cast<const Latin1*>(data), length}; }
  std::span<const char16_t> utf16() const { return {static_cast<const char16_t*>(data), length}; }
  StringView Sub(uint32_t start, uint32_t count) const {
    return {static_cast<const Latin1*>(data) + (size_t{start} << two_byte), count, two_byte};
  }
  // Calls `visitor` with latin1() or utf16().
  template <typename Visitor>
  decltype(auto) Visit(Visitor&& visitor) const {
    return two_byte ? visitor(utf16()) : visitor(latin1());
  }

  const void* data;
  uint32_t length;
  bool two_byte;
};

struct String : StringCell {
  static constexpr uint32_t kMaxLength = (1 << 30) - 1;
  // Below this length a copy is no larger than a rope or slice would be, give or take a word.
  static constexpr uint32_t kMinIndirectLength = 25;
  static bool Matches(const Cell& cell) { return cell.type == CellType::kString; }

  // Lengths given to these are at most kMaxLength. The units of the first are for the caller to
  // fill; the others pick Latin-1 where it serves, and share empty and one-character strings.
  static String* NewUninitialized(Isolate& vm, uint32_t length, bool two_byte);
  static String* New(Isolate& vm, StringView text);
  static String* FromLatin1(Isolate& vm, std::string_view text);
  static String* FromUtf16(Isolate& vm, std::u16string_view text);
  static String* FromUtf8(Isolate& vm, std::string_view text);
  static String* FromCodeUnit(Isolate& vm, char16_t unit);
  // A RangeError past kMaxLength.
  static Result<String*> Concat(Isolate& vm, String* left, String* right);
  String* Substring(uint32_t start, uint32_t end);

  // Null unless it is one, or has been interned.
  String* KnownAtom() { return static_cast<String*>(StringCell::KnownAtom()); }
  template <typename Unit>
  Unit* sequential_units() {
    return reinterpret_cast<Unit*>(this + 1);
  }
  StringView View() {
    if ((flags & (kRope | kSlice)) != 0) return IndirectView();
    return {this + 1, length, two_byte()};
  }
  // The same as View().Sub(), but a look at the end of a long rope need not flatten it.
  StringView ViewOfPart(uint32_t start, uint32_t count);
  uint32_t Hash();
  bool Equals(String* other);
  // Negative, zero or positive, by code unit.
  int Compare(String* other);
  // Lone surrogates become U+FFFD.
  std::string ToUtf8();
  std::u16string ToUtf16();

 private:
  StringView IndirectView();
};

struct RopeString : String {
  Field<String> left;
  Field<String> right;
};

struct SliceString : String {
  // First, which is where StringCell::SliceBase() looks.
  Field<String> base;
  uint64_t offset;
};

// The atom with this text. The string remembers it, and a rope or slice becomes a slice of it.
String* Intern(Isolate& vm, String* string);
String* Intern(Isolate& vm, StringView text);
PropertyKey KeyFromString(Isolate& vm, String* string);
// The same if that takes no search and gives no index; else empty.
inline PropertyKey KnownKeyOf(String* string) {
  String* const atom = string->KnownAtom();
  if (atom == nullptr || (atom->flags & String::kSpellsIndex) != 0) return {};
  return PropertyKey::FromWord(atom);
}
PropertyKey KeyFromString(Isolate& vm, StringView text);
PropertyKey KeyFromUtf8(Isolate& vm, std::string_view text);
// These two take any integer up to 2^53, array index or not.
String* DecimalString(Isolate& vm, uint64_t integer);
PropertyKey KeyFromInteger(Isolate& vm, uint64_t integer);
// The string or symbol that scripts know the key as.
Value KeyToValue(Isolate& vm, PropertyKey key);

// Joins text off the heap, so it may be held while JavaScript runs. Once past kMaxLength it
// drops what is appended, and Finish() throws.
class StringBuilder {
 public:
  StringBuilder() = default;
  StringBuilder(const StringBuilder&) = delete;
  StringBuilder& operator=(const StringBuilder&) = delete;

  void Append(StringView text) {
    if (text.two_byte || length_ + text.length > latin1_capacity_) return AppendSlow(text);
    std::memcpy(units_ + length_, text.data, text.length);
    length_ += text.length;
  }
  void Append(String* string) { Append(string->View()); }
  void Append(std::string_view latin1) {
    Append(StringView{latin1.data(), static_cast<uint32_t>(latin1.size()), false});
  }
  void AppendCodeUnit(char16_t unit) {
    if (unit > 0xFF || length_ >= latin1_capacity_) return AppendSlow({&unit, 1, true});
    units_[length_++] = static_cast<Latin1>(unit);
  }
  void AppendCodePoint(char32_t code_point);
  size_t length() const { return length_; }
  // Valid until the next append.
  StringView View() const { return {units_, static_cast<uint32_t>(length_), two_byte_}; }
  bool overflowed() const { return overflowed_; }
  Result<String*> Finish(Isolate& vm);

 private:
  static constexpr size_t kInlineBytes = 256;

  void AppendSlow(StringView text);
  void Reallocate(size_t capacity, bool two_byte);

  Latin1* units_ = inline_units_;
  size_t length_ = 0;
  size_t capacity_ = kInlineBytes;
  // The same, or zero once the text is UTF-16.
  size_t latin1_capacity_ = kInlineBytes;
  bool two_byte_ = false;
  bool overflowed_ = false;
  std::unique_ptr<Latin1[]> owned_units_;
  Latin1 inline_units_[kInlineBytes];
};

}  // namespace tickvm::js
