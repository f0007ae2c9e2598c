// The signal sources, and the profiler's manners towards the rest of the process.

#include <fcntl.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <atomic>
#include <latch>
#include <thread>

#include "platform/memory.h"
#include "platform/signal_safe.h"
#include "platform/signals.h"
#include "tests/sampler/fixture.h"
#include "tests/sampler/support/sources.h"
#include "tickvm/code_listener.h"

namespace toy {
namespace {

using testing::ExitedWithCode;
using testing::HasSubstr;
using testing::KilledBySignal;

class SourceTest : public ProfilerTest, public testing::WithParamInterface<SignalSource> {};
INSTANTIATE_TEST_SUITE_P(Each, SourceTest, testing::ValuesIn(kEverySource),
                         [](const auto& info) { return TestNameOf(info.param); });

// POSIX alone gives no way to sample C++ without the risk of interrupting a blocking call.
bool SeesHostFrames(SignalSource source) { return source != SignalSource::kPosixThread; }

TEST_P(SourceTest, SharesOutTimeAsItWasSpent) {
  const Profile profile = Record({.interval = 200us, .source = GetParam()}, [&] {
    for (int i = 0; i < 3; ++i) {
      vm_.Spin(first_, 70);
      vm_.Run(second_, {.host = [] { Burn(210); }});
    }
  });
  EXPECT_NEAR(TimeIn(profile, ";first;"), 210, 70);
  EXPECT_NEAR(
      TimeIn(profile, SeesHostFrames(GetParam()) ? ";second;host;*;toy::Burn" : ";second;host;"),
      630, 70);
  EXPECT_EQ(profile.info().dropped_ticks, 0u);
  ExpectSampledBy(profile, SourceThatServes(GetParam()));
}

TEST_P(SourceTest, ChargesKernelTimeToTheCallThatSpentIt) {
  std::vector<char> buffer(1 << 16);
  const int random = open("/dev/urandom", O_RDONLY);
  const Profile profile = Record({.source = GetParam()}, [&] {
    vm_.Run(first_, {.host = [&] {
              for (CpuBudget budget(1000); budget.IsLeft();) {
                EXPECT_GT(read(random, buffer.data(), buffer.size()), 0);
              }
            }});
  });
  close(random);
  EXPECT_NEAR(TimeIn(profile, SeesHostFrames(GetParam()) ? ";first;host;*read" : ";first;host;"),
              1000, 200);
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
  ExpectSampledBy(profile, SourceThatServes(GetParam()));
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

TEST_P(SourceTest, ShowsTheTimeOfAThreadThatBlocksTheSignalAsNotSampled) {
  const auto spin_blocked = [&](int milliseconds) {
    const tickvm::platform::SignalsBlocked blocked;
    vm_.Spin(second_, milliseconds);
  };
  const Profile for_a_while = Record({.source = GetParam()}, [&] {
    spin_blocked(250);
    vm_.Spin(first_, 50);
  });
  EXPECT_NEAR(TimeIn(for_a_while, ";(not sampled: no signal arrived);"), 250, 30);
  EXPECT_NEAR(TimeIn(for_a_while, ";first;"), 50, 25);

  const tickvm::platform::SignalsBlocked throughout;
  const Profile never =
      Record({.source = GetParam(), .outer_frames = false}, [&] { vm_.Spin(second_, 100); });
  EXPECT_NEAR(never.info().dropped_ticks, 100, 20);
  EXPECT_NEAR(TimeIn(never, ";(not sampled: no signal arrived);"), 100, 20);
}

// Nearly all of this is kernel time outside any system call, where the task clock is silent.
TEST_P(SourceTest, DropsNoTickInARunOfPageFaults) {
  constexpr size_t kBytes = 128 << 20;
  const double start = ThreadCpuMilliseconds();
  const Profile profile = Record({.source = GetParam()}, [&] {
    vm_.Run(first_, {.host = [&] {
              for (CpuBudget budget(400); budget.IsLeft();) {
                const auto memory = tickvm::platform::MappedMemory::Map(
                    kBytes, tickvm::platform::Access::kReadWrite);
                tickvm::platform::PreferHugePages(memory->bytes());
                for (size_t i = 0; i < kBytes; i += 2 << 20) memory->bytes()[i] = std::byte{1};
              }
            }});
  });
  EXPECT_EQ(profile.info().dropped_ticks, 0u);
  EXPECT_NEAR(TimeIn(profile, ";first;host;"), ThreadCpuMilliseconds() - start, 80);
}

class LockStepTest : public ProfilerTest {
 protected:
  // The program spends the first half of each `period` in one function and the second half in
  // another. In lock step the first's share is near 0 or 1. The tolerance is six standard
  // deviations of 400 independent samples.
  void ExpectTrueShares(std::chrono::milliseconds interval, std::chrono::nanoseconds period) {
    double runs = 0, runs_of_first = 0;
    const Profile profile = Record({.interval = interval}, [&] {
      for (CpuBudget budget(std::max<int>(400 * interval.count(), 1500)); budget.IsLeft(); ++runs) {
        const bool is_first = tickvm::platform::ReadClock() % period < period / 2;
        runs_of_first += is_first;
        vm_.Run(is_first ? first_ : second_, {.spins = 50'000});
      }
    });
    const double first = TimeIn(profile, ";first;");
    EXPECT_NEAR(first / (first + TimeIn(profile, ";second;")), runs_of_first / runs, 0.15);
  }
};

TEST_F(LockStepTest, AProgramThatHasTheProfilersInterval) { ExpectTrueShares(1ms, 1ms); }

TEST_F(LockStepTest, AProgramThatKeepsTheKernelsTick) {
  const auto tick =
      std::chrono::ceil<std::chrono::milliseconds>(tickvm::platform::KernelTickPeriod());
  ExpectTrueShares(tick + 1ms, tickvm::platform::KernelTickPeriod());
}

// One audit in a hundred raises a false alarm. This has time for four.
TEST_F(LockStepTest, AProgramThatKeepsNoStepIsLeftToTheCpuTimer) {
  const auto interval =
      std::chrono::ceil<std::chrono::milliseconds>(tickvm::platform::KernelTickPeriod()) * 3 / 2;
  std::vector<std::set<SignalSource>> sources_by_period;
  Record({.interval = interval,
          .rotation_period = 40 * interval,
          .on_rotation =
              [&](const Profile& part) { sources_by_period.push_back(part.info().sources); }},
         [&] { vm_.Spin(first_, 600 * interval.count()); });
  EXPECT_THAT(sources_by_period, testing::Contains(std::set{SignalSource::kCpuTimer}));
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

TEST_F(ProfilerTest, FallsBackToTheSamplerThreadUnderAFilter) {
  InChild([&] {
    ASSERT_TRUE(FilterSystemCall(SYS_perf_event_open, SECCOMP_RET_ERRNO | EPERM));
    const Profile profile = Record({}, [&] { vm_.Spin(first_, 100); });
    EXPECT_NEAR(TimeIn(profile, ";first;"), 100, 25);
    ExpectSampledBy(profile, SignalSource::kSamplerThread);
  });
}

TEST_F(ProfilerTest, FallsBackToPosixWhereNoSignalMayBeQueued) {
  InChild([&] {
    const rlimit none = {0, 0};
    setrlimit(RLIMIT_SIGPENDING, &none);
    const Profile profile =
        Record({.source = SignalSource::kSamplerThread}, [&] { vm_.Spin(first_, 100); });
    EXPECT_NEAR(TimeIn(profile, ";first;"), 100, 25);
    ExpectSampledBy(profile, SignalSource::kPosixThread);
  });
}

TEST_F(ProfilerTest, ThePosixSourceNeedsNoTimerAndNoQueuedSignal) {
  InChild([&] {
    for (const int call : {SYS_timer_create, SYS_rt_tgsigqueueinfo}) {
      ASSERT_TRUE(FilterSystemCall(call, SECCOMP_RET_KILL_PROCESS));
    }
    const Profile profile =
        Record({.source = SignalSource::kPosixThread}, [&] { vm_.Spin(first_, 100); });
    EXPECT_NEAR(TimeIn(profile, ";first;"), 100, 25);
  });
}

TEST_F(ProfilerTest, ThePosixSourceChargesTheHostsOwnTimeToNoScript) {
  const Profile profile = Record({.source = SignalSource::kPosixThread}, [&] {
    Burn(100);
    vm_.Spin(first_, 100);
  });
  EXPECT_NEAR(TimeIn(profile, ";(host);"), 100, 30);
  EXPECT_NEAR(TimeIn(profile, ";first;"), 100, 30);
}

TEST_F(ProfilerTest, RefusesAFileThatAnotherProcessIsToWrite) {
  const ProfileId id = Start({.output_path = PathOf("out"), .log_path = PathOf("log")});
  std::filesystem::create_symlink("out", PathOf("link"));
  std::ofstream(PathOf("out")) << "earlier";
  InChild([&] {
    for (const char* taken : {"out", "link", "log"}) {
      EXPECT_TRUE(absl::IsAlreadyExists(profiler_.Start({.output_path = PathOf(taken)}).status()));
      EXPECT_TRUE(absl::IsAlreadyExists(profiler_.Start({.log_path = PathOf(taken)}).status()));
    }
    Record({.output_path = PathOf("other")}, [] {});
  });
  EXPECT_EQ(ReadFile(PathOf("out")), "earlier");
  Stop(id);
  Record({.output_path = PathOf("out")}, [] {});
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
  signal(SIGURG, handler);
  Record({.interval = 100us}, [&] {
    vm_.Spin(first_, 30);
    raise(SIGURG);
    EXPECT_EQ(signal(SIGTERM, SIG_DFL), SIG_DFL);
  });
  EXPECT_EQ(received.exchange(0), 1);
  EXPECT_EQ(signal(SIGURG, SIG_DFL), handler);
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
  EXPECT_NEAR(TimeIn(profile, ";(not sampled: the profiler fell behind);"),
              profile.info().dropped_ticks * 0.1, spent * 0.05);
  EXPECT_NEAR(TimeIn(profile, ""), spent, spent * 0.2);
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

TEST_F(FatalSignalTest, SavesAndThenDiesOfTheSameSignal) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    ::signal(signal, SIG_DFL);  // A job in the background inherits some as ignored.
    EXPECT_EXIT(RunThen([=] { raise(signal); }), KilledBySignal(signal), "");
    ExpectSavedProfile();
    EXPECT_THAT(ReadFile(PathOf("log")), testing::EndsWith("profiler,end\n"));
  }
}

TEST_F(FatalSignalTest, ACrashOfTheSavingThreadEndsTheProcess) {
  struct Crasher : tickvm::PositionTable {  // The log asks for positions on that thread.
    std::vector<tickvm::LineEntry> Decode() const override { abort(); }
  };
  const auto end = [&] {
    vm_.profiled().CodeCreated(
        {8, 16}, {tickvm::CodeKind::kInterpreted, std::make_shared<tickvm::FunctionInfo>(),
                  std::make_shared<Crasher>()});
    sleep(60);
  };
  EXPECT_EXIT(RunThen(end), KilledBySignal(SIGABRT), "");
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

}  // namespace
}  // namespace toy
