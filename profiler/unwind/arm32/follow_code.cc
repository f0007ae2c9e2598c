#include "profiler/unwind/arm32/follow_code.h"

#include <deque>
#include <utility>

#include "absl/container/flat_hash_set.h"

namespace tickvm::arm32 {
namespace {

constexpr size_t kMostInstructionsFollowed = 2000;

class CodeFollower {
 public:
  CodeFollower(const ImageReader& image, Exidx& exidx) : image_(image), exidx_(exidx) {}

  UnwindRule Run(CodePointer start, Pause pause) {
    paths_.push_back({start, SymbolicFrame(pause)});
    while (!paths_.empty() && rule_.kind == UnwindRule::Kind::kMissing) {
      Path path = std::move(paths_.back());
      paths_.pop_back();
      while (seen_.size() < kMostInstructionsFollowed && seen_.insert(path.next).second) {
        if (Step(path) == kEnds) break;
      }
    }
    return rule_;
  }

 private:
  enum Progress : bool { kEnds, kGoesOn };

  struct Path {
    CodePointer next;
    SymbolicFrame frame;
    int conditional_count = 0;     // What is left of an IT block.
    bool has_popped_link = false;  // Then the frame is gone, and any jump leaves the function.
  };

  // A conditional instruction is taken to run, which keeps `popne {r4}; bxne lr` together. If it
  // leads elsewhere, the path on which it does not run is kept for later.
  Progress Step(Path& path) {
    const auto pointer = static_cast<Word>(path.next);
    address_ = pointer & ~Word{1};
    const Instruction instruction =
        pointer & 1 ? DecodeThumb(image_, address_) : DecodeArm(image_, address_);
    const bool is_conditional = instruction.is_conditional || path.conditional_count > 0;
    if (path.conditional_count > 0) --path.conditional_count;
    path.next = static_cast<CodePointer>(pointer + instruction.size);

    std::optional<Path> skipping;
    if (is_conditional) skipping = path;
    const Progress progress =
        std::visit([&](const auto& effect) { return Apply(effect, path); }, instruction.effect);
    if (skipping && (progress == kEnds || path.next != skipping->next)) {
      paths_.push_back(*std::move(skipping));
    }
    return progress;
  }

  static Progress Apply(NoEffect, Path&) { return kGoesOn; }
  static Progress Apply(Trap, Path&) { return kEnds; }

  static Progress Apply(Condition condition, Path& path) {
    path.conditional_count = condition.count;
    return kGoesOn;
  }

  static Progress Apply(Jump jump, Path& path) {
    path.next = jump.target;
    path.conditional_count = 0;
    return kGoesOn;
  }

  static Progress Apply(Clobber clobber, Path& path) {
    path.frame[clobber.to] = {};
    return clobber.to == kPc ? kEnds : kGoesOn;
  }

  Progress Apply(Add add, Path& path) {
    if (add.to == kPc) return JumpThrough(add.from, path);
    path.frame[add.to] = add.addend ? path.frame[add.from].Plus(add.addend) : path.frame[add.from];
    return kGoesOn;
  }

  Progress Apply(const Transfer& transfer, Path& path) {
    SymbolicFrame& frame = path.frame;
    const Symbolic address = frame[transfer.base].Plus(transfer.offset);
    const Symbolic others_address = address.Plus(transfer.first ? 4 : 0);
    if (!transfer.is_load && transfer.base == kSp) {
      if (transfer.first) frame.Store(address, frame[*transfer.first]);
      frame.StoreAll(others_address, transfer.others);
    }
    if (transfer.base_change)
      frame[transfer.base] = frame[transfer.base].Plus(transfer.base_change);
    if (!transfer.is_load) return kGoesOn;

    if (transfer.first) frame[*transfer.first] = frame.Load(address);
    frame.LoadAll(others_address, transfer.others);
    const auto loads = [&](Register r) { return transfer.first == r || Bit(transfer.others, r); };
    const bool is_pop = transfer.base == kSp && transfer.base_change != 0;
    path.has_popped_link |= is_pop && loads(kLink);
    if (!loads(kPc)) return kGoesOn;
    return is_pop ? Return(frame[kPc], path) : JumpThrough(transfer.base, path);
  }

  Progress Apply(Call, Path& path) {
    path.frame[kLink] = {};
    if (const auto opcodes = exidx_.OpcodesAt(address_))
      rule_ = RunExidxOpcodes(*opcodes, path.frame);
    // The callee may never return, and then what follows is not this function. So this comes last.
    paths_.push_front(path);
    return kEnds;
  }

  // A jump to an address that comes from a register may be a return, a tail call or a switch. Only
  // linkers jump through the scratch register, in the PLT and in veneers.
  Progress JumpThrough(Register source, const Path& path) {
    const bool leaves = source == kLink || source == kScratch || path.has_popped_link;
    return leaves ? Return(path.frame[kLink], path) : kEnds;
  }

  Progress Return(Symbolic return_address, const Path& path) {
    rule_ = path.frame.RuleOfReturn(return_address);
    return kEnds;
  }

  const ImageReader& image_;
  Exidx& exidx_;
  std::deque<Path> paths_;  // The last is followed first.
  absl::flat_hash_set<CodePointer> seen_;
  Word address_ = 0;  // Of the instruction being applied.
  UnwindRule rule_;
};

}  // namespace

UnwindRule FollowCodeToCaller(const ImageReader& image, Exidx& exidx, CodePointer start,
                              Pause pause) {
  return CodeFollower(image, exidx).Run(start, pause);
}

}  // namespace tickvm::arm32
