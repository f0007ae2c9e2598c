#include "c_api/boundary.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <exception>
#include <new>

namespace tickvm::c_api {
namespace {

struct ThreadError {
  absl::Status status;
  // A copy that ends with a NUL.
  std::string message;
};
thread_local ThreadError thread_error;

// A status with no message needs no memory.
void SetOutOfMemory() noexcept {
  thread_error.status = absl::Status(absl::StatusCode::kResourceExhausted, {});
  thread_error.message = "Out of memory";
}

void SetError(absl::StatusCode code, const char* message) noexcept {
  try {
    c_api::SetError(absl::Status(code, StringAt(message)));
  } catch (const std::bad_alloc&) {
    SetOutOfMemory();
  }
}

}  // namespace

void SetError(const absl::Status& status) noexcept {
  try {
    thread_error = {status, std::string(status.message())};
  } catch (const std::bad_alloc&) {
    SetOutOfMemory();
  }
}

void SetErrorFromException() noexcept {
  try {
    throw;
  } catch (const EarlierFailure&) {
    if (thread_error.status.ok()) {
      SetError(absl::StatusCode::kInvalidArgument, "An argument is NULL or TICKVM_FAILED");
    }
  } catch (const std::bad_alloc&) {
    SetOutOfMemory();
  } catch (const std::exception& exception) {
    SetError(absl::StatusCode::kInternal, exception.what());
  } catch (...) {
    SetError(absl::StatusCode::kInternal, "A callback threw a C++ exception");
  }
}

absl::Status LatestError() {
  if (!thread_error.status.ok()) return thread_error.status;
  return absl::InternalError("The host gave TICKVM_FAILED, but set no error");
}

char* CopyOut(std::string_view text, size_t* size) {
  auto* const copy = static_cast<char*>(std::malloc(text.size() + 1));
  if (copy == nullptr) throw std::bad_alloc();
  copy[text.copy(copy, text.size())] = '\0';
  if (size != nullptr) *size = text.size();
  return copy;
}

std::shared_ptr<void> Adopt(void* data, tickvm_finalizer finalizer) {
  if (finalizer == nullptr) return nullptr;
  return {data, finalizer};
}

absl::StatusOr<std::chrono::nanoseconds> DurationOf(double seconds) {
  if (std::isnan(seconds)) return absl::InvalidArgumentError("A number of seconds is NaN");
  constexpr double kCentury = std::chrono::seconds(std::chrono::years(100)).count();
  return std::chrono::round<std::chrono::nanoseconds>(
      std::chrono::duration<double>(std::clamp(seconds, -kCentury, kCentury)));
}

extern "C" {

const char* tickvm_version() { return TICKVM_VERSION; }
void tickvm_free(void* memory) { std::free(memory); }

tickvm_status tickvm_error_status() {
  return static_cast<tickvm_status>(thread_error.status.code());
}
const char* tickvm_error_message() { return thread_error.message.c_str(); }

tickvm_value tickvm_fail(tickvm_status status, const char* message) {
  SetError(static_cast<absl::StatusCode>(status == TICKVM_OK ? TICKVM_EXCEPTION : status), message);
  return TICKVM_FAILED;
}

}  // extern "C"

}  // namespace tickvm::c_api
