// The outcome of an operation that can throw. The thrown value itself waits in the Isolate.
#pragma once

#include <cstdint>
#include <optional>
#include <type_traits>
#include <utility>

#include "vm/base/value.h"

namespace tickvm::js {

// Proof that an exception is pending. Converts to any Result.
struct [[nodiscard]] Thrown {};

template <typename T>
class [[nodiscard]] Result {
 public:
  Result(Thrown) {}
  Result(T value) : value_(std::move(value)) {}
  bool ok() const { return value_.has_value(); }
  T value() && { return *std::move(value_); }
  const T& value() const& { return *value_; }

 private:
  std::optional<T> value_;
};

template <typename T>
concept FitsInRegister = std::is_trivially_copyable_v<T> && std::is_default_constructible_v<T> &&
                         sizeof(T) <= sizeof(uint64_t);

// g++ returns a std::optional by writing its flag as a byte and reading it as a word, which stalls
// the processor.
template <FitsInRegister T>
class [[nodiscard]] Result<T> {
 public:
  Result(Thrown) {}
  Result(T value) : value_(value), ok_(true) {}
  bool ok() const { return ok_; }
  T value() const { return value_; }

 private:
  T value_{};
  std::conditional_t<sizeof(T) == sizeof(bool), bool, uint64_t> ok_ = false;
};

// One word, returned in a register: this is what generated code expects of C++.
template <>
class [[nodiscard]] Result<Value> {
 public:
  Result(Thrown) : value_(Special::kThrown) {}
  Result(Value value) : value_(value) {}
  Result(const Cell* cell) : value_(cell) {}
  template <typename T>
  Result(Result<T*> other) : value_(other.ok() ? Value(other.value()) : Value(Special::kThrown)) {}
  bool ok() const { return value_ != Value(Special::kThrown); }
  Value value() const { return value_; }

 private:
  Value value_;
};

// Returned as `{}` on success.
template <>
class [[nodiscard]] Result<void> {
 public:
  Result() = default;
  Result(Thrown) : ok_(false) {}
  bool ok() const { return ok_; }
  void value() const {}

 private:
  bool ok_ = true;
};

}  // namespace tickvm::js

// The value of a Result, or an early return that passes the exception on.
#define TRY(...)                                             \
  __extension__({                                            \
    auto try_result = (__VA_ARGS__);                         \
    if (__builtin_expect(!try_result.ok(), 0)) {             \
      return ::tickvm::js::Thrown{};                         \
    }                                                        \
    static_cast<decltype(try_result)&&>(try_result).value(); \
  })
