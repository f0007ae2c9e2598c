// Usage: unwind_cost ours|libgcc TIMES
// Unwinds a stack of distinct frames so many times, and prints how many frames it found. Ours
// includes the copy that the signal handler makes.

#include <unwind.h>

#include <cstdio>
#include <string>
#include <string_view>

#include "platform/threads.h"
#include "profiler/signal/safe_stack_iterator.h"
#include "profiler/unwind/sample_decoder.h"

namespace {

namespace safe = tickvm::signal_safe;

[[gnu::noinline]] size_t UnwindOurs(int times) {
  static tickvm::Address words[4096];
  const safe::WalkRequest request{&tickvm::internal::this_thread,
                                  tickvm::platform::StackOfThisThread(), safe::NativeFrames::kAll};
  tickvm::NativeUnwinder unwinder;
  unwinder.RefreshLibraries();
  tickvm::SampleDecoder decoder(unwinder);
  tickvm::DecodedSample sample;
  for (int i = 0; i < times; ++i) {
    decoder.Decode({words, safe::WalkStack(request, safe::Registers::Here(), words).size}, sample);
  }
  return sample.walk_end == tickvm::WalkEnd::kComplete ? sample.stack.size() : 0;
}

[[gnu::noinline]] size_t UnwindLibgcc(int times) {
  size_t frames = 0;
  for (int i = 0; i < times; ++i) {
    frames = 0;
    _Unwind_Backtrace(
        [](_Unwind_Context*, void* count) {
          ++*static_cast<size_t*>(count);
          return _URC_NO_REASON;
        },
        &frames);
  }
  return frames;
}

template <int kDepth>
[[gnu::noinline]] void UnderDistinctFrames(size_t (*unwind)(int), int times) {
  volatile char locals[16 + kDepth % 4 * 16] = {};
  if constexpr (kDepth > 0) {
    UnderDistinctFrames<kDepth - 1>(unwind, times);
  } else {
    std::printf("%zu\n", unwind(times));
  }
  locals[0] = locals[1];
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  UnderDistinctFrames<60>(std::string_view(argv[1]) == "ours" ? UnwindOurs : UnwindLibgcc,
                          std::stoi(argv[2]));
}
