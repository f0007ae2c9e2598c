// The parts that the signal handler is made of, and the native unwinder, with no profile running.

#define UNW_LOCAL_ONLY
#include <dlfcn.h>
#include <libunwind.h>
#include <signal.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <random>

#include "gtest/gtest.h"
#include "profiler/events/capture.h"
#include "profiler/unwind/sample_decoder.h"
#include "tests/sampler/support/toy_vm.h"

namespace tickvm {
namespace {

using namespace std::chrono_literals;
using signal_safe::NativeFrames;
using signal_safe::Registers;

TEST(SafeStackIteratorTest, EndsOnGarbageWithoutLeavingTheStack) {
  constexpr size_t kPage = 4096;
  auto* const pages =
      static_cast<char*>(mmap(nullptr, 3 * kPage, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  mprotect(pages + kPage, kPage, PROT_READ | PROT_WRITE);
  const std::span words(reinterpret_cast<Address*>(pages + kPage), kPage / sizeof(Address));
  const AddressRange stack{reinterpret_cast<Address>(words.data()),
                           reinterpret_cast<Address>(pages + 2 * kPage)};

  toy::Vm vm;
  const Address code = vm.Compile("f").start;
  const ProfiledVm* const live[] = {&vm.profiled()};
  std::mt19937_64 random(1);
  const auto garbage = [&]() -> Address {
    switch (random() % 8) {
      case 0:
        return random();
      case 1:
        return random() % 5;
      case 2:
        return reinterpret_cast<Address>(&abort) + random() % 100'000;
      case 3:
      case 4:
        return code + random() % 128;
      default:
        return stack.start + (random() % (words.size() + 8) - 4) * sizeof(Address);
    }
  };

  NativeUnwinder unwinder;
  unwinder.RefreshLibraries();
  SampleDecoder decoder(unwinder);
  std::array<int, kWalkEndCount> ends{};
  for (int i = 0; i < 100'000; ++i) {
    if (i % 100 == 0) std::ranges::generate(words, garbage);
    Registers registers{.pc = garbage()};
    std::ranges::generate(registers.general, garbage);
    vm.execution().top_exit_frame = garbage();
    const internal::ThreadState thread{reinterpret_cast<internal::Scope*>(garbage()), live[0]};
    std::vector<Address> out(1 + random() % 700);
    const size_t size =
        signal_safe::WalkStack({&thread, stack, NativeFrames::kAll, false, live}, registers, out)
            .size;
    ASSERT_LE(size, out.size());
    DecodedSample sample;
    decoder.Decode({out.data(), size}, sample);
    ++ends.at(static_cast<size_t>(sample.walk_end));
  }
  for (const WalkEnd end : {WalkEnd::kLeftStack, WalkEnd::kNoUnwindRule, WalkEnd::kCopyExhausted}) {
    EXPECT_GT(ends[static_cast<size_t>(end)], 100);
  }
  munmap(pages, 3 * kPage);
}

// One interruption, as both unwinders saw it.
struct OracleSample {
  Address words[8192];
  size_t size;
  Address expected[128];
  size_t expected_size;
};
constexpr size_t kOracleBatch = 200;
OracleSample oracle_samples[kOracleBatch];
volatile size_t oracle_count;

void TakeOracleSample(int, siginfo_t*, void* context) {
  if (oracle_count == kOracleBatch) return;
  OracleSample& sample = oracle_samples[oracle_count];
  auto& interrupted = *static_cast<ucontext_t*>(context);
  sample.size = signal_safe::WalkStack({&internal::this_thread,
                                        tickvm::platform::StackOfThisThread(), NativeFrames::kAll},
                                       Registers::FromContext(interrupted), sample.words)
                    .size;
  unw_cursor_t cursor;
  unw_init_local2(&cursor, &interrupted, UNW_INIT_SIGNAL_FRAME);
  size_t& count = sample.expected_size = 0;
  do {
    unw_get_reg(&cursor, UNW_REG_IP, &sample.expected[count]);
    sample.expected[count] -= count > 0;
  } while (++count < std::size(sample.expected) && unw_step(&cursor) > 0);
  oracle_count = oracle_count + 1;
}

TEST(NativeUnwinderTest, AgreesWithLibunwindThroughLibrariesThatComeAndGo) {
  tickvm::platform::StackOfThisThread();
  struct sigaction action {};
  action.sa_sigaction = TakeOracleSample;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGALRM, &action, nullptr);

  NativeUnwinder unwinder;
  SampleDecoder decoder(unwinder);
  int total = 0;
  int agreeing = 0;
  int in_vdso = 0;
  for (int round = 0; round < 25; ++round) {
    void* const plugin = dlopen(PLUGIN, RTLD_NOW);
    const auto work = reinterpret_cast<size_t (*)(int)>(dlsym(plugin, "PluginWork"));
    unwinder.RefreshLibraries();
    oracle_count = 0;
    ualarm(150, 150);
    while (oracle_count < kOracleBatch) work(10);
    ualarm(0, 0);
    dlclose(plugin);
    unw_flush_cache(unw_local_addr_space, 0, 0);
    // Takes the library's place, so that it comes back at another address.
    EXPECT_NE(mmap(nullptr, 16384, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), MAP_FAILED);

    for (const OracleSample& sample : oracle_samples) {
      DecodedSample ours;
      decoder.Decode({sample.words, sample.size}, ours);
      ++total;
      agreeing += ours.walk_end == WalkEnd::kComplete &&
                  std::ranges::equal(ours.stack, std::span(sample.expected, sample.expected_size));
      in_vdso += unwinder.libraries().Find(sample.expected[0])->info.path == "[vdso]";
    }
  }
  signal(SIGALRM, SIG_DFL);
  RecordProperty("agreeing", agreeing);
  EXPECT_GE(agreeing, total * 0.999);
  EXPECT_GT(in_vdso, 0);
}

TEST(NativeUnwinderTest, PassesThroughASignalFrame) {
  static CapturedSample captured;
  signal(SIGUSR1, [](int) { captured = CaptureThisThread(NativeFrames::kAll); });
  raise(SIGUSR1);
  signal(SIGUSR1, SIG_DFL);
  NativeUnwinder unwinder;
  unwinder.RefreshLibraries();
  DecodedSample sample;
  SampleDecoder(unwinder).Decode(captured.words, sample);
  EXPECT_EQ(sample.walk_end, WalkEnd::kComplete);
  EXPECT_EQ(
      std::ranges::count(sample.stack, reinterpret_cast<Address>(__builtin_return_address(0)) - 1),
      1);
}

TEST(NativeUnwinderTest, PassesThroughAPltWithoutCallFrameInformation) {
  const auto address_in_plt =
      reinterpret_cast<Address (*)()>(dlsym(dlopen(BARE_PLT, RTLD_NOW), "AddressInPlt"));
  NativeUnwinder unwinder;
  unwinder.RefreshLibraries();
  constexpr Address kSp = 0x1000;
  constexpr Address kReturnAddress[] = {0x501};
  UnwindFrame frame{address_in_plt(), kSp, 0};
  std::vector<Address> frames;
  unwinder.Unwind({kSp, kReturnAddress}, NativeUnwinder::kNoLimit, frame, frames);
  EXPECT_EQ(frames, std::vector{address_in_plt()});
  EXPECT_EQ(frame.pc, 0x500u);
}

}  // namespace
}  // namespace tickvm
