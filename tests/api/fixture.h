// A VM, and short ways to run scripts in it.
#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <utility>

#include "tickvm/vm.h"

namespace tickvm {

class VmTest : public testing::Test {
 protected:
  void Restart(VmOptions options) { vm_ = Vm::Create(std::move(options)).value(); }
  Value Run(std::string source) { return vm_->RunScript(std::move(source), "test.js").value(); }
  std::string Text(std::string source) { return vm_->ToString(Run(std::move(source))).value(); }
  absl::Status Failure(std::string source) {
    return vm_->RunScript(std::move(source), "test.js").status();
  }
  std::string Message(std::string source) {
    return std::string(Failure(std::move(source)).message());
  }
  void Define(const char* name, HostFunction function) {
    ASSERT_TRUE(vm_->Set(vm_->global(), name, vm_->NewFunction(name, std::move(function))).ok());
  }

  std::unique_ptr<Vm> vm_ = Vm::Create().value();
};

}  // namespace tickvm
