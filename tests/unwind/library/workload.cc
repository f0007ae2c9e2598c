// A host's library: optimized code that works through libc, libstdc++ and the vDSO.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <sstream>
#include <string>

namespace {

void (*call_host)();

int CompareInts(const void* a, const void* b) {
  call_host();
  return *static_cast<const int*>(a) - *static_cast<const int*>(b);
}

[[gnu::noinline]] size_t UseLibraries(int seed) {
  int numbers[64];
  std::generate(std::begin(numbers), std::end(numbers), [&] { return seed = seed * 75 % 65537; });
  std::qsort(numbers, std::size(numbers), sizeof(int), CompareInts);
  std::map<std::string, long> times;
  for (const int number : numbers) {
    std::ostringstream text;
    text << number / 7.0;
    times[text.str()] = std::chrono::steady_clock::now().time_since_epoch().count();
  }
  return times.size();
}

// Calls back from deep inside the C++ library's formatting.
class CallingBuffer : public std::streambuf {
  int overflow(int character) override {
    call_host();
    return character;
  }
};

[[gnu::noinline]] void UseStream(int seed) {
  CallingBuffer buffer;
  std::ostream(&buffer) << seed << seed / 7.0 << static_cast<void*>(&buffer) << std::endl;
}

// A frame of changing size and unusual alignment.
[[gnu::noinline]] size_t UseOddFrame(int seed) {
  UseStream(seed);
  alignas(64) char aligned[64];
  char* const dynamic = static_cast<char*>(alloca(seed % 200 + 16));
  return std::snprintf(aligned, sizeof aligned, "%g", seed / 3.0) +
         std::snprintf(dynamic, 16, "%d", seed) + UseLibraries(seed);
}

}  // namespace

extern "C" size_t Work(int rounds, void (*call_back)()) {
  call_host = call_back;
  size_t total = 0;
  for (int i = 1; i <= rounds; ++i) total += UseOddFrame(i);
  return total;
}
