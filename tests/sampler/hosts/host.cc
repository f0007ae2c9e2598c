#include "tests/sampler/hosts/host.h"

#include <sys/mman.h>
#include <unistd.h>

#include <latch>
#include <memory>
#include <mutex>

#include "platform/descriptors.h"
#include "tests/sampler/support/stacks.h"

namespace toy {
namespace {

// The tick log asks for positions on the profiler's thread, which these keep waiting.
struct StallingPositions : tickvm::PositionTable {
  std::vector<tickvm::LineEntry> Decode() const override {
    std::call_once(first_call, [this] { reached.count_down(); });
    released.wait();
    return {};
  }

  mutable std::once_flag first_call;
  mutable std::latch reached{1};
  std::latch released{1};
};

}  // namespace

void HostRun::Start() {
  if (!source_) return;
  id_ = profiler_
            .Start({.source = *source_,
                    .outer_frames = false,
                    .output_path = "profile",
                    .log_path = "log",
                    .save_on_fatal_signal = true})
            .value();
  LetProfilerLook();  // By then a task clock is open.
}

void HostRun::Stop() {
  if (!source_) return;
  const absl::Status status = profiler_.Stop(id_).status();
  if (!status.ok()) Say(status.ToString());
}

void HostRun::Work() {
  vm_.Spin(work_, kWorkMilliseconds);
  works_done_ += 1;
  // On a busy machine the kernel's tick can miss a thread for this long, so the work goes on until
  // the CPU timer has had its chance.
  while (source_ == tickvm::SignalSource::kCpuTimer &&
         TimeIn(profiler_.Peek(id_).value(), ";work;") < (works_done_ - 0.5) * kWorkMilliseconds) {
    vm_.Spin(work_, kWorkMilliseconds);
  }
}

void HostRun::LetProfilerLook() {
  if (!source_) return;
  // The first may be answered by a batch that had begun before the host's change.
  profiler_.Peek(id_).value();
  profiler_.Peek(id_).value();
}

void HostRun::WhileProfilerRests(const std::function<void()>& change) {
  if (!source_) return change();
  const auto positions = std::make_shared<StallingPositions>();
  vm_.profiled().CodeCreated({8, 16}, {tickvm::CodeKind::kInterpreted,
                                       std::make_shared<tickvm::FunctionInfo>(), positions});
  positions->reached.wait();
  change();
  positions->released.count_down();
}

void HostRun::WorkAside() { vm_.Spin(aside_, kWorkMilliseconds); }

void Say(std::string_view text) { tickvm::platform::WriteAll(STDOUT_FILENO, text); }

void Require(bool allowed) {
  if (!allowed) _exit(HostRun::kUnsupportedStatus);
}

std::string DeathBy(int signal) { return "signal " + std::to_string(signal); }

void TouchForbiddenPage() {
  static void* const page = mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  *static_cast<volatile char*>(page) = 1;
}

int OverflowStack(int depth) {
  volatile char locals[2048] = {};
  return depth < 0 ? 0 : OverflowStack(depth + 1) + locals[0];
}

}  // namespace toy
