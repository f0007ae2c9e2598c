// A real VM in each of its modes. Tests live outside the namespace tickvm, whose C++ frames a
// profile hides.

#pragma once

#include <memory>
#include <string>
#include <utility>

#include "gtest/gtest.h"
#include "tickvm/cpu_profiler.h"
#include "tickvm/vm.h"

namespace profiles {

using namespace std::chrono_literals;
using tickvm::HostCall;
using tickvm::JitMode;
using tickvm::Value;

class VmProfileTest : public testing::TestWithParam<JitMode> {
 protected:
  void CreateVm(bool gc_stress = false, bool inlining = true) {
    vm_ = tickvm::Vm::Create({.jit = GetParam(), .gc_stress = gc_stress, .inlining = inlining})
              .value();
    Define("callBack", [](const HostCall& call) { return call.vm().Call(call[0]); });
  }

  void Define(const char* name, tickvm::HostFunction function) {
    ASSERT_TRUE(vm_->Set(vm_->global(), name, vm_->NewFunction(name, std::move(function))).ok());
  }

  Value Run(std::string source) { return vm_->RunScript(std::move(source), "test.js").value(); }

  tickvm::Profile Record(tickvm::ProfileOptions options, std::string source) {
    tickvm::CpuProfiler profiler;
    const tickvm::ProfileId id = profiler.Start(std::move(options)).value();
    Run(std::move(source));
    return *profiler.Stop(id).value();
  }

  std::unique_ptr<tickvm::Vm> vm_;
};

}  // namespace profiles
