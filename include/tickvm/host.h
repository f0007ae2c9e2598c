// What a program lends to its scripts: functions, C++ objects, and a way to find modules.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <typeinfo>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "tickvm/value.h"

namespace tickvm {

class Vm;

// One call of a host function. It exists only during that call; the Values it gives can be kept.
class HostCall {
 public:
  HostCall(const HostCall&) = delete;
  HostCall& operator=(const HostCall&) = delete;

  Vm& vm() const { return vm_; }
  size_t size() const { return size_; }
  // Undefined past the last argument.
  Value operator[](size_t index) const { return index < size_ ? At(arguments_ + index) : Value(); }
  // Those from `first` on.
  std::vector<Value> arguments(size_t first = 0) const;
  Value receiver() const { return At(arguments_ + kReceiverIndex); }

  // In a constructor: a host object whose prototype is that of the class being constructed.
  // `bytes` is as for Vm::NewHostObject.
  template <typename T>
  absl::StatusOr<Value> NewInstance(std::shared_ptr<T> object, size_t bytes = 0) const {
    return NewInstance(std::move(object), typeid(T), bytes);
  }

 private:
  friend class internal::Engine;

  static constexpr ptrdiff_t kReceiverIndex = -1;

  HostCall(Vm& vm, const uint64_t* arguments, size_t size)
      : vm_(vm), arguments_(arguments), size_(size) {}
  Value At(const uint64_t* slot) const {
    Value value;
    value.word_ = *slot;
    if ((value.word_ & Value::kNotInHeapMask) == 0) Link(value);
    return value;
  }
  void Link(Value& value) const;
  absl::StatusOr<Value> NewInstance(std::shared_ptr<void> object, const std::type_info& type,
                                    size_t bytes) const;

  Vm& vm_;
  const uint64_t* arguments_;  // In the script's frame.
  size_t size_;
};

// It may block, and may use the VM. A failure is thrown in the script:
//
//   the status of the VM's latest failure, or of Vm::Throw   the very value that was thrown
//   InvalidArgument                                          a TypeError with its message
//   OutOfRange                                               a RangeError
//   any other status, or a C++ exception                     an Error
using HostFunction = std::function<absl::StatusOr<Value>(const HostCall&)>;

namespace internal {

// A HostFunction that the VM calls without the frames of std::function, which profiles would take
// for the host's.
struct DirectHostFunction {
  absl::StatusOr<Value> operator()(const HostCall& host_call) const {
    return call(state.get(), host_call);
  }

  absl::StatusOr<Value> (*call)(const void* state, const HostCall&);
  std::shared_ptr<const void> state;
};

}  // namespace internal

// Serves `import`. Its methods may use the VM, and fail as a host function does.
class ModuleLoader {
 public:
  virtual ~ModuleLoader() = default;

  // The URL that `specifier` stands for in the script or module at `referrer`.
  virtual absl::StatusOr<std::string> Resolve(Vm& vm, const std::string& specifier,
                                              const std::string& referrer) = 0;
  // The module's source, in UTF-8. Once it has loaded, a URL is not asked for again.
  virtual absl::StatusOr<std::string> Load(Vm& vm, const std::string& url) = 0;
  // Fills the module's `import.meta`. By default it sets `url`.
  virtual absl::Status InitializeImportMeta(Vm& vm, const std::string& url, const Value& meta);
};

}  // namespace tickvm
