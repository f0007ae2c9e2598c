#include "vm/regexp/class_set.h"

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "vm/regexp/char_classes.h"
#include "vm/regexp/regexp_ast.h"

namespace tickvm::regexp {
namespace {

// Joins strings by their common beginnings, so that a match tries only those that can still fit:
// \p{RGI_Emoji} has thousands.
class StringTreeBuilder {
 public:
  StringTreeBuilder(bool ignore_case, bool backward)
      : ignore_case_(ignore_case), backward_(backward) {}

  // `strings` are sorted, spelled in the order of matching, and alike up to `depth`. A member of
  // `last_characters` also ends a match here.
  Node Build(std::span<const std::u32string> strings, size_t depth,
             const CharSet& last_characters) const {
    const bool may_end = !strings.empty() && strings.front().size() == depth;
    if (may_end) strings = strings.subspan(1);

    std::vector<Branch> branches;
    CharSet::Ranges last;
    last_characters.AppendTo(last);
    while (!strings.empty()) {
      const char32_t next = strings.front()[depth];
      const size_t count =
          std::ranges::find_if(strings, [&](const auto& text) { return text[depth] != next; }) -
          strings.begin();
      if (count == 1 && strings.front().size() == depth + 1) {
        Variants(next).AppendTo(last);
      } else {
        branches.push_back({Variants(next), Then(CharacterNode(Variants(next)),
                                                 Build(strings.first(count), depth + 1, {}))});
      }
      strings = strings.subspan(count);
    }
    Node choice = Choose(branches);
    if (!last.empty() || choice.children.empty()) {
      choice.children.push_back(CharacterNode(CharSet(std::move(last))));
    }
    if (may_end) choice.children.emplace_back(NodeKind::kSequence);
    return choice.children.size() == 1 ? std::move(choice.children.front()) : std::move(choice);
  }

 private:
  struct Branch {
    CharSet first;
    Node node;
  };

  // An alternation tries its ways in turn, so many branches go in groups, each behind a test of
  // the next character.
  Node Choose(std::span<Branch> branches) const {
    constexpr size_t kMaxWays = 6;
    const size_t group_size = (branches.size() + kMaxWays - 1) / kMaxWays;
    Node choice(NodeKind::kAlternation);
    for (size_t start = 0; start < branches.size(); start += group_size) {
      const std::span<Branch> group =
          branches.subspan(start, std::min(group_size, branches.size() - start));
      choice.children.push_back(group.size() == 1 ? std::move(group.front().node)
                                                  : Then(Peek(group), Choose(group)));
    }
    return choice;
  }

  Node Peek(std::span<const Branch> branches) const {
    CharSet::Ranges firsts;
    for (const Branch& branch : branches) branch.first.AppendTo(firsts);
    Node lookaround(NodeKind::kLookaround);
    lookaround.backward = backward_;
    lookaround.children.push_back(CharacterNode(CharSet(std::move(firsts))));
    return lookaround;
  }

  CharSet Variants(char32_t c) const {
    const CharSet single{{c, c}};
    return ignore_case_ ? CloseOverCase(single, /*unicode=*/true) : single;
  }

  Node Then(Node first, Node rest) const {
    Node sequence(NodeKind::kSequence);
    sequence.children.push_back(std::move(first));
    sequence.children.push_back(std::move(rest));
    if (backward_) std::ranges::reverse(sequence.children);
    return sequence;
  }

  const bool ignore_case_;
  const bool backward_;
};

}  // namespace

void ClassSet::Add(const ClassSet& other) {
  characters = characters.Union(other.characters);
  strings.insert(other.strings.begin(), other.strings.end());
  may_contain_strings |= other.may_contain_strings;
}

void ClassSet::KeepOnly(const ClassSet& other) {
  characters = characters.Complement().Union(other.characters.Complement()).Complement();
  std::erase_if(strings, [&](const auto& text) { return !other.strings.contains(text); });
  may_contain_strings &= other.may_contain_strings;
}

void ClassSet::Remove(const ClassSet& other) {
  characters = characters.Complement().Union(other.characters).Complement();
  for (const std::u32string& text : other.strings) strings.erase(text);
}

Node ClassSet::ToNode(bool ignore_case, bool backward) const {
  std::vector<std::u32string> ordered(strings.begin(), strings.end());
  if (backward) {
    for (std::u32string& text : ordered) std::ranges::reverse(text);
    std::ranges::sort(ordered);
  }
  return StringTreeBuilder(ignore_case, backward).Build(ordered, 0, characters);
}

}  // namespace tickvm::regexp
