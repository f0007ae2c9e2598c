// Makes a host function of a plain C++ function, lambda or method, by converting what it takes and
// gives:
//
//   vm.NewFunction("repeat", tickvm::Bind([](std::string_view text, int count) { ... }));
//
// | C++                                   | JavaScript                                           |
// | bool, double, float                   | A boolean; a number                                  |
// | An integer type                       | A whole number or a BigInt in its range. A result is |
// |                                       | a number, or a BigInt if it is beyond ±(2^53 - 1).   |
// | std::string, std::string_view         | A string                                             |
// | std::span<std::byte>, also const      | An argument's bytes, as by Value::AsSpan             |
// | SharedBytes                           | As by Value::ShareBytes and Vm::NewBuffer            |
// | std::vector<T>                        | An array                                             |
// | std::optional<T>                      | A T, or undefined. An argument may also be null.     |
// | std::shared_ptr<T>; as a parameter T& | A host object. A method's object is `this`.          |
// | Value                                 | Anything                                             |
//
// Nothing is coerced: an argument of another type is a TypeError that gives its position. The first
// parameter may be a Vm&, and the result may be void, an absl::Status or an absl::StatusOr<T>.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "tickvm/vm.h"

namespace tickvm {
namespace internal {

// Read() gives nothing unless `value` is what Expected() describes. What it gives is kept during
// the call, and converts to a T. This general case is for references to host objects.
template <typename T>
struct Binding {
  struct Reference {
    operator T&() const { return *object; }
    std::shared_ptr<T> object;
  };
  static std::string Expected() { return "a host object of the right class"; }
  static std::optional<Reference> Read(Vm&, const Value& value) {
    std::shared_ptr<T> object = value.AsHostObject<T>();
    return object ? std::optional(Reference{std::move(object)}) : std::nullopt;
  }
};

template <typename T>
struct Binding<std::shared_ptr<T>> {
  static std::string Expected() { return Binding<T>::Expected(); }
  static std::optional<std::shared_ptr<T>> Read(Vm&, const Value& value) {
    std::shared_ptr<T> object = value.AsHostObject<T>();
    return object ? std::optional(std::move(object)) : std::nullopt;
  }
  static Value Write(Vm& vm, std::shared_ptr<T> object) {
    return object ? vm.NewHostObject(std::move(object)) : nullptr;
  }
};

template <>
struct Binding<Value> {
  static std::string Expected() { return "a value"; }
  static std::optional<Value> Read(Vm&, const Value& value) { return value; }
  static Value Write(Vm&, const Value& value) { return value; }
};

template <>
struct Binding<bool> {
  static std::string Expected() { return "a boolean"; }
  static std::optional<bool> Read(Vm&, const Value& value) { return value.AsBoolean(); }
  static Value Write(Vm&, bool boolean) { return boolean; }
};

template <std::floating_point T>
struct Binding<T> {
  static std::string Expected() { return "a number"; }
  static std::optional<double> Read(Vm&, const Value& value) { return value.AsNumber(); }
  static Value Write(Vm&, T number) { return number; }
};

template <std::integral T>
struct Binding<T> {
  static std::string Expected() {
    return "an integer from " + std::to_string(std::numeric_limits<T>::min()) + " to " +
           std::to_string(std::numeric_limits<T>::max());
  }
  static std::optional<T> Read(Vm&, const Value& value) {
    const auto narrow = [](auto wide) {
      return wide && std::in_range<T>(*wide) ? std::optional(static_cast<T>(*wide)) : std::nullopt;
    };
    return std::is_signed_v<T> ? narrow(value.AsInt64()) : narrow(value.AsUint64());
  }
  static Value Write(Vm& vm, T integer) { return vm.NewInteger(integer); }
};

template <>
struct Binding<std::string> {
  static std::string Expected() { return "a string"; }
  static std::optional<std::string> Read(Vm&, const Value& value) { return value.AsString(); }
  static absl::StatusOr<Value> Write(Vm& vm, std::string_view text) { return vm.NewString(text); }
};
template <>
struct Binding<std::string_view> : Binding<std::string> {};
template <>
struct Binding<const char*> {
  static absl::StatusOr<Value> Write(Vm& vm, const char* text) {
    return text != nullptr ? vm.NewString(text) : Value(nullptr);
  }
};

template <>
struct Binding<SharedBytes> {
  static std::string Expected() { return "an ArrayBuffer or a view of one"; }
  static std::optional<SharedBytes> Read(Vm&, const Value& value) { return value.ShareBytes(); }
  static absl::StatusOr<Value> Write(Vm& vm, SharedBytes bytes) {
    return vm.NewBuffer(std::move(bytes));
  }
};

template <typename Byte>
requires std::same_as<const Byte, const std::byte>
struct Binding<std::span<Byte>> {
  // Read once all arguments have been, since reading an array can run a script.
  struct LateSpan {
    operator std::span<Byte>() const { return buffer.AsSpan().value_or(std::span<std::byte>()); }
    Value buffer;
  };
  static std::string Expected() { return Binding<SharedBytes>::Expected(); }
  static std::optional<LateSpan> Read(Vm&, const Value& value) {
    return value.AsSpan() ? std::optional(LateSpan{value}) : std::nullopt;
  }
};

template <typename T>
using HeldAs = typename decltype(Binding<T>::Read(std::declval<Vm&>(), Value()))::value_type;

template <typename T>
struct Binding<std::optional<T>> {
  static std::string Expected() { return Binding<T>::Expected() + ", or absent"; }
  static auto Read(Vm& vm, const Value& value) {
    using Maybe = std::optional<HeldAs<T>>;
    if (value.IsUndefined() || value == nullptr) return std::optional<Maybe>(std::in_place);
    Maybe present = Binding<T>::Read(vm, value);
    return present ? std::optional<Maybe>(std::in_place, std::move(present)) : std::nullopt;
  }
  static absl::StatusOr<Value> Write(Vm& vm, const std::optional<T>& maybe) {
    if (!maybe) return Value();
    return Binding<T>::Write(vm, *maybe);
  }
};

template <typename T>
struct Binding<std::vector<T>> {
  static std::string Expected() { return "an array, each element " + Binding<T>::Expected(); }
  static std::optional<std::vector<T>> Read(Vm& vm, const Value& value) {
    static_assert(!std::same_as<T, std::string_view>, "the elements must own their text");
    if (value.type() != Value::Type::kArray) return std::nullopt;
    const absl::StatusOr<std::vector<Value>> values = vm.ToVector(value);
    if (!values.ok()) return std::nullopt;
    std::vector<T> elements;
    for (const Value& each : *values) {
      auto element = Binding<T>::Read(vm, each);
      if (!element) return std::nullopt;
      elements.push_back(*std::move(element));
    }
    return elements;
  }
  static absl::StatusOr<Value> Write(Vm& vm, const std::vector<T>& elements) {
    std::vector<Value> values;
    for (const T& element : elements) {
      const absl::StatusOr<Value> value = Binding<T>::Write(vm, element);
      if (!value.ok()) return value;
      values.push_back(*value);
    }
    return vm.NewArray(values);
  }
};

template <>
struct Binding<absl::Status> {
  static absl::StatusOr<Value> Write(Vm&, const absl::Status& status) {
    if (!status.ok()) return status;
    return Value();
  }
};

template <typename T>
struct Binding<absl::StatusOr<T>> {
  static absl::StatusOr<Value> Write(Vm& vm, absl::StatusOr<T> result) {
    if (!result.ok()) return result.status();
    return Binding<T>::Write(vm, *std::move(result));
  }
};

// Calls `function` with `given`, and then with one argument of `call` for each of `Parameters`.
template <typename... Parameters, size_t... kIndices, typename Function, typename... Given>
absl::StatusOr<Value> CallConverting(std::index_sequence<kIndices...>, const HostCall& call,
                                     Function& function, Given&... given) {
  Vm& vm = call.vm();
  [[maybe_unused]] std::tuple<std::optional<HeldAs<Parameters>>...> arguments{
      Binding<Parameters>::Read(vm, call[kIndices])...};
  absl::Status mismatch;
  [[maybe_unused]] const auto refuse = [&](size_t index, const std::string& expected) {
    mismatch = absl::InvalidArgumentError("argument " + std::to_string(index + 1) + " must be " +
                                          expected);
    return false;
  };
  if (!((std::get<kIndices>(arguments) || refuse(kIndices, Binding<Parameters>::Expected())) &&
        ...)) {
    return mismatch;
  }
  const auto invoke = [&]() -> decltype(auto) {
    return std::invoke(function, given..., *std::move(std::get<kIndices>(arguments))...);
  };
  using Result = std::remove_cvref_t<decltype(invoke())>;
  if constexpr (std::is_void_v<Result>) {
    invoke();
    return Value();
  } else {
    return Binding<Result>::Write(vm, invoke());
  }
}

template <typename... Parameters>
struct Caller {
  static absl::StatusOr<Value> Call(const HostCall& call, auto& function, auto&... given) {
    return CallConverting<std::remove_cvref_t<Parameters>...>(
        std::index_sequence_for<Parameters...>(), call, function, given...);
  }
};
template <typename... Parameters>
struct Caller<Vm&, Parameters...> {
  static absl::StatusOr<Value> Call(const HostCall& call, auto& function, auto&... given) {
    return Caller<Parameters...>::Call(call, function, given..., call.vm());
  }
};

template <typename Result, typename... Parameters>
Caller<Parameters...> CallerOf(std::function<Result(Parameters...)>);
template <typename Result, typename Class, typename... Parameters>
Caller<Parameters...> CallerOf(Result (Class::*)(Parameters...));
template <typename Result, typename Class, typename... Parameters>
Caller<Parameters...> CallerOf(Result (Class::*)(Parameters...) const);

}  // namespace internal

template <typename Function>
HostFunction Bind(Function function) {
  return [function = std::move(function)](const HostCall& call) mutable {
    return decltype(internal::CallerOf(std::function(function)))::Call(call, function);
  };
}

template <typename Method, typename Class>
HostFunction Bind(Method Class::*method) {
  return [method](const HostCall& call) -> absl::StatusOr<Value> {
    const std::shared_ptr<Class> self = call.receiver().AsHostObject<Class>();
    if (self == nullptr) {
      return absl::InvalidArgumentError("this must be " + internal::Binding<Class>::Expected());
    }
    return decltype(internal::CallerOf(method))::Call(call, method, *self);
  };
}

}  // namespace tickvm
