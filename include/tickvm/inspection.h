// Lets a console look inside a value without running any script.
#pragma once

#include "tickvm/value.h"

namespace tickvm {

// The object behind a Proxy, or behind a chain of them; null if one is revoked. Any other value is
// given back as it is.
Value SkipProxies(const Value& value);

}  // namespace tickvm
