// A group of C++ functions that the files under js/ get by `binding(name)`. Scripts never see one.
//
// A function's parameters and result are converted by their types:
//
//   Vm&                    takes no argument
//   Value                  as it is
//   bool, a number, enum   a missing or wrong argument is false or zero; the library has checked it
//   std::string            a string as UTF-8, or the contents of a typed array
//   Bytes                  the memory of a typed array or an ArrayBuffer
//   std::optional          as a result: undefined if empty
//
// A system call's failure is a result, the negative errno, so that the library words the error.
#pragma once

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "tickvm/contents.h"
#include "tickvm/status_macros.h"
#include "tickvm/vm.h"
#include "tools/tickvm/common/names.h"

namespace shell {

using Bytes = std::span<char>;

inline std::string_view TextOf(Bytes bytes) { return {bytes.data(), bytes.size()}; }

// As much of the range as lies inside `bytes`. A script can shrink a buffer after the library's
// check.
inline Bytes Clamp(Bytes bytes, size_t start, size_t end) {
  end = std::min(end, bytes.size());
  return start < end ? bytes.subspan(start, end - start) : Bytes();
}

inline int64_t OrErrno(int64_t result) { return result < 0 ? -errno : result; }

class Binding {
 public:
  Binding(Vm& vm, std::string_view name) : vm_(vm), name_(name), object_(vm.NewObject()) {}

  Vm& vm() const { return vm_; }

  template <typename Function>
  void Add(std::string_view name, Function function) {
    AddFunction(name, Adapt(std::function(std::move(function))));
  }
  void Set(std::string_view name, const absl::StatusOr<Value>& value) {
    status_.Update(vm_.Set(object_, name, value));
  }
  // The object, or the first failure.
  absl::StatusOr<Value> Finish() const {
    if (!status_.ok()) return status_;
    return object_;
  }

 private:
  template <typename T>
  static T Take(const HostCall& call, size_t& next) {
    if constexpr (std::is_same_v<T, Vm&>) {
      return call.vm();
    } else if constexpr (std::is_same_v<T, Value>) {
      return call[next++];
    } else if constexpr (std::is_same_v<T, bool>) {
      return call[next++].IsTruthy();
    } else if constexpr (std::is_same_v<T, Bytes>) {
      return BytesOf(call[next++]).value_or(Bytes());
    } else if constexpr (std::is_same_v<T, std::string>) {
      const Value value = call[next++];
      std::optional<std::string> text = value.AsString();
      return text ? *std::move(text) : value.AsBytes().value_or("");
    } else if constexpr (std::is_same_v<T, double>) {
      return call[next++].AsNumber().value_or(0);
    } else {
      const double number = call[next++].AsNumber().value_or(0);
      return static_cast<T>(number > -0x1p63 && number < 0x1p63 ? static_cast<int64_t>(number) : 0);
    }
  }

  template <typename T>
  static absl::StatusOr<Value> Give(Vm& vm, T result) {
    if constexpr (std::is_convertible_v<T, std::string_view>) {
      return vm.NewString(result);
    } else if constexpr (std::is_same_v<T, absl::Status>) {
      if (!result.ok()) return result;
      return Value();
    } else if constexpr (requires { result.has_value(); }) {
      return result ? Give(vm, *std::move(result)) : Value();
    } else if constexpr (requires { result.status(); }) {
      if (!result.ok()) return result.status();
      return Give(vm, *std::move(result));
    } else {
      return Value(result);
    }
  }

  template <typename Parameter>
  using Taken = std::conditional_t<std::is_same_v<Parameter, Vm&>, Vm&, std::decay_t<Parameter>>;

  template <typename Result, typename... Parameters>
  static HostFunction Adapt(std::function<Result(Parameters...)> function) {
    return [function = std::move(function)](const HostCall& call) -> absl::StatusOr<Value> {
      [[maybe_unused]] size_t next = 0;
      // Braces evaluate from left to right.
      std::tuple<Taken<Parameters>...> arguments{Take<Taken<Parameters>>(call, next)...};
      if constexpr (std::is_void_v<Result>) {
        std::apply(function, std::move(arguments));
        return Value();
      } else {
        return Give(call.vm(), std::apply(function, std::move(arguments)));
      }
    };
  }

  void AddFunction(std::string_view name, HostFunction function) {
    Set(name, vm_.NewFunction(name_ + "." + std::string(name), std::move(function)));
  }

  Vm& vm_;
  std::string name_;
  Value object_;
  absl::Status status_;
};

// An array of strings.
template <typename Texts>
absl::StatusOr<Value> NewStrings(Vm& vm, const Texts& texts) {
  std::vector<Value> strings;
  strings.reserve(std::size(texts));
  for (const auto& text : texts) strings.push_back(TICKVM_TRY(vm.NewString(text)));
  return vm.NewArray(strings);
}

inline absl::StatusOr<Value> NewRecord(
    Vm& vm, std::initializer_list<std::pair<const char*, absl::StatusOr<Value>>> fields) {
  Value record = vm.NewObject();
  for (const auto& [name, value] : fields) TICKVM_TRY(vm.Set(record, name, value));
  return record;
}

// The bindings that keep no state. Each has a file of its name in this folder.
void BindBytes(Binding& binding);
void BindDecoders(Binding& binding);
void BindFs(Binding& binding);
void BindHashes(Binding& binding);
void BindModules(Binding& binding);
void BindSystem(Binding& binding);
void BindTypes(Binding& binding);
void BindUrl(Binding& binding);

}  // namespace shell
