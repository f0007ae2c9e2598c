// Only long BigInts need GMP.
#include <gmp.h>

#include "linking/deferred/deferred_library.h"

namespace tickvm::linking {

constexpr char kGmp[] = "libgmp.so.10";

DEFER(kGmp, mpz_add, 3)
DEFER(kGmp, mpz_and, 3)
DEFER(kGmp, mpz_cdiv_r_2exp, 3)
DEFER(kGmp, mpz_clear, 1)
DEFER(kGmp, mpz_cmp_d, 2)
DEFER(kGmp, mpz_fdiv_q_2exp, 3)
DEFER(kGmp, mpz_fdiv_r_2exp, 3)
DEFER(kGmp, mpz_get_str, 3)
DEFER(kGmp, mpz_init, 1)
DEFER(kGmp, mpz_ior, 3)
DEFER(kGmp, mpz_limbs_read, 1)
DEFER(kGmp, mpz_mul, 3)
DEFER(kGmp, mpz_mul_2exp, 3)
DEFER(kGmp, mpz_pow_ui, 3)
DEFER(kGmp, mpz_roinit_n, 3)
DEFER(kGmp, mpz_set_d, 2)
DEFER(kGmp, mpz_set_str, 3)
DEFER(kGmp, mpz_size, 1)
DEFER(kGmp, mpz_sizeinbase, 2)
DEFER(kGmp, mpz_sub, 3)
DEFER(kGmp, mpz_tdiv_q, 3)
DEFER(kGmp, mpz_tdiv_r, 3)
DEFER(kGmp, mpz_tstbit, 2)
DEFER(kGmp, mpz_xor, 3)

}  // namespace tickvm::linking
