// The signal sources, and the profiler's manners towards the rest of the process.

#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <atomic>
#include <cmath>
#include <latch>
#include <thread>

#include "tests/sampler/fixture.h"
#include "tickvm/code_listener.h"

namespace toy {
namespace {

using testing::ExitedWithCode;
using testing::HasSubstr;
using testing::KilledBySignal;

class SourceTest : public ProfilerTest, public testing::WithParamInterface<SignalSource> {};
INSTANTIATE_TEST_SUITE_P(Both, SourceTest,
                         testing::Values(SignalSource::kTaskClock, SignalSource::kSamplerThread));

TEST_P(SourceTest, SharesOutTimeAsItWasSpent) {
  const Profile profile = Record({.interval = 200us, .source = GetParam()}, [&] {
    for (int i = 0; i < 3; ++i) {
      vm_.Spin(first_, 70);
      vm_.Run(second_, {.host = [] { Burn(210); }});
    }
  });
  EXPECT_NEAR(TimeIn(profile, ";first;"), 210, 70);
  EXPECT_NEAR(TimeIn(profile, ";second;host;*;toy::Burn"), 630, 70);
  EXPECT_EQ(profile.info().dropped_ticks, 0u);
}

TEST_P(SourceTest, ChargesKernelTimeToTheCallThatSpentIt) {
  std::vector<char> buffer(1 << 16);
  const int random = open("/dev/urandom", O_RDONLY);
  const Profile profile = Record({.source = GetParam()}, [&] {
    vm_.Run(first_, {.host = [&] {
              for (const double end = ThreadCpuMilliseconds() + 1000;
                   ThreadCpuMilliseconds() < end;) {
                EXPECT_GT(read(random, buffer.data(), buffer.size()), 0);
              }
            }});
  });
  close(random);
  EXPECT_NEAR(TimeIn(profile, ";first;host;*read"), 1000, 200);
}

TEST_P(SourceTest, InterruptsNoneOfTenThousandBlockingCalls) {
  int failures = 0;
  const Job job{.spins = 30'000, .host = [&] {
                  const timespec pause = {.tv_sec = 0, .tv_nsec = 10'000};
                  failures += nanosleep(&pause, nullptr) != 0;
                }};
  const ProfileId wall =
      Start({.interval = 100us, .clock = SampleClock::kWall, .source = GetParam()});
  const Profile profile = Record({.interval = 100us, .source = GetParam()}, [&] {
    for (int i = 0; i < 10'000; ++i) vm_.Run(first_, job);
  });
  Stop(wall);
  EXPECT_EQ(failures, 0);
  EXPECT_GT(TimeIn(profile, ";first;"), 0);
}

[[gnu::noinline]] int WaitInHost(int milliseconds) {
  volatile char locals[300] = {};
  return poll(nullptr, 0, milliseconds) + locals[0];
}

TEST_P(SourceTest, OnlyTheWallClockShowsWaits) {
  const ProfileId cpu = Start({.source = GetParam()});
  const Profile wall = Record({.clock = SampleClock::kWall, .source = GetParam()}, [&] {
    vm_.Spin(second_, 30);
    vm_.Run(first_, {.host = [] { WaitInHost(400); }});
  });
  EXPECT_NEAR(TimeIn(wall, ";main;*;first;host;*TestBody*WaitInHost(int);*poll"), 400, 80);
  EXPECT_GT(TimeIn(wall, ";second;"), 10);
  EXPECT_LT(TimeIn(Stop(cpu), "WaitInHost"), 10);
}

TEST_P(SourceTest, TheWallClockNeverWakesABlockedThread) {
  constexpr int kThreads = 20;
  int ends[2];
  ASSERT_EQ(pipe(ends), 0);
  std::latch ready(kThreads);
  std::atomic<int> disturbed = 0;
  std::vector<std::jthread> threads;
  for (int i = 0; i < kThreads; ++i) {
    threads.emplace_back([&] {
      tickvm::RegisterThread("waiter");
      ready.count_down();
      pollfd closing = {ends[0], POLLIN, 0};
      disturbed += poll(&closing, 1, -1) != 1;  // Any handled signal makes this fail.
    });
  }
  ready.wait();
  const Profile profile =
      Record({.clock = SampleClock::kWall, .source = GetParam()}, [] { usleep(200'000); });
  close(ends[1]);
  threads.clear();
  close(ends[0]);
  EXPECT_EQ(disturbed, 0);
  EXPECT_GT(TimeIn(profile, "poll"), kThreads * 120);
}

TEST_F(ProfilerTest, DoesNotLockStepWithAPeriodicProgram) {
  const auto work = [&] {
    const double start = ThreadCpuMilliseconds();
    for (double now = start; now < start + 600; now = ThreadCpuMilliseconds()) {
      vm_.Run(now - static_cast<long>(now) < 0.5 ? first_ : second_, {.spins = 50'000});
    }
  };
  // In lock step the share is always near 0 or 1. On an overloaded machine the sampler thread may
  // wake only on the kernel's tick, and then one run can be so too.
  double share = 0;
  for (int run = 0; run < 8 && std::abs(share - 0.5) > 0.15; ++run) {
    const Profile profile = Record({}, work);
    share = TimeIn(profile, ";first;") / TimeIn(profile, "");
  }
  EXPECT_NEAR(share, 0.5, 0.15);
}

// What a container's default filter does.
void RefusePerfEvents() {
  sock_filter filter[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_perf_event_open, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  const sock_fprog program = {std::size(filter), filter};
  ASSERT_EQ(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), 0);
  ASSERT_EQ(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program), 0);
}

// Runs `test` in a forked child, and fails if it does.
void InChild(const std::function<void()>& test) {
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    test();
    std::fflush(nullptr);
    _exit(testing::Test::HasFailure());
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

TEST_F(ProfilerTest, FallsBackWhereTheTaskClockIsRefused) {
  InChild([&] {
    RefusePerfEvents();
    EXPECT_NEAR(TimeIn(Record({}, [&] { vm_.Spin(first_, 100); }), ";first;"), 100, 25);
  });
}

TEST_F(ProfilerTest, WorksWithNoFileDescriptorsLeft) {
  InChild([&] {
    const rlimit none = {0, 0};
    setrlimit(RLIMIT_NOFILE, &none);
    const Profile profile = Record({.clock = SampleClock::kWall, .outer_frames = false}, [&] {
      vm_.Spin(first_, 50);
      vm_.Run(second_, {.host = [] { WaitInHost(200); }});
    });
    EXPECT_GT(TimeIn(profile, ";first;"), 20);
    EXPECT_GT(TimeIn(profile, ";second;host;"), 120);
  });
}

TEST_F(ProfilerTest, SavesAfterTheProgramHasUsedUpItsDescriptors) {
  InChild([&] {
    const rlimit few = {64, 64};
    setrlimit(RLIMIT_NOFILE, &few);
    const ProfileId id =
        Start({.source = SignalSource::kSamplerThread, .output_path = PathOf("out")});
    for (int i = 0; i < 50; ++i) {
      while (dup(STDERR_FILENO) >= 0) {
      }
      vm_.Spin(first_, 1);
    }
    EXPECT_EQ(profiler_.Stop(id).status(), absl::OkStatus());
  });
  EXPECT_THAT(ReadFile(PathOf("out")), HasSubstr("first"));
}

TEST_F(ProfilerTest, AForkedChildSharesNeitherProfilesNorFiles) {
  const ProfileId id = Start({.output_path = PathOf("out"), .log_path = PathOf("log")});
  vm_.Spin(first_, 30);
  InChild([&] {
    EXPECT_EQ(profiler_.FindRunning(), std::nullopt);
    const Vm::Function function = vm_.Compile("in-child");
    EXPECT_NEAR(TimeIn(Record({}, [&] { vm_.Spin(function, 50); }), ";in-child;"), 50, 20);
  });
  EXPECT_FALSE(std::filesystem::exists(PathOf("out")));
  vm_.Spin(first_, 30);
  EXPECT_NEAR(TimeIn(Stop(id), ";first;"), 60, 20);
  EXPECT_THAT(ReadFile(PathOf("log")), testing::Not(HasSubstr("in-child")));
}

TEST_F(ProfilerTest, PassesOnForeignSignalsAndRestoresHandlers) {
  static std::atomic<int> received;
  const auto handler = +[](int) { ++received; };
  signal(SIGPROF, handler);
  Record({.interval = 100us}, [&] {
    vm_.Spin(first_, 30);
    raise(SIGPROF);
    EXPECT_EQ(signal(SIGTERM, SIG_DFL), SIG_DFL);
  });
  EXPECT_EQ(received.exchange(0), 1);
  EXPECT_EQ(signal(SIGPROF, SIG_DFL), handler);
}

TEST_F(ProfilerTest, ReportsAFullDiskAndKeepsTheProfile) {
  for (const ProfileOptions& options :
       {ProfileOptions{.output_path = "/dev/full"}, {.log_path = "/dev/full"}}) {
    const ProfileId id = Start(options);
    vm_.Spin(first_, 30);
    EXPECT_THAT(profiler_.Stop(id).status().ToString(), HasSubstr("No space left"));
    EXPECT_GT(TimeIn(*profiler_.Find(id), ";first;"), 0);
  }
}

class PipeTest : public ProfilerTest {
 protected:
  PipeTest() {
    mkfifo(pipe_.c_str(), 0600);
    reader_ = open(pipe_.c_str(), O_RDONLY | O_NONBLOCK);
  }

  const std::string pipe_ = PathOf("pipe");
  int reader_;
};

TEST_F(PipeTest, ReportsAClosedPipeWithoutDyingOfIt) {
  const ProfileId id = Start({.log_path = pipe_});
  close(reader_);
  vm_.Spin(first_, 30);
  EXPECT_THAT(profiler_.Stop(id).status().ToString(), HasSubstr("Broken pipe"));
}

TEST_F(PipeTest, AStarvedProcessingThreadCostsOnlyCountedTicks) {
  fcntl(reader_, F_SETPIPE_SZ, 4096);
  const ProfileId id = Start({.interval = 100us, .log_path = pipe_});
  // The log blocks on the unread pipe, while ever-changing deep stacks fill the buffer.
  const double start = ThreadCpuMilliseconds();
  for (int i = 0; i < 200; ++i) vm_.Spin(i % 2 ? first_ : second_, 2, 10'000);
  const double spent = ThreadCpuMilliseconds() - start;
  close(reader_);
  EXPECT_FALSE(profiler_.Stop(id).ok());
  const Profile& profile = *profiler_.Find(id);
  EXPECT_GT(profile.info().dropped_ticks, 0u);
  EXPECT_NEAR(TimeIn(profile, "") + profile.info().dropped_ticks * 0.1, spent, spent * 0.2);
}

TEST_F(ProfilerTest, AStoppedProcessGoesOnWhereItWas) {
  const pid_t child = fork();
  if (child == 0) {
    const Profile profile = Record({}, [&] {
      vm_.Spin(first_, 50);
      raise(SIGSTOP);
      vm_.Spin(first_, 50);
    });
    _exit(static_cast<int>(TimeIn(profile, "")));
  }
  int status = 0;
  waitpid(child, &status, WUNTRACED);
  usleep(200'000);
  kill(child, SIGCONT);
  waitpid(child, &status, 0);
  EXPECT_NEAR(WEXITSTATUS(status), 100, 25);
}

class FatalSignalTest : public ProfilerTest {
 protected:
  void RunThen(const std::function<void()>& end) {
    const rlimit no_core = {0, 0};
    setrlimit(RLIMIT_CORE, &no_core);
    Start({.output_path = PathOf("out"), .log_path = PathOf("log"), .save_on_fatal_signal = true});
    vm_.Spin(first_, 50);
    vm_.Run(second_, {.host = end});
    _exit(0);
  }

  void ExpectSavedProfile() {
    EXPECT_NEAR(TimeIn(tickvm::ParseCpuProfile(ReadFile(PathOf("out"))).value(), ";first;"), 50,
                25);
    std::filesystem::remove(PathOf("out"));
  }
};

int Overflow(int depth) {
  volatile char locals[4096] = {};
  return depth < 0 ? 0 : Overflow(depth + 1) + locals[0];
}

TEST_F(FatalSignalTest, SavesAndThenDiesOfTheSameSignal) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    ::signal(signal, SIG_DFL);  // A job in the background inherits some as ignored.
    EXPECT_EXIT(RunThen([=] { raise(signal); }), KilledBySignal(signal), "");
    ExpectSavedProfile();
    EXPECT_THAT(ReadFile(PathOf("log")), testing::EndsWith("profiler,end\n"));
  }
}

TEST_F(FatalSignalTest, SavesAfterACrashInHostCode) {
  EXPECT_EXIT(RunThen(abort), KilledBySignal(SIGABRT), "");
  ExpectSavedProfile();
  EXPECT_EXIT(RunThen([] { Overflow(0); }), KilledBySignal(SIGSEGV), "");
  ExpectSavedProfile();
}

TEST_F(FatalSignalTest, SavesEvenIfTheSignalInterruptsTheProfilerItself) {
  struct Raiser : tickvm::CodeListener {
    void OnCodeDeleted(tickvm::Address) override { raise(SIGTERM); }  // With a lock held.
  } raiser;
  const auto end = [&] {
    const tickvm::CodeSubscription subscription(raiser);
    vm_.Delete(first_);
    Burn(5000);
  };
  EXPECT_EXIT(RunThen(end), KilledBySignal(SIGTERM), "");
  ExpectSavedProfile();
}

TEST_F(FatalSignalTest, LeavesTheLastWordToTheProgramsOwnHandler) {
  const auto previous = signal(SIGINT, [](int) { _exit(7); });
  EXPECT_EXIT(RunThen([] { raise(SIGINT); }), ExitedWithCode(7), "");
  signal(SIGINT, previous);
  ExpectSavedProfile();
}

}  // namespace
}  // namespace toy
