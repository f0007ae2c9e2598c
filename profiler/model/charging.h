// Says whom a view holds responsible for a sample, and how sure its weight is.
#pragma once

#include <algorithm>
#include <vector>

#include "profiler/model/ids.h"
#include "profiler/model/places.h"
#include "profiler/model/totals.h"
#include "tickvm/profile.h"

namespace tickvm {

// For each stack, the one whose top frame counts its samples as its own. For time, that is itself.
// Bytes are mostly allocated by built-ins, which the reader cannot change, so those go to the
// nearest caller that is the program's, if there is one.
inline std::vector<StackId> ChargedStacks(const Profile& profile) {
  std::vector<StackId> charged(profile.stacks().size());
  std::vector<bool> has_programs_frame(charged.size());
  for (size_t i = 1; i < charged.size(); ++i) {
    const Profile::Stack& stack = profile.stacks()[i];
    const size_t caller = IndexOf(stack.caller);
    const bool passes_on =
        profile.info().heap && IsBuiltIn(profile, profile[profile[stack.frame].function]);
    has_programs_frame[i] = !passes_on || has_programs_frame[caller];
    charged[i] =
        passes_on && has_programs_frame[caller] ? charged[caller] : static_cast<StackId>(i);
  }
  return charged;
}

// As TimeByStack, but by the stacks that are charged.
inline std::vector<Nanoseconds> ChargedWeightByStack(const Profile& profile) {
  const std::vector<StackId> charged = ChargedStacks(profile);
  std::vector<Nanoseconds> weights(charged.size());
  for (const Profile::Sample& sample : profile.samples()) {
    weights[IndexOf(charged[IndexOf(sample.stack)])] += sample.weight;
  }
  return weights;
}

// What a sample adds to the variance of a sum of weights. Ticks are a Poisson count. An object of
// size s that is sampled with chance p weighs w = s / p, and adds w * (w - s): nothing if p is 1.
inline double VarianceOfWeight(const Profile::Sample& sample) {
  const auto weight = static_cast<double>(sample.weight.count());
  return weight * std::max(weight / sample.ticks - static_cast<double>(sample.object_size), 0.0);
}

}  // namespace tickvm
