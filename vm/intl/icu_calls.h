// The conventions of ICU's C interface, each met once: status codes, handles and output buffers.
// That interface is used wherever it serves, since the C++ one is slow to compile.
#pragma once

#include <unicode/utypes.h>

#include <cstdint>
#include <memory>
#include <string>

#include "vm/runtime/errors.h"

namespace tickvm::js::intl {

// ICU's functions do nothing once the status is a failure, so one check can follow many calls.
class IcuStatus {
 public:
  operator UErrorCode*() { return &code_; }
  operator UErrorCode&() { return code_; }
  bool ok() const { return U_SUCCESS(code_); }
  Result<void> Check(Isolate& vm) const {
    if (ok()) return {};
    return ThrowRangeError(vm,
                           "ICU cannot honour this locale or these options: ", u_errorName(code_));
  }

 private:
  UErrorCode code_ = U_ZERO_ERROR;
};

template <auto close>
struct IcuCloser {
  void operator()(auto* handle) const { close(handle); }
};
template <typename T, auto close>
using IcuHandle = std::unique_ptr<T, IcuCloser<close>>;

// `write` takes a buffer, its capacity and a status, and returns a length. Empty if it fails.
template <typename Char, typename Write>
std::basic_string<Char> ReadIcuString(Write write, int32_t likely_length = 64) {
  for (std::basic_string<Char> text(likely_length + 1, 0);;) {
    UErrorCode status = U_ZERO_ERROR;
    const int32_t length = write(text.data(), static_cast<int32_t>(text.size()), &status);
    if (U_FAILURE(status) && status != U_BUFFER_OVERFLOW_ERROR) return {};
    text.resize(length);
    if (U_SUCCESS(status)) return text;
  }
}

}  // namespace tickvm::js::intl
