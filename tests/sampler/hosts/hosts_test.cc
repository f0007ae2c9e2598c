// A host behaves the same with the profiler and without, with each source of signals, and its
// profile is whole.

#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <cstdio>

#include "log/replay.h"
#include "tests/sampler/fixture.h"
#include "tests/sampler/hosts/host.h"
#include "tests/sampler/support/sources.h"

namespace toy {
namespace {

std::vector<Host> AllHosts() {
  std::vector<Host> hosts;
  for (const auto& some : {HostsThatEnd(), HostsWithHandlers(), HostsThatChangeTheirProcess()}) {
    hosts.insert(hosts.end(), some.begin(), some.end());
  }
  return hosts;
}

// Gives the child what a process that a shell has just started has.
void BecomeFreshProcess(const std::filesystem::path& folder) {
  constexpr unsigned kSecondsToHang = 60;
  const rlimit no_core = {0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  for (int number = 1; number < NSIG; ++number) signal(number, SIG_DFL);
  std::filesystem::current_path(folder);
  dup2(open("output", O_WRONLY | O_CREAT, 0600), STDOUT_FILENO);
  closefrom(STDERR_FILENO + 1);
  alarm(kSecondsToHang);
}

class HostTest : public testing::TestWithParam<Host> {
 protected:
  ~HostTest() override { std::filesystem::remove_all(folder_); }

  // Returns its output and how it ended.
  std::string Run(std::optional<SignalSource> source) {
    std::filesystem::remove_all(folder_);
    std::filesystem::create_directories(folder_);
    std::fflush(nullptr);
    const pid_t child = fork();
    if (child == 0) {
      BecomeFreshProcess(folder_);
      HostRun run(source);
      GetParam().main(run);
      _exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    return Contents("output") + (WIFSIGNALED(status)
                                     ? DeathBy(WTERMSIG(status))
                                     : "exit " + std::to_string(WEXITSTATUS(status)));
  }

  std::string Contents(const char* name) const {
    return (std::stringstream() << std::ifstream(folder_ / name).rdbuf()).str();
  }

  void ExpectWholeProfile(SignalSource source) {
    const double worked = GetParam().works_in_profile * HostRun::kWorkMilliseconds;
    const absl::StatusOr<Profile> saved = tickvm::ParseCpuProfile(Contents("profile"));
    ASSERT_EQ(saved.status(), absl::OkStatus());

    auto log = tickvm::InputFile::Open(folder_ / "log");
    const Profile logged = tickvm::ReplayLog(log.value(), {}, {}, {}).value();
    // Less than one stretch of work may be missing.
    EXPECT_GT(TimeIn(logged, ";work;"), worked - HostRun::kWorkMilliseconds * 0.75);
    EXPECT_GT(TimeIn(*saved, ";work;"), worked - HostRun::kWorkMilliseconds * 0.75);
    if (!GetParam().restricts_sources) ExpectSampledBy(logged, SourceThatServes(source));
  }

  const std::filesystem::path folder_ =
      testing::TempDir() + "tickvm-hosts-" + std::to_string(getpid());
};

TEST_P(HostTest, BehavesTheSameAndKeepsItsProfile) {
  const std::string plain = Run(std::nullopt);
  if (plain == "exit " + std::to_string(HostRun::kUnsupportedStatus)) {
    GTEST_SKIP() << "this machine does not allow what the host does";
  }
  ASSERT_EQ(plain, GetParam().behaviour);
  for (const SignalSource source : kEverySource) {
    SCOPED_TRACE(TestNameOf(source));
    EXPECT_EQ(Run(source), plain);
    if (GetParam().works_in_profile > 0) ExpectWholeProfile(source);
  }
}

INSTANTIATE_TEST_SUITE_P(Each, HostTest, testing::ValuesIn(AllHosts()),
                         [](const auto& info) { return info.param.name; });

}  // namespace
}  // namespace toy
