// Carries BigInts to and from GMP, which does the work on all but the shortest.
#pragma once

#include <gmp.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "vm/heap/isolate.h"
#include "vm/objects/bigint.h"

namespace tickvm::js {

static_assert(std::is_same_v<mp_limb_t, uint64_t>);

// GMP keeps its scratch space on the stack: measured, up to 55 bytes a digit and 131 KB in all.
// That is more than a small thread leaves to C++.
inline Result<void> CheckStackForGmp(Isolate& vm, size_t digit_count) {
  constexpr size_t kBytesPerDigit = 64;
  constexpr size_t kMostScratch = 144 << 10;
  constexpr size_t kForCallsAndSignals = 24 << 10;
  const size_t needed = std::min(digit_count * kBytesPerDigit, kMostScratch) + kForCallsAndSignals;
  const auto here = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  if (here < vm.stack_floor + needed) return ThrowStackOverflow(vm);
  return {};
}

// A BigInt's own digits as an operand. Valid until the next collection.
class GmpOperand {
 public:
  explicit GmpOperand(const BigInt* integer) {
    const mp_size_t size = integer->digit_count;
    mpz_roinit_n(value_, integer->digits().data(), integer->negative ? -size : size);
  }
  operator mpz_srcptr() const { return value_; }

 private:
  mpz_t value_;
};

// Where an operation puts its result. Each VM keeps one, so that few operations allocate.
class GmpResult : public Extension {
 public:
  explicit GmpResult(Isolate& vm) : vm_(vm) { mpz_init(value_); }
  ~GmpResult() override { mpz_clear(value_); }
  GmpResult(const GmpResult&) = delete;
  GmpResult& operator=(const GmpResult&) = delete;

  operator mpz_ptr() { return value_; }
  // A RangeError past BigInt::kMaxBits.
  Result<BigInt*> ToBigInt() const {
    if (mpz_size(value_) > BigInt::kMaxBits / 64) return ThrowBigIntTooBig(vm_);
    return BigInt::New(vm_, {mpz_limbs_read(value_), mpz_size(value_)}, mpz_sgn(value_) < 0);
  }

 private:
  Isolate& vm_;
  mpz_t value_;
};

}  // namespace tickvm::js
