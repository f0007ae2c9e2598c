// Turns a sample's words into one address per frame, unwinding its copies of native stack.
// Not thread-safe.

#pragma once

#include <cstddef>
#include <vector>

#include "profiler/signal/sample_words.h"
#include "profiler/unwind/native_unwinder.h"

namespace tickvm {

struct DecodedSample {
  std::vector<Address> stack;  // A RawStack.
  std::vector<Label> labels;
  WalkEnd walk_end = WalkEnd::kComplete;
};

class SampleDecoder {
 public:
  explicit SampleDecoder(NativeUnwinder& unwinder) : unwinder_(unwinder) {}

  // Replaces the contents of `sample`.
  void Decode(signal_safe::SampleWords words, DecodedSample& sample);

 private:
  struct PlacedFrame {
    Address place;
    Address identity;
  };

  // Appends the stretch's frames, and removes from `placed_` those that it put among them.
  void UnwindStretch(Address flags, const signal_safe::StretchCopy& copy,
                     signal_safe::SampleWords words, DecodedSample& sample);
  void FlushPlacedFrames(DecodedSample& sample);

  NativeUnwinder& unwinder_;
  std::vector<PlacedFrame> placed_;
};

}  // namespace tickvm
