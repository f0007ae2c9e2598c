// Invariant checks. A broken invariant aborts; it is never reported as a JavaScript error.
#pragma once

namespace tickvm::js {

[[noreturn]] void Fatal(const char* message, const char* file, int line);

}  // namespace tickvm::js

#define VM_FATAL(message) ::tickvm::js::Fatal(message, __FILE__, __LINE__)
#define VM_CHECK(condition) (__builtin_expect(!(condition), 0) ? VM_FATAL(#condition) : void())
#ifdef NDEBUG
#define VM_DCHECK(condition) static_cast<void>(sizeof(!(condition)))
#else
#define VM_DCHECK(condition) VM_CHECK(condition)
#endif
