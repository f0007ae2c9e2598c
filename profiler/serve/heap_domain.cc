#include "profiler/serve/heap_domain.h"

#include <algorithm>
#include <cstdint>

#include "absl/strings/str_cat.h"
#include "tickvm/status_macros.h"

namespace tickvm::serve {

absl::StatusOr<std::string> HeapDomain::Call(std::string_view method,
                                             const exporter::JsonValue& parameters) {
  const std::string_view name = method.substr(kPrefix.size());
  if (name == "stopSampling" || name == "getSamplingProfile") {
    if (!recording_) return absl::FailedPreconditionError("allocation sampling was not started");
    const Profile profile = TICKVM_TRY(recording_->Peek());
    if (name == "stopSampling") recording_.reset();
    return absl::StrCat(R"({"profile":)",
                        ExportForClient(profile, ProfileFormat::kHeapProfile, settings_), "}");
  }
  if (name == "startSampling") {
    TICKVM_TRY(Start(parameters));
  } else if (name == "disable") {
    recording_.reset();
  } else if (name != "enable") {
    return absl::UnimplementedError(absl::StrCat("'", std::string(method), "' wasn't found"));
  }
  return "{}";
}

absl::Status HeapDomain::Start(const exporter::JsonValue& parameters) {
  using exporter::MemberOf;
  constexpr int64_t kProtocolDefaultInterval = 32 << 10;
  const exporter::JsonValue& given = MemberOf(parameters, "samplingInterval");
  const int64_t interval =
      given.IsNull() ? kProtocolDefaultInterval : exporter::IntegerOf(given).value_or(0);
  const bool keeps_dead = MemberOf(parameters, "includeObjectsCollectedByMajorGC").IsTrue() ||
                          MemberOf(parameters, "includeObjectsCollectedByMinorGC").IsTrue();
  if (recording_) return absl::OkStatus();
  recording_ =
      TICKVM_TRY(HeapRecording::Start(settings_, std::max<int64_t>(interval, 0),
                                      keeps_dead ? HeapKind::kAllocated : HeapKind::kLive));
  return absl::OkStatus();
}

}  // namespace tickvm::serve
