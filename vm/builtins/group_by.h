// The loop that Object.groupBy and Map.groupBy share.
#pragma once

#include <absl/functional/function_ref.h>

#include "vm/base/result.h"
#include "vm/code/function.h"
#include "vm/objects/array.h"

namespace tickvm::js {

// Appends each item of `args[0]` to an array: the one that `group_for` finds or makes for the key
// that the callback `args[1]` gives the item.
Result<void> GroupItems(Isolate& vm, Arguments args,
                        absl::FunctionRef<Result<JSArray*>(Handle<> key)> group_for);

}  // namespace tickvm::js
