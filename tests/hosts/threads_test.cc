// A new thread goes unnoticed for a few of the processing thread's turns, which on a busy machine
// are far apart. So these tests ask for two thirds of a thread's time, not all of it.

#include <pthread.h>

#include <thread>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/hosts/recording.h"
#include "tickvm/annotations.h"

namespace hosts {
namespace {

void Stranger() {
  pthread_setname_np(pthread_self(), "stranger");
  Burn(300ms);
}

void RunStranger() { std::thread(Stranger).join(); }

double UnseenMilliseconds(const Profile& profile) { return profile.info().unseen_cpu_time / 1.0ms; }

TEST(AllThreadsTest, SamplesAThreadThatNeverRegistered) {
  const Profile profile = Record({.all_threads = true}, RunStranger);
  EXPECT_GT(TimeIn(profile, "::Stranger();*Burn"), 200);
  EXPECT_LT(TimeIn(profile, "incomplete"), 10);
  EXPECT_LT(UnseenMilliseconds(profile), 100);
  EXPECT_THAT(profile.tracks(),
              testing::Contains(testing::Field(&Profile::Track::name, "stranger")));
}

TEST(AllThreadsTest, AnotherProfileLeavesThatThreadOutAndSaysHowMuchItMissed) {
  Profile plain;
  Record({.all_threads = true}, [&] {
    plain = Record({}, [] {
      Burn(100ms);
      RunStranger();
    });
  });
  EXPECT_EQ(TimeIn(plain, "::Stranger()"), 0);
  EXPECT_NEAR(UnseenMilliseconds(plain), 300, 50);
}

TEST(AllThreadsTest, CountsOnceAThreadThatRegistersLate) {
  const Profile profile = Record({.all_threads = true}, [] {
    std::thread([] {
      Burn(150ms);
      tickvm::RegisterThread("late");
      Burn(150ms);
    }).join();
  });
  EXPECT_THAT(TimeIn(profile, "Burn"), testing::AllOf(testing::Gt(200), testing::Lt(320)));
}

TEST(AllThreadsTest, SamplesTheMainThreadAndSurvivesThreadsThatComeAndGo) {
  const Profile profile = Record({.interval = 100us, .all_threads = true}, [] {
    for (int i = 0; i < 20; ++i) {
      const std::jthread brief(Burn, i * 1ms), briefer(Burn, 100us);
      Burn(5ms);
    }
  });
  EXPECT_GT(TimeIn(profile, ";main;*Burn"), 66);
}

TEST(AllThreadsTest, NeedsTheCpuClock) {
  EXPECT_EQ(tickvm::CpuProfiler()
                .Start({.clock = tickvm::SampleClock::kWall, .all_threads = true})
                .status()
                .code(),
            absl::StatusCode::kInvalidArgument);
}

}  // namespace
}  // namespace hosts
