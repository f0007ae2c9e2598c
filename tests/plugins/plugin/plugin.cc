#include "tests/plugins/plugin/plugin.h"

#include <memory>

#include "tickvm/annotations.h"
#include "tickvm/bind.h"
#include "tickvm/cpu_profiler.h"
#include "tickvm/export.h"
#include "tickvm/vm.h"

namespace {

class Implementation : public VmPlugin {
 public:
  void StartProfile(const std::string& path) override {
    id_ = profiler_.Start({.output_path = path, .save_on_fatal_signal = !path.empty()}).value();
  }

  std::string StopProfile() override {
    return ExportProfile(*profiler_.Stop(id_).value(), tickvm::ProfileFormat::kFolded);
  }

  std::string Run(const std::string& source, const std::function<void()>& host) override {
    // Its inline code must reach this copy's thread-local state, and not the other's.
    const tickvm::ScopedFrame frame(frame_name_);
    const absl::Status defined =
        vm_->Set(vm_->global(), "host", vm_->NewFunction("host", tickvm::Bind(host)));
    if (!defined.ok()) return defined.ToString();
    return vm_->ToString(vm_->RunScript(source).value()).value();
  }

 private:
  const tickvm::FrameName frame_name_{"in plugin"};
  std::unique_ptr<tickvm::Vm> vm_ = tickvm::Vm::Create().value();
  tickvm::CpuProfiler profiler_;
  tickvm::ProfileId id_{};
};

}  // namespace

VmPlugin* NewVmPlugin() { return new Implementation; }
