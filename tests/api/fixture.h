// A VM, and short ways to run scripts in it.
#pragma once

#include <gtest/gtest.h>
#include <pthread.h>

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <utility>

#include "platform/memory.h"
#include "tickvm/vm.h"

namespace tickvm {

// The stack is made here, since the C library may hand out a larger one that it has kept.
inline void RunOnStackOf(size_t bytes, std::function<void()> body) {
  constexpr size_t kGuard = platform::kLargestPageSize;
  const auto memory = platform::MappedMemory::Map(kGuard + bytes, platform::Access::kNone);
  const std::span<std::byte> stack = memory.value().bytes().subspan(kGuard);
  ASSERT_TRUE(platform::Protect(stack, platform::Access::kReadWrite));
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstack(&attributes, stack.data(), stack.size());
  const auto start = [](void* function) -> void* {
    (*static_cast<std::function<void()>*>(function))();
    return nullptr;
  };
  pthread_t thread;
  ASSERT_EQ(pthread_create(&thread, &attributes, start, &body), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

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
