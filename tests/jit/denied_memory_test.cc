// The VM in a process that may not make memory executable, as under systemd's
// MemoryDenyWriteExecute.

#include <gtest/gtest.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdlib>

#include "tickvm/cpu_profiler.h"
#include "tickvm/vm.h"

namespace denied {
namespace {

using tickvm::JitMode;

// `action` is what becomes of an mmap or mprotect that asks for PROT_EXEC.
void DenyExecutableMemory(uint32_t action) {
  sock_filter steps[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mprotect, 1, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mmap, 0, 3),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args[2])),
      BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, PROT_EXEC, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, action),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  const sock_fprog program{std::size(steps), steps};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
      prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) != 0) {
    std::_Exit(2);
  }
}

// Each call has new functions and a new pattern to compile.
bool RunsHotCode(tickvm::Vm& vm) {
  const auto result = vm.RunScript(
      "var pattern = RegExp('b+' + '|z'.repeat(globalThis.runs = (globalThis.runs | 0) + 1));"
      "function count(n) { let s = 0; while (n--) s += pattern.test('abbc'); return s; }"
      "globalThis.first ?\?= count; first(20000) + count(20000)",
      "hot.js");
  vm.CollectGarbage();
  return result.ok() && result->AsNumber() == 40000;
}

bool ProfilesHotCode(tickvm::Vm& vm) {
  tickvm::CpuProfiler profiler;
  const tickvm::ProfileId id = profiler.Start({.interval = std::chrono::microseconds(200)}).value();
  bool ran = true;
  for (int i = 0; i < 10; ++i) ran = ran && RunsHotCode(vm);
  const auto profile = profiler.Stop(id).value();
  return ran && std::ranges::any_of(profile->functions(),
                                    [](const auto& function) { return function.name == "count"; });
}

class DeniedMemoryDeathTest : public testing::Test {
  void SetUp() override {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    if (prctl(PR_GET_SECCOMP) < 0) GTEST_SKIP() << "there is no seccomp here, as under qemu";
  }
};

TEST_F(DeniedMemoryDeathTest, TheInterpreterNeverAsksForIt) {
  const auto run = [] {
    DenyExecutableMemory(SECCOMP_RET_KILL_PROCESS);
    std::_Exit(ProfilesHotCode(*tickvm::Vm::Create({.jit = JitMode::kNever}).value()) ? 0 : 1);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), "");
}

TEST_F(DeniedMemoryDeathTest, TheDefaultModeFallsBackToTheInterpreter) {
  const auto run = [] {
    DenyExecutableMemory(SECCOMP_RET_ERRNO | EPERM);
    std::_Exit(ProfilesHotCode(*tickvm::Vm::Create({}).value()) ? 0 : 1);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), "");
}

TEST_F(DeniedMemoryDeathTest, CodeCompiledBeforeTheHostConfinedItselfKeepsRunning) {
  const auto run = [] {
    const auto vm = tickvm::Vm::Create({}).value();
    const bool ran_before = RunsHotCode(*vm);
    DenyExecutableMemory(SECCOMP_RET_ERRNO | EPERM);
    std::_Exit(ran_before && ProfilesHotCode(*vm) ? 0 : 1);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace denied
