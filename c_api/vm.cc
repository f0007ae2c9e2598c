// Making a VM, running code in it, and stopping that code.
#include "tickvm/vm.h"

#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "c_api/boundary.h"
#include "c_api/handles.h"
#include "tickvm/deadline.h"
#include "tickvm/heap_snapshot.h"
#include "tickvm/status_macros.h"
#include "tickvm/tickvm.h"

struct tickvm_deadline : tickvm::Deadline {
  using Deadline::Deadline;
};

namespace tickvm::c_api {
namespace {

class CallbackLoader : public ModuleLoader {
 public:
  explicit CallbackLoader(const tickvm_vm_options& options) : options_(options) {}

  absl::StatusOr<std::string> Resolve(Vm& vm, const std::string& specifier,
                                      const std::string& referrer) override {
    if (options_.resolve_module == nullptr) return specifier;
    return TakeString(options_.resolve_module(HandleOf(vm), options_.module_data, specifier.c_str(),
                                              referrer.c_str()));
  }
  absl::StatusOr<std::string> Load(Vm& vm, const std::string& url) override {
    return TakeString(options_.load_module(HandleOf(vm), options_.module_data, url.c_str()));
  }

 private:
  static absl::StatusOr<std::string> TakeString(tickvm_value handle) {
    std::optional<std::string> text = TICKVM_TRY(TakeResult(handle)).AsString();
    if (!text)
      return absl::InvalidArgumentError("resolve_module and load_module must give strings");
    return *std::move(text);
  }

  const tickvm_vm_options options_;
};

VmOptions VmOptionsFrom(const tickvm_vm_options& given) {
  VmOptions options;
  if (given.max_heap_bytes != 0) options.max_heap_bytes = given.max_heap_bytes;
  if (given.max_stack_bytes != 0) options.max_stack_bytes = given.max_stack_bytes;
  if (given.no_jit) options.jit = JitMode::kNever;
  options.async_stacks = given.async_stacks;
  if (given.load_module != nullptr) options.module_loader = std::make_shared<CallbackLoader>(given);
  return options;
}

}  // namespace

extern "C" {

tickvm_vm* tickvm_vm_new(const tickvm_vm_options* options) {
  return Guard<tickvm_vm*>(
      [&] { return Vm::Create(options != nullptr ? VmOptionsFrom(*options) : VmOptions()); },
      [](std::unique_ptr<Vm> vm) { return HandleOf(*vm.release()); });
}

void tickvm_vm_free(tickvm_vm* vm) { delete reinterpret_cast<Vm*>(vm); }

tickvm_value tickvm_run_script(tickvm_vm* vm, const char* source, size_t size, const char* url) {
  return GuardValue([&] { return VmOf(vm).RunScript(StringAt(source, size), StringAt(url)); });
}

tickvm_value tickvm_run_module(tickvm_vm* vm, const char* source, size_t size, const char* url) {
  return GuardValue([&] { return VmOf(vm).RunModule(StringAt(source, size), StringAt(url)); });
}

tickvm_value tickvm_find_module(tickvm_vm* vm, const char* url) {
  return GuardValue([&]() -> absl::StatusOr<Value> {
    if (std::optional<Value> exports = VmOf(vm).FindModule(StringAt(url))) return *exports;
    return absl::NotFoundError("No module has been run as " + StringAt(url));
  });
}

tickvm_value tickvm_construct(tickvm_vm* vm, tickvm_value constructor, size_t count,
                              const tickvm_value* arguments) {
  return GuardValue([&] {
    return VmOf(vm).Construct(ValueOf(constructor), ValuesOf({arguments, count}));
  });
}

tickvm_value tickvm_error_value(tickvm_vm* vm) {
  return GuardValue([&] { return VmOf(vm).Thrown(LatestError()).value_or(Value()); });
}

tickvm_value tickvm_throw(tickvm_vm* vm, tickvm_value value) {
  Guard<tickvm_status>([&] { return VmOf(vm).Throw(ValueOf(value)); });
  return TICKVM_FAILED;
}

void tickvm_terminate(tickvm_vm* vm) {
  Guard<void>([&] { VmOf(vm).Terminate(); });
}

void tickvm_cancel_termination(tickvm_vm* vm) {
  Guard<void>([&] { VmOf(vm).CancelTermination(); });
}

tickvm_deadline* tickvm_deadline_new(tickvm_vm* vm, double seconds) {
  return Guard<tickvm_deadline*>(
      [&] { return DurationOf(seconds); },
      [&](Deadline::Clock::duration time) { return new tickvm_deadline(VmOf(vm), time); });
}

void tickvm_deadline_free(tickvm_deadline* deadline) { delete deadline; }

void tickvm_collect_garbage(tickvm_vm* vm) {
  Guard<void>([&] { VmOf(vm).CollectGarbage(); });
}

size_t tickvm_heap_bytes(tickvm_vm* vm) {
  return Guard<size_t>([&] { return VmOf(vm).heap_bytes(); });
}

tickvm_status tickvm_write_heap_snapshot(tickvm_vm* vm, const char* path) {
  return Guard<tickvm_status>([&] { return tickvm::WriteHeapSnapshot(VmOf(vm), StringAt(path)); });
}

}  // extern "C"

}  // namespace tickvm::c_api
