#include "vm/builtins/random.h"

#include <pthread.h>

#include <cstdint>
#include <limits>
#include <random>

#include "vm/heap/isolate.h"

namespace tickvm::js {
namespace {

// Changes only in a new child, which has one thread.
uint32_t forks_since_start = 0;

class RandomSequence : public Extension {
 public:
  explicit RandomSequence(Isolate&) {
    [[maybe_unused]] static const int registered =
        pthread_atfork(nullptr, nullptr, [] { ++forks_since_start; });
    Seed();
  }

  uint64_t Next() {
    if (seeded_at_fork_ != forks_since_start) [[unlikely]] {
      Seed();
    }
    return generator_();
  }

 private:
  void Seed() {
    std::random_device entropy;
    generator_.seed(uint64_t{entropy()} << 32 | entropy());
    seeded_at_fork_ = forks_since_start;
  }

  std::mt19937_64 generator_;
  uint32_t seeded_at_fork_ = 0;
};

}  // namespace

double NextRandomNumber(Isolate& vm) {
  constexpr int kSpareBits = 64 - std::numeric_limits<double>::digits;
  const auto bits = static_cast<int64_t>(vm.extension<RandomSequence>().Next() >> kSpareBits);
  return static_cast<double>(bits) * 0x1p-53;
}

}  // namespace tickvm::js
