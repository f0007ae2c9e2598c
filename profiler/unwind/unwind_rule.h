// How to reach the caller from one address in native code: a row of DWARF call frame
// information, cut down to the three registers that unwinding on x86-64 needs.

#pragma once

#include <cstdint>

namespace tickvm {

struct UnwindRule {
  // The CFA is the caller's sp, and the return address is in the word below it.
  enum class Kind : uint8_t {
    kFromSp,       // cfa = sp + cfa_offset; the caller's fp = [cfa + fp_offset]
    kFromFp,       // cfa = fp + cfa_offset; the caller's fp = [cfa + fp_offset]
    kRealigned,    // cfa = [fp + cfa_offset]; the caller's fp = [fp]
    kSignalFrame,  // The caller's registers are in the ucontext_t at sp.
    kOutermost,    // There is no caller.
    kMissing,      // The library has no usable row.
    kNoLibrary,
  };

  int32_t cfa_offset = 0;  // At least a word for kFromSp.
  int16_t fp_offset = 0;   // Zero if fp is still the caller's.
  Kind kind = Kind::kMissing;
};

}  // namespace tickvm
