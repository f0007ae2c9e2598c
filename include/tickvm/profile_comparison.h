// What got slower or faster between two profiles of the same work.
//
// Functions match by name, file name and package, so edits that move lines, and checkouts in
// different directories, compare well. Where that is ambiguous the position counts too, moved by as
// many lines as the function's neighbours. Idle samples are left out.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "tickvm/profile.h"

namespace tickvm {

class ProfileComparison {
 public:
  // kNew and kGone are for a function that has, in one run alone, more total time than noise.
  enum class Presence : uint8_t { kBoth, kNew, kGone };

  struct Change {
    std::string function;  // "name file.js:12"
    Nanoseconds before{};  // Self time.
    Nanoseconds after{};
    // The largest difference that sampling alone explains. Between two runs that do the same,
    // the chance that any function exceeds its own is under 5%.
    Nanoseconds noise{};
    Nanoseconds total_before{};
    Nanoseconds total_after{};
    Presence presence = Presence::kBoth;

    bool significant() const { return std::chrono::abs(after - before) > noise; }
  };

  struct NoiseModel {
    double z = 0;             // The standard deviations that make a change significant.
    double weight_ratio = 1;  // The mean weight of a sample after, over that before.
  };

  // Both have the same unit. Allocation profiles are compared by the bytes that each shows, and
  // what a built-in allocates is then its caller's own.
  ProfileComparison(const Profile& before, const Profile& after);

  // One for each function that has self time or is new or gone, from the most slowed to the most
  // sped up.
  std::span<const Change> changes() const { return changes_; }

  // A table of the significant changes, and of the functions that are new or gone.
  std::string ToText() const;

  // A self-contained page with a differential flame graph.
  std::string ToHtml() const;

 private:
  Profile both_;  // With the tracks "before" and "after".
  NoiseModel noise_;
  std::vector<Change> changes_;
};

}  // namespace tickvm
