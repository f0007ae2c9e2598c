// How long a string may be: String::kMaxLength, and no more than the heap's limit.
#pragma once

#include <cstdint>

#include "vm/heap/heap.h"
#include "vm/heap/isolate.h"
#include "vm/objects/string.h"
#include "vm/objects/upcalls.h"

namespace tickvm::js {

inline Result<void> CheckStringLength(Isolate& vm, uint64_t length, bool two_byte) {
  if (length <= String::kMaxLength && vm.heap().CanAllocate(length << two_byte)) return {};
  return ThrowError(vm, ErrorType::kRangeError, {"Invalid string length"});
}

// For each turn of a loop that may append far more text than the heap holds.
inline Result<void> CheckStringLength(Isolate& vm, const StringBuilder& text) {
  return CheckStringLength(vm, text.overflowed() ? UINT64_MAX : text.length(),
                           text.View().two_byte);
}

}  // namespace tickvm::js
