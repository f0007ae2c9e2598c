#include "tests/profiles/stepper.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "platform/memory.h"
#include "profiler/events/capture.h"
#include "profiler/signal/handler.h"
#include "profiler/stream/code_positions.h"
#include "tests/profiles/single_stepping.h"
#include "vm/assembler/assembler.h"
#include "vm/code/function.h"
#include "vm/code/static_code.h"
#include "vm/heap/isolate.h"

namespace tickvm::js {
namespace {

using signal_safe::Tag;

// A built-in's frame gets its name this soon after its call, and a script's at once.
constexpr uint64_t kStepsToNameAFrame = 8;
// The compilers run for millions of instructions under one stack.
constexpr int kStepsPerCompilation = 300;
constexpr uint64_t kStepsPerProtectedWalk = 2003;
// Finding the heap's pages again takes qemu a tenth of a second.
constexpr uint64_t kProtectedWalksPerLook = 100;

Stepper* active_stepper;

// The parts of a VM's heap spaces that are in use, which a walk must be able to do without.
class HeapPages {
 public:
  void Find(const Isolate& isolate) {
    static char maps[1 << 17];
    const int file = open("/proc/self/maps", O_RDONLY);
    size_t size = 0;
    for (ssize_t got; (got = read(file, maps + size, sizeof maps - 1 - size)) > 0;) size += got;
    close(file);
    maps[size] = '\0';

    const auto origin = reinterpret_cast<Address>(&isolate);
    const size_t page = platform::PageSize();
    const Address isolate_end = (origin + sizeof isolate + page - 1) / page * page;
    const AddressRange spaces[] = {{origin - kPinnedSpaceSize, origin},
                                   {isolate_end, origin + kOldSpaceOffset + kOldSpaceSize}};
    count_ = 0;
    for (char* line = maps; *line != '\0'; line = std::strchr(line, '\n') + 1) {
      const Address start = std::strtoull(line, &line, 16);
      const Address end = std::strtoull(line + 1, &line, 16);
      if (line[1] != 'r') continue;
      for (const AddressRange space : spaces) {
        const AddressRange both{std::max(start, space.start), std::min(end, space.end)};
        if (both.start < both.end) ranges_.at(count_++) = both;
      }
    }
  }

  // Returns whether there were any.
  bool Protect(int protection) const {
    bool protected_any = false;
    for (const AddressRange range : std::span(ranges_).first(count_)) {
      protected_any |=
          mprotect(reinterpret_cast<void*>(range.start), range.size(), protection) == 0;
    }
    return protected_any;
  }

 private:
  std::array<AddressRange, 32> ranges_{};
  size_t count_ = 0;
};
HeapPages heap_pages;

}  // namespace

Stepper::Stepper(const ProfiledVm& vm, Truth truth) : vm_(vm), truth_(truth) {
  platform::StackOfThisThread();
  active_stepper = this;
  SetStepObserver([](const ucontext_t& context) { return active_stepper->Step(context); });
}

Stepper::~Stepper() { SetStepObserver(nullptr); }

void Stepper::Resume() {
  previous_pc_ = 0;
  StartStepping();
}

void Stepper::Pause() { StopStepping(); }

void Stepper::OnCodeCreated(AddressRange range, const CodeInfo& info) {
  Code* const renamed = FindCode(range.start);
  Code& code = renamed ? *renamed : code_.at(code_count_);
  code = {range, info.kind, {}, info};
  info.function->name.copy(code.name.data(), code.name.size() - 1);
  code_count_ += !renamed;
  if (std::exchange(skipping_compiler_, false)) Resume();
}

void Stepper::OnCodeMoved(Address from, Address to) {
  AddressRange& range = FindCode(from)->range;
  range = {to, to + range.size()};
  ++counts_.moves;
}

void Stepper::OnCodeDeleted(Address start) { FindCode(start)->range.end = 0; }

Stepper::Code* Stepper::FindCode(Address address) {
  uint16_t& hint = code_hints_[address / 16 % code_hints_.size()];
  if (code_[hint].range.Contains(address)) return &code_[hint];
  for (size_t i = 0; i < code_count_; ++i) {
    if (code_[i].range.Contains(address)) return &code_[hint = i];
  }
  return nullptr;
}

bool Stepper::IsGenerated(Address pc) const {
  for (const CodeRegion& region : vm_.layout().regions) {
    if (pc - region.start < region.size) return true;
  }
  return false;
}

bool Stepper::Step(const ucontext_t& context) {
  const Registers registers = Registers::FromContext(context);
  if (truth_ == Truth::kCalls) FollowInstruction(registers);
  // Hardware faults on a misaligned stack pointer, but qemu does not.
  counts_.misaligned += registers.general[Registers::kSp] % (kStackAlignmentWords * kWordSize) != 0;
  // No tick can come while its signal is blocked.
  if (sigismember(&context.uc_sigmask, signal_safe::kTickSignal)) return true;
  const size_t walked = Walk(registers);
  if (truth_ == Truth::kCalls) Compare(registers.pc, walked);
  Remember(walked);

  const VmState state = vm_.execution().state;
  const bool compiling = state == VmState::kCompiler || state == VmState::kBytecodeCompiler;
  steps_in_compiler_ = compiling ? steps_in_compiler_ + 1 : 0;
  if (steps_in_compiler_ == 1) code_count_at_compilation_ = code_count_;
  // Until it reports its code.
  skipping_compiler_ =
      steps_in_compiler_ == kStepsPerCompilation && code_count_ == code_count_at_compilation_;
  return !skipping_compiler_;
}

void Stepper::EndFramesUpTo(Address sp) {
  while (depth_ > 0 && frames_[depth_ - 1].callers_sp <= sp) --depth_;
}

void Stepper::FollowInstruction(const Registers& registers) {
  const Address pc = registers.pc;
  const Address sp = registers.general[Registers::kSp];
  const Address fp = registers.general[Registers::kFp];
  const Address executed = std::exchange(previous_pc_, pc);
  const Address old_fp = std::exchange(previous_fp_, fp);
  if (!IsGenerated(executed)) {
    if (IsGenerated(pc)) EndFramesUpTo(sp);  // C++ has returned, unless it has called in.
    return;
  }

  const Transfer transfer = TransferAt(executed);
  if (transfer == Transfer::kReturn) return EndFramesUpTo(sp);
  // An exception has gone to the frame that catches it.
  if (fp > old_fp && transfer != Transfer::kPopFp) EndFramesUpTo(fp);
  const Address callers_sp = sp + kBytesPushedByCall;
  if (transfer == Transfer::kCall || transfer == Transfer::kCallFunction) {
    frames_.at(depth_++) = {.callers_sp = callers_sp};
  }
  if (depth_ == 0 || frames_[depth_ - 1].callers_sp != callers_sp) return;

  TrueFrame& frame = frames_[depth_ - 1];
  Isolate& isolate = IsolateOf(&vm_.execution());
  const auto is_stub = [&](Stub stub) {
    return pc == reinterpret_cast<Address>(StubAddress(isolate, stub));
  };
  if (transfer == Transfer::kCallFunction || transfer == Transfer::kJumpToFunction) {
    frame = {.callers_sp = callers_sp,
             .is_function = !is_stub(Stub::kCallNonFunction),
             .entered_at = counts_.steps};
    if (frame.is_function) {
      reinterpret_cast<SharedFunction*>(registers.general[kCalleeShared.id])
          ->profile_name()
          .copy(frame.name.data(), frame.name.size() - 1);
    }
  }
  frame.preparing |= is_stub(Stub::kPrepareCall) || is_stub(Stub::kFunctionPrototypeCall) ||
                     is_stub(Stub::kCallBoundMethod);
}

size_t Stepper::Walk(const Registers& registers) {
  const Isolate& isolate = IsolateOf(&vm_.execution());
  const bool protect = ++counts_.steps % kStepsPerProtectedWalk == 0;
  if (protect) {
    if (counts_.with_heap_protected % kProtectedWalksPerLook == 0) heap_pages.Find(isolate);
    counts_.with_heap_protected += heap_pages.Protect(PROT_NONE);
  }
  const size_t size =
      signal_safe::WalkStack({&internal::this_thread, platform::StackOfThisThread()}, registers,
                             words_)
          .size;
  if (protect) heap_pages.Protect(PROT_READ | PROT_WRITE);
  counts_.while_moving += vm_.frozen_stack().data() != nullptr;

  // Keeps the frames that calls made, and any failure.
  size_t kept = 0;
  for (size_t i = 0; i < size; ++i) {
    const Tag tag = signal_safe::TagOf(words_[i]);
    if (tag == Tag::kFrame || tag == Tag::kFailure) words_[kept++] = words_[i];
    i += tag == Tag::kPlacedFrame;
  }
  return kept;
}

void Stepper::Compare(Address pc, size_t walked) {
  size_t left = walked;
  for (size_t i = 0; i < depth_; ++i) {
    const TrueFrame& frame = frames_[i];
    if (!frame.is_function) continue;
    const Code* const code = left > 0 ? FindCode(words_[left - 1]) : nullptr;
    if (code && code->name == frame.name) {
      if (--left > 0 || !IsGenerated(pc)) continue;
      counts_.interpreted += code->kind == CodeKind::kInterpreted;
      counts_.baseline += code->kind == CodeKind::kBaseline;
      continue;
    }
    // Glue between a caller and its callee may count for either.
    const bool in_glue = i == depth_ - 1 && pc - AddressOf(kStaticCode.start) < kStaticCode.size &&
                         (counts_.steps - frame.entered_at < kStepsToNameAFrame ||
                          TransferAt(pc) == Transfer::kReturn ||
                          (kCallsUseLinkRegister && TransferAt(pc) == Transfer::kPopFp));
    if (!frame.preparing && !in_glue) return Report(pc, walked);
  }
  if (left != 0) Report(pc, walked);
}

void Stepper::Remember(size_t walked) {
  std::array<SeenStacks::Frame, std::tuple_size_v<decltype(frames_)>> stack;
  for (size_t i = 0; i < walked; ++i) {
    const Address address = words_[walked - 1 - i];
    const Code* const code = FindCode(address);
    if (code == nullptr) return Report(address, walked);
    stack.at(i) = {static_cast<uint32_t>(code - code_.data()),
                   static_cast<uint32_t>(address - code->range.start)};
  }
  seen_.Add(std::span(stack).first(walked));
}

std::set<std::string> Stepper::StacksSeen() {
  if (seen_.is_full()) return {"too many"};
  const auto describe = [this](const SeenStacks::Frame& frame, std::string& text) {
    const CodePositions positions(code_[frame.code].info);
    const auto calls = positions.At(frame.offset);
    for (const auto& call : calls)
      text += call.function->name + ":" + std::to_string(call.line) + " ";
    return calls.size() > 1;
  };
  std::set<std::string> stacks;
  seen_.ForEach([&](std::span<const SeenStacks::Frame> stack) {
    std::string text;
    bool has_inlined_call = false;
    for (const SeenStacks::Frame& frame : stack) has_inlined_call |= describe(frame, text);
    counts_.inlined += has_inlined_call;
    stacks.insert(std::move(text));
  });
  return stacks;
}

void Stepper::Report(Address pc, size_t walked) {
  ++counts_.wrong;
  if (std::exchange(last_wrong_step_, counts_.steps) + 1 == counts_.steps) return;
  const auto print = [this](const char* format, auto... values) {
    const size_t used = std::strlen(errors_.data());
    std::snprintf(&errors_[used], errors_.size() - used, format, values...);
  };
  const Address static_code = AddressOf(kStaticCode.start);
  print("\nstep %lu, pc %#lx (static code + %#lx)\n  true:  ", counts_.steps, pc, pc - static_code);
  for (size_t i = 0; i < depth_; ++i)
    print(" %s", frames_[i].is_function ? frames_[i].name.data() : "-");
  print("%s", "\n  walked:");
  for (size_t i = walked; i-- > 0;)
    print(" %s", FindCode(words_[i]) ? FindCode(words_[i])->name.data() : "?");
}

}  // namespace tickvm::js
