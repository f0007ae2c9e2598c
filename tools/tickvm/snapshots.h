// Heap snapshots that a script, a signal, the heap's limit or a client of --inspect asks for.
#pragma once

#include <atomic>
#include <future>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "tickvm/heap_snapshot.h"
#include "tickvm/vm.h"
#include "tools/tickvm/bindings/binding.h"
#include "tools/tickvm/options.h"

namespace shell {

// There is one, and it lasts until the process ends.
class Snapshots {
 public:
  Snapshots(Vm& vm, const SnapshotOptions& options);

  // For js/v8.js.
  void Bind(Binding& binding);
  // Called on a thread of the server. Waits for the script's thread to take a snapshot.
  absl::StatusOr<std::string> TakeForClient();
  // Fails the clients that wait, and all later ones, so that the server can stop.
  void RefuseClients();

 private:
  using Client = std::promise<absl::StatusOr<std::string>>;

  static void OnSignal(int);
  void Request();
  void Answer();
  std::string NextName();
  void WriteAndReport();

  Vm& vm_;
  std::optional<HeapSnapshotTrigger> trigger_;
  std::atomic<bool> is_signalled_ = false;
  int file_count_ = 0;

  std::mutex clients_mutex_;
  std::vector<Client> clients_;
  bool refuses_clients_ = false;
};

}  // namespace shell
