// Reading, writing and defining properties.
#include <optional>
#include <string>
#include <vector>

#include "c_api/boundary.h"
#include "c_api/handles.h"
#include "tickvm/status_macros.h"
#include "tickvm/tickvm.h"
#include "tickvm/vm.h"

namespace tickvm::c_api {
namespace {

PropertyAttributes AttributesFrom(unsigned flags) {
  return {.writable = (flags & TICKVM_WRITABLE) != 0,
          .enumerable = (flags & TICKVM_ENUMERABLE) != 0,
          .configurable = (flags & TICKVM_CONFIGURABLE) != 0};
}

}  // namespace

extern "C" {

tickvm_value tickvm_get(tickvm_vm* vm, tickvm_value object, const char* name) {
  return GuardValue([&] { return VmOf(vm).Get(ValueOf(object), TextAt(name)); });
}

tickvm_status tickvm_set(tickvm_vm* vm, tickvm_value object, const char* name, tickvm_value value) {
  return Guard<tickvm_status>(
      [&] { return VmOf(vm).Set(ValueOf(object), TextAt(name), ValueOf(value)); });
}

tickvm_value tickvm_get_key(tickvm_vm* vm, tickvm_value object, tickvm_value key) {
  return GuardValue([&] { return VmOf(vm).Get(ValueOf(object), ValueOf(key)); });
}

tickvm_status tickvm_set_key(tickvm_vm* vm, tickvm_value object, tickvm_value key,
                             tickvm_value value) {
  return Guard<tickvm_status>(
      [&] { return VmOf(vm).Set(ValueOf(object), ValueOf(key), ValueOf(value)); });
}

tickvm_status tickvm_delete_key(tickvm_vm* vm, tickvm_value object, tickvm_value key) {
  return Guard<tickvm_status>([&] { return VmOf(vm).Delete(ValueOf(object), ValueOf(key)); });
}

tickvm_value tickvm_keys(tickvm_vm* vm, tickvm_value object) {
  return GuardValue([&]() -> absl::StatusOr<Value> {
    std::vector<Value> keys;
    for (const std::string& key : TICKVM_TRY(VmOf(vm).Keys(ValueOf(object)))) {
      keys.push_back(TICKVM_TRY(VmOf(vm).NewString(key)));
    }
    return VmOf(vm).NewArray(keys);
  });
}

tickvm_status tickvm_define(tickvm_vm* vm, tickvm_value object, tickvm_value key,
                            tickvm_value value, unsigned attributes) {
  return Guard<tickvm_status>([&] {
    return VmOf(vm).Define(ValueOf(object), ValueOf(key), ValueOf(value),
                           AttributesFrom(attributes));
  });
}

tickvm_status tickvm_define_accessor(tickvm_vm* vm, tickvm_value object, tickvm_value key,
                                     tickvm_value getter, tickvm_value setter,
                                     unsigned attributes) {
  return Guard<tickvm_status>([&] {
    return VmOf(vm).DefineAccessor(ValueOf(object), ValueOf(key), ValueOf(getter), ValueOf(setter),
                                   AttributesFrom(attributes));
  });
}

tickvm_status tickvm_attributes_of(tickvm_vm* vm, tickvm_value object, tickvm_value key,
                                   unsigned* attributes) {
  return Guard<tickvm_status>([&]() -> absl::Status {
    const std::optional<PropertyAttributes> found =
        TICKVM_TRY(VmOf(vm).AttributesOf(ValueOf(object), ValueOf(key)));
    if (!found) return absl::NotFoundError("The object has no such property of its own");
    *attributes = (found->writable ? TICKVM_WRITABLE : 0) |
                  (found->enumerable ? TICKVM_ENUMERABLE : 0) |
                  (found->configurable ? TICKVM_CONFIGURABLE : 0);
    return absl::OkStatus();
  });
}

}  // extern "C"

}  // namespace tickvm::c_api
