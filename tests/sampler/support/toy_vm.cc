#include "tests/sampler/support/toy_vm.h"

#include <sys/mman.h>
#include <time.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <span>
#include <utility>

#include "platform/memory.h"
#include "profiler/signal/registers.h"

#if defined(__x86_64__)
#include "tests/sampler/support/toy_code_x64.h"
#else
#include "tests/sampler/support/toy_code_arm64.h"
#endif

// One place's code, then its frame rules as pairs of offset and index into kRules.
asm(R"(
  .pushsection .rodata
  .macro rule index
    9: .subsection 1; .byte 9b - toy_code, \index; .subsection 0
  .endm
  .subsection 1; toy_rules: .subsection 0
  .balign 4
toy_code:
)" TOY_CODE R"(
toy_code_end:
  .subsection 1; toy_rules_end: .subsection 0
  .popsection
)");
// Hidden, because the linker for arm64 gives all local labels of a section one GOT entry.
extern "C" [[gnu::visibility("hidden")]] const uint8_t toy_code[], toy_code_end[], toy_rules[],
    toy_rules_end[];

namespace toy {
namespace {

using tickvm::Address;
using tickvm::FrameRule;
using Link = FrameRule::Link;

constexpr size_t kPlaceSize = 256;
constexpr size_t kCodeSize = 1024 * kPlaceSize;
constexpr Link kFrameless =
    tickvm::signal_safe::kHasLinkRegister ? Link::kLinkRegister : Link::kStackPointer;
constexpr auto kByPc = FrameRule::Identity::kPc;
constexpr FrameRule kRules[] = {
    {},
    {.link = kFrameless},
    {.link = Link::kPushedFp, .return_offset = 8},
    {.link = Link::kFramePointer},
    {.link = Link::kFramePointer, .is_entry = true, .saved_exit_slot = -8},
    {.link = kFrameless, .identity = kByPc},
    {.link = Link::kPushedFp, .identity = kByPc, .return_offset = 8},
    {.link = Link::kFramePointer, .identity = kByPc},
};

struct Call {
  long depth;
  long spins;
  void (*leave)(const Call&);
  Address exit_identity;
  Vm& vm;
  const Job& job;
};

void CallHost(const Call& call) {
  if (!call.job.host) return;
  const tickvm::HostCallScope scope(call.vm.profiled());
  call.job.host();
}

}  // namespace

Vm::Vm()
    : code_(static_cast<std::byte*>(
          mmap(nullptr, kCodeSize, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))),
      rule_of_byte_(kCodeSize) {
  const auto start = reinterpret_cast<Address>(code_);
  const size_t size = toy_code_end - toy_code;
  for (size_t place = 0; place < kCodeSize; place += kPlaceSize) {
    std::memcpy(code_ + place, toy_code, size);
    for (const uint8_t* rule = toy_rules; rule != toy_rules_end; rule += 2) {
      std::memset(&rule_of_byte_[place + rule[0]], rule[1], size - rule[0]);
    }
    free_places_.push_back(start + place);
  }
  if (!tickvm::platform::Protect({code_, kCodeSize}, tickvm::platform::Access::kReadExecute))
    std::abort();
  tickvm::VmLayout layout{.exit_identity_slot = -8};
  layout.regions[0] = {start, kCodeSize, rule_of_byte_.data(), kRules, std::size(kRules)};
  profiled_ = std::make_unique<tickvm::ProfiledVm>(execution_, layout);
}

Vm::~Vm() {
  profiled_.reset();
  munmap(code_, kCodeSize);
}

Address Vm::TakePlace() {
  const Address place = free_places_.back();
  free_places_.pop_back();
  return place;
}

Vm::Function Vm::Compile(std::string name) {
  const Address start = TakePlace();
  auto function = std::make_shared<tickvm::FunctionInfo>();
  function->name = std::move(name);
  return {start,
          profiled_->CodeCreated({start, start + kPlaceSize},
                                 {tickvm::CodeKind::kBaseline, std::move(function), nullptr})};
}

void Vm::Move(Function& function) {
  const tickvm::VmEntryScope entry(*profiled_, tickvm::VmState::kGc);
  const tickvm::CodeMoveScope moving(*profiled_);
  free_places_.push_back(std::exchange(function.start, TakePlace()));
  profiled_->CodeMoved(function.handle, function.start);
}

void Vm::Delete(const Function& function) {
  profiled_->CodeDeleted(function.handle);
  free_places_.push_back(function.start);
}

void Vm::Run(const Function& function, const Job& job) {
  const tickvm::VmEntryScope entry(*profiled_);
  const Call call{job.depth, job.spins, CallHost, job.host ? host_name_.address() : 0, *this, job};
  reinterpret_cast<void (*)(Address*, const Call*)>(function.start)(&execution_.top_exit_frame,
                                                                    &call);
}

void Vm::Spin(const Function& function, int milliseconds, int depth) {
  for (CpuBudget budget(milliseconds); budget.IsLeft();) {
    Run(function, {.depth = depth, .spins = 500'000});
  }
}

double ThreadCpuMilliseconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
}

bool CpuBudget::IsLeft() {
  const auto now = std::chrono::steady_clock::now();
  if (now < next_look_) return true;
  const std::chrono::duration<double, std::milli> left(end_ - ThreadCpuMilliseconds());
  next_look_ = now + std::chrono::duration_cast<std::chrono::nanoseconds>(left);
  return left.count() > 0;
}

[[gnu::noinline]] void Burn(double milliseconds) {
  for (CpuBudget budget(milliseconds); budget.IsLeft();) {
    for (int i = 0; i < 50'000; ++i) asm volatile("");
  }
}

}  // namespace toy
