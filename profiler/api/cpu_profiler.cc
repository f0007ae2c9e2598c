#include "tickvm/cpu_profiler.h"

#include <unistd.h>

#include <cstdio>
#include <map>
#include <utility>

#include "absl/strings/str_cat.h"
#include "profiler/api/sampling.h"
#include "profiler/events/locks.h"
#include "profiler/sampler/thread_registry.h"

namespace tickvm {

// Guarded by ProfilerLocks::profiles. `running` changes only under ProfilerLocks::control too.
struct CpuProfiler::State {
  // In the child of a fork, the parent's profiles are not running.
  std::map<ProfileId, std::shared_ptr<Session>>& Running() {
    if (const pid_t now = getpid(); std::exchange(process, now) != now) running.clear();
    return running;
  }

  absl::StatusOr<std::shared_ptr<Session>> FindSession(ProfileId id) {
    const std::lock_guard lock(profiler_locks.profiles);
    if (const auto found = Running().find(id); found != running.end()) return found->second;
    return absl::NotFoundError(
        absl::StrCat("no profile with id ", static_cast<uint64_t>(id), " is running"));
  }

  pid_t process = getpid();
  std::map<ProfileId, std::shared_ptr<Session>> running;
  std::map<ProfileId, std::shared_ptr<const Profile>> finished;
};

CpuProfiler::CpuProfiler() : state_(std::make_unique<State>()) {}

CpuProfiler::~CpuProfiler() {
  while (const std::optional<ProfileId> id = FindRunning()) {
    const absl::Status status = Stop(*id).status();
    if (!status.ok()) std::fprintf(stderr, "tickvm: %s\n", std::string(status.message()).c_str());
  }
}

absl::StatusOr<ProfileId> CpuProfiler::Start(ProfileOptions options) {
  static constinit uint64_t last_id = 0;
  ThreadRegistry::ThisThread();
  const std::lock_guard control(profiler_locks.control);
  if (!options.title.empty()) {
    if (const std::optional<ProfileId> id = FindRunning(options.title)) return *id;
  }
  absl::StatusOr<std::shared_ptr<Session>> session = Session::Create(std::move(options));
  if (!session.ok()) return session.status();
  if (absl::Status status = Sampling::Get().Add(*session); !status.ok()) return status;

  const auto id = static_cast<ProfileId>(++last_id);
  const std::lock_guard lock(profiler_locks.profiles);
  state_->Running()[id] = *std::move(session);
  return id;
}

absl::StatusOr<std::shared_ptr<const Profile>> CpuProfiler::Stop(ProfileId id) {
  // Outlives the locks: it waits for its rotation callback, which may call the profiler.
  absl::StatusOr<std::shared_ptr<Session>> session;
  const std::lock_guard control(profiler_locks.control);
  session = state_->FindSession(id);
  if (!session.ok()) return session.status();
  Session::Outcome outcome = Sampling::Get().Remove(**session);

  const auto profile = std::make_shared<const Profile>(std::move(outcome.profile));
  const std::lock_guard lock(profiler_locks.profiles);
  state_->running.erase(id);
  state_->finished[id] = profile;
  if (!outcome.files.ok()) return outcome.files;
  return profile;
}

absl::StatusOr<Profile> CpuProfiler::Peek(ProfileId id) {
  const std::lock_guard control(profiler_locks.control);
  const absl::StatusOr<std::shared_ptr<Session>> session = state_->FindSession(id);
  if (!session.ok()) return session.status();
  return Sampling::Get().Peek(**session);
}

std::optional<ProfileId> CpuProfiler::FindRunning(std::string_view title) const {
  const std::lock_guard lock(profiler_locks.profiles);
  std::optional<ProfileId> latest;
  for (const auto& [id, session] : state_->Running()) {
    if (title.empty() || session->options().title == title) latest = id;
  }
  return latest;
}

std::vector<ProfileId> CpuProfiler::Finished() const {
  const std::lock_guard lock(profiler_locks.profiles);
  std::vector<ProfileId> ids;
  for (const auto& [id, profile] : state_->finished) ids.push_back(id);
  return ids;
}

std::shared_ptr<const Profile> CpuProfiler::Find(ProfileId id) const {
  const std::lock_guard lock(profiler_locks.profiles);
  const auto found = state_->finished.find(id);
  return found == state_->finished.end() ? nullptr : found->second;
}

bool CpuProfiler::Delete(ProfileId id) {
  const std::lock_guard lock(profiler_locks.profiles);
  return state_->finished.erase(id) != 0;
}

}  // namespace tickvm
