#include "profiler/processor/lock_step_audit.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace tickvm {
namespace {

// With random phases, a gap of this fraction of the tick comes once in 200,000 audits.
constexpr int kWidestGapsPerTick = 8;
// A false alarm costs only another audit, so the bar is low.
constexpr double kAlarmInDeviations = 2.5;

double SharedCallers(const LockStepAudit::CallPath& a, const LockStepAudit::CallPath& b) {
  return static_cast<double>(std::ranges::mismatch(a, b).in1 - a.begin());
}

}  // namespace

void LockStepAudit::AddPreciseSample(Nanoseconds time, CallPath path) {
  samples_.push_back({time % kernel_tick_, std::move(path)});
  if (samples_.size() < kSamplesPerAudit) return;
  std::ranges::sort(samples_, {}, &Sample::phase);
  if (RunsAtEveryPhase() && !WorkDependsOnPhase()) cheap_samples_left_ = kSamplesBetweenAudits;
  samples_.clear();
}

bool LockStepAudit::RunsAtEveryPhase() const {
  Nanoseconds previous = samples_.back().phase - kernel_tick_;
  return std::ranges::all_of(samples_, [&](const Sample& sample) {
    return sample.phase - std::exchange(previous, sample.phase) < kernel_tick_ / kWidestGapsPerTick;
  });
}

// If it does, samples that are neighbours in phase are more alike than any two are.
bool LockStepAudit::WorkDependsOnPhase() const {
  double pairs = 0, sum = 0, sum_of_squares = 0, sum_of_neighbours = 0;
  for (size_t i = 0; i < samples_.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      const double shared = SharedCallers(samples_[i].path, samples_[j].path);
      ++pairs;
      sum += shared;
      sum_of_squares += shared * shared;
      if (j + 1 == i) sum_of_neighbours += shared;
    }
  }
  const auto neighbours = static_cast<double>(samples_.size() - 1);
  const double mean = sum / pairs;
  const double variance = std::max(sum_of_squares / pairs - mean * mean, 0.0);
  return sum_of_neighbours - neighbours * mean >
         kAlarmInDeviations * std::sqrt(neighbours * variance);
}

}  // namespace tickvm
