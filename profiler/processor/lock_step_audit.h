// Decides whether a thread may be sampled by the CPU timer, which is cheap because it fires only on
// the kernel's tick.
//
// A program that is paced by a clock may always be doing the same thing at that tick. Say that it
// draws for the first 2 ms of every 4, and mixes sound for the rest: the CPU timer would see only
// one of the two. So a precise source takes the first samples, and these are checked for any link
// between what the thread does and the time since the kernel's tick. If there is none, the CPU
// timer takes over until the next audit.

#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "tickvm/profile.h"

namespace tickvm {

class LockStepAudit {
 public:
  static constexpr size_t kSamplesPerAudit = 128;
  static constexpr size_t kSamplesBetweenAudits = 32 * kSamplesPerAudit;
  static constexpr size_t kMaxPathLength = 64;

  // A number for each function on the stack, from the root.
  using CallPath = std::vector<uint64_t>;

  explicit LockStepAudit(Nanoseconds kernel_tick) : kernel_tick_(kernel_tick) {}

  bool allows_cpu_timer() const { return cheap_samples_left_ > 0; }

  // Call the one or the other for each sample, as allows_cpu_timer says.
  void AddPreciseSample(Nanoseconds time, CallPath path);
  void AddCheapSample() { --cheap_samples_left_; }
  // For when the thread has begun to run only between the kernel's ticks.
  void Revoke() { cheap_samples_left_ = 0; }

 private:
  struct Sample {
    Nanoseconds phase;  // The time since the kernel's tick, plus some constant.
    CallPath path;
  };

  // These two need the samples in order of phase.
  bool RunsAtEveryPhase() const;
  bool WorkDependsOnPhase() const;

  Nanoseconds kernel_tick_;
  std::vector<Sample> samples_;
  size_t cheap_samples_left_ = 0;
};

}  // namespace tickvm
