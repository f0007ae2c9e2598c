// The value of a character class under the v flag, whose members may be strings as well as
// characters.
#pragma once

#include <cstddef>
#include <set>
#include <string>

#include "vm/regexp/char_set.h"

namespace tickvm::regexp {

struct Node;

// Under the i flag the characters are closed over case and the strings are canonical, and every
// operation here keeps them so.
struct ClassSet {
  // The tree that matches strings is as deep as they are long, and passes over it recurse.
  static constexpr size_t kMaxStringLength = 128;

  void Add(const ClassSet& other);
  void KeepOnly(const ClassSet& other);
  void Remove(const ClassSet& other);

  // Matches any member, trying longer ones first. `backward` is for a lookbehind.
  Node ToNode(bool ignore_case, bool backward) const;

  CharSet characters{};
  // Of any length but one.
  std::set<std::u32string> strings{};
  // Judged by syntax, as the specification does to decide whether the class can be negated.
  bool may_contain_strings = false;
};

}  // namespace tickvm::regexp
