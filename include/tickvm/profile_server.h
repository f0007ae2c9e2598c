// Lets outside tools profile this process while it runs: Chrome DevTools, through its protocol's
// Profiler domain and allocation sampling, and pprof's collectors, through /debug/pprof/profile,
// heap and allocs. Link tickvm::serve.
//
// The server works on threads of its own and never waits for a VM, so it can record a script that
// is stuck in a loop. It samples only while a client records, and cannot run code.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "tickvm/cpu_profiler.h"

namespace tickvm {

struct ServerOptions {
  std::string host = "127.0.0.1";
  uint16_t port = 9229;  // 0 picks a free one.
  // Names that a request's Host header may have, besides `host`, localhost and IP addresses.
  std::vector<std::string> allowed_hosts{};

  std::string title = "tickvm";  // What chrome://inspect lists.
  // How recordings sample. Titles, files, rotation and `keep_last` are ignored.
  ProfileOptions profile{};
  // If set, /debug/heapsnapshot gives what it returns, and so the program's secrets, to anyone who
  // can reach the port. It is called on the server's threads: see HeapSnapshotTrigger.
  std::function<absl::StatusOr<std::string>()> take_heap_snapshot{};
  // Gives a running allocation profile, as by HeapProfiler::Peek, for /debug/pprof/heap and allocs.
  // It is called on the server's threads. Without it, those need `?seconds=N`.
  std::function<absl::StatusOr<Profile>()> allocations{};
};

// Default options, with the address in `text`: "", "PORT", "HOST:PORT" or "[IPV6]:PORT".
absl::StatusOr<ServerOptions> ParseServerAddress(std::string_view text);

class ProfileServer {
 public:
  static absl::StatusOr<std::unique_ptr<ProfileServer>> Start(ServerOptions options = {});

  // Closes every connection and discards the recordings in progress.
  ~ProfileServer();

  uint16_t port() const;
  std::string websocket_url() const;
  std::string pprof_url() const;

 private:
  class Listener;

  explicit ProfileServer(std::unique_ptr<Listener> listener);

  std::unique_ptr<Listener> listener_;
};

}  // namespace tickvm
