#include "vm/assembler/code_writing.h"

#include <optional>

#include "platform/memory.h"
#include "vm/base/check.h"

namespace tickvm::js {
namespace {

using platform::Access;

// Asked each time, since a host may confine itself after some code has been compiled.
bool CanMakeExecutable() {
  static const std::span<std::byte> spare_page = [] {
    std::optional<platform::MappedMemory> page = platform::MappedMemory::Map(1, Access::kNone);
    return page ? page->Release() : std::span<std::byte>();
  }();
  return !spare_page.empty() && platform::Protect(spare_page, Access::kNone) &&
         platform::Protect(spare_page, Access::kReadExecute);
}

}  // namespace

bool WriteCode(std::span<std::byte> range, absl::FunctionRef<void()> write) {
  if (!CanMakeExecutable() || !platform::Protect(range, Access::kReadWrite)) return false;
  write();
  if (!platform::Protect(range, Access::kReadExecute)) {
    VM_FATAL("cannot make JIT code executable again");
  }
  return true;
}

void AcquireCodeOfOtherThreads() {
#if defined(__aarch64__)
  asm volatile("isb" ::: "memory");
#endif
}

}  // namespace tickvm::js
