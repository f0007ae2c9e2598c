// Gives each VM its own range of addresses, laid out as in vm/base/layout.h.
//
// The whole range is reserved, so that the host cannot map into it. A cap on the address space
// would count that reservation, so under one only what is in use is mapped. The range then stays
// free by lying far from where the system puts mappings.
#pragma once

#include <absl/status/statusor.h>

#include <cstddef>

namespace tickvm::js {

// More would risk the system's limit on the number of mappings, which is 65,530 by default.
inline constexpr size_t kMaxVmCount = 4096;
// For the Isolate itself, which the nursery follows.
inline constexpr size_t kIsolateRoom = size_t{1} << 20;

// Gives the address of the Isolate, whose room is mapped.
absl::StatusOr<std::byte*> ClaimVmRange();
// The spaces' Mappings must be gone.
void ReleaseVmRange(std::byte* isolate);

// `address` lies in a claimed range.
bool IsVmRangeReserved(const std::byte* address);

// Why a VM cannot be made when the system gives it too little.
absl::Status NoRoomForVmError();

}  // namespace tickvm::js
