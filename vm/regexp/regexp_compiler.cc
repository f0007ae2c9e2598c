// Most of a backtracking matcher's time goes to its stack, so this pushes as little as it can:
//  - A choice first tests the next unit, and pushes only if the other way could also match.
//  - A greedy loop over one character class pushes once, or never if giving back cannot help.
//  - A capture is logged for undoing only where a stale value could be seen.
//  - While the top of the stack is known, failure jumps straight to its handler.

#include "vm/regexp/regexp_compiler.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>
#include <absl/strings/ascii.h>

#include <algorithm>
#include <span>
#include <utility>

#include "vm/regexp/analysis.h"
#include "vm/regexp/char_classes.h"
#include "vm/regexp/common_prefixes.h"

namespace tickvm::regexp {
namespace {

// What is known of the rest of the pattern, up to its end or that of the enclosing lookaround.
struct Follow {
  NextUnits units = ~NextUnits();
  bool cannot_fail = false;
};

// A guess at the percentage of ordinary text that is in `set`.
int Frequency(const CharSet& set) {
  int percent = 0;
  for (const CharRange range : set.ranges()) {
    for (char32_t c = std::max<char32_t>(range.first, ' '); c <= range.last && c < 0x7F; ++c) {
      percent += c == ' ' ? 12 : absl::ascii_islower(c) ? 2 : 1;
    }
  }
  // Many ranges make a search slower too.
  return percent + static_cast<int>(std::min<size_t>(set.ranges().size(), 8));
}

Register GroupRegister(int32_t group, bool end) { return Register{2 * group + end}; }

class ProgramCompiler {
 public:
  ProgramCompiler(const Tree& tree, Flags flags, Encoding encoding)
      : tree_(tree),
        program_{.encoding = encoding, .flags = flags, .register_count = 2 * tree.group_count},
        has_pairs_(flags.Has(Flag::kUnicode) && encoding == Encoding::kUtf16) {}

  Program Run() && {
    // Enough for a short pattern, whose compiling is mostly allocating.
    program_.code.reserve(40);
    program_.labels.reserve(16);
    program_.sets.reserve(8);
    const Node& root = tree_.root;
    const bool sticky = program_.flags.Has(Flag::kSticky);
    const bool searches = !sticky && !IsAnchored(root, NodeKind::kInputStart);
    program_.max_distance_from_end =
        searches && IsAnchored(root, NodeKind::kInputEnd) ? root.facts.max_length : kUnbounded;
    const LabelId attempt = NewLabel();
    const LabelId retry = NewLabel();
    const LabelId no_match = NewLabel();

    Push(Register::kNone, retry);
    Bind(attempt);
    if (searches) SkipToCandidate(no_match);
    Emit({.op = Op::kSavePosition, .reg = GroupRegister(0, false)});
    if (searches && has_pairs_) Emit({.op = Op::kJumpIfInsidePair, .target = retry});
    Match(root, {.cannot_fail = true});
    Emit({.op = Op::kSavePosition, .reg = GroupRegister(0, true)});
    Emit({.op = Op::kExit, .value = static_cast<int32_t>(Outcome::kMatch)});

    Bind(retry);
    if (searches) {
      StepPastFailedAttempt(no_match);
      Jump(attempt);
    }
    Bind(no_match);
    Emit({.op = Op::kExit, .value = static_cast<int32_t>(Outcome::kNoMatch)});
    for (const Handler& handler : handlers_) {
      Bind(handler.entry);
      Emit({.op = Op::kPop, .reg = handler.reg});
      Jump(handler.next);
    }
    Bind(backtrack_);
    Emit({.op = Op::kBacktrack});
    return std::move(program_);
  }

 private:
  // Longer repetitions of one character count their turns.
  static constexpr int32_t kMaxUnrolled = 32;

  // Out-of-line code that pops an entry and goes on.
  struct Handler {
    LabelId entry;
    Register reg;
    LabelId next;
  };

  // Where in the tree the compiler is.
  struct Context {
    bool backward = false;
    bool optional = false;  // A match may avoid this place.
    bool repeated = false;  // A match may pass it more than once.
  };

  [[gnu::always_inline]] void Emit(Instruction instruction) {
    program_.code.emplace_back() = instruction;
  }
  void Jump(LabelId target) { Emit({.op = Op::kJump, .target = target}); }
  void Advance(int32_t units) { Emit({.op = Op::kAdvance, .value = units}); }
  Register NewRegister() { return Register{program_.register_count++}; }
  int32_t direction() const { return context_.backward ? -1 : 1; }

  LabelId NewLabel() {
    program_.labels.push_back(0);
    return static_cast<LabelId>(program_.labels.size() - 1);
  }
  void Bind(LabelId label) {
    program_.labels[static_cast<size_t>(label)] = static_cast<int32_t>(program_.code.size());
  }

  SetId AddSet(const CharSet& set) {
    const auto [entry, is_new] = set_ids_.try_emplace(set, static_cast<SetId>(set_ids_.size()));
    if (is_new) program_.sets.push_back(set);
    return entry->second;
  }
  CharSet Units(const NextUnits& next) const { return ToCharSet(next, program_.encoding); }
  CharSet OtherUnits(const CharSet& set) const {
    return set.Complement(MaxUnit(program_.encoding));
  }

  void Find(Probe probe, Probe filter, int32_t limit) {
    Emit({.op = Op::kFind, .value = static_cast<int32_t>(program_.searches.size())});
    program_.searches.push_back({probe, filter, limit});
  }
  void FindUnit(const CharSet& set, int32_t limit = kUnbounded) {
    const Probe probe{AddSet(set), 0};
    Find(probe, probe, limit);
  }

  // Goes on if the unit next to the position, on the given side, is in `set`.
  void TestNeighbour(const CharSet& set, int32_t side, LabelId if_none, LabelId otherwise) {
    Emit({.op = Op::kRequire, .value = side, .target = if_none});
    Emit({.op = Op::kTest, .set = AddSet(set), .value = std::min(side, 0), .target = otherwise});
  }
  void TestNeighbourOrEdge(const CharSet& set, int32_t side, LabelId otherwise) {
    const LabelId pass = NewLabel();
    TestNeighbour(set, side, pass, otherwise);
    Bind(pass);
  }

  void Push(Register reg, LabelId handler) {
    Emit({.op = Op::kPush, .reg = reg, .target = handler});
    fail_ = handler;
  }
  void PushHandler(Register reg, LabelId next) {
    handlers_.push_back({NewLabel(), reg, next});
    Push(reg, handlers_.back().entry);
  }
  // A later failure comes back to this position and goes to `other_way`.
  void PushChoice(LabelId other_way) { PushHandler(Register::kNone, other_way); }
  // A later failure restores the register's present value.
  void PushUndo(Register reg) { PushHandler(reg, fail_); }
  void SetWithUndo(Register reg, int32_t value) {
    PushUndo(reg);
    Emit({.op = Op::kSet, .reg = reg, .value = value});
  }

  void SkipToCandidate(LabelId no_match) {
    constexpr int kTooCommon = 100;
    const std::vector<CharSet> prefix = PrefixSets(tree_.root);
    if (prefix.empty()) return;
    absl::InlinedVector<std::pair<int, int32_t>, 8> ranked;
    for (const CharSet& set : prefix) ranked.emplace_back(Frequency(set), ranked.size());
    std::sort(ranked.begin(), ranked.end());
    const auto probe = [&](size_t rank) {
      const bool usable = rank < ranked.size() && ranked[rank].first < kTooCommon;
      const int32_t offset = ranked[usable ? rank : 0].second;
      return Probe{AddSet(prefix[offset]), offset};
    };
    if (ranked[0].first < kTooCommon) Find(probe(0), probe(1), kUnbounded);
    Emit({.op = Op::kRequire, .value = tree_.root.facts.min_length, .target = no_match});
  }

  void StepPastFailedAttempt(LabelId no_match) {
    Emit({.op = Op::kLoadPosition, .reg = GroupRegister(0, false)});
    // An attempt that starts later in a leading run, as of /\s+$/, can only repeat this one's work.
    const Node& leader = LeadingNode(tree_.root);
    if (leader.kind == NodeKind::kRepeat && leader.max == kUnbounded &&
        leader.child().facts.is_unit && !tree_.has_backreferences) {
      FindUnit(OtherUnits(leader.child().set));
    }
    Emit({.op = Op::kRequire, .value = 1, .target = no_match});
    Advance(1);
    Emit({.op = Op::kPoll});
  }

  Follow Before(const Node& node, const Follow& after) const {
    if (context_.backward) return {};
    return {node.facts.transparent ? node.facts.first | after.units : node.facts.first,
            node.facts.cannot_fail && after.cannot_fail};
  }

  void Guard(const NextUnits& next, LabelId otherwise) {
    if (next.all()) return;
    if (next[kEndOfInput]) return TestNeighbourOrEdge(Units(next), 1, otherwise);
    TestNeighbour(Units(next), 1, otherwise, otherwise);
  }

  // Jumps, with nothing moved or pushed, unless the next unit suits `node` and what follows it.
  // Leading text or an anchor is tested in full here, and not again when the node is matched.
  void Guard(const Node& node, const Follow& follow, LabelId otherwise) {
    if (context_.backward) return;
    std::span<const Node> nodes(&node, 1);
    while (!nodes[0].children.empty() &&
           (nodes[0].kind == NodeKind::kSequence || nodes[0].kind == NodeKind::kGroup)) {
      nodes = nodes[0].children;
    }
    tested_ = nullptr;
    if (nodes[0].facts.is_unit) {
      TestText(LeadingText(nodes), otherwise);
    } else {
      Guard(Before(node, follow).units, otherwise);
      if (nodes[0].kind < NodeKind::kInputStart) return;
      TestAnchor(nodes[0], otherwise);
    }
    tested_ = &nodes[0];
  }

  void Match(const Node& node, const Follow& follow) {
    switch (node.kind) {
      case NodeKind::kCharacter:
        return MatchCharacter(node, fail_);
      case NodeKind::kSequence:
        return MatchSequence(node.children, follow);
      case NodeKind::kAlternation:
        return MatchAlternation(node, follow);
      case NodeKind::kRepeat:
        return MatchRepeat(node, follow);
      case NodeKind::kGroup:
        return MatchGroup(node, follow);
      case NodeKind::kLookaround:
        return MatchLookaround(node);
      case NodeKind::kBackreference:
        Emit({.op = Op::kBackreference,
              .reg = GroupRegister(node.group, false),
              .value = direction(),
              .target = fail_,
              .ignore_case = node.ignore_case});
        if (node.ignore_case) program_.flags = program_.flags.With(Flag::kIgnoreCase);
        if (has_pairs_) Emit({.op = Op::kJumpIfInsidePair, .target = fail_});
        return;
      default:
        if (&node != tested_) TestAnchor(node, fail_);
    }
  }

  void MatchIn(Context context, const Node& node, const Follow& follow) {
    std::swap(context_, context);
    Match(node, follow);
    context_ = context;
  }

  void TestAnchor(const Node& node, LabelId otherwise) {
    if (node.kind == NodeKind::kWordBoundary) return TestWordBoundary(node, otherwise);
    const int32_t side =
        node.kind == NodeKind::kInputStart || node.kind == NodeKind::kLineStart ? -1 : 1;
    if (node.kind == NodeKind::kLineStart || node.kind == NodeKind::kLineEnd) {
      return TestNeighbourOrEdge(LineTerminators(), side, otherwise);
    }
    Emit({.op = Op::kForbid, .value = side, .target = otherwise});
  }

  void TestWordBoundary(const Node& node, LabelId otherwise) {
    const CharSet& word = node.set;
    const auto test_next = [&](bool is_word) {
      if (is_word) return TestNeighbour(word, 1, otherwise, otherwise);
      TestNeighbourOrEdge(OtherUnits(word), 1, otherwise);
    };
    const LabelId after_other = NewLabel();
    const LabelId done = NewLabel();
    TestNeighbour(word, -1, after_other, after_other);
    test_next(node.negated);
    Jump(done);
    Bind(after_other);
    test_next(!node.negated);
    Bind(done);
  }

  static std::span<const Node> LeadingText(std::span<const Node> nodes) {
    const auto is_unit = [](const Node& node) { return node.facts.is_unit; };
    return {nodes.begin(), std::find_if_not(nodes.begin(), nodes.end(), is_unit)};
  }

  void TestText(std::span<const Node> text, LabelId otherwise) {
    const auto length = static_cast<int32_t>(text.size());
    Emit({.op = Op::kRequire, .value = length * direction(), .target = otherwise});
    int32_t offset = context_.backward ? -length : 0;
    for (const Node& unit : text) {
      Emit({.op = Op::kTest, .set = AddSet(unit.set), .value = offset++, .target = otherwise});
    }
  }

  void MatchText(std::span<const Node> text, LabelId otherwise) {
    if (text.data() != tested_) TestText(text, otherwise);
    Advance(static_cast<int32_t>(text.size()) * direction());
  }

  // On failure the position is unchanged.
  void MatchCharacter(const Node& node, LabelId otherwise) {
    if (node.facts.is_unit) return MatchText({&node, 1}, otherwise);
    Emit(
        {.op = Op::kCodePoint, .set = AddSet(node.set), .value = direction(), .target = otherwise});
  }

  void MatchSequence(std::span<const Node> nodes, const Follow& follow) {
    if (context_.backward) {
      for (size_t i = nodes.size(); i-- > 0;) Match(nodes[i], {});
      return;
    }
    absl::InlinedVector<Follow, 8> follows(nodes.size(), follow);
    for (size_t i = nodes.size(); i-- > 1;) follows[i - 1] = Before(nodes[i], follows[i]);
    for (size_t i = 0; i < nodes.size();) {
      const std::span<const Node> text = LeadingText(nodes.subspan(i));
      text.empty() ? Match(nodes[i], follows[i]) : MatchText(text, fail_);
      i += std::max<size_t>(text.size(), 1);
    }
  }

  void MatchAlternation(const Node& node, const Follow& follow) {
    const std::vector<Node>& ways = node.children;
    std::vector<NextUnits> later(ways.size());
    for (size_t i = ways.size(); i-- > 1;) later[i - 1] = later[i] | Before(ways[i], follow).units;
    const Context context{context_.backward, true, context_.repeated};
    const LabelId outer_fail = fail_;
    const LabelId done = NewLabel();
    bool pushed = false;
    for (size_t i = 0; i + 1 < ways.size(); ++i) {
      const LabelId next = NewLabel();
      Guard(ways[i], follow, next);
      const bool settled = follow.cannot_fail && IsDecidedByGuard(ways[i]);
      if (!settled && (Before(ways[i], follow).units & later[i]).any()) PushChoice(next);
      MatchIn(context, ways[i], follow);
      pushed |= std::exchange(fail_, outer_fail) != outer_fail;
      Jump(done);
      Bind(next);
    }
    MatchIn(context, ways.back(), follow);
    Bind(done);
    if (pushed || fail_ != outer_fail) fail_ = backtrack_;
  }

  // Whether `node` is sure to match once its guard has passed.
  bool IsDecidedByGuard(const Node& node) const {
    if (node.kind == NodeKind::kGroup) return IsDecidedByGuard(node.child());
    if (node.kind != NodeKind::kSequence) return &node == tested_;
    return node.children.data() == tested_ &&
           LeadingText(node.children).size() == node.children.size();
  }

  void MatchGroup(const Node& node, const Follow& follow) {
    // A stale opening end is harmless while the closing end is unset.
    const Register opening = GroupRegister(node.group, context_.backward);
    const Register closing = GroupRegister(node.group, !context_.backward);
    if (context_.repeated) PushUndo(opening);
    Emit({.op = Op::kSavePosition, .reg = opening});
    Match(node.child(), follow);
    if ((context_.optional || tree_.has_backreferences) && !follow.cannot_fail) PushUndo(closing);
    Emit({.op = Op::kSavePosition, .reg = closing});
  }

  void MatchLookaround(const Node& node) {
    const Node& body = node.child();
    if (body.facts.is_unit) {
      const int32_t side = node.backward ? -1 : 1;
      return node.negated ? TestNeighbourOrEdge(OtherUnits(body.set), side, fail_)
                          : TestNeighbour(body.set, side, fail_, fail_);
    }
    // Cutting the stack drops the body's own undo entries.
    for (int32_t reg = 2 * node.group; reg < 2 * node.groups_end; ++reg) {
      SetWithUndo(Register{reg}, -1);
    }
    const LabelId outer_fail = fail_;
    const LabelId pass = NewLabel();
    const Register height = NewRegister();
    const Register start = NewRegister();
    Emit({.op = Op::kMarkStack, .reg = height});
    node.negated ? PushChoice(pass) : Emit({.op = Op::kSavePosition, .reg = start});
    MatchIn({.backward = node.backward, .optional = true}, body, {.cannot_fail = true});
    Emit({.op = Op::kCutStack, .reg = height});
    node.negated ? Jump(outer_fail) : Emit({.op = Op::kLoadPosition, .reg = start});
    Bind(pass);
    fail_ = outer_fail;
  }

  void MatchRepeat(const Node& node, const Follow& follow) {
    const Node& body = node.child();
    if (node.max == 0) return;
    if (node.min == 1 && node.max == 1) return Match(body, follow);
    if (body.kind != NodeKind::kCharacter || node.min > kMaxUnrolled) {
      return MatchLoop(node, node.min, node.max, follow);
    }
    for (int32_t i = 0; i < node.min; ++i) MatchCharacter(body, fail_);
    const int32_t more = node.max == kUnbounded ? kUnbounded : node.max - node.min;
    if (more == 0) return;
    const bool is_run =
        !node.lazy && !context_.backward && more > 1 && (body.facts.is_unit || more == kUnbounded);
    is_run ? MatchRun(body, more, follow) : MatchLoop(node, 0, more, follow);
  }

  // Takes all it can of one character class, then gives back to where the rest could match.
  void MatchRun(const Node& body, int32_t max, const Follow& follow) {
    const bool gives_back = !follow.cannot_fail && (body.facts.first & follow.units).any();
    const Register start = NewRegister();
    const LabelId go_on = NewLabel();
    if (gives_back) Emit({.op = Op::kSavePosition, .reg = start});
    if (body.facts.is_unit) {
      FindUnit(OtherUnits(body.set), max);
      if (gives_back) Jump(go_on);
    } else {
      const LabelId again = NewLabel();
      Bind(again);
      MatchCharacter(body, go_on);
      Jump(again);
    }
    if (!gives_back) return Bind(go_on);

    const LabelId handler = NewLabel();
    const LabelId give_back = NewLabel();
    Bind(handler);
    Emit({.op = Op::kPop, .reg = start});
    Bind(give_back);
    Emit({.op = Op::kJumpIfAt, .reg = start, .target = fail_});
    Advance(-1);
    if (!body.facts.is_unit) Emit({.op = Op::kJumpIfInsidePair, .target = give_back});
    Bind(go_on);
    Guard(follow.units, give_back);
    Push(start, handler);
  }

  void MatchLoop(const Node& node, int32_t min, int32_t max, const Follow& follow) {
    const Node& body = node.child();
    const bool repeats = max > 1;
    const bool may_be_empty = body.facts.min_length == 0;
    const bool counts = repeats && (max != kUnbounded || min > (may_be_empty ? 0 : 1));
    const Follow after_turn{repeats ? Before(body, follow).units | follow.units : follow.units,
                            follow.cannot_fail && !may_be_empty && min <= 1};
    const bool both_ways = (Before(body, after_turn).units & follow.units).any();
    const Register count = NewRegister();
    const Register turn_start = NewRegister();
    const LabelId head = NewLabel();
    const LabelId turn = NewLabel();
    const LabelId exit = NewLabel();

    if (counts) SetWithUndo(count, 0);
    if (repeats) fail_ = backtrack_;
    const LabelId outer_fail = fail_;
    const LabelId required_turn = min > 0 ? NewLabel() : turn;
    if (min > 0 && !counts) Jump(required_turn);
    Bind(head);
    if (counts && min > 0) {
      Emit({.op = Op::kJumpIfLess, .reg = count, .value = min, .target = required_turn});
    }
    if (counts && max != kUnbounded) {
      const LabelId below_max = NewLabel();
      Emit({.op = Op::kJumpIfLess, .reg = count, .value = max, .target = below_max});
      Jump(exit);
      Bind(below_max);
    }
    if (node.lazy) {
      if (body.facts.is_unit && max == kUnbounded && !counts && !context_.backward) {
        FindUnit(OtherUnits(body.set).Union(Units(follow.units)));
      }
      Guard(follow.units, turn);
      if (both_ways) PushChoice(turn);
      Jump(exit);
      if (min > 0) Bind(required_turn);
      fail_ = outer_fail;
    } else {
      Guard(body, after_turn, exit);
      if (both_ways && !(follow.cannot_fail && IsDecidedByGuard(body))) PushChoice(exit);
      if (min > 0) {
        Jump(turn);
        Bind(required_turn);
        Guard(body, after_turn, fail_ = outer_fail);
      }
    }

    Bind(turn);
    if (may_be_empty) {
      PushUndo(turn_start);
      Emit({.op = Op::kSavePosition, .reg = turn_start});
    }
    if (repeats) ClearGroups(node);
    MatchIn({context_.backward, true, context_.repeated || repeats}, body, after_turn);
    if (may_be_empty) {
      const LabelId allowed = NewLabel();
      if (min > 0) Emit({.op = Op::kJumpIfLess, .reg = count, .value = min, .target = allowed});
      Emit({.op = Op::kJumpIfAt, .reg = turn_start, .target = fail_});
      Bind(allowed);
    }
    if (counts) {
      PushUndo(count);
      Emit({.op = Op::kIncrement, .reg = count});
    }
    if (repeats) Jump(head);
    Bind(exit);
    if (fail_ != outer_fail || both_ways) fail_ = backtrack_;
  }

  // Each turn of a loop starts with the groups in its body unset.
  void ClearGroups(const Node& repeat) {
    const bool first_is_overwritten =
        repeat.child().kind == NodeKind::kGroup && !tree_.has_backreferences;
    for (int32_t group = repeat.group + first_is_overwritten; group < repeat.groups_end; ++group) {
      SetWithUndo(GroupRegister(group, !context_.backward), -1);
    }
  }

  const Tree& tree_;
  Program program_;
  const bool has_pairs_;
  // Goes to the handler on top of the stack, whichever that is.
  const LabelId backtrack_ = NewLabel();
  // Where a failure goes from the code being emitted.
  LabelId fail_ = backtrack_;
  // The text or anchor that the latest guard has tested.
  const Node* tested_ = nullptr;
  Context context_;
  std::vector<Handler> handlers_;
  absl::flat_hash_map<CharSet, SetId> set_ids_;
};

}  // namespace

Program Compile(Tree tree, Flags flags, Encoding encoding) {
  if (flags.EitherUnicode()) flags = flags.With(Flag::kUnicode);
  FactorCommonPrefixes(tree.root);
  Analyze(tree.root, encoding, flags.Has(Flag::kUnicode));
  return ProgramCompiler(tree, flags.Without(Flag::kIgnoreCase), encoding).Run();
}

}  // namespace tickvm::regexp
