#include "tools/tickvm/snapshots.h"

#include <unistd.h>

#include <csignal>
#include <ctime>
#include <new>
#include <utility>

#include "absl/strings/str_format.h"
#include "platform/signals.h"
#include "tools/tickvm/common/io.h"
#include "tools/tickvm/waiting.h"

namespace shell {
namespace {

Snapshots* signalled_snapshots = nullptr;

absl::Status ScriptEndedError() { return absl::UnavailableError("The script has ended."); }

absl::StatusOr<std::string> SnapshotText(Vm& vm) {
  try {
    std::string text;
    StreamHeapSnapshot(vm, [&text](std::string_view piece) { text += piece; });
    return text;
  } catch (const std::bad_alloc&) {
    return absl::ResourceExhaustedError("The snapshot does not fit in memory.");
  }
}

}  // namespace

Snapshots::Snapshots(Vm& vm, const SnapshotOptions& options) : vm_(vm) {
  if (options.signal == 0 && options.near_limit_count == 0 && !options.is_served) return;
  trigger_.emplace(vm, HeapSnapshotTrigger::Options{.on_request = [this] { Answer(); },
                                                    .on_near_limit = [this] { WriteAndReport(); },
                                                    .near_limit_count = options.near_limit_count});
  PrepareWakeUps();
  if (options.signal == 0) return;
  signalled_snapshots = this;
  KeepWatching(options.signal, OnSignal);
  platform::UnblockSignal(options.signal);
}

void Snapshots::Bind(Binding& binding) {
  binding.Add("nextName", [this] { return NextName(); });
  binding.Add("statistics", [](Vm& vm) {
    const HeapStatistics heap = vm.heap_statistics();
    const auto number = [](uint64_t bytes) { return Value(static_cast<double>(bytes)); };
    return NewRecord(vm, {{"limit", number(heap.limit_bytes)},
                          {"used", number(heap.used_bytes)},
                          {"external", number(heap.external_bytes)},
                          {"allocated", number(heap.allocated_bytes)}});
  });
  binding.Add("write", [this](const std::string& path) {
    // To a script, "-" is a file like any other.
    return WriteHeapSnapshot(vm_, path == "-" ? "./-" : path);
  });
}

void Snapshots::OnSignal(int) {
  signalled_snapshots->is_signalled_ = true;
  signalled_snapshots->Request();
}

// The event loop is a script, so once it is awake it comes to a safepoint.
void Snapshots::Request() {
  trigger_->Request();
  WakeUp();
}

absl::StatusOr<std::string> Snapshots::TakeForClient() {
  std::unique_lock lock(clients_mutex_);
  if (refuses_clients_) return ScriptEndedError();
  auto answer = clients_.emplace_back().get_future();
  lock.unlock();
  Request();
  return answer.get();
}

void Snapshots::RefuseClients() {
  const std::lock_guard lock(clients_mutex_);
  refuses_clients_ = true;
  for (Client& client : std::exchange(clients_, {})) client.set_value(ScriptEndedError());
}

void Snapshots::Answer() {
  if (is_signalled_.exchange(false)) WriteAndReport();
  const std::lock_guard lock(clients_mutex_);
  for (Client& client : std::exchange(clients_, {})) client.set_value(SnapshotText(vm_));
}

// Node's: Heap.<date>.<time>.<pid>.<thread>.<sequence>.heapsnapshot.
std::string Snapshots::NextName() {
  const time_t now = std::time(nullptr);
  tm local{};
  char stamp[32];
  std::strftime(stamp, sizeof(stamp), "%Y%m%d.%H%M%S", localtime_r(&now, &local));
  return absl::StrFormat("Heap.%s.%d.0.%03d.heapsnapshot", stamp, getpid(), ++file_count_);
}

void Snapshots::WriteAndReport() {
  const std::string name = NextName();
  const absl::Status status = WriteHeapSnapshot(vm_, name);
  status.ok() ? Report("wrote " + name) : Report(status);
}

}  // namespace shell
