#include "profiler/readers/sample_timer.h"

#include <algorithm>

namespace tickvm::exporter {
namespace {

// V8 delivers a sample a few places out of order at times. This many wait to be sorted.
constexpr size_t kReorderWindow = 1024;
constexpr size_t kGapsForMedian = 100'000;

}  // namespace

void SampleTimer::Add(const Profile::Sample& sample) {
  pending_.push_back(sample);
  if (pending_.size() == 16 * kReorderWindow) Flush(kReorderWindow);
}

void SampleTimer::EndThread() {
  if (pending_.empty()) return;
  Flush(1);
  Emit(pending_.front());
  pending_.clear();
}

void SampleTimer::Flush(size_t left) {
  const auto earlier = [](const auto& a, const auto& b) { return a.time < b.time; };
  if (!std::is_sorted(pending_.begin(), pending_.end(), earlier)) {
    std::stable_sort(pending_.begin(), pending_.end(), earlier);
  }
  const auto end = pending_.end() - static_cast<ptrdiff_t>(left);
  for (auto sample = pending_.begin(); sample != end; ++sample) {
    const Nanoseconds gap = sample[1].time - sample->time;
    if (gap > Nanoseconds::zero() && gaps_.size() < kGapsForMedian) gaps_.push_back(gap);
    if (sample->weight == Nanoseconds::zero()) sample->weight = std::max(gap, Nanoseconds(1));
    Emit(*sample);
  }
  pending_.erase(pending_.begin(), end);
}

void SampleTimer::Emit(const Profile::Sample& sample) {
  timeline_ ? builder_.AddSample(sample) : builder_.SumSample(sample);
}

void SampleTimer::Finish() {
  if (gaps_.empty()) return;
  const auto median = gaps_.begin() + std::ssize(gaps_) / 2;
  std::nth_element(gaps_.begin(), median, gaps_.end());
  builder_.info().interval = *median;
}

}  // namespace tickvm::exporter
