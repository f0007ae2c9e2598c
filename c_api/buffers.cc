// Bytes, copied or lent.
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <utility>

#include "c_api/boundary.h"
#include "c_api/handles.h"
#include "tickvm/tickvm.h"
#include "tickvm/vm.h"

struct tickvm_loan {
  std::shared_ptr<void> owner;
};

namespace tickvm::c_api {

extern "C" {

tickvm_value tickvm_new_bytes(tickvm_vm* vm, const void* bytes, size_t size) {
  return GuardValue([&] { return VmOf(vm).NewBytes({static_cast<const char*>(bytes), size}); });
}

tickvm_value tickvm_new_buffer(tickvm_vm* vm, void* bytes, size_t size, tickvm_finalizer finalizer,
                               void* data) {
  return GuardValue([&] {
    SharedBytes shared{{static_cast<std::byte*>(bytes), size}, Adopt(data, finalizer)};
    return VmOf(vm).NewBuffer(std::move(shared));
  });
}

tickvm_status tickvm_detach_buffer(tickvm_vm* vm, tickvm_value buffer) {
  return Guard<tickvm_status>([&] { return VmOf(vm).DetachBuffer(ValueOf(buffer)); });
}

bool tickvm_as_bytes(tickvm_value value, void** bytes, size_t* size) {
  const std::optional<std::span<std::byte>> span = Peek(value).AsSpan();
  if (!span) return false;
  *bytes = span->data();
  *size = span->size();
  return true;
}

tickvm_loan* tickvm_loan_new(tickvm_value value, void** bytes, size_t* size) {
  return Guard<tickvm_loan*>([&]() -> absl::StatusOr<tickvm_loan*> {
    std::optional<SharedBytes> shared = ValueOf(value).ShareBytes();
    if (!shared) return absl::InvalidArgumentError("Expected an ArrayBuffer or a view of one");
    *bytes = shared->bytes.data();
    *size = shared->bytes.size();
    return new tickvm_loan{std::move(shared->owner)};
  });
}

void tickvm_loan_free(tickvm_loan* loan) { delete loan; }

}  // extern "C"

}  // namespace tickvm::c_api
