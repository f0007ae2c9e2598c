// The words through which a running thread tells the sampler what it is doing. They are public
// only so that scopes can be inline; use the scopes of annotations.h and profiled_vm.h.
//
// Invariants:
//  - Only the thread itself writes them, apart from the gate.
//  - A signal may arrive between any two stores, so each store leaves them consistent.

#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "tickvm/profiler_types.h"

namespace tickvm {

class ProfiledVm;

namespace internal {

class Scope;

// Whether the sampler thread may signal this thread. A signal would make a blocking call fail
// with EINTR, so the gate is open only while VM code runs.
enum class Gate : uint32_t { kClosed, kOpen, kSignalling, kSignalled };

struct ThreadState {
  const Scope* top_scope = nullptr;
  const ProfiledVm* vm = nullptr;  // The innermost VM that the thread has entered.
  std::atomic<Gate> gate = Gate::kClosed;
};

[[gnu::tls_model("initial-exec")]] extern constinit thread_local ThreadState this_thread;

// Keeps the compiler from moving a store past the point where a signal handler relies on it.
inline void SignalFence() { std::atomic_signal_fence(std::memory_order_seq_cst); }

// A link in the thread's list of annotations. Scopes live on the stack, and their addresses
// place them among its frames.
class Scope {
 public:
  enum class Kind : uint8_t { kVmEntry, kHostCall, kFrame, kAsyncCallers, kLabel, kLabelBarrier };

  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
  static void* operator new(size_t) = delete;

  Kind kind() const { return kind_; }
  const Scope* outer() const { return outer_; }

 protected:
  explicit Scope(Kind kind) : outer_(this_thread.top_scope), kind_(kind) {}
  ~Scope() {
    SignalFence();
    this_thread.top_scope = outer_;
    SignalFence();
  }

  // The derived class calls this once its fields are set.
  void Publish() {
    SignalFence();
    this_thread.top_scope = this;
    SignalFence();
  }

 private:
  const Scope* outer_;
  Kind kind_;
};

}  // namespace internal
}  // namespace tickvm
