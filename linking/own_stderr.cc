// Lets Debian's archive of asmjit into a shared object. It was compiled for programs, so it reads
// `stderr` at a fixed distance from its code, where only a variable of the object's own can be.
// The linker sends every use of `stderr` in the object here (--wrap).
#include <cstdio>

namespace tickvm::linking {

extern std::FILE* const real_stderr __asm__("__real_stderr");
std::FILE* own_stderr __asm__("__wrap_stderr");

// Before the object's ordinary constructors, which may print.
[[gnu::constructor(101)]] static void CopyStderr() { own_stderr = real_stderr; }

}  // namespace tickvm::linking
