#include "profiler/unwind/native_unwinder.h"

#include <ucontext.h>

#include <algorithm>
#include <utility>

namespace tickvm {
namespace {

// The largest cache takes 512 KB, and libdw keeps about as much for the functions behind it.
constexpr size_t kFirstRuleCacheSize = 1 << 11;
constexpr size_t kLargestRuleCacheSize = 1 << 15;

// The entry for `pc`, or the empty one where it belongs.
template <typename Entry>
Entry& ProbeCache(std::span<Entry> cache, Address pc) {
  // Counting in bytes saves a shift for each frame.
  const size_t mask = cache.size_bytes() - sizeof(Entry);
  const auto start = reinterpret_cast<Address>(cache.data());
  const auto at = [start](size_t offset) { return reinterpret_cast<Entry*>(start + offset); };
  size_t offset = pc * 0x61c88647 >> 20 & mask;
  if (at(offset)->pc == pc) [[likely]] {
    return *at(offset);
  }
  while (at(offset)->pc != pc && at(offset)->pc != 0) offset = (offset + sizeof(Entry)) & mask;
  return *at(offset);
}

bool ReadCopy(const StackCopy& stack, Address address, Address& value) {
  const size_t index = (address - stack.start) / sizeof(Address);
  if (index >= stack.words.size()) return false;
  value = stack.words[index];
  return true;
}

bool ReadSignalFrame(const StackCopy& stack, Address context, UnwindFrame& frame) {
  const auto read = [&](int number, Address& value) {
    return ReadCopy(stack, context + offsetof(ucontext_t, uc_mcontext) + number * sizeof(greg_t),
                    value);
  };
  return read(REG_RIP, frame.pc) && read(REG_RSP, frame.sp) && read(REG_RBP, frame.fp);
}

using Stop = NativeUnwinder::Stop;

// Works out the caller for any kind of rule. Returns kAtLimit if there is one.
Stop FindCaller(const StackCopy& stack, UnwindRule rule, const UnwindFrame& frame,
                UnwindFrame& caller) {
  caller = frame;
  Address fp_slot = 0;
  switch (rule.kind) {
    case UnwindRule::Kind::kFromSp:
    case UnwindRule::Kind::kFromFp: {
      const bool from_fp = rule.kind == UnwindRule::Kind::kFromFp;
      if (from_fp && frame.fp == 0) return Stop::kNoRule;
      caller.sp = (from_fp ? frame.fp : frame.sp) + rule.cfa_offset;
      if (rule.fp_offset != 0) fp_slot = caller.sp + rule.fp_offset;
      break;
    }
    case UnwindRule::Kind::kRealigned:
      if (!ReadCopy(stack, frame.fp + rule.cfa_offset, caller.sp)) return Stop::kBeyondCopy;
      fp_slot = frame.fp;
      break;
    case UnwindRule::Kind::kSignalFrame:
      if (!ReadSignalFrame(stack, frame.sp, caller)) return Stop::kBeyondCopy;
      return caller.sp > frame.sp ? Stop::kAtLimit : Stop::kCorrupt;
    case UnwindRule::Kind::kOutermost:
      return Stop::kOutermost;
    case UnwindRule::Kind::kMissing:
      return Stop::kNoRule;
    case UnwindRule::Kind::kNoLibrary:
      return Stop::kOutsideLibraries;
  }
  if (caller.sp < frame.sp + sizeof(Address)) return Stop::kCorrupt;
  if (!ReadCopy(stack, caller.sp - sizeof(Address), caller.pc)) return Stop::kBeyondCopy;
  --caller.pc;
  // In an epilogue the slot may lie below sp, where it has been popped into fp already.
  if (fp_slot >= frame.sp) ReadCopy(stack, fp_slot, caller.fp);
  return Stop::kAtLimit;
}

}  // namespace

NativeUnwinder::NativeUnwinder() : cache_(kFirstRuleCacheSize) {}

std::vector<SharedLibrary> NativeUnwinder::RefreshLibraries() {
  std::vector<SharedLibrary> added = libraries_.Refresh();
  if (!added.empty()) ForgetRules();
  return added;
}

NativeUnwinder::Stop NativeUnwinder::Unwind(const StackCopy& stack, Address limit,
                                            UnwindFrame& frame, std::vector<Address>& out) {
  // Every frame but the last holds a word of the copy.
  if (pcs_.size() < stack.words.size() + 2) pcs_.resize(stack.words.size() + 2);
  Address* next = pcs_.data();
  Stop stop;
  for (;;) {
    next = UnwindByCachedRules(stack, limit, frame, next);
    UnwindFrame caller;
    const UnwindRule rule = ReadRule(frame.pc);
    if (rule.kind == UnwindRule::Kind::kFromFp && frame.fp == 0) {
      frame.fp = FindFramePointer(stack, frame);
    }
    stop = FindCaller(stack, rule, frame, caller);
    if (stop == Stop::kOutsideLibraries || (stop == Stop::kAtLimit && caller.sp > limit)) break;
    *next++ = frame.pc;
    if (stop != Stop::kAtLimit) break;
    if (next == &pcs_.back()) {
      stop = Stop::kCorrupt;
      break;
    }
    frame = caller;
  }
  out.insert(out.end(), pcs_.data(), next);
  return stop;
}

// Apart, so that all it needs stays in registers.
[[gnu::noinline]] Address* NativeUnwinder::UnwindByCachedRules(const StackCopy& stack,
                                                               Address limit, UnwindFrame& frame,
                                                               Address* out) const {
  const Address to_copy = reinterpret_cast<Address>(stack.words.data()) - stack.start;
  const auto read = [to_copy](Address slot) { return *reinterpret_cast<Address*>(slot + to_copy); };
  const Address last_cfa = std::min(limit, stack.start + stack.words.size_bytes());
  const std::span<const CachedRule> cache = cache_;
  auto [pc, sp, fp] = frame;
  for (;;) {
    const UnwindRule& rule = ProbeCache(cache, pc).rule;
    Address cfa = sp + rule.cfa_offset;
    if (rule.kind != UnwindRule::Kind::kFromSp) [[unlikely]] {
      cfa = fp + rule.cfa_offset;
      if (rule.kind != UnwindRule::Kind::kFromFp || cfa < sp + sizeof(Address)) break;
    }
    if (cfa > last_cfa) break;
    if (rule.fp_offset < 0 && cfa + rule.fp_offset >= sp) fp = read(cfa + rule.fp_offset);
    *out++ = pc;
    pc = read(cfa - sizeof(Address)) - 1;
    sp = cfa;
  }
  frame = {pc, sp, fp};
  return out;
}

UnwindRule NativeUnwinder::ReadRule(Address pc) {
  if (const CachedRule& cached = ProbeCache(std::span(cache_), pc); cached.pc == pc)
    return cached.rule;

  if (cached_count_ >= kLargestRuleCacheSize / 2) {
    ForgetRules();
  } else if (cached_count_ >= cache_.size() / 2) {
    for (const CachedRule& old : std::exchange(cache_, decltype(cache_)(cache_.size() * 4))) {
      if (old.pc != 0) ProbeCache(std::span(cache_), old.pc) = old;
    }
  }
  UnwindRule rule{.kind = UnwindRule::Kind::kNoLibrary};
  if (const LoadedLibrary* library = libraries_.Find(pc)) {
    rule = InfoOf(*library).RuleAt(pc);
  }
  ProbeCache(std::span(cache_), pc) = {pc, rule};
  ++cached_count_;
  return rule;
}

const CallFrameInfo& NativeUnwinder::InfoOf(const LoadedLibrary& library) {
  return call_frame_info_.try_emplace(library.code.start, library).first->second;
}

// Looks for the frame's return address. It starts above the locals, where stale ones linger.
Address NativeUnwinder::FindFramePointer(const StackCopy& stack, const UnwindFrame& frame) {
  constexpr Address kFrameAlignment = 16;
  Address fp = frame.sp + InfoOf(*libraries_.Find(frame.pc)).LocalsSize(frame.pc);
  fp = (fp + kFrameAlignment - 1) & -kFrameAlignment;
  for (Address pc; ReadCopy(stack, fp + sizeof(Address), pc); fp += kFrameAlignment) {
    if (libraries_.Find(pc)) return fp;
  }
  return 0;
}

void NativeUnwinder::ForgetRules() {
  cache_.assign(cache_.size(), {});
  cached_count_ = 0;
  call_frame_info_.clear();
}

}  // namespace tickvm
