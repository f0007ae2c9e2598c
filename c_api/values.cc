// Making, reading and converting values.
#include <optional>
#include <string>

#include "c_api/boundary.h"
#include "c_api/handles.h"
#include "tickvm/status_macros.h"
#include "tickvm/tickvm.h"
#include "tickvm/vm.h"
#include "tickvm/weak_value.h"

struct tickvm_weak {
  tickvm::WeakValue value;
};

namespace tickvm::c_api {
namespace {

static_assert(TICKVM_TYPE_HOST_OBJECT == static_cast<int>(Value::Type::kHostObject));

template <typename T>
bool StoreIfPresent(const std::optional<T>& maybe, T* place) {
  if (maybe) *place = *maybe;
  return maybe.has_value();
}

}  // namespace

extern "C" {

tickvm_value tickvm_copy(tickvm_value value) {
  return GuardValue([&] { return ValueOf(value); });
}

void tickvm_release(tickvm_value value) { Release(value); }

tickvm_value tickvm_number(double number) { return CHandles::WordOf(number); }
tickvm_value tickvm_boolean(bool boolean) { return boolean ? TICKVM_TRUE : TICKVM_FALSE; }

tickvm_value tickvm_new_integer(tickvm_vm* vm, int64_t integer) {
  return GuardValue([&] { return VmOf(vm).NewInteger(integer); });
}

tickvm_value tickvm_new_bigint(tickvm_vm* vm, int64_t integer) {
  return GuardValue([&] { return VmOf(vm).NewBigInt(integer); });
}

tickvm_value tickvm_new_biguint(tickvm_vm* vm, uint64_t integer) {
  return GuardValue([&] { return VmOf(vm).NewBigInt(integer); });
}

tickvm_value tickvm_parse_bigint(tickvm_vm* vm, const char* text, size_t size) {
  return GuardValue([&] { return VmOf(vm).ParseBigInt(TextAt(text, size)); });
}

tickvm_value tickvm_new_string(tickvm_vm* vm, const char* text, size_t size) {
  return GuardValue([&] { return VmOf(vm).NewString(TextAt(text, size)); });
}

tickvm_value tickvm_new_object(tickvm_vm* vm) {
  return GuardValue([&] { return VmOf(vm).NewObject(); });
}

tickvm_value tickvm_new_array(tickvm_vm* vm, size_t count, const tickvm_value* elements) {
  return GuardValue([&] { return VmOf(vm).NewArray(ValuesOf({elements, count})); });
}

tickvm_value tickvm_global(tickvm_vm* vm) {
  return GuardValue([&] { return VmOf(vm).global(); });
}

tickvm_type tickvm_type_of(tickvm_value value) {
  return static_cast<tickvm_type>(Peek(value).type());
}

bool tickvm_is_truthy(tickvm_value value) { return Peek(value).IsTruthy(); }

bool tickvm_equals(tickvm_value a, tickvm_value b) {
  return Guard<bool>([&] { return ValueOf(a) == ValueOf(b); });
}

bool tickvm_as_number(tickvm_value value, double* number) {
  // An address does not look like a number either.
  return StoreIfPresent(CHandles::FromWord(value).AsNumber(), number);
}

bool tickvm_as_int64(tickvm_value value, int64_t* integer) {
  return StoreIfPresent(Peek(value).AsInt64(), integer);
}

bool tickvm_as_uint64(tickvm_value value, uint64_t* integer) {
  return StoreIfPresent(Peek(value).AsUint64(), integer);
}

char* tickvm_as_string(tickvm_value value, size_t* size) {
  return Guard<char*>([&] {
    const std::optional<std::string> text = Peek(value).AsString();
    return text ? CopyOut(*text, size) : nullptr;
  });
}

tickvm_status tickvm_to_number(tickvm_vm* vm, tickvm_value value, double* number) {
  return Guard<tickvm_status>([&]() -> absl::Status {
    *number = TICKVM_TRY(VmOf(vm).ToNumber(ValueOf(value)));
    return absl::OkStatus();
  });
}

char* tickvm_to_string(tickvm_vm* vm, tickvm_value value, size_t* size) {
  return GuardText(size, [&] { return VmOf(vm).ToString(ValueOf(value)); });
}

tickvm_value tickvm_parse_json(tickvm_vm* vm, const char* text, size_t size) {
  return GuardValue([&] { return VmOf(vm).ParseJson(TextAt(text, size)); });
}

char* tickvm_to_json(tickvm_vm* vm, tickvm_value value, int indent, size_t* size) {
  return GuardText(size, [&] { return VmOf(vm).ToJson(ValueOf(value), indent); });
}

tickvm_weak* tickvm_weak_new(tickvm_value target) {
  return Guard<tickvm_weak*>([&] { return new tickvm_weak{WeakValue(ValueOf(target))}; });
}

tickvm_value tickvm_weak_lock(const tickvm_weak* weak) {
  return GuardValue([&] { return Require(weak).value.Lock(); });
}

void tickvm_weak_free(tickvm_weak* weak) { delete weak; }

}  // extern "C"

}  // namespace tickvm::c_api
