// Heap snapshots in V8's format: every live object, and what refers to it. tickproc, Chrome's
// DevTools and memlab read them. An object has the same id in all the snapshots of its VM.
//
// A snapshot has the first 1024 characters of every string, and so the program's secrets.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "tickvm/vm.h"

namespace tickvm {

// Collects garbage, and writes a file that only the user can read, whole or not at all.
absl::Status WriteHeapSnapshot(Vm& vm, const std::string& path);
// Hands the same text to `sink`, in pieces. `sink` must not use the VM or its values.
void StreamHeapSnapshot(Vm& vm, const std::function<void(std::string_view)>& sink);

// Finds the moment for a snapshot while a script runs. A VM has one at a time, which is made and
// destroyed on the thread that uses the VM, and before the VM is.
class HeapSnapshotTrigger {
 public:
  // The callbacks run on the VM's thread, in the middle of a script. They may call the two
  // functions above, but must not use the VM in any other way, nor throw.
  struct Options {
    std::function<void()> on_request{};
    std::function<void()> on_near_limit{};
    // How often `on_near_limit` may be called. One call is kept for when the heap is full, just
    // before the script is stopped; the others come as it grows through its second half.
    uint32_t near_limit_count = 1;
  };

  HeapSnapshotTrigger(Vm& vm, Options options);
  ~HeapSnapshotTrigger();
  HeapSnapshotTrigger(const HeapSnapshotTrigger&) = delete;
  HeapSnapshotTrigger& operator=(const HeapSnapshotTrigger&) = delete;

  // Has `on_request` called in the running script or, if there is none, in the next call that runs
  // code. Any thread may call this, and so may a signal handler.
  void Request();

 private:
  void AfterFullCollection();
  bool TakeTurnNearLimit();

  Vm& vm_;
  Options options_;
  std::atomic<bool> is_requested_ = false;
  size_t bytes_at_last_turn_ = 0;
};

}  // namespace tickvm
