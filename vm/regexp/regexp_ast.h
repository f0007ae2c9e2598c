// The tree of a parsed pattern. Flags are already applied: sets are closed over case, and the
// dot, ^ and $ have their final meaning.

#pragma once

#include <bitset>
#include <cstdint>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "vm/regexp/char_set.h"

namespace tickvm::regexp {

// No subject is this long, so larger counts and lengths saturate to it.
inline constexpr int32_t kUnbounded = std::numeric_limits<int32_t>::max();

enum class NodeKind : uint8_t {
  kCharacter,      // One member of `set`.
  kSequence,       // Each child in turn.
  kAlternation,    // The first child that leads to a match.
  kRepeat,         // The child, `min` to `max` times.
  kGroup,          // The child, captured as `group`.
  kLookaround,     // The child, without moving.
  kBackreference,  // What `group` captured.
  kInputStart,
  kInputEnd,
  kLineStart,
  kLineEnd,
  kWordBoundary,  // Between a member of `set` and anything else.
};

// A cheap superset of what may come next in a subject: a bit for each Latin-1 unit, then these.
using NextUnits = std::bitset<kMaxLatin1 + 3>;
inline constexpr size_t kAnyWideUnit = kMaxLatin1 + 1;
inline constexpr size_t kEndOfInput = kMaxLatin1 + 2;

// What Analyze() learns about a node, for subjects of one encoding.
struct NodeFacts {
  NextUnits first;           // What can be next where the node matches, reading forward.
  bool transparent = false;  // Whatever may follow the node can also be next.
  bool cannot_fail = false;  // It has a match at every position.
  bool is_unit = false;      // It is a kCharacter that never involves a surrogate pair.
  int32_t min_length = 0;    // In code units.
  int32_t max_length = 0;
};

struct Node {
  explicit Node(NodeKind node_kind) : kind(node_kind) {}

  const Node& child() const { return children.front(); }

  NodeKind kind;
  bool negated = false;      // kLookaround, kWordBoundary.
  bool backward = false;     // kLookaround.
  bool lazy = false;         // kRepeat.
  bool ignore_case = false;  // kBackreference.
  int32_t min = 0;
  int32_t max = 0;
  // Groups [group, groups_end) lie within a kRepeat or kLookaround.
  int32_t group = 0;
  int32_t groups_end = 0;
  CharSet set;
  std::vector<Node> children;
  NodeFacts facts;
};

inline Node CharacterNode(CharSet set) {
  Node node(NodeKind::kCharacter);
  node.set = std::move(set);
  return node;
}

// Groups in different alternatives may share a name.
struct GroupName {
  std::u16string name;
  int32_t group;
};

struct Tree {
  Node root{NodeKind::kSequence};
  int32_t group_count = 1;  // Group 0 is the whole match.
  std::vector<GroupName> names;
  bool has_backreferences = false;
};

}  // namespace tickvm::regexp
