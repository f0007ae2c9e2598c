#include "tests/profiles/stepper.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "profiler/events/capture.h"
#include "vm/code/function.h"
#include "vm/code/stubs.h"
#include "vm/heap/isolate.h"

namespace tickvm::js {
namespace {

using signal_safe::Tag;

constexpr greg_t kTrapFlag = 0x100;
// A built-in's frame gets its name this soon after its call, and a script's at once.
constexpr uint64_t kStepsToNameAFrame = 8;
// The compilers run for millions of instructions under one stack.
constexpr int kStepsPerCompilation = 300;
constexpr uint64_t kStepsPerProtectedWalk = 2003;

Stepper* active_stepper;

enum class Transfer : uint8_t { kNone, kCall, kCallFunction, kJumpToFunction, kPopFp, kReturn };

// A function is entered through the SharedFunction in rcx.
Transfer TransferAt(Address pc) {
  const auto* code = reinterpret_cast<const uint8_t*>(pc);
  const uint8_t prefix = (*code & 0xf0) == 0x40 ? *code++ : 0;
  const bool low_register = (prefix & 1) == 0;
  if (code[0] == 0xe8) return Transfer::kCall;
  if (code[0] == 0xc3) return Transfer::kReturn;
  if (code[0] == 0xc9 || (code[0] == 0x5d && low_register)) return Transfer::kPopFp;
  if (code[0] != 0xff) return Transfer::kNone;
  const bool to_entry = low_register && (code[1] & 7) == 1 && code[1] >> 6 == 1 &&
                        code[2] == offsetof(SharedFunction, entry);
  const int operation = code[1] >> 3 & 7;
  if (operation == 2) return to_entry ? Transfer::kCallFunction : Transfer::kCall;
  return operation == 4 && to_entry ? Transfer::kJumpToFunction : Transfer::kNone;
}

// Sets the protection of all the VM's heap spaces, and returns their size.
size_t ProtectHeap(const Isolate& isolate, int protection) {
  static char maps[1 << 16];
  const int file = open("/proc/self/maps", O_RDONLY);
  size_t size = 0;
  for (ssize_t got; (got = read(file, maps + size, sizeof maps - 1 - size)) > 0;) size += got;
  close(file);
  maps[size] = '\0';

  const auto origin = reinterpret_cast<Address>(&isolate);
  const Address isolate_end = (origin + sizeof isolate + 4095) & -4096;
  const AddressRange spaces[] = {{origin - kPinnedSpaceSize, origin},
                                 {isolate_end, origin + kOldSpaceOffset + kOldSpaceSize}};
  size_t total = 0;
  for (char* line = maps; *line != '\0'; line = std::strchr(line, '\n') + 1) {
    const Address start = std::strtoull(line, &line, 16);
    const Address end = std::strtoull(line + 1, &line, 16);
    for (const AddressRange space : spaces) {
      const AddressRange both{std::max(start, space.start), std::min(end, space.end)};
      if (both.start < both.end &&
          mprotect(reinterpret_cast<void*>(both.start), both.size(), protection) == 0) {
        total += both.size();
      }
    }
  }
  return total;
}

}  // namespace

Stepper::Stepper(const ProfiledVm& vm) : vm_(vm) {
  platform::StackOfThisThread();
  active_stepper = this;
  struct sigaction action {};
  action.sa_flags = SA_SIGINFO;
  action.sa_sigaction = [](int, siginfo_t*, void* context) {
    const int saved_errno = errno;
    active_stepper->Step(*static_cast<ucontext_t*>(context));
    errno = saved_errno;
  };
  sigaction(SIGTRAP, &action, nullptr);
}

Stepper::~Stepper() { signal(SIGTRAP, SIG_DFL); }

// Both step over the red zone.
void Stepper::Resume() {
  previous_pc_ = 0;
  asm volatile("sub $128, %%rsp; pushf; orq %0, (%%rsp); popf; add $128, %%rsp" ::"i"(kTrapFlag)
               : "memory", "cc");
}

void Stepper::Pause() {
  asm volatile("sub $128, %%rsp; pushf; andq %0, (%%rsp); popf; add $128, %%rsp" ::"i"(~kTrapFlag)
               : "memory", "cc");
}

void Stepper::OnCodeCreated(AddressRange range, const CodeInfo& info) {
  Code* const renamed = FindCode(range.start);
  Code& code = renamed ? *renamed : code_.at(code_count_);
  code = {range, info.kind, {}};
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

void Stepper::Step(ucontext_t& context) {
  greg_t* const registers = context.uc_mcontext.gregs;
  FollowInstruction(registers);
  if (sigismember(&context.uc_sigmask, SIGPROF)) return;  // No tick can come here.
  Compare(registers[REG_RIP], Walk(context));

  const VmState state = vm_.execution().state;
  const bool compiling = state == VmState::kCompiler || state == VmState::kBytecodeCompiler;
  steps_in_compiler_ = compiling ? steps_in_compiler_ + 1 : 0;
  if (steps_in_compiler_ == 1) code_count_at_compilation_ = code_count_;
  if (steps_in_compiler_ == kStepsPerCompilation && code_count_ == code_count_at_compilation_) {
    skipping_compiler_ = true;  // Until it reports its code.
    registers[REG_EFL] &= ~kTrapFlag;
  }
}

void Stepper::FollowInstruction(const greg_t* registers) {
  const Address pc = registers[REG_RIP];
  const Address sp = registers[REG_RSP];
  const Address fp = registers[REG_RBP];
  const Address executed = std::exchange(previous_pc_, pc);
  const Address old_fp = std::exchange(previous_fp_, fp);
  while (depth_ > 0 && frames_[depth_ - 1].return_slot < sp) --depth_;
  if (!IsGenerated(executed)) return;

  const Transfer transfer = TransferAt(executed);
  if (fp > old_fp && transfer != Transfer::kPopFp) {
    // An exception has gone to the frame that catches it.
    while (depth_ > 0 && frames_[depth_ - 1].return_slot < fp) --depth_;
  }
  if (transfer == Transfer::kCall || transfer == Transfer::kCallFunction) {
    frames_.at(depth_++) = {.return_slot = sp};
  }
  if (depth_ == 0 || frames_[depth_ - 1].return_slot != sp) return;

  TrueFrame& frame = frames_[depth_ - 1];
  Isolate& isolate = IsolateOf(&vm_.execution());
  const auto is_stub = [&](Stub stub) {
    return pc == reinterpret_cast<Address>(StubAddress(isolate, stub));
  };
  if (transfer == Transfer::kCallFunction || transfer == Transfer::kJumpToFunction) {
    frame = {.return_slot = sp,
             .is_function = !is_stub(Stub::kCallNonFunction),
             .entered_at = counts_.steps};
    if (frame.is_function) {
      reinterpret_cast<SharedFunction*>(registers[REG_RCX])
          ->profile_name()
          .copy(frame.name.data(), frame.name.size() - 1);
    }
  }
  frame.preparing |= is_stub(Stub::kPrepareCall) || is_stub(Stub::kFunctionPrototypeCall);
}

size_t Stepper::Walk(const ucontext_t& context) {
  const Isolate& isolate = IsolateOf(&vm_.execution());
  const bool protect = ++counts_.steps % kStepsPerProtectedWalk == 0;
  if (protect) counts_.with_heap_protected += ProtectHeap(isolate, PROT_NONE) > 0;
  const size_t size =
      signal_safe::WalkStack({&internal::this_thread, platform::StackOfThisThread()},
                             signal_safe::Registers::FromContext(context), words_)
          .size;
  if (protect) ProtectHeap(isolate, PROT_READ | PROT_WRITE);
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
    const Code* const running = FindCode(pc);
    const bool in_glue = i == depth_ - 1 && IsGenerated(pc) && running &&
                         running->kind == CodeKind::kStub &&
                         (counts_.steps - frame.entered_at < kStepsToNameAFrame ||
                          TransferAt(pc) == Transfer::kReturn);
    if (!frame.preparing && !in_glue) return Report(pc, walked);
  }
  if (left != 0) Report(pc, walked);
}

void Stepper::Report(Address pc, size_t walked) {
  ++counts_.wrong;
  if (std::exchange(last_wrong_step_, counts_.steps) + 1 == counts_.steps) return;
  const auto print = [this](const char* format, auto... values) {
    const size_t used = std::strlen(errors_.data());
    std::snprintf(&errors_[used], errors_.size() - used, format, values...);
  };
  const Address static_code = vm_.layout().regions[1].start;
  print("\nstep %lu, pc %#lx (static code + %#lx)\n  true:  ", counts_.steps, pc, pc - static_code);
  for (size_t i = 0; i < depth_; ++i)
    print(" %s", frames_[i].is_function ? frames_[i].name.data() : "-");
  print("%s", "\n  walked:");
  for (size_t i = walked; i-- > 0;)
    print(" %s", FindCode(words_[i]) ? FindCode(words_[i])->name.data() : "?");
}

}  // namespace tickvm::js
