#include "vm/parser/script_summary.h"

#include <algorithm>
#include <iterator>
#include <string>
#include <utility>

namespace tickvm::parser {
namespace {

Token KeywordOf(Text text) {
  if (text.is_two_byte() || text.empty() || text[0] < '_') return Token::kIdentifier;
  for (size_t i = static_cast<size_t>(Token::kInstanceof); i < std::size(kTokenTraits); ++i) {
    if (kTokenTraits[i].spelling == text.latin1()) return static_cast<Token>(i);
  }
  return Token::kIdentifier;
}

}  // namespace

Text CopyText(Arena& arena, Text text) {
  const uint32_t size = text.size();
  if (text.is_two_byte()) {
    const std::u16string_view units = text.utf16();
    if (std::any_of(units.begin(), units.end(), [](char16_t unit) { return unit > 0xFF; })) {
      return Text(std::u16string_view(arena.Copy(units.data(), size), size));
    }
  }
  char* latin1 = arena.Allocate<char>(size + 1);
  for (uint32_t i = 0; i < size; ++i) latin1[i] = static_cast<char>(text[i]);
  return Text(std::string_view(latin1, size));
}

const Atom* AtomTable::Intern(Text text) {
  uint32_t hash = kEmptyHash;
  for (uint32_t i = 0; i < text.size(); ++i) hash = ExtendHash(hash, text[i]);
  return Intern(text, hash);
}

const Atom* AtomTable::Concatenate(const Atom* first, std::u16string_view second) {
  return Intern(Text(first->text.ToUtf16().append(second)));
}

const Atom* AtomTable::Insert(Text text, uint32_t hash, size_t slot) {
  Atom* atom = arena_.New<Atom>();
  atom->text = CopyText(arena_, text);
  atom->hash = hash;
  atom->keyword = KeywordOf(atom->text);
  slots_[slot] = atom;
  if (++count_ * 2 > slots_.size()) Grow();
  return atom;
}

void AtomTable::Grow() {
  const auto old_slots = std::exchange(slots_, std::vector<const Atom*>(2 * slots_.size()));
  for (const Atom* atom : old_slots) {
    if (atom == nullptr) continue;
    size_t slot = FirstSlot(atom->hash);
    while (slots_[slot] != nullptr) slot = NextSlot(slot);
    slots_[slot] = atom;
  }
}

void AtomTable::ClearBindings() {
  for (const Atom* atom : slots_) {
    if (atom != nullptr) atom->binding = nullptr;
  }
}

}  // namespace tickvm::parser
