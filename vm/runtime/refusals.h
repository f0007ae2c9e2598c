// The ways in which an object can refuse a change, and what a strict script is told of each.
#pragma once

#include <cstdint>

#include "vm/runtime/properties.h"

namespace tickvm::js {

enum class Refusal : uint8_t {
  kReadOnly,
  kNoSetter,
  kNotExtensible,
  kPrimitiveReceiver,
  kRedefinition,
  kDeletion,
};

// False, or a TypeError.
[[gnu::cold]] Result<bool> Refuse(Isolate& vm, OnFailure on_failure, Refusal refusal, Value target,
                                  PropertyKey key);

}  // namespace tickvm::js
