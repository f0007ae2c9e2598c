// What outlasts the parses of one script: its names, and a record of each of its functions.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "vm/parser/arena.h"
#include "vm/parser/function_summary.h"
#include "vm/parser/text.h"

namespace tickvm::parser {

// FNV-1a, a code unit at a time, so that the lexer can hash a name as it scans it.
inline constexpr uint32_t kEmptyHash = 2166136261u;
constexpr uint32_t ExtendHash(uint32_t hash, char16_t unit) { return (hash ^ unit) * 16777619u; }

class AtomTable {
 public:
  const Atom* Intern(Text text, uint32_t hash) {
    size_t slot = FirstSlot(hash);
    for (; slots_[slot] != nullptr; slot = NextSlot(slot)) {
      if (slots_[slot]->hash == hash && slots_[slot]->text == text) return slots_[slot];
    }
    return Insert(text, hash, slot);
  }
  const Atom* Intern(Text text);
  const Atom* Intern(std::string_view latin1) { return Intern(Text(latin1)); }
  const Atom* Concatenate(const Atom* first, std::u16string_view second);

  // Forgets the bindings that a failed parse left behind.
  void ClearBindings();

 private:
  size_t FirstSlot(uint32_t hash) const { return (hash ^ (hash >> 16)) & (slots_.size() - 1); }
  size_t NextSlot(size_t slot) const { return (slot + 1) & (slots_.size() - 1); }
  const Atom* Insert(Text text, uint32_t hash, size_t slot);
  void Grow();

  Arena arena_;
  std::vector<const Atom*> slots_ = std::vector<const Atom*>(64);
  size_t count_ = 0;
};

// Copies `text` into `arena`, as Latin-1 if it can be.
Text CopyText(Arena& arena, Text text);

struct ScriptSummary {
  AtomTable atoms;
  Arena arena;
  // Each function written in the source, in order of `parameters_start`.
  std::vector<FunctionSummary*> functions;
  bool is_module = false;
  // From the last `//# sourceURL=` comment, in UTF-8; or empty.
  std::string source_url;
};

}  // namespace tickvm::parser
