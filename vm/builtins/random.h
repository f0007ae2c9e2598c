// The numbers behind Math.random. Each VM, and each child of a fork, has a sequence of its own.
#pragma once

namespace tickvm::js {

class Isolate;

// At least 0 and less than 1. Not for secrets.
double NextRandomNumber(Isolate& vm);

}  // namespace tickvm::js
