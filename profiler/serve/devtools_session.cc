#include "profiler/serve/devtools_session.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "profiler/io/json.h"

namespace tickvm::serve {
namespace {

enum class RpcError {
  kParse = -32700,
  kInvalidRequest = -32600,
  kMethodNotFound = -32601,
  kInvalidParams = -32602,
  kServer = -32000,
};

std::string ErrorReply(std::optional<int64_t> id, RpcError code, absl::string_view message) {
  return exporter::JsonObjectText([&](exporter::JsonWriter& json) {
    if (id) json.Field("id", *id);
    json.Object("error", [&] {
      json.Field("code", code);
      json.Field("message", std::string(message));
    });
  });
}

}  // namespace

std::string DevToolsSession::Reply(std::string_view message) {
  using exporter::MemberOf;
  rapidjson::Document request;
  if (const absl::Status status = exporter::ParseJson(message, request); !status.ok()) {
    return ErrorReply(std::nullopt, RpcError::kParse, status.message());
  }
  const std::optional<int64_t> id = exporter::IntegerOf(MemberOf(request, "id"));
  const std::string_view method = exporter::StringOf(MemberOf(request, "method"));
  if (!id || method.empty()) {
    return ErrorReply(id, RpcError::kInvalidRequest, "a message needs an id and a method");
  }
  const exporter::JsonValue& parameters = MemberOf(request, "params");
  const absl::StatusOr<std::string> result =
      method.starts_with(HeapDomain::kPrefix)
          ? heap_.Call(method, parameters)
          : Call(method, exporter::IntegerOf(MemberOf(parameters, "interval")));
  if (result.ok()) return absl::StrCat(R"({"id":)", *id, R"(,"result":)", *result, "}");
  const RpcError code = absl::IsUnimplemented(result.status())     ? RpcError::kMethodNotFound
                        : absl::IsInvalidArgument(result.status()) ? RpcError::kInvalidParams
                                                                   : RpcError::kServer;
  return ErrorReply(id, code, result.status().message());
}

absl::StatusOr<std::string> DevToolsSession::Call(std::string_view method,
                                                  std::optional<int64_t> interval) {
  absl::Status status;
  if (method == "Profiler.enable") {
    enabled_ = true;
  } else if (method == "Profiler.disable") {
    enabled_ = false;
    recording_.reset();
  } else if (method == "Profiler.setSamplingInterval") {
    status = SetInterval(interval);
  } else if (method == "Profiler.start") {
    status = Start();
  } else if (method == "Profiler.stop") {
    return Stop();
  } else {
    status = absl::UnimplementedError(absl::StrCat("'", std::string(method), "' wasn't found"));
  }
  if (!status.ok()) return status;
  return "{}";
}

absl::Status DevToolsSession::SetInterval(std::optional<int64_t> microseconds) {
  if (recording_)
    return absl::FailedPreconditionError("cannot change the interval while recording");
  if (!microseconds || *microseconds <= 0 || *microseconds > std::micro::den) {
    return absl::InvalidArgumentError("interval must be from 1 to 1000000 microseconds");
  }
  settings_.interval =
      std::max<Nanoseconds>(std::chrono::microseconds(*microseconds), ProfileOptions::kMinInterval);
  return absl::OkStatus();
}

absl::Status DevToolsSession::Start() {
  if (!enabled_) return absl::FailedPreconditionError("Profiler is not enabled");
  if (recording_) return absl::OkStatus();
  absl::StatusOr<Recording> recording = Recording::Start(settings_);
  if (!recording.ok()) return recording.status();
  recording_ = *std::move(recording);
  return absl::OkStatus();
}

absl::StatusOr<std::string> DevToolsSession::Stop() {
  if (!recording_) return absl::FailedPreconditionError("no recording is running");
  const absl::StatusOr<std::string> profile =
      std::exchange(recording_, std::nullopt)->Finish(ProfileFormat::kCpuProfile);
  if (!profile.ok()) return profile.status();
  return absl::StrCat(R"({"profile":)", *profile, "}");
}

}  // namespace tickvm::serve
