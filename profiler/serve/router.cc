#include "profiler/serve/router.h"

#include <arpa/inet.h>

#include <algorithm>
#include <random>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "profiler/io/json.h"
#include "profiler/serve/devtools_session.h"
#include "tickvm/status_macros.h"

namespace tickvm::serve {
namespace {

constexpr std::chrono::seconds kDefaultPprofLength(30);

std::string RandomUuid() {
  std::random_device random;
  const auto bits = [&](int count) { return random() >> (32 - count); };
  return absl::StrFormat("%08x-%04x-4%03x-a%03x-%04x%08x", bits(32), bits(16), bits(12), bits(12),
                         bits(16), bits(32));
}

Response JsonResponse(std::string_view json) {
  return {HttpStatus::kOk, std::string(json), "application/json; charset=utf-8"};
}

Response HeapSnapshotResponse(const ServerOptions& options) {
  if (!options.take_heap_snapshot) {
    return {HttpStatus::kForbidden,
            "Heap snapshots hold the program's secrets, and this server does not allow them "
            "(--inspect-allow-heapsnapshot).\n"};
  }
  absl::StatusOr<std::string> json = options.take_heap_snapshot();
  if (!json.ok()) return {HttpStatus::kUnavailable, absl::StrCat(json.status().message(), "\n")};
  return {HttpStatus::kOk, *std::move(json), "application/json"};
}

struct HostAndPort {
  std::string host;
  std::optional<std::string> port;
};

HostAndPort SplitAuthority(std::string_view text) {
  HostAndPort parts;
  if (const size_t colon = text.rfind(':'); colon != text.npos && !text.ends_with(']')) {
    parts.port = text.substr(colon + 1);
    text = text.substr(0, colon);
  }
  parts.host =
      text.starts_with('[') && text.ends_with(']') ? text.substr(1, text.size() - 2) : text;
  return parts;
}

}  // namespace

std::string Authority(const std::string& host, uint16_t port) {
  return absl::StrContains(host, ':') ? absl::StrCat("[", host, "]:", port)
                                      : absl::StrCat(host, ":", port);
}

Router::Router(ServerOptions options) : options_(std::move(options)), target_id_(RandomUuid()) {}

Response Router::Route(const Request& request, const Wait& wait) const {
  // A web page can reach a loopback port, under its own origin or by pointing its name here.
  if (!AcceptsHost(request.host)) {
    return {HttpStatus::kBadRequest,
            "The Host header must be localhost or an IP address, or a name that the server allows "
            "(--inspect-allow-host).\n"};
  }
  const bool from_web_page = request.origin
                                 ? *request.origin != "devtools://devtools"
                                 : !request.fetch_site.empty() && request.fetch_site != "none";
  if (from_web_page) return {HttpStatus::kForbidden, "Web pages may not use this server.\n"};
  if (request.method != "GET") return {HttpStatus::kMethodNotAllowed, "Only GET is served.\n"};

  const std::pair<std::string, std::string> parts =
      absl::StrSplit(request.target, absl::MaxSplits('?', 1));
  const std::string& path = parts.first;
  if (request.wants_websocket) {
    if (path == "/" + target_id_) return {HttpStatus::kSwitchingProtocols};
    return {HttpStatus::kBadRequest, "No such target; /json/list has its address.\n"};
  }
  if (path == "/json" || path == "/json/list") return JsonResponse(TargetList(request.host));
  if (path == "/json/protocol") return JsonResponse(kProtocolDescription);
  if (path == "/json/version") {
    return JsonResponse(R"({"Browser":"tickvm/)" TICKVM_VERSION R"(","Protocol-Version":"1.1"})");
  }
  if (path == "/debug/heapsnapshot") return HeapSnapshotResponse(options_);
  if (path == kPprofPath) return ServePprof(std::nullopt, parts.second, wait);
  if (path == "/debug/pprof/heap") return ServePprof(HeapKind::kLive, parts.second, wait);
  if (path == "/debug/pprof/allocs") return ServePprof(HeapKind::kAllocated, parts.second, wait);
  return {HttpStatus::kNotFound,
          "Try /json/list, /debug/pprof/heap or /debug/pprof/profile?seconds=10.\n"};
}

bool Router::AcceptsHost(const std::string& header) const {
  const std::string host = SplitAuthority(header).host;
  const auto is_host = [&](const std::string& name) { return absl::EqualsIgnoreCase(name, host); };
  if (host.empty() || is_host("localhost") || is_host(options_.host) ||
      std::any_of(options_.allowed_hosts.begin(), options_.allowed_hosts.end(), is_host)) {
    return true;
  }
  in6_addr address{};
  return (inet_pton(AF_INET, host.c_str(), &address) == 1 ||
          inet_pton(AF_INET6, host.c_str(), &address) == 1) &&
         !IN6_IS_ADDR_UNSPECIFIED(&address);
}

std::string Router::TargetList(const std::string& host_header) const {
  // The client's own name for the server also holds through a tunnel.
  const std::string address = absl::StrCat(
      host_header.empty() ? Authority(options_.host, options_.port) : host_header, "/", target_id_);
  const std::string target = exporter::JsonObjectText([&](exporter::JsonWriter& json) {
    json.Field("id", target_id_);
    json.Field("type", "node");
    json.Field("title", options_.title);
    json.Field("description", "tickvm instance");
    json.Field("url", "file://");
    json.Field("webSocketDebuggerUrl", "ws://" + address);
    json.Field("devtoolsFrontendUrl",
               "devtools://devtools/bundled/js_app.html?v8only=true&panel=timeline&ws=" + address);
  });
  return absl::StrCat("[", target, "]");
}

Response Router::ServePprof(std::optional<HeapKind> heap_kind, std::string_view query,
                            const Wait& wait) const {
  std::optional<std::chrono::seconds> length;
  for (absl::string_view parameter : absl::StrSplit(std::string(query), '&')) {
    if (!absl::ConsumePrefix(&parameter, "seconds=")) continue;
    int seconds = 0;
    if (!absl::SimpleAtoi(parameter, &seconds) || seconds < 1 || seconds > kMaxRecording.count()) {
      return {HttpStatus::kBadRequest, absl::StrCat("seconds must be a whole number from 1 to ",
                                                    kMaxRecording.count(), ".\n")};
    }
    length = std::chrono::seconds(seconds);
  }
  absl::StatusOr<std::string> profile =
      heap_kind ? RecordAllocations(*heap_kind, length, wait)
                : RecordTime(length.value_or(kDefaultPprofLength), wait);
  if (!profile.ok()) {
    return {HttpStatus::kUnavailable, absl::StrCat(profile.status().message(), "\n")};
  }
  return {HttpStatus::kOk, *std::move(profile), "application/octet-stream"};
}

absl::StatusOr<std::string> Router::RecordTime(std::chrono::seconds length,
                                               const Wait& wait) const {
  Recording recording = TICKVM_TRY(Recording::Start(options_.profile));
  if (!wait(length)) return absl::CancelledError("Cancelled.");
  return recording.Finish(ProfileFormat::kPprof);
}

absl::StatusOr<std::string> Router::RecordAllocations(HeapKind kind,
                                                      std::optional<std::chrono::seconds> length,
                                                      const Wait& wait) const {
  Profile profile;
  if (length) {
    HeapRecording recording =
        TICKVM_TRY(HeapRecording::Start(options_.profile, HeapProfileOptions().interval, kind));
    if (!wait(*length)) return absl::CancelledError("Cancelled.");
    profile = TICKVM_TRY(recording.Peek());
  } else if (options_.allocations) {
    profile = TICKVM_TRY(options_.allocations());
    profile.SetHeapKind(kind);
  } else {
    return absl::UnavailableError("This process keeps no allocation profile; add ?seconds=10.");
  }
  return ExportForClient(profile, ProfileFormat::kPprof, options_.profile);
}

}  // namespace tickvm::serve

absl::StatusOr<tickvm::ServerOptions> tickvm::ParseServerAddress(std::string_view text) {
  ServerOptions options;
  if (text.empty()) return options;
  const serve::HostAndPort parts = serve::SplitAuthority(text);
  if (parts.port && !parts.host.empty()) options.host = parts.host;
  uint32_t port = 0;
  if (!absl::SimpleAtoi(parts.port.value_or(parts.host), &port) || port > UINT16_MAX) {
    return absl::InvalidArgumentError(
        absl::StrCat("\"", std::string(text),
                     "\" is not an address; write [HOST:]PORT with a port up to 65535"));
  }
  options.port = port;
  return options;
}
