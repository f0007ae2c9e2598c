// Early returns for functions that give an absl::Status or absl::StatusOr. Optional: no other
// public header needs them.
#pragma once

#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace tickvm::internal {

inline const absl::Status& StatusIn(const absl::Status& status) { return status; }
template <typename T>
const absl::Status& StatusIn(const absl::StatusOr<T>& result) {
  return result.status();
}

inline void ValueIn(absl::Status&&) {}
template <typename T>
T ValueIn(absl::StatusOr<T>&& result) {
  return *std::move(result);
}

}  // namespace tickvm::internal

// The value of a StatusOr, or an early return of its failure. It takes a plain Status too.
#define TICKVM_TRY(...)                                                          \
  __extension__({                                                                \
    auto tickvm_result = (__VA_ARGS__);                                          \
    if (!tickvm_result.ok()) return ::tickvm::internal::StatusIn(tickvm_result); \
    ::tickvm::internal::ValueIn(std::move(tickvm_result));                       \
  })
