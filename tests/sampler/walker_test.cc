// The parts that the signal handler is made of, with no profile running.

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

}  // namespace
}  // namespace tickvm
