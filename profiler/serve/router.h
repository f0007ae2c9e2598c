// Decides what each HTTP request gets. Knows nothing of sockets. Immutable, so shared by all
// connections.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "tickvm/profile_server.h"

namespace tickvm::serve {

inline constexpr std::string_view kPprofPath = "/debug/pprof/profile";

struct Request {
  std::string method;
  std::string target;
  std::string host;
  std::optional<std::string> origin;
  std::string fetch_site;  // Sec-Fetch-Site, by which a browser says who asked.
  bool wants_websocket = false;
};

enum class HttpStatus : unsigned {
  kSwitchingProtocols = 101,
  kOk = 200,
  kBadRequest = 400,
  kForbidden = 403,
  kNotFound = 404,
  kMethodNotAllowed = 405,
  kUnavailable = 503,
};

struct Response {
  HttpStatus status = HttpStatus::kOk;
  std::string body{};
  std::string content_type = "text/plain; charset=utf-8";
};

// "host:port", with brackets round an IPv6 address.
std::string Authority(const std::string& host, uint16_t port);

class Router {
 public:
  // Lets time pass while a profile records. Returns false if the client has gone.
  using Wait = std::function<bool(std::chrono::seconds)>;

  // `options.port` is the port that was bound.
  explicit Router(ServerOptions options);

  // kSwitchingProtocols means that the connection is to become a DevTools session.
  Response Route(const Request& request, const Wait& wait) const;

  const ServerOptions& options() const { return options_; }
  const std::string& target_id() const { return target_id_; }

 private:
  bool AcceptsHost(const std::string& header) const;
  std::string TargetList(const std::string& host_header) const;
  // The CPU profile, or with `heap_kind` the allocations.
  Response ServePprof(std::optional<HeapKind> heap_kind, std::string_view query,
                      const Wait& wait) const;
  absl::StatusOr<std::string> RecordTime(std::chrono::seconds length, const Wait& wait) const;
  absl::StatusOr<std::string> RecordAllocations(HeapKind kind,
                                                std::optional<std::chrono::seconds> length,
                                                const Wait& wait) const;

  const ServerOptions options_;
  const std::string target_id_;  // Random: the WebSocket's path.
};

}  // namespace tickvm::serve
