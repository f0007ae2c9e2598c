#include "profiler/signal/safe_stack_iterator.h"

#include <algorithm>
#include <utility>

#include "tickvm/annotations.h"
#include "tickvm/profiled_vm.h"

namespace tickvm::signal_safe {
namespace {

using internal::Scope;

// The part of a stack that is safe to read.
class StackView {
 public:
  explicit StackView(AddressRange range) : range_(range) {}

  Address end() const { return range_.end; }

  bool Holds(Address address, size_t size) const {
    return address >= range_.start && address <= range_.end - size;
  }

  bool Read(Address address, Address& value) const {
    if (!Holds(address, kWordSize)) return false;
    using Unaligned [[gnu::may_alias, gnu::aligned(1)]] = Word;
    value = *reinterpret_cast<const Unaligned*>(address);
    return true;
  }

 private:
  AddressRange range_;
};

struct Frame {
  Address pc;  // Inside the instruction being executed.
  Address sp;
  Address fp;
};

constexpr FrameRule kNoRule{};

// Returns null if `pc` is in none of the VM's regions.
const FrameRule* FindRule(const VmLayout& layout, Address pc) {
  for (const CodeRegion& region : layout.regions) {
    const Address offset = pc - region.start;
    if (offset >= region.size) continue;
    const uint8_t index = region.rule_of_byte[offset];
    return index < region.rule_count ? &region.rules[index] : &kNoRule;
  }
  return nullptr;
}

VmCode RangesOfRegions(const VmLayout& layout) {
  VmCode code;
  for (size_t i = 0; i < code.size(); ++i) {
    code[i] = {layout.regions[i].start, layout.regions[i].start + layout.regions[i].size};
  }
  return code;
}

// Moves `frame` to its caller, unless the links lie outside the stack.
[[gnu::always_inline]] inline bool StepToCaller(const StackView& stack, const FrameRule& rule,
                                                Frame& frame) {
  const Address return_slot = rule.link == FrameRule::Link::kFramePointer
                                  ? frame.fp + kWordSize
                                  : frame.sp + rule.return_offset;
  Address return_address;
  if (return_slot < frame.sp || !stack.Read(return_slot, return_address)) return false;
  if (rule.link != FrameRule::Link::kStackPointer &&
      !stack.Read(return_slot - kWordSize, frame.fp)) {
    return false;
  }
  frame.pc = PcOfCall(return_address);
  frame.sp = return_slot + kWordSize;
  return true;
}

// A fiber's stack may lie inside the thread's, as a local array, so those come first.
AddressRange StackAround(Address sp, const WalkRequest& request) {
  for (const AddressRange& fiber : {request.fibers->current, request.fibers->previous}) {
    if (fiber.Contains(sp)) return fiber;
  }
  return request.stack;
}

class SafeStackIterator {
 public:
  SafeStackIterator(const WalkRequest& request, const Registers& registers, std::span<Address> out)
      : request_(request),
        registers_(registers),
        frame_{registers.pc, registers.general[Registers::kSp], registers.general[Registers::kFp]},
        whole_stack_(StackAround(frame_.sp, request)),
        stack_({frame_.sp, whole_stack_.end}),
        vm_(Trusted(request.thread->vm)),
        exit_frame_(vm_ ? vm_->execution().top_exit_frame : 0),
        scope_(request.thread->top_scope),
        begin_(out.data()),
        next_(begin_),
        limit_(begin_ + out.size() - 1) {}

  WalkResult Run() {
    const ProfiledVm* const vm = vm_;
    const WalkEnd end = Walk();
    if (end != WalkEnd::kComplete) *next_++ = Tagged(Tag::kFailure, static_cast<Address>(end));
    return {static_cast<size_t>(next_ - begin_), vm ? vm->execution().state : VmState::kExternal,
            vm, overflowed_};
  }

 private:
  const ProfiledVm* Trusted(const ProfiledVm* vm) const {
    const auto& live = request_.live_vms;
    return !live || std::find(live->begin(), live->end(), vm) != live->end() ? vm : nullptr;
  }

  WalkEnd Walk() {
    if (frame_.sp < whole_stack_.start || frame_.sp > whole_stack_.end) {
      PutFrame(frame_.pc);
      return WalkEnd::kLeftStack;
    }
    for (bool innermost = true;; innermost = false) {
      if (vm_) {
        const WalkEnd end = WalkGeneratedFrames(innermost);
        if (end != WalkEnd::kComplete) return end;
      }
      const bool left_stack = !WalkNativeStretch();
      if (innermost && request_.from_exit_frame) {
        next_ = begin_;
        overflowed_ = false;
      }
      if (overflowed_) return WalkEnd::kCopyExhausted;
      if (left_stack) return WalkEnd::kLeftStack;
      if (exit_frame_ == 0) return WalkEnd::kComplete;
      if (const SampleWords frozen = vm_->frozen_stack(); frozen.data()) {
        return Put(frozen.data(), frozen.size()) ? WalkEnd::kComplete : WalkEnd::kCopyExhausted;
      }
      if (!WalkExitFrame()) return WalkEnd::kLeftStack;
    }
  }

  // Returns kComplete on reaching C++. Works on copies, which stores to the sample cannot alias.
  WalkEnd WalkGeneratedFrames(bool registers_live) {
    const VmLayout& layout = vm_->layout();
    const StackView stack = stack_;
    Frame frame = frame_;
    Address* next = next_;
    WalkEnd end = WalkEnd::kLeftStack;
    for (;;) {
      const FrameRule* rule = FindRule(layout, frame.pc);
      if (!rule || rule->link == FrameRule::Link::kNone) {
        end = rule ? WalkEnd::kNoUnwindRule : WalkEnd::kComplete;
        break;
      }
      Address identity = 0;
      if (rule->identity == FrameRule::Identity::kPc) {
        identity = frame.pc;
      } else if (rule->identity == FrameRule::Identity::kRegister && registers_live) {
        identity = registers_.general[rule->identity_register % registers_.general.size()];
      } else if (rule->identity != FrameRule::Identity::kHidden) {
        if (!stack.Read(frame.fp + rule->identity_slot, identity)) break;
      }
      if (identity != 0) {
        if (next == limit_) {
          overflowed_ = true;
          end = WalkEnd::kCopyExhausted;
          break;
        }
        *next++ = OperandOf(identity);
      }
      if (rule->is_entry && !stack.Read(frame.fp + rule->saved_exit_slot, exit_frame_)) break;
      registers_live &= rule->keeps_registers;
      const bool was_interrupted = std::exchange(at_interrupted_frame_, false);
      if (kHasLinkRegister && rule->link == FrameRule::Link::kLinkRegister) {
        // Any call would have overwritten the register, so only the innermost frame can use it.
        if (!was_interrupted) break;
        frame.pc = PcOfCall(registers_.ForUnwinding().link);
      } else if (!StepToCaller(stack, *rule, frame)) {
        break;
      }
    }
    frame_ = frame;
    next_ = next;
    return end;
  }

  bool WalkExitFrame() {
    frame_.fp = exit_frame_;
    at_interrupted_frame_ = false;
    exit_frame_ = 0;
    if (const int slot = vm_->layout().exit_identity_slot) {
      Address identity;
      if (!stack_.Read(frame_.fp + slot, identity)) return false;
      if (identity != 0) PutFrame(identity);
    }
    return StepToCaller(stack_, {.link = FrameRule::Link::kFramePointer}, frame_);
  }

  // Covers the C++ frames from sp up to the next exit frame or the end of the stack.
  bool WalkNativeStretch() {
    const Address* const start = next_;
    Address flags = 0;
    for (; scope_; scope_ = scope_->outer()) {
      const auto place = AddressOf(scope_);
      if (exit_frame_ != 0 && place >= exit_frame_) break;
      // Scopes of one function are in no order, so only a count can end a corrupt, cyclic list.
      if (++scope_count_ > whole_stack_.size() / sizeof(Scope) || !ReadScope(flags)) {
        scope_ = nullptr;
        break;
      }
    }
    const Address end = exit_frame_ != 0 ? exit_frame_ : stack_.end();
    if (end < frame_.sp || end > stack_.end()) return false;
    if (exit_frame_ == 0) flags |= kOutermost;
    if (exit_frame_ == 0 && whole_stack_.end != request_.stack.end) flags |= kOnFiber;

    const NativeFrames needed = flags & kOutermost     ? NativeFrames::kHost
                                : flags & kHasHostCall ? NativeFrames::kHostCalls
                                                       : NativeFrames::kAll;
    if (request_.native_frames >= needed) {
      CopyStretch(flags, end);
    } else if (next_ != start) {
      PutWord(Tagged(Tag::kStretch, flags));
    }
    return true;
  }

  void CopyStretch(Address flags, Address end) {
    // The VM's own frames get half the budget at most, so they cannot crowd out the host's.
    const size_t allowed = flags & (kHasHostCall | kOutermost)  ? copy_budget_
                           : copy_budget_ > kMaxCopiedBytes / 2 ? copy_budget_ - kMaxCopiedBytes / 2
                                                                : 0;
    const size_t words = std::min<Address>(end - frame_.sp, allowed) / sizeof(Address);
    if (!HasRoom(1 + kStretchCopyWords + words)) return;
    copy_budget_ -= words * sizeof(Address);
    const bool is_innermost =
        frame_.pc == registers_.pc && frame_.sp == registers_.general[Registers::kSp];
    const StretchCopy copy{
        .pc = frame_.pc,
        .sp = frame_.sp,
        .fp = frame_.fp,
        .interruption = is_innermost ? registers_.ForUnwinding() : Interruption{},
        .vm_code = exit_frame_ ? RangesOfRegions(vm_->layout()) : VmCode{},
        .word_count = words};
    PutWord(Tagged(Tag::kStretch, flags | kCopied));
    Put(&copy, kStretchCopyWords);
    Put(reinterpret_cast<const void*>(frame_.sp), words);
  }

  template <typename T>
  const T* ScopeAs() const {
    return stack_.Holds(AddressOf(scope_), sizeof(T)) ? static_cast<const T*>(scope_) : nullptr;
  }

  bool ReadScope(Address& flags) {
    if (!ScopeAs<Scope>()) return false;
    switch (scope_->kind()) {
      case Scope::Kind::kHostCall:
        flags |= kHasHostCall;
        return true;
      case Scope::Kind::kVmEntry:
        if (const auto* entry = ScopeAs<VmEntryScope>()) {
          vm_ = Trusted(entry->outer_vm());
          exit_frame_ = vm_ ? entry->outer_exit_frame() : 0;
          return true;
        }
        return false;
      case Scope::Kind::kFrame:
        if (const auto* frame = ScopeAs<ScopedFrame>()) PutPlacedFrame(frame->identity());
        return true;
      case Scope::Kind::kAsyncCallers:
        if (const auto* async = ScopeAs<AsyncCallersScope>()) {
          const SampleWords callers = async->callers();
          const size_t count = std::min(callers.size(), AsyncCallersScope::kMaxCallers);
          for (size_t i = 0; i < count; ++i) PutPlacedFrame(callers.data()[i]);
        }
        return true;
      case Scope::Kind::kLabelBarrier:
        labels_are_hidden_ = true;
        return true;
      case Scope::Kind::kLabel:
        if (labels_are_hidden_) return true;
        if (const auto* label = ScopeAs<ScopedLabel>()) PutLabel(label->key(), label->value());
        return true;
    }
    return false;
  }

  void PutPlacedFrame(Address identity) {
    const Address item[] = {Tagged(Tag::kPlacedFrame, AddressOf(scope_)), identity};
    Put(item, 2);
  }

  void PutLabel(std::string_view key, std::string_view value) {
    const size_t key_size = std::min(key.size(), ScopedLabel::kMaxKeySize);
    const size_t value_size = std::min(value.size(), ScopedLabel::kMaxValueSize);
    if (!HasRoom(1 + WordsFor(key_size) + WordsFor(value_size))) return;
    PutWord(Tagged(Tag::kLabel, key_size << 8 | value_size));
    Put(key.data(), WordsFor(key_size));
    Put(value.data(), WordsFor(value_size));
  }

  void PutFrame(Address identity) { PutWord(OperandOf(identity)); }
  void PutWord(Address word) { Put(&word, 1); }

  bool Put(const void* words, size_t count) {
    if (!HasRoom(count)) return false;
    CopyWords(next_, words, count);
    next_ += count;
    return true;
  }

  bool HasRoom(size_t words) {
    if (words > static_cast<size_t>(limit_ - next_)) overflowed_ = true;
    return !overflowed_;
  }

  const WalkRequest& request_;
  const Registers& registers_;
  Frame frame_;
  const AddressRange whole_stack_;
  const StackView stack_;
  const ProfiledVm* vm_;
  Address exit_frame_;  // Where the next stretch of C++ ends.
  const Scope* scope_;  // The innermost one not yet passed.
  size_t scope_count_ = 0;
  size_t copy_budget_ = kMaxCopiedBytes;
  Address* const begin_;
  Address* next_;
  Address* const limit_;  // One word short of the end, which is kept for a failure.
  bool overflowed_ = false;
  bool labels_are_hidden_ = false;
  bool at_interrupted_frame_ = true;
};

}  // namespace

WalkResult WalkStack(const WalkRequest& request, const Registers& registers,
                     std::span<Address> out) noexcept {
  return SafeStackIterator(request, registers, out).Run();
}

Address InnermostScope(const internal::ThreadState& thread) noexcept {
  return AddressOf(thread.top_scope);
}

FiberStacks CopyFiberStacks(const FiberStacks& fibers) noexcept { return fibers; }

}  // namespace tickvm::signal_safe
