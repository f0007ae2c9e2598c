// Text views of a profile that Node does not have. They count a function's tiers as one.

#pragma once

#include <ostream>
#include <string_view>

#include "absl/status/status.h"
#include "tickvm/profile.h"

namespace tickvm {

// The call tree from the root down, without branches under 1% of all ticks.
void PrintTopDown(const Profile& profile, std::ostream& out);

// The direct callers and callees of the functions called `name`. If there is none, those are taken
// whose name or place contains it.
absl::Status PrintCallersAndCallees(const Profile& profile, std::string_view name,
                                    std::ostream& out);

// Source lines with their ticks, for the scripts whose URL contains `url_part`.
absl::Status PrintAnnotatedSource(const Profile& profile, std::string_view url_part,
                                  std::ostream& out);

}  // namespace tickvm
