// The native unwinder against libgcc's, and against programs whose stacks are known.

#include <alloca.h>
#include <signal.h>
#include <unwind.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <functional>
#include <map>
#include <set>
#include <thread>

#include "absl/strings/str_split.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/unwind/observer.h"

namespace unwind_test {
namespace {

using testing::StartsWith;
using tickvm::signal_safe::NativeFrames;
using tickvm::signal_safe::PcOfCall;
using tickvm::signal_safe::Registers;
using tickvm::signal_safe::Word;

// One moment, as both unwinders saw it.
struct Stop {
  std::span<const Address> sample() const { return {words, size}; }
  std::span<const Address> libgcc_stack() const { return {libgcc, libgcc_size}; }

  Address words[4096];
  size_t size;
  Address libgcc[128];
  size_t libgcc_size;
};

Stop stops[200];
std::atomic<size_t> stop_count;
bool ask_libgcc;

void RecordStop(const Registers& registers) {
  if (stop_count == std::size(stops)) return;
  Stop& stop = stops[stop_count];
  stop.size =
      tickvm::signal_safe::WalkStack({&tickvm::internal::this_thread,
                                      tickvm::platform::StackOfThisThread(), NativeFrames::kAll},
                                     registers, stop.words)
          .size;
  stop.libgcc_size = 0;
  const auto add_frame = [](_Unwind_Context* context, void* data) {
    Stop& stop = *static_cast<Stop*>(data);
    int is_exact = 0;
    const Word pc = _Unwind_GetIPInfo(context, &is_exact);
    if (pc == 0 || stop.libgcc_size == std::size(stop.libgcc)) return _URC_END_OF_STACK;
    stop.libgcc[stop.libgcc_size++] = is_exact ? pc : PcOfCall(pc);
    return _URC_NO_REASON;
  };
  if (ask_libgcc) _Unwind_Backtrace(add_frame, &stop);
  ++stop_count;
}

// Fills `stops` from a timer's signals while `work` is repeated.
void Interrupt(const std::function<void()>& work) {
  tickvm::platform::StackOfThisThread();
  struct sigaction action {};
  action.sa_flags = SA_SIGINFO;
  action.sa_sigaction = [](int, siginfo_t*, void* context) {
    RecordStop(Registers::FromContext(*static_cast<ucontext_t*>(context)));
  };
  sigaction(SIGALRM, &action, nullptr);
  timer_t timer;
  ASSERT_EQ(timer_create(CLOCK_MONOTONIC, nullptr, &timer), 0);
  // One signal at a time, so that the work goes on however slow the handler is.
  for (stop_count = 0; stop_count < std::size(stops);) {
    const size_t before = stop_count;
    const long delay = 50'000 + before * 7'919 % 200'000;
    const itimerspec once{.it_interval = {}, .it_value = {.tv_sec = 0, .tv_nsec = delay}};
    timer_settime(timer, 0, &once, nullptr);
    while (stop_count == before) work();
  }
  timer_delete(timer);
}

// Whether libgcc's stack, from the frame `first` outwards, is ours from there.
bool AgreesFrom(Address first, const DecodedSample& ours, std::span<const Address> theirs) {
  const auto from_first = [&](std::span<const Address> stack) {
    std::vector<Address> frames;
    // libgcc drops the bit that marks Thumb code.
    const Address ignored = sizeof(Word) == 4 ? 1 : 0;
    for (const Address pc : stack) {
      if ((pc | ignored) == (first | ignored) || !frames.empty()) frames.push_back(pc | ignored);
    }
    return frames;
  };
  std::vector<Address> our_frames = from_first(ours.stack);
  // On 32-bit ARM it also leaves out the outermost frame, which has no entry.
  if (sizeof(Word) == 4 && !our_frames.empty()) our_frames.pop_back();
  return ours.walk_end == WalkEnd::kComplete && !our_frames.empty() &&
         our_frames == from_first(theirs);
}

class UnwinderTest : public testing::Test {
 protected:
  ~UnwinderTest() override { dlclose(library_); }

  void* const library_ = dlopen(PathOfLibrary("workload").c_str(), RTLD_NOW);
  size_t (*const work_)(int, void (*)()) = FunctionOf<size_t(int, void (*)())>(library_, "Work");
  Observer observer_;
};

TEST_F(UnwinderTest, AgreesWithLibgccAtCalls) {
  observer_.Look();
  ask_libgcc = true;
  static int calls;
  int agreeing = 0;
  int total = 0;
  for (int round = 0; round < 5; ++round) {
    for (stop_count = 0; stop_count < std::size(stops);) {
      work_(1 + round, [] {
        if (++calls % 3 == 0) RecordStop(Registers::Here());
      });
    }
    for (const Stop& stop : stops) {
      const DecodedSample ours = observer_.Decode(stop.sample());
      agreeing += AgreesFrom(ours.stack.at(1), ours, stop.libgcc_stack());
      ++total;
    }
  }
  EXPECT_EQ(agreeing, total);
}

TEST_F(UnwinderTest, FollowsInterruptedLibraryCode) {
  observer_.Look();
  // On 32-bit ARM, libgcc is wrong in prologues and may crash there.
  ask_libgcc = sizeof(Word) == 8;
  const Address caller = PcOfCall(tickvm::AddressOf(__builtin_return_address(0)));
  int right = 0;
  int wrong = 0;
  int total = 0;
  for (int round = 0; round < 10; ++round) {
    Interrupt([&] { work_(1, [] {}); });
    for (const Stop& stop : stops) {
      const DecodedSample ours = observer_.Decode(stop.sample());
      ++total;
      if (ours.walk_end != WalkEnd::kComplete) continue;
      // libgcc stops in a PLT that has no call frame information.
      const bool can_compare = ask_libgcc && stop.libgcc_stack().back() != ours.stack[0];
      const bool is_right = can_compare ? AgreesFrom(ours.stack[0], ours, stop.libgcc_stack())
                                        : std::ranges::count(ours.stack, caller) == 1;
      ++(is_right ? right : wrong);
      EXPECT_TRUE(is_right) << observer_.Describe(stop.sample());
    }
  }
  std::printf("Of %d stops, %d were whole and right, and %d wrong\n", total, right, wrong);
  EXPECT_GE(right, total * (ask_libgcc ? 0.999 : 0.99));
}

class ShapesTest : public testing::TestWithParam<std::string> {};

INSTANTIATE_TEST_SUITE_P(, ShapesTest,
                         testing::ValuesIn(std::vector<std::string>(absl::StrSplit(SHAPES, ','))),
                         [](const auto& info) { return info.param; });

TEST_P(ShapesTest, IsRightInProloguesEpiloguesAndThePlt) {
  void* const library = dlopen(PathOfLibrary(GetParam()).c_str(), RTLD_NOW);
  const auto shape0 = FunctionOf<int(int)>(library, "Shape0");
  Observer observer;
  const tickvm::AddressRange code = observer.Look().back().range;
  ask_libgcc = false;
  std::map<Address, std::string> names;
  std::set<Address> places;
  int cut = 0;
  int total = 0;
  for (int round = 0; round < 10; ++round) {
    Interrupt([&] { shape0(24); });
    for (const Stop& stop : stops) {
      const DecodedSample sample = observer.Decode(stop.sample());
      if (!code.Contains(sample.stack.at(0))) continue;
      places.insert(sample.stack[0]);
      ++total;
      if (sample.walk_end != WalkEnd::kComplete) {
        ++cut;
        continue;
      }
      int depth = 0;
      for (size_t i = sample.stack.size(); i-- > 0;) {
        if (!code.Contains(sample.stack[i])) continue;
        std::string& name = names[sample.stack[i]];
        if (name.empty()) name = observer.NameOf(sample.stack[i]);
        if (!name.starts_with("Shape")) continue;
        ASSERT_EQ(name, absl::StrCat("Shape", depth++)) << observer.Describe(stop.sample());
      }
      ASSERT_GT(depth, 0) << observer.Describe(stop.sample());
    }
  }
  std::printf("%d stops at %zu instructions, of which %d were cut\n", total, places.size(), cut);
  EXPECT_GT(places.size(), 30u);
  EXPECT_EQ(cut, 0);
  dlclose(library);
}

TEST(SignalFrameTest, IsPassedThroughWithOrWithoutSignalInformation) {
  for (const int flags : {0, SA_SIGINFO}) {
    static std::vector<Address> sample;
    struct sigaction action {};
    action.sa_flags = flags;
    action.sa_handler = [](int) { sample = SampleHere(); };
    sigaction(SIGUSR1, &action, nullptr);
    raise(SIGUSR1);
    Observer observer;
    observer.Look();
    const DecodedSample decoded = observer.Decode(sample);
    EXPECT_EQ(decoded.walk_end, WalkEnd::kComplete) << observer.Describe(sample);
    const Address caller = PcOfCall(tickvm::AddressOf(__builtin_return_address(0)));
    EXPECT_EQ(std::ranges::count(decoded.stack, caller), 1);
  }
}

TEST(ThreadTest, EndsWholeAtItsStart) {
  std::vector<Address> sample;
  std::thread([&] { sample = SampleHere(); }).join();
  Observer observer;
  observer.Look();
  EXPECT_THAT(observer.Describe(sample), StartsWith("whole;"));
}

// As for a blocked thread, of which only pc and sp are known.
TEST(GuessTest, AFrameFoundByScanningIsNotShownAsCertain) {
  // A frame of changing size can only be left through its frame pointer.
  const volatile size_t size = 16;
  std::memset(alloca(size), 0, size);
  Registers registers = Registers::Here();
  Observer observer;
  observer.Look();
  const auto walk = [&] {
    return observer.Decode(
        tickvm::CaptureSample({&tickvm::internal::this_thread,
                               tickvm::platform::StackOfThisThread(), NativeFrames::kAll},
                              registers)
            .words);
  };
  EXPECT_EQ(walk().walk_end, WalkEnd::kComplete);

  const Word sp = registers.general[Registers::kSp];
  registers.general = {};
  registers.general[Registers::kSp] = sp;
  const DecodedSample guessed = walk();
  EXPECT_GT(guessed.stack.size(), 1u);
  EXPECT_NE(guessed.walk_end, WalkEnd::kComplete);
#if defined(__x86_64__)  // Where the prologue tells how much to skip, the guess is good.
  EXPECT_EQ(guessed.walk_end, WalkEnd::kGuessed);
#endif
}

}  // namespace
}  // namespace unwind_test
