// Masking and sending signals, and stacks for their handlers.

#pragma once

#include <pthread.h>
#include <signal.h>

#include <memory>
#include <utility>
#include <vector>

#include "platform/memory.h"
#include "tickvm/profiler_types.h"

namespace tickvm::platform {

// Holds back the calling thread's signals.
class SignalsBlocked {
 public:
  SignalsBlocked();
  explicit SignalsBlocked(int only);
  SignalsBlocked(const SignalsBlocked&) = delete;
  SignalsBlocked& operator=(const SignalsBlocked&) = delete;
  ~SignalsBlocked();

 private:
  sigset_t previous_;
};

void UnblockSignal(int signal);

// Returns once the signals that were sent to the calling thread, and are not blocked, have arrived.
void AwaitSentSignals();

// Sends a signal that OriginOfSignal can tell from the program's. Only where there is a CpuTimer.
void SendTaggedSignal(pthread_t thread, int signal, void* tag);

// The signals beyond POSIX's own that end a process by default.
std::vector<int> SystemFatalSignals();

// Lets a thread handle a signal even after it has overflowed its own stack.
class SignalStack {
 public:
  // Null if there is no address space for one.
  static std::unique_ptr<SignalStack> Create();
  // Only the thread that uses it may destroy it, unless that thread has gone.
  ~SignalStack();

  AddressRange range() const;
  // Does nothing if the calling thread has a stack for signals already.
  void OfferToThisThread() const;

 private:
  explicit SignalStack(MappedMemory memory) : memory_(std::move(memory)) {}

  MappedMemory memory_;  // Begins with a guard page.
};

}  // namespace tickvm::platform
