// What a tickvm_value is. One that needs no heap, such as a number, is the engine's own word, and
// costs nothing to make or release. Any other is the address of a Value: one that the handle owns,
// or, with kLent added, one on the stack of a host call.
#pragma once

#include <cstddef>
#include <span>

#include "absl/container/fixed_array.h"
#include "c_api/boundary.h"
#include "tickvm/tickvm.h"
#include "tickvm/vm.h"

namespace tickvm::internal {

struct CHandles {
  static constexpr tickvm_value kLent = 1;
  static_assert(TICKVM_UNDEFINED == Value::kUndefinedWord);

  static bool IsWord(tickvm_value handle) { return (handle & Value::kNotInHeapMask) != 0; }
  static bool IsWord(const Value& value) { return value.next_ == nullptr; }
  static tickvm_value WordOf(const Value& value) { return value.word_; }
  static Value FromWord(tickvm_value word) {
    Value value;
    value.word_ = word;
    return value;
  }
  // Null for TICKVM_FAILED.
  static Value* Target(tickvm_value handle) { return reinterpret_cast<Value*>(handle & ~kLent); }
};

}  // namespace tickvm::internal

namespace tickvm::c_api {

using internal::CHandles;

inline Vm& VmOf(tickvm_vm* vm) { return Require(reinterpret_cast<Vm*>(vm)); }
inline tickvm_vm* HandleOf(Vm& vm) { return reinterpret_cast<tickvm_vm*>(&vm); }

inline tickvm_value NewHandle(const Value& value) {
  if (CHandles::IsWord(value)) return CHandles::WordOf(value);
  return reinterpret_cast<tickvm_value>(new Value(value));
}

inline void Release(tickvm_value handle) {
  if (!CHandles::IsWord(handle) && (handle & CHandles::kLent) == 0) delete CHandles::Target(handle);
}

// Undefined for TICKVM_FAILED.
inline Value Peek(tickvm_value handle) {
  if (CHandles::IsWord(handle)) return CHandles::FromWord(handle);
  return handle != TICKVM_FAILED ? *CHandles::Target(handle) : Value();
}

// Only inside a Guard.
inline Value ValueOf(tickvm_value handle) {
  if (handle == TICKVM_FAILED) throw EarlierFailure();
  return Peek(handle);
}

// Takes over what a callback has returned.
inline absl::StatusOr<Value> TakeResult(tickvm_value handle) {
  if (CHandles::IsWord(handle)) return CHandles::FromWord(handle);
  if (handle == TICKVM_FAILED) return LatestError();
  absl::StatusOr<Value> result = *CHandles::Target(handle);
  Release(handle);
  return result;
}

// Only inside a Guard.
inline absl::FixedArray<Value, 8> ValuesOf(std::span<const tickvm_value> handles) {
  absl::FixedArray<Value, 8> values(handles.size());
  for (size_t i = 0; i < handles.size(); ++i) values[i] = ValueOf(handles[i]);
  return values;
}

template <typename Body>
tickvm_value GuardValue(const Body& body) noexcept {
  return Guard<tickvm_value>(body, [](const Value& value) { return NewHandle(value); });
}

}  // namespace tickvm::c_api
