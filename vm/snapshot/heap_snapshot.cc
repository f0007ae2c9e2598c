#include "tickvm/heap_snapshot.h"

#include <utility>

#include "profiler/io/files.h"
#include "vm/api/engine.h"
#include "vm/heap/snapshot_hook.h"
#include "vm/snapshot/writer.h"

namespace tickvm {
namespace {

struct TriggerState : js::Extension {
  explicit TriggerState(js::Isolate&) {}

  bool is_calling_back = false;
};

js::Isolate& IsolateOfVm(Vm& vm) { return internal::Engine::Of(vm).isolate(); }

void ProduceSnapshot(Vm& vm, exporter::Output& out) {
  js::Isolate& isolate = IsolateOfVm(vm);
  // A trigger's callback never left the VM, and the safepoint that called it checks the limit.
  if (isolate.extension<TriggerState>().is_calling_back) {
    return js::snapshot::WriteSnapshot(isolate, out);
  }
  const internal::Engine::Entry entry(internal::Engine::Of(vm), VmState::kOther);
  js::snapshot::WriteSnapshot(isolate, out);
  // Its collection has put off the one that would have stopped the script.
  if (isolate.heap().exhausted() && !isolate.heap().is_overrun()) {
    isolate.RequestInterrupt(js::kCollectAll);
  }
}

}  // namespace

absl::Status WriteHeapSnapshot(Vm& vm, const std::string& path) {
  return exporter::WritePrivateFile(path, [&](exporter::Output& out) { ProduceSnapshot(vm, out); });
}

void StreamHeapSnapshot(Vm& vm, const std::function<void(std::string_view)>& sink) {
  exporter::Output out(sink);
  ProduceSnapshot(vm, out);
}

HeapSnapshotTrigger::HeapSnapshotTrigger(Vm& vm, Options options)
    : vm_(vm), options_(std::move(options)) {
  std::function<void()>& hook = IsolateOfVm(vm).extension<js::SnapshotHook>().after_full_collection;
  VM_CHECK(!hook && "a Vm can have only one HeapSnapshotTrigger");
  hook = [this] { AfterFullCollection(); };
}

HeapSnapshotTrigger::~HeapSnapshotTrigger() {
  IsolateOfVm(vm_).extension<js::SnapshotHook>().after_full_collection = nullptr;
}

void HeapSnapshotTrigger::Request() {
  is_requested_ = true;
  IsolateOfVm(vm_).RequestInterrupt(js::kCollectAll);
}

void HeapSnapshotTrigger::AfterFullCollection() {
  js::Isolate& isolate = IsolateOfVm(vm_);
  const VmStateScope state(isolate.execution_state, VmState::kOther);
  bool& is_calling_back = isolate.extension<TriggerState>().is_calling_back;
  is_calling_back = true;
  if (options_.on_near_limit && TakeTurnNearLimit()) options_.on_near_limit();
  if (is_requested_.exchange(false) && options_.on_request) options_.on_request();
  is_calling_back = false;
}

bool HeapSnapshotTrigger::TakeTurnNearLimit() {
  const js::Heap& heap = IsolateOfVm(vm_).heap();
  const size_t bytes = heap.statistics().used_bytes;
  const uint32_t turns = options_.near_limit_count;
  // Enough growth to be worth comparing.
  const bool has_grown =
      bytes > heap.max_bytes() / 2 && bytes > bytes_at_last_turn_ + heap.max_bytes() / 16;
  if (heap.exhausted() ? turns == 0 : turns <= 1 || !has_grown) return false;
  --options_.near_limit_count;
  bytes_at_last_turn_ = bytes;
  return true;
}

}  // namespace tickvm
