// The dominator tree as a profile in bytes, which the page draws as it does any other.
//
// A bar stands for the objects of one class that the bar above retains, so its width is their
// retained size. A large object has a bar to itself, and a linked list is one bar.
#pragma once

#include <string>

#include "log/snapshot/analysis.h"
#include "tickvm/profile.h"

namespace tickvm::snapshot {

// Properties' names count as contents too, since a program may use any string as a key.
enum class StringContents : bool { kHidden, kShown };

Profile ProfileOfDominators(const Analysis& heap, std::string title, StringContents contents);

}  // namespace tickvm::snapshot
