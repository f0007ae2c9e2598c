// How to reach the caller from one address in native code, cut down to the few registers that
// unwinding needs. Every CPU's tables are read into this one form.

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "profiler/signal/registers.h"

namespace tickvm {

using signal_safe::Pause;
using signal_safe::Word;

// On 32-bit ARM, Thumb code has a frame pointer of its own, which comes second.
inline constexpr size_t kFramePointerCount = sizeof(Word) == 4 ? 2 : 1;
template <typename T>
using ForEachFp = std::array<T, kFramePointerCount>;

struct UnwindRule {
  // The CFA is the caller's sp. For the first four kinds, with `slot` the word that lies
  // `return_depth` words below the CFA:
  //   the return address = [slot], or the link register if return_depth is 0
  //   the caller's fp    = [slot + fp_slot words], or the same fp if fp_slot is 0
  enum class Kind : uint8_t {
    kFromSp,       // cfa = sp + cfa_offset
    kFromFp,       // cfa = fp + cfa_offset
    kFromThumbFp,  // cfa = the second fp + cfa_offset
    kRealigned,    // cfa = [fp + cfa_offset], and the caller's fp = [fp]
    kSignalFrame,  // The caller's registers are in the mcontext_t at sp + cfa_offset.
    kOutermost,    // There is no caller.
    kMissing,      // The library has no usable rule.
    kNoLibrary,
  };

  // Takes where the registers were saved, in bytes from the CFA, and nothing for one that still has
  // its value. Gives kMissing unless all lie within the frame and the rule can express them.
  static UnwindRule Of(Kind kind, int64_t cfa_offset, std::optional<int64_t> return_address,
                       ForEachFp<std::optional<int64_t>> fp = {});

  int32_t cfa_offset = 0;
  uint16_t return_depth = 0;
  ForEachFp<int8_t> fp_slot{};
  Kind kind = Kind::kMissing;
};

}  // namespace tickvm
