// What an instruction does with a property.
#pragma once

#include <cstdint>

namespace tickvm::js {

enum class AccessMode : uint8_t {
  kLoad,
  kLoadOrUndefined,  // An undeclared global under `typeof`.
  kSloppyStore,
  kStrictStore,
  kDefine,  // CreateDataPropertyOrThrow; for a private symbol, adds the element.
  kInstanceOf,
};

}  // namespace tickvm::js
