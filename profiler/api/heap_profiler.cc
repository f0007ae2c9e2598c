#include "tickvm/heap_profiler.h"

#include <unistd.h>

#include <cstdio>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "profiler/api/sampling.h"
#include "profiler/events/locks.h"
#include "tickvm/status_macros.h"

namespace tickvm {

// Guarded by ProfilerLocks::control.
struct HeapProfiler::State {
  // In the child of a fork, the parent's profiles are not running.
  std::map<HeapProfileId, std::shared_ptr<HeapSession>>& Running() {
    if (const pid_t now = getpid(); std::exchange(process, now) != now) running.clear();
    return running;
  }

  absl::StatusOr<std::shared_ptr<HeapSession>> FindSession(HeapProfileId id) {
    if (const auto found = Running().find(id); found != running.end()) return found->second;
    return absl::NotFoundError(
        absl::StrCat("no allocation profile with id ", static_cast<uint64_t>(id), " is running"));
  }

  pid_t process = getpid();
  std::map<HeapProfileId, std::shared_ptr<HeapSession>> running;
};

HeapProfiler::HeapProfiler() : state_(std::make_unique<State>()) {}

HeapProfiler::~HeapProfiler() {
  std::vector<HeapProfileId> ids;
  {
    const std::lock_guard control(profiler_locks.control);
    for (const auto& [id, session] : state_->Running()) ids.push_back(id);
  }
  for (const HeapProfileId id : ids) {
    const absl::Status status = Stop(id).status();
    if (!status.ok()) std::fprintf(stderr, "tickvm: %s\n", std::string(status.message()).c_str());
  }
}

absl::StatusOr<HeapProfileId> HeapProfiler::Start(HeapProfileOptions options) {
  static constinit uint64_t last_id = 0;
  const std::lock_guard control(profiler_locks.control);
  std::shared_ptr<HeapSession> session = TICKVM_TRY(HeapSession::Create(std::move(options)));
  TICKVM_TRY(Sampling::Get().Add(session));
  const auto id = static_cast<HeapProfileId>(++last_id);
  state_->Running()[id] = std::move(session);
  return id;
}

absl::StatusOr<Profile> HeapProfiler::Stop(HeapProfileId id) {
  // Outlives the lock: it waits for its rotation callback, which may call the profiler.
  std::shared_ptr<HeapSession> session;
  const std::lock_guard control(profiler_locks.control);
  session = TICKVM_TRY(state_->FindSession(id));
  state_->running.erase(id);
  return Sampling::Get().Remove(*session);
}

absl::StatusOr<Profile> HeapProfiler::Peek(HeapProfileId id) {
  const std::lock_guard control(profiler_locks.control);
  const std::shared_ptr<HeapSession> session = TICKVM_TRY(state_->FindSession(id));
  return Sampling::Get().Peek(*session);
}

}  // namespace tickvm
