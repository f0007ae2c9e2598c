// The one way in which machine code gets into memory that can run. No page is ever writable and
// executable at once, and the instruction cache always sees what was written.
#pragma once

#include <absl/functional/function_ref.h>

#include <cstddef>
#include <span>

namespace tickvm::js {

// Calls `write` while the mapped `range` is writable, and leaves it executable. Where the system
// denies executable memory this fails at once, so code that shares a page with `range` still runs.
[[nodiscard]] bool WriteCode(std::span<std::byte> range, absl::FunctionRef<void()> write);

// For a thread that is about to run code which another thread wrote. The lock that passed the VM
// between them orders only data: an arm64 core may still hold instructions that it fetched earlier.
void AcquireCodeOfOtherThreads();

}  // namespace tickvm::js
