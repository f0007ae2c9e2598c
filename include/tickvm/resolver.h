// A promise that the host settles later.
#pragma once

#include <memory>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "tickvm/value.h"

namespace tickvm {

class Vm;

// As with a Value, use, copy and destroy it only on the thread that is using its VM at the time.
// Copies share the promise, and only the first attempt to settle it counts. Once the VM has been
// destroyed, an attempt does nothing. The promise's reactions wait for Vm::RunJobs.
class Resolver {
 public:
  explicit Resolver(Vm& vm);

  const Value& promise() const { return promise_; }

  // Resolves it with a value, or rejects it with what a host function that failed so would throw.
  absl::Status Settle(const absl::StatusOr<Value>& outcome) const;
  absl::Status Reject(const Value& reason) const;

 private:
  internal::Engine* engine_;
  Value promise_;
  std::shared_ptr<bool> is_resolved_;
};

}  // namespace tickvm
