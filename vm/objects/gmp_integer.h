// Carries BigInts to and from GMP, which does the work on all but the shortest.
#pragma once

#include <gmp.h>

#include <type_traits>

#include "vm/heap/isolate.h"
#include "vm/objects/bigint.h"

namespace tickvm::js {

static_assert(std::is_same_v<mp_limb_t, uint64_t>);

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
