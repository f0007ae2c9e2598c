// How results, errors and text cross from C++ to C.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "tickvm/tickvm.h"

namespace tickvm::c_api {

// Thrown for an argument that is TICKVM_FAILED or NULL. The thread's error is already the right
// one.
struct EarlierFailure {};

// Null is what an earlier call gave on failure. Only inside a Guard.
template <typename T>
T& Require(T* object) {
  if (object == nullptr) throw EarlierFailure();
  return *object;
}

void SetError(const absl::Status& status) noexcept;
// Inside a `catch`.
void SetErrorFromException() noexcept;
// Never OK.
absl::Status LatestError();

template <typename Result>
Result FailureAs() {
  if constexpr (std::is_same_v<Result, tickvm_status>) {
    return tickvm_error_status();
  } else {
    // TICKVM_FAILED, NULL, false or nothing.
    return Result();
  }
}

// Surrounds the body of each C function that can fail or throw. `body` returns an absl::Status for
// a tickvm_status, and for any other `Result` something that `convert` takes, or a StatusOr of it.
template <typename Result, typename Body, typename Convert = std::identity>
Result Guard(const Body& body, const Convert& convert = {}) noexcept {
  try {
    if constexpr (std::is_void_v<Result>) {
      return body();
    } else if constexpr (!requires { body().ok(); }) {
      return convert(body());
    } else {
      auto outcome = body();
      if constexpr (std::is_same_v<Result, tickvm_status>) {
        if (outcome.ok()) return TICKVM_OK;
        SetError(outcome);
      } else {
        if (outcome.ok()) return convert(*std::move(outcome));
        SetError(outcome.status());
      }
    }
  } catch (...) {
    SetErrorFromException();
  }
  return FailureAs<Result>();
}

// A copy for tickvm_free.
char* CopyOut(std::string_view text, size_t* size);

template <typename Body>
char* GuardText(size_t* size, const Body& body) noexcept {
  return Guard<char*>(body, [size](const std::string& text) { return CopyOut(text, size); });
}

// NULL is empty.
inline std::string_view TextAt(const char* text, size_t size = TICKVM_TO_NUL) {
  if (text == nullptr) return {};
  return size == TICKVM_TO_NUL ? std::string_view(text) : std::string_view(text, size);
}
inline std::string StringAt(const char* text, size_t size = TICKVM_TO_NUL) {
  return std::string(TextAt(text, size));
}

// Calls `finalizer` when the last copy goes.
std::shared_ptr<void> Adopt(void* data, tickvm_finalizer finalizer);

// Anything past a century counts as that.
absl::StatusOr<std::chrono::nanoseconds> DurationOf(double seconds);

}  // namespace tickvm::c_api
