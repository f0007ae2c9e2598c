// The part of Node's library that the command has. It is written in JavaScript, under js/, and each
// file is compiled when it is first required, so that a script pays only for what it uses.
//
// A file is a function body, like a CommonJS module. Its parameters are `module`, `require` (which
// takes a path under js/), `binding`, and the language's main built-ins as they were before any
// script could replace them.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "tickvm/vm.h"
#include "tools/tickvm/bindings/binding.h"

namespace shell {

class Library {
 public:
  using Binder = std::function<void(Binding&)>;

  // Before any script runs.
  absl::Status Attach(Vm& vm);
  Vm& vm() const { return *vm_; }

  // `name` must outlive this.
  void AddBinding(std::string_view name, Binder bind) { bindings_[name].bind = std::move(bind); }

  // The exports of a file.
  absl::StatusOr<Value> Require(std::string_view id);
  bool HasLoaded(std::string_view id) const { return modules_.contains(id); }
  // Calls one of the exports of a file.
  absl::StatusOr<Value> Call(std::string_view id, std::string_view function,
                             absl::Span<const Value> arguments = {});

  // Makes a writable and configurable data property.
  absl::Status Define(const Value& object, std::string_view name, const Value& value,
                      bool is_enumerable);

 private:
  struct LazyBinding {
    Binder bind;
    Value object;
  };

  absl::StatusOr<Value> GetBinding(std::string_view name);

  Vm* vm_ = nullptr;
  // The first is `module`, which differs from file to file.
  std::vector<Value> arguments_;
  Value define_property_;
  std::map<std::string_view, Value, std::less<>> modules_;
  std::map<std::string_view, LazyBinding, std::less<>> bindings_;
};

}  // namespace shell
