// What a program lends to its scripts: functions, C++ objects, and a way to find modules.
#pragma once

#include <cstddef>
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

  Vm& vm() const;
  size_t size() const { return size_; }
  // Undefined past the last argument.
  Value operator[](size_t index) const;
  // Those from `first` on.
  std::vector<Value> arguments(size_t first = 0) const;
  Value receiver() const;

  // In a constructor: a host object whose prototype is that of the class being constructed.
  // `bytes` is as for Vm::NewHostObject.
  template <typename T>
  absl::StatusOr<Value> NewInstance(std::shared_ptr<T> object, size_t bytes = 0) const {
    return NewInstance(std::move(object), typeid(T), bytes);
  }

 private:
  friend class internal::Engine;

  HostCall(internal::Engine& engine, const void* arguments, size_t size)
      : engine_(engine), arguments_(arguments), size_(size) {}
  absl::StatusOr<Value> NewInstance(std::shared_ptr<void> object, const std::type_info& type,
                                    size_t bytes) const;

  internal::Engine& engine_;
  const void* arguments_;
  size_t size_;
};

// It may block, and may use the VM. A failure is thrown in the script:
//
//   the status of the VM's latest failure, or of Vm::Throw   the very value that was thrown
//   InvalidArgument                                          a TypeError with its message
//   OutOfRange                                               a RangeError
//   any other status, or a C++ exception                     an Error
using HostFunction = std::function<absl::StatusOr<Value>(const HostCall&)>;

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
