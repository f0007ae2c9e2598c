// Questions that tests ask of a profile's stacks.

#pragma once

#include <string>
#include <string_view>

#include "tickvm/profile.h"

namespace toy {

// From the root: ";outer;inner;".
std::string StackText(const tickvm::Profile& profile, tickvm::StackId stack);

// The milliseconds in samples whose StackText matches the shell pattern "*`pattern`*".
double TimeIn(const tickvm::Profile& profile, std::string_view pattern);

}  // namespace toy
