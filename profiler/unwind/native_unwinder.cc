#include "profiler/unwind/native_unwinder.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace tickvm {
namespace {

using signal_safe::kHasLinkRegister;
using signal_safe::PcOfCall;
using RuleKind = UnwindRule::Kind;
using Stop = NativeUnwinder::Stop;

// The largest cache takes 512 KB, or 128 KB on a 32-bit CPU.
constexpr size_t kFirstRuleCacheSize = 1 << 11;
constexpr size_t kLargestRuleCacheSize = sizeof(Word) == 8 ? 1 << 15 : 1 << 13;

// The entry for `pc`, or the empty one where it belongs.
template <typename Entry>
Entry& ProbeCache(std::span<Entry> cache, Word pc) {
  // Counting in bytes saves a shift for each frame.
  const size_t mask = cache.size_bytes() - sizeof(Entry);
  const auto start = reinterpret_cast<Word>(cache.data());
  const auto at = [start](size_t offset) { return reinterpret_cast<Entry*>(start + offset); };
  constexpr int kPoorlyMixedBits = sizeof(Word) == 8 ? 20 : 15;
  size_t offset = pc * 0x61c88647 >> kPoorlyMixedBits & mask;
  if (at(offset)->pc == pc) [[likely]] {
    return *at(offset);
  }
  while (at(offset)->pc != pc && at(offset)->pc != 0) offset = (offset + sizeof(Entry)) & mask;
  return *at(offset);
}

bool ReadCopy(const StackCopy& stack, Word address, Word& value) {
  const size_t offset = address - stack.start;
  if (offset >= stack.bytes.size() || stack.bytes.size() - offset < sizeof value) return false;
  std::memcpy(&value, &stack.bytes[offset], sizeof value);
  return true;
}

bool ReadSignalContext(const StackCopy& stack, Word context, UnwindFrame& frame) {
  const SignalContextLayout& layout = kSignalContextLayout;
  const auto read = [&](std::optional<size_t> offset, Word& value) {
    return !offset || ReadCopy(stack, context + *offset, value);
  };
  Word status = 0;
  bool ok = read(layout.pc, frame.pc) && read(layout.sp, frame.sp) &&
            read(layout.link, frame.link) && read(layout.status, status);
  for (size_t i = 0; i < kFramePointerCount; ++i) ok = ok && read(layout.fp[i], frame.fp[i]);
  frame.pause = status & layout.thumb_bit ? Pause::kInterruptedInThumb : Pause::kInterrupted;
  return ok;
}

// The frame pointer that a rule counts from, if any.
Word* BaseFpOf(UnwindRule rule, UnwindFrame& frame) {
  if (rule.kind == RuleKind::kFromThumbFp) return &frame.fp.back();
  return rule.kind == RuleKind::kFromFp || rule.kind == RuleKind::kRealigned ? &frame.fp.front()
                                                                             : nullptr;
}

// Works out the caller for any kind of rule. Returns kAtLimit if there is one.
Stop FindCaller(const StackCopy& stack, UnwindRule rule, const UnwindFrame& frame,
                UnwindFrame& caller) {
  caller = {.pc = 0, .sp = 0, .fp = frame.fp, .is_guessed = frame.is_guessed};
  switch (rule.kind) {
    case RuleKind::kSignalFrame:
      if (!ReadSignalContext(stack, frame.sp + rule.cfa_offset, caller)) return Stop::kBeyondCopy;
      return caller.sp > frame.sp + 2 * sizeof(Word) ? Stop::kAtLimit : Stop::kCorrupt;
    case RuleKind::kOutermost:
      return Stop::kOutermost;
    case RuleKind::kMissing:
      return Stop::kNoRule;
    case RuleKind::kNoLibrary:
      return Stop::kOutsideLibraries;
    default:
      break;
  }
  const Word* const base_fp = BaseFpOf(rule, caller);
  if (base_fp && *base_fp == 0) return Stop::kNoRule;
  caller.sp = (base_fp ? *base_fp : frame.sp) + rule.cfa_offset;
  if (rule.kind == RuleKind::kRealigned) {
    if (!ReadCopy(stack, caller.sp, caller.sp)) return Stop::kBeyondCopy;
    ReadCopy(stack, frame.fp.front(), caller.fp.front());
  }

  const Word slot = caller.sp - rule.return_depth * sizeof(Word);
  if (slot < frame.sp || slot > caller.sp) return Stop::kCorrupt;
  Word return_address = frame.link;
  if (rule.return_depth == 0) {
    if (return_address == 0) return Stop::kNoRule;
  } else if (!ReadCopy(stack, slot, return_address)) {
    return Stop::kBeyondCopy;
  }
  caller.pc = PcOfCall(return_address);
  for (size_t i = 0; i < kFramePointerCount; ++i) {
    // In an epilogue the slot may lie below sp, where it has been popped into fp already.
    const Word fp_slot = slot + rule.fp_slot[i] * sizeof(Word);
    if (fp_slot != slot && fp_slot >= frame.sp) ReadCopy(stack, fp_slot, caller.fp[i]);
  }
  return Stop::kAtLimit;
}

}  // namespace

NativeUnwinder::NativeUnwinder() : cache_(kFirstRuleCacheSize) {}

std::vector<SharedLibrary> NativeUnwinder::RefreshLibraries() {
  std::vector<SharedLibrary> news = libraries_.Refresh();
  if (!news.empty()) {
    ForgetRules();
    tables_.clear();
    blocks_.Clear();
  }
  return news;
}

NativeUnwinder::Stop NativeUnwinder::Unwind(const StackCopy& stack, Word limit, UnwindFrame& frame,
                                            std::vector<Address>& out) {
  // Every frame but the first and the last holds a word of the copy.
  const size_t most_frames = stack.bytes.size() / sizeof(Word) + 3;
  if (pcs_.size() < most_frames) pcs_.resize(most_frames);
  Address* next = pcs_.data();
  Stop stop;
  for (;;) {
    next = UnwindByCachedRules(stack, limit, frame, next);
    const UnwindRule rule = ReadRule(frame);
    GuessUnknownFp(stack, rule, frame);
    UnwindFrame caller;
    stop = FindCaller(stack, rule, frame, caller);
    if (stop == Stop::kOutsideLibraries || (stop == Stop::kAtLimit && caller.sp > limit)) break;
    *next++ = frame.pc;
    if (stop != Stop::kAtLimit) break;
    if (next >= &pcs_.back()) {
      stop = Stop::kCorrupt;
      break;
    }
    frame = caller;
  }
  out.insert(out.end(), pcs_.data(), next);
  return stop;
}

void NativeUnwinder::LeaveLeaf(const StackCopy& stack, UnwindFrame& frame) {
  constexpr int kPushedByCall = kHasLinkRegister ? 0 : 1;
  const UnwindRule rule{.cfa_offset = kPushedByCall * sizeof(Word),
                        .return_depth = kPushedByCall,
                        .kind = RuleKind::kFromSp};
  UnwindFrame caller;
  if (FindCaller(stack, rule, frame, caller) == Stop::kAtLimit) frame = caller;
}

// Apart, so that all it needs stays in registers.
[[gnu::noinline]] Address* NativeUnwinder::UnwindByCachedRules(const StackCopy& stack, Word limit,
                                                               UnwindFrame& frame,
                                                               Address* out) const {
  const Word to_copy = reinterpret_cast<Word>(stack.bytes.data()) - stack.start;
  const auto read = [to_copy](Word slot) {
    Word value;
    std::memcpy(&value, reinterpret_cast<const void*>(slot + to_copy), sizeof value);
    return value;
  };
  const Word last_cfa = std::min(limit, stack.start + stack.bytes.size());
  const std::span<const CachedRule> cache = cache_;
  Word pc = frame.pc;
  Word sp = frame.sp;
  ForEachFp<Word> fp = frame.fp;
  for (;;) {
    const UnwindRule& rule = ProbeCache(cache, pc).rule;
    const Word depth = (kHasLinkRegister ? rule.return_depth : 1) * sizeof(Word);
    Word cfa = sp + rule.cfa_offset;
    if (rule.kind != RuleKind::kFromSp) [[unlikely]] {
      if (rule.kind > RuleKind::kFromThumbFp) break;
      cfa = (rule.kind == RuleKind::kFromFp ? fp.front() : fp.back()) + rule.cfa_offset;
      if (cfa < sp + depth) break;
    }
    // Only where addresses have 32 bits can the sum wrap around.
    if (cfa > last_cfa || depth == 0 || (sizeof(Word) == 4 && cfa < sp)) break;
    const Word slot = cfa - depth;
    const auto restore = [&](Word& value, int8_t words) {
      if (words != 0 && slot + words * sizeof(Word) >= sp)
        value = read(slot + words * sizeof(Word));
    };
    restore(fp.front(), rule.fp_slot.front());
    if (kFramePointerCount > 1) restore(fp.back(), rule.fp_slot.back());
    *out++ = pc;
    pc = PcOfCall(read(slot));
    sp = cfa;
  }
  if (sp != frame.sp) frame = {.pc = pc, .sp = sp, .fp = fp, .is_guessed = frame.is_guessed};
  return out;
}

UnwindRule NativeUnwinder::ReadRule(const UnwindFrame& frame) {
  const Word pc = frame.pc;
  if (const CachedRule& cached = ProbeCache(std::span(cache_), pc); cached.pc == pc)
    return cached.rule;

  if (cached_count_ >= kLargestRuleCacheSize / 2) {
    ForgetRules();
  } else if (cached_count_ >= cache_.size() / 2) {
    for (const CachedRule& old : std::exchange(cache_, decltype(cache_)(cache_.size() * 4))) {
      if (old.pc != 0) ProbeCache(std::span(cache_), old.pc) = old;
    }
  }
  UnwindRule rule;
  if (const LoadedLibrary* library = libraries_.Find(pc); !library) {
    rule = RuleOutsideLibraries(pc);
  } else if (UnwindTables* tables = TablesOf(*library)) {
    rule = tables->RuleAt(pc, frame.pause);
  }
  ProbeCache(std::span(cache_), pc) = {pc, rule};
  ++cached_count_;
  return rule;
}

UnwindTables* NativeUnwinder::TablesOf(const LoadedLibrary& library) {
  if (!library.image) return nullptr;
  std::unique_ptr<UnwindTables>& tables = tables_[library.code.start];
  if (!tables) tables = UnwindTables::Open({*library.image, blocks_});
  return tables.get();
}

// Of a blocked thread the kernel tells only pc and sp. If a rule needs fp too, this scans the stack
// for something like a return address. It starts above the locals, where stale ones linger.
void NativeUnwinder::GuessUnknownFp(const StackCopy& stack, UnwindRule rule, UnwindFrame& frame) {
  Word* const fp = BaseFpOf(rule, frame);
  if (!fp || *fp != 0 || rule.kind == RuleKind::kRealigned || rule.return_depth == 0) return;
  constexpr Word kFrameAlignment = 2 * sizeof(Word);
  const Word locals_size = TablesOf(*libraries_.Find(frame.pc))->GuessLocalsSize(frame.pc);
  const Word fp_to_slot = rule.cfa_offset - rule.return_depth * sizeof(Word);
  Word guess = (frame.sp + locals_size + kFrameAlignment - 1) & -kFrameAlignment;
  for (Word word; ReadCopy(stack, guess + fp_to_slot, word); guess += kFrameAlignment) {
    if (!libraries_.Find(PcOfCall(word))) continue;
    // A pointer to a library's constants has no rule.
    if (ReadRule({.pc = PcOfCall(word), .sp = 0, .fp = {}}).kind == RuleKind::kMissing) continue;
    *fp = guess;
    frame.is_guessed = true;
    return;
  }
}

void NativeUnwinder::ForgetRules() {
  std::ranges::fill(cache_, CachedRule{});
  cached_count_ = 0;
}

}  // namespace tickvm
