#include "vm/regexp/common_prefixes.h"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

namespace tickvm::regexp {
namespace {

// Fewer ways are as quickly tried in turn.
constexpr size_t kMinFactoredWays = 6;
// Factoring deepens the tree, and the parser has vouched only for the depth that it made.
constexpr int kMaxFactoredDepth = 16;

// The set that `way` begins by matching one character of; or null.
const CharSet* HeadOf(const Node& way) {
  const Node& first = way.kind == NodeKind::kSequence && !way.children.empty() ? way.child() : way;
  return first.kind == NodeKind::kCharacter ? &first.set : nullptr;
}

void RemoveHead(Node& way) {
  if (way.kind == NodeKind::kCharacter) {
    way = Node(NodeKind::kSequence);
  } else {
    way.children.erase(way.children.begin());
  }
}

// `ways` all have the same head.
Node JoinUnderPrefix(std::vector<Node> ways) {
  // Each character that is moved shifts the rest of every way.
  constexpr size_t kMaxPrefixLength = 32;
  if (ways.size() == 1) return std::move(ways.front());
  Node joined(NodeKind::kSequence);
  const auto has_common_head = [&](const Node& way) {
    return HeadOf(way) != nullptr && *HeadOf(way) == *HeadOf(ways.front());
  };
  while (joined.children.size() < kMaxPrefixLength && std::ranges::all_of(ways, has_common_head)) {
    joined.children.push_back(CharacterNode(*HeadOf(ways.front())));
    for (Node& way : ways) RemoveHead(way);
  }
  joined.children.emplace_back(NodeKind::kAlternation).children = std::move(ways);
  return joined;
}

// Consecutive ways, sorted by their heads. No two different heads share a character, so at most
// one group can match at any place, and the order between groups does not matter.
class WayGroups {
 public:
  // Takes `way` unless it has no head, or one that overlaps another.
  bool TryAdd(Node& way) {
    const CharSet* const head = HeadOf(way);
    if (head == nullptr) return false;
    auto group = group_of_head_.find(*head);
    if (group == group_of_head_.end()) {
      if (std::ranges::any_of(head->ranges(), [this](CharRange range) { return IsTaken(range); })) {
        return false;
      }
      for (const CharRange range : head->ranges()) first_by_last_[range.last] = range.first;
      group = group_of_head_.emplace(*head, groups_.size()).first;
      groups_.emplace_back();
    }
    groups_[group->second].push_back(std::move(way));
    return true;
  }

  // Appends one way for each group, and starts afresh.
  void MoveTo(std::vector<Node>& ways) {
    for (std::vector<Node>& group : groups_) ways.push_back(JoinUnderPrefix(std::move(group)));
    *this = {};
  }

 private:
  bool IsTaken(CharRange range) const {
    const auto taken = first_by_last_.lower_bound(range.first);
    return taken != first_by_last_.end() && taken->second <= range.last;
  }

  std::vector<std::vector<Node>> groups_;
  std::map<CharSet, size_t> group_of_head_;
  // The ranges of all the heads.
  std::map<char32_t, char32_t> first_by_last_;
};

void FactorAlternation(Node& node) {
  std::vector<Node> ways;
  WayGroups groups;
  for (Node& way : node.children) {
    if (groups.TryAdd(way)) continue;
    groups.MoveTo(ways);
    if (!groups.TryAdd(way)) ways.push_back(std::move(way));
  }
  groups.MoveTo(ways);
  if (ways.size() == 1) {
    node = std::move(ways.front());
  } else {
    node.children = std::move(ways);
  }
}

// Turns /\bif\b|\bfor\b/ into /\b(?:if\b|for\b)/, if every way begins with the same anchor.
bool TryHoistAnchor(Node& node) {
  const auto has_anchor = [&node](const Node& way) {
    if (way.kind != NodeKind::kSequence || way.children.empty()) return false;
    const Node& own = way.child();
    const Node& first = node.child().child();
    return own.kind >= NodeKind::kInputStart && own.kind == first.kind &&
           own.negated == first.negated && own.set == first.set;
  };
  if (!std::ranges::all_of(node.children, has_anchor)) return false;
  Node hoisted(NodeKind::kSequence);
  hoisted.children.push_back(node.child().child());
  for (Node& way : node.children) RemoveHead(way);
  hoisted.children.push_back(std::move(node));
  node = std::move(hoisted);
  return true;
}

void FactorFrom(Node& node, int depth) {
  // A lookbehind reads its ways from their ends.
  if (depth > kMaxFactoredDepth || node.backward) return;
  if (node.kind == NodeKind::kAlternation && node.children.size() >= kMinFactoredWays &&
      !TryHoistAnchor(node)) {
    FactorAlternation(node);
  }
  for (Node& child : node.children) FactorFrom(child, depth + 1);
}

}  // namespace

void FactorCommonPrefixes(Node& root) { FactorFrom(root, 0); }

}  // namespace tickvm::regexp
