#include "vm/regexp/analysis.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "vm/regexp/char_classes.h"

namespace tickvm::regexp {
namespace {

constexpr CharRange kSurrogates{0xD800, 0xDFFF};
constexpr CharRange kAstral{kMaxUnit + 1, kMaxCodePoint};

int32_t Saturate(int64_t length) { return std::min<int64_t>(length, kUnbounded); }

NextUnits FirstUnitsOf(const CharSet& set) {
  NextUnits units;
  for (const CharRange range : set.ranges()) {
    if (range.first > kMaxLatin1) break;
    const size_t count = std::min(range.last, kMaxLatin1) - range.first + 1;
    if (count == 1) {
      units.set(range.first);
    } else {
      units |= ~NextUnits() >> (units.size() - count) << range.first;
    }
  }
  return units.set(kAnyWideUnit, set.Overlaps({kMaxLatin1 + 1, kMaxCodePoint}));
}

void AnalyzeCharacter(Node& node, Encoding encoding, bool unicode) {
  const bool has_pairs = unicode && encoding == Encoding::kUtf16;
  if (!has_pairs && node.set.Overlaps({MaxUnit(encoding) + 1, kMaxCodePoint})) {
    node.set = node.set.Within({0, MaxUnit(encoding)});
  }
  const bool astral = node.set.Overlaps(kAstral);
  node.facts = {.first = FirstUnitsOf(node.set),
                .is_unit = !has_pairs || !(astral || node.set.Overlaps(kSurrogates)),
                .min_length = 1,
                .max_length = astral ? 2 : 1};
}

void AnalyzeSequence(Node& node) {
  NodeFacts& facts = node.facts;
  facts.transparent = facts.cannot_fail = true;
  for (const Node& child : node.children) {
    if (facts.transparent) facts.first |= child.facts.first;
    facts.transparent &= child.facts.transparent;
    facts.cannot_fail &= child.facts.cannot_fail;
    facts.min_length = Saturate(int64_t{facts.min_length} + child.facts.min_length);
    facts.max_length = Saturate(int64_t{facts.max_length} + child.facts.max_length);
  }
}

void AnalyzeAlternation(Node& node) {
  NodeFacts& facts = node.facts;
  facts.min_length = kUnbounded;
  for (const Node& child : node.children) {
    facts.first |= child.facts.first;
    facts.transparent |= child.facts.transparent;
    facts.cannot_fail |= child.facts.cannot_fail;
    facts.min_length = std::min(facts.min_length, child.facts.min_length);
    facts.max_length = std::max(facts.max_length, child.facts.max_length);
  }
}

void AnalyzeRepeat(Node& node) {
  const NodeFacts& body = node.child().facts;
  // A body that never moves does the same each time, and an optional empty turn is refused.
  if (body.max_length == 0) node.max = node.min = std::min(node.min, 1);
  node.facts = {.first = body.first,
                .transparent = node.min == 0 || body.transparent,
                .cannot_fail = node.min == 0 || body.cannot_fail,
                .min_length = Saturate(int64_t{node.min} * body.min_length),
                .max_length = Saturate(int64_t{node.max} * body.max_length)};
}

// Gathers the sets at each offset from the start of a match, for as long as they can be told.
class PrefixCollector {
 public:
  explicit PrefixCollector(const Node& root)
      : known_(std::min<int>(root.facts.min_length, kMaxLength)) {
    Visit(root, 1);
  }

  std::vector<CharSet> TakeSets() {
    std::vector<CharSet> sets;
    sets.reserve(known_);
    for (int i = 0; i < known_; ++i) sets.emplace_back(std::move(ranges_[i]));
    return sets;
  }

 private:
  static constexpr int kMaxLength = 8;
  // Bit n stands for offset n.
  using Offsets = uint8_t;

  Offsets GiveUpAt(Offsets offsets) {
    known_ = std::min(known_, std::countr_zero(offsets));
    return 0;
  }

  // Takes the offsets where `node` can start, and returns those where it can end.
  Offsets Visit(const Node& node, Offsets offsets) {
    if (offsets == 0 || node.facts.max_length == 0) return offsets;
    switch (node.kind) {
      case NodeKind::kCharacter:
        return VisitCharacter(node, offsets);
      case NodeKind::kAlternation: {
        Offsets ends = 0;
        for (const Node& child : node.children) ends |= Visit(child, offsets);
        return ends;
      }
      case NodeKind::kRepeat:
        return VisitRepeat(node, offsets);
      case NodeKind::kBackreference:
        return GiveUpAt(offsets);
      default:
        for (const Node& child : node.children) offsets = Visit(child, offsets);
        return offsets;
    }
  }

  Offsets VisitCharacter(const Node& node, Offsets offsets) {
    const CharSet units = node.set.Within({0, kMaxUnit});
    const bool astral = node.facts.max_length > 1;
    for (int i = 0; i < known_; ++i) {
      if ((offsets >> i & 1) == 0) continue;
      units.AppendTo(ranges_[i]);
      if (astral) ranges_[i].push_back(kSurrogates);
    }
    return astral ? GiveUpAt(offsets << 1) : offsets << 1;
  }

  Offsets VisitRepeat(const Node& node, Offsets offsets) {
    // Going round a compound body more than once would be exponential in the nesting.
    const int turns = node.child().kind == NodeKind::kCharacter ? kMaxLength : 1;
    Offsets ends = node.min == 0 ? offsets : 0;
    for (int turn = 1; turn <= std::min(turns, node.max); ++turn) {
      offsets = Visit(node.child(), offsets);
      if (turn >= node.min) ends |= offsets;
    }
    if (node.max > turns) GiveUpAt(offsets);
    return ends;
  }

  int known_;
  std::array<CharSet::Ranges, kMaxLength> ranges_;
};

}  // namespace

void Analyze(Node& node, Encoding encoding, bool unicode) {
  for (Node& child : node.children) Analyze(child, encoding, unicode);
  switch (node.kind) {
    case NodeKind::kCharacter:
      return AnalyzeCharacter(node, encoding, unicode);
    case NodeKind::kSequence:
    case NodeKind::kGroup:
      return AnalyzeSequence(node);
    case NodeKind::kAlternation:
      return AnalyzeAlternation(node);
    case NodeKind::kRepeat:
      return AnalyzeRepeat(node);
    case NodeKind::kLookaround:
      node.facts.transparent = node.negated || node.backward || node.child().facts.transparent;
      if (!node.facts.transparent) node.facts.first = node.child().facts.first;
      return;
    case NodeKind::kBackreference:
      node.facts = {.first = ~NextUnits(), .transparent = true, .max_length = kUnbounded};
      return;
    case NodeKind::kLineEnd:
      node.facts.first = FirstUnitsOf(LineTerminators());
      [[fallthrough]];
    case NodeKind::kInputEnd:
      node.facts.first.set(kEndOfInput);
      return;
    case NodeKind::kInputStart:
    case NodeKind::kLineStart:
    case NodeKind::kWordBoundary:
      node.facts.transparent = true;
      return;
  }
}

CharSet ToCharSet(const NextUnits& next, Encoding encoding) {
  CharSet::Ranges ranges;
  for (char32_t c = 0; c <= kMaxLatin1; ++c) {
    if (!next[c]) continue;
    if (c == 0 || !next[c - 1]) ranges.push_back({c, c});
    ranges.back().last = c;
  }
  if (next[kAnyWideUnit] && encoding == Encoding::kUtf16) {
    ranges.push_back({kMaxLatin1 + 1, kMaxUnit});
  }
  return CharSet(std::move(ranges));
}

bool IsAnchored(const Node& node, NodeKind anchor) {
  switch (node.kind) {
    case NodeKind::kSequence:
    case NodeKind::kGroup:
      return !node.children.empty() &&
             IsAnchored(anchor == NodeKind::kInputStart ? node.child() : node.children.back(),
                        anchor);
    case NodeKind::kAlternation:
      return std::all_of(node.children.begin(), node.children.end(),
                         [&](const Node& child) { return IsAnchored(child, anchor); });
    default:
      return node.kind == anchor;
  }
}

const Node& LeadingNode(const Node& node) {
  const bool is_wrapper = node.kind == NodeKind::kSequence || node.kind == NodeKind::kGroup;
  return is_wrapper && !node.children.empty() ? LeadingNode(node.child()) : node;
}

std::vector<CharSet> PrefixSets(const Node& root) { return PrefixCollector(root).TakeSets(); }

}  // namespace tickvm::regexp
