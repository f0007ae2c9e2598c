// Walks a thread's stack from any instruction, and writes it down as SampleWords.
//
// Invariants:
//  - It reads only the stack above sp, the VM's regions' rules and the thread's state words. It
//    never reads a heap object or the code itself.
//  - Every step but the first raises sp, so it ends on any stack, however corrupt.
//  - C++ frames are not unwound here: their stretch of the stack is copied for later.

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "profiler/signal/fiber_stacks.h"
#include "profiler/signal/registers.h"
#include "profiler/signal/sample_words.h"
#include "tickvm/thread_state.h"

namespace tickvm::signal_safe {

// Which stretches of C++ frames to copy. Each choice includes those before it.
enum class NativeFrames : uint8_t {
  kNone,
  kHostCalls,  // Those in which the VM called the host.
  kHost,       // Also the outermost, in which the host called the VM.
  kAll,
};

// Bounds the time that a sample takes. Stretches beyond it end with WalkEnd::kCopyExhausted.
inline constexpr size_t kMaxCopiedBytes = 512 * 1024;

struct WalkRequest {
  const internal::ThreadState* thread;
  AddressRange stack;
  NativeFrames native_frames = NativeFrames::kNone;
  // Leaves out the innermost stretch of C++, which yields a ProfiledVm::frozen_stack().
  bool from_exit_frame = false;
  // Another thread's stack may change under the walk, so what it holds is followed only to these.
  std::optional<std::span<const ProfiledVm* const>> live_vms{};
  const FiberStacks* fibers = &this_fiber_stacks;  // Those of `thread`.
};

struct WalkResult {
  size_t size;    // In words.
  VmState state;  // Outside any VM, a thread does the host's work.
  const ProfiledVm* vm;
  bool overflowed;  // The sample was cut to fit, and ends with WalkEnd::kCopyExhausted.
};

// `out` must not be empty.
WalkResult WalkStack(const WalkRequest& request, const Registers& registers,
                     std::span<Address> out) noexcept;

// The address of another thread's innermost scope, which may be gone by the time it is returned.
Address InnermostScope(const internal::ThreadState& thread) noexcept;

// A copy of another thread's, which is torn if that thread switches meanwhile.
FiberStacks CopyFiberStacks(const FiberStacks& fibers) noexcept;

}  // namespace tickvm::signal_safe
