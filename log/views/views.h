// Text views of a profile that Node does not have. They count a function's tiers as one, and they
// all go by time: where one shows ticks, a tick is one sampling interval. An allocation profile
// must have only the bytes to be shown, and its tick is a kilobyte.

#pragma once

#include <cstddef>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "tickvm/profile.h"

namespace tickvm {

struct TreeOptions {
  double threshold_percent = 1;  // Of the time that is not idle.
  std::optional<size_t> depth{};
};

// What the profile's input could not tell, where that bears on every view. Each is a sentence.
std::vector<std::string> CaveatsOf(const Profile& profile);

// The profile's time, its threads, what a tick is, and its caveats.
void PrintHeading(const Profile& profile, std::ostream& out);

// The `count` functions with the most self time, and those with the most total time.
void PrintTopFunctions(const Profile& profile, size_t count, std::ostream& out);

void PrintTopDown(const Profile& profile, const TreeOptions& options, std::ostream& out);
void PrintBottomUp(const Profile& profile, const TreeOptions& options, std::ostream& out);

// The direct callers and callees of the functions called `name`. If there is none, those are taken
// whose name or place contains it.
absl::Status PrintCallersAndCallees(const Profile& profile, std::string_view name,
                                    std::ostream& out);

// Source lines with their ticks, exits from optimized code and megamorphic accesses, for the
// scripts whose URL contains `url_part`.
absl::Status PrintAnnotatedSource(const Profile& profile, std::string_view url_part,
                                  std::ostream& out);

// Where optimized code was left, how often and why. The profile may be only a range of a log.
void PrintDeopts(const Profile& profile, std::ostream& out, bool is_range_of_log = false);

}  // namespace tickvm
