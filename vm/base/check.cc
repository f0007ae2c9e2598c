#include "vm/base/check.h"

#include <cstdio>
#include <cstdlib>

namespace tickvm::js {

void Fatal(const char* message, const char* file, int line) {
  std::fprintf(stderr, "tickvm: fatal error at %s:%d: %s\n", file, line, message);
  std::abort();
}

}  // namespace tickvm::js
