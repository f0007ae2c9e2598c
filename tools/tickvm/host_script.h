// A part of the shell that is written in JavaScript, and compiled only when it is first used.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tickvm/vm.h"

namespace tickvm::shell {

// `source` is the body of a function that returns an object of functions. Its parameters are the
// language's main built-ins and the helpers that it is given.
class HostScript {
 public:
  HostScript(Vm& vm, std::string url, std::string_view source)
      : vm_(vm), url_(std::move(url)), source_(source) {}

  // Takes the built-ins now, before a script can declare globals of their names.
  absl::Status CaptureBuiltIns();
  // `name` must outlive this.
  void AddHelper(std::string_view name, HostFunction helper);

  absl::StatusOr<Value> Call(std::string_view function, absl::Span<const Value> arguments);
  // A host function that is the script's `function`.
  HostFunction Forwarder(std::string_view function);

 private:
  Vm& vm_;
  std::string url_;
  std::string_view source_;
  std::vector<std::string_view> parameter_names_;
  std::vector<Value> parameters_;
  Value functions_;
};

}  // namespace tickvm::shell
