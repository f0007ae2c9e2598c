// Which case of an instruction the JIT bets on, given what the interpreter has seen.

#include <algorithm>

#include "vm/heap/isolate.h"
#include "vm/jit/jit_tier.h"

namespace tickvm::js {
namespace {

// After so many compilations that missed at one instruction, it makes no more bets.
constexpr int kMaxFailures = 3;
// A built-in done in place has a narrow form and a general one, so two bets exhaust it.
constexpr int kMaxCallFailures = 2;

}  // namespace

void JitTier::ReadFeedback() {
  feedback_ = {.speculates = true,
               .seen = instruction().cases(),
               .failures = FailuresAt(*node_),
               .hint = std::nullopt};
  const int most_failures = HasList(instruction().opcode()) ? kMaxCallFailures : kMaxFailures;
  if (instruction().hint() != 0 && !feedback_.Saw(kNoBet) && feedback_.failures < most_failures) {
    feedback_.hint = instruction().hint();
  }
  const std::optional<OperandIndex> seen = SeenOperandOf(instruction().opcode());
  if (seen && feedback_.failures < kMaxCallFailures && PinnedOperand<Value>(*seen).IsCell()) {
    feedback_.target = PinnedOperand<Value>(*seen).AsCell();
    code_.mentioned.push_back(feedback_.target);
  }
  if (feedback_.failures == 0) feedback_.doubles = instruction().hint();
  if (cache() != nullptr) feedback_.key = cache()->key.word();
  has_case_ = false;
}

const PropertyCache* JitTier::cache() const {
  const std::string_view signature = InfoOf(instruction().opcode()).signature;
  if (!signature.ends_with('C')) return nullptr;
  return &PinnedOperand<PropertyCache>(OperandAt(static_cast<int>(signature.size()) - 1));
}

// A call that has never been made would cost thorough code all that it knows.
bool JitTier::IsUnexplored() const {
  if (cache() != nullptr) return !cache()->HasRun();
  return compilation_.effort == Effort::kThorough && IsCall(instruction().opcode()) &&
         instruction().cases() == kNoCase;
}

bool JitTier::HasGivenUp() const {
  return feedback_.failures >= kMaxFailures ||
         (cache() != nullptr && (cache()->megamorphic || cache()->irregular));
}

// Takes the first case that covers all that have run.
bool JitTier::Try(Cases self, Cases also_covered) {
  if (has_case_) return false;
  const bool covers = (feedback_.seen & kEveryCase & ~(self | also_covered)) == 0;
  has_case_ = also_covered == kEveryCase || (covers && !HasGivenUp());
  return has_case_;
}

// With no case to bet on, this calls the opcode's subroutine, and the emitter adds nothing.
bool JitTier::TryLast(Cases) {
  if (has_case_) return false;
  const Opcode opcode = instruction().opcode();
  const std::string_view signature = InfoOf(opcode).signature;
  const int letters = static_cast<int>(signature.size());
  for (int i = 0; i < letters; ++i) {
    const Reg passed = kSubroutineOperands[i];
    if (signature[i] == 'C') {
      a_.LoadAddress(passed, Pinned(OperandAt(i)));
    } else if (signature[i] == 'R' || signature[i] == 'I') {
      a_.Move(passed, BoxedOrLoaded(OperandAt(i), passed));
    }
  }
  BeginCall();
  Call(VM_ISOLATE_FIELD(subroutines).Indexed(opcode, kWordShift));
  EndCall(0, 0);
  if (signature.starts_with('D')) SetResult(kResult, Types::kAny);
  if (signature.ends_with('J')) {
    const CodeLabel target = JumpTarget(OperandAt(letters - 1));
    a_.JumpIf(NotEqual(kResult32, 0), target);
  }
  return false;
}

// Where the shape is known one entry will do, however many shapes other callers have brought.
std::vector<const CacheEntry*> JitTier::EntriesToBetOn(const PropertyCache& cache,
                                                       ShapeId known) const {
  std::vector<const CacheEntry*> entries;
  if (cache.first.IsValid()) entries.push_back(&cache.first);
  for (const CacheEntry& entry : cache.more_entries()) {
    if (entry.IsValid()) entries.push_back(&entry);
  }
  if (known != ShapeId{} && feedback_.failures < kMaxFailures) {
    const auto own = std::ranges::find(entries, known, &CacheEntry::shape);
    const CacheEntry* const entry =
        own != entries.end() ? *own
                             : code_.isolate().caches().FindShared(known, cache.key, cache.mode);
    if (entry != nullptr) return {entry};
  }
  return HasGivenUp() ? std::vector<const CacheEntry*>() : entries;
}

CacheEntry& JitTier::RelyOn(const CacheEntry& entry, PropertyKey key) {
  if (compilation_.checks_caches_together && !std::exchange(state_.has_checked_caches, true)) {
    a_.JumpIf(compilation_.IsOutdated(), Exit(SiteKind::kOutdated));
  }
  return code_.Copy(entry, key);
}

const Field<Value>* JitTier::KnownGlobal() {
  const CacheEntry& entry = cache()->first;
  const auto* const variable = PinnedAt<Field<Value>>(code_.isolate(), entry.shape);
  if (!compilation_.checks_caches_together || (*variable)->IsHole()) return nullptr;
  RelyOn(entry, cache()->key);
  return variable;
}

std::span<const KnownEntry> JitTier::TryKnownEntries(OperandIndex object, OperandIndex operand) {
  const auto& cache = PinnedOperand<PropertyCache>(operand);
  std::vector<const CacheEntry*> entries = EntriesToBetOn(cache, FactsOf(object).shape);
  // A call would leave its arm with other machine registers than the rest.
  const auto calls = [](const CacheEntry* entry) { return CallsAccessor(entry->kind()); };
  const auto differs = [&entries](const CacheEntry* entry) {
    return entry->action != entries[0]->action || *entry->payload != *entries[0]->payload;
  };
  if (std::ranges::any_of(entries, calls) && std::ranges::any_of(entries, differs)) return {};
  // Entries that do the same thing end up adjacent, where they can share their code.
  std::ranges::stable_sort(entries, {}, &CacheEntry::action);

  known_entries_.clear();
  for (const CacheEntry* const entry : entries) {
    const Shape* const shape = PinnedAt<Shape>(code_.isolate(), entry->shape);
    KnownEntry& known = known_entries_.emplace_back(KnownEntry{
        .shape = entry->shape,
        .kind = entry->kind(),
        .offset = entry->offset(),
        .object_type = shape->object_type,
        .payload = entry->payload,
        .next_shape = {},
        .copy = std::nullopt,
        .is_in_doubt = false,
    });
    // The code holds the shapes' ids, so they must not be freed and used again.
    code_.mentioned.push_back(shape);
    if (AddsProperty(known.kind)) {
      known.next_shape = OffsetOfPinned(code_.mentioned.emplace_back(entry->payload->AsCell()));
    }
    if (CanGoOutOfDate(known.kind, cache.mode)) {
      known.copy = At(kIsolate, static_cast<int32_t>(OffsetOfPinned(&RelyOn(*entry, cache.key))));
      known.is_in_doubt = !compilation_.checks_caches_together;
    }
  }
  return known_entries_;
}

}  // namespace tickvm::js
