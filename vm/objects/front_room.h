// Moves the front of an array's elements, so that `shift` and `unshift` take constant time on
// average. The words given up at the front stay the array's own until the collector moves it.
#pragma once

#include <cstdint>

#include "vm/objects/array.h"

namespace tickvm::js {

// Neither changes the array's `length`, which its dense elements must cover.
void DropFrontElements(JSArray* array, uint32_t count);
// Puts holes in front. False if the heap's limit leaves no room for that.
bool TryAddFrontElements(JSArray* array, uint32_t count);

}  // namespace tickvm::js
