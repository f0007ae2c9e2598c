#include "profiler/session/session.h"

#include <unistd.h>

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "profiler/export/save.h"
#include "profiler/signal/handler.h"
#include "tickvm/status_macros.h"

namespace tickvm {
namespace {

constexpr Nanoseconds kLongestInterval = std::chrono::hours(1);
constexpr Nanoseconds kLongestPeriod = std::chrono::hours(24 * 366);
// A bounded profile holds this many parts and one more.
constexpr int kPartsKept = 4;
// One observation yields no more ticks than this, as after the process was stopped for a day.
constexpr int64_t kMaxTicksAtOnce = 100'000;

// Frames for time that has no stack.
constexpr char kFellBehind[] = "(not sampled: the profiler fell behind)";
constexpr char kNoSignal[] = "(not sampled: no signal arrived)";
constexpr char kLeftover[] = "(not sampled: between ticks)";
constexpr char kHostCode[] = "(host)";

absl::Status CheckDuration(const char* what, Nanoseconds value, Nanoseconds least,
                           Nanoseconds most) {
  if (value >= least && value <= most) return absl::OkStatus();
  const auto text = [](Nanoseconds time) { return absl::FormatDuration(absl::FromChrono(time)); };
  return absl::InvalidArgumentError(absl::StrCat(what, " is ", text(value), "; it must be from ",
                                                 text(least), " to ", text(most)));
}

absl::Status CheckOptions(const ProfileOptions& options) {
  absl::Status status = CheckDuration("the sampling interval", options.interval,
                                      ProfileOptions::kMinInterval, kLongestInterval);
  for (const auto& [what, value] : {std::pair("keep_last", options.keep_last),
                                    std::pair("rotation_period", options.rotation_period)}) {
    if (value.count() != 0)
      status.Update(CheckDuration(what, value, options.interval, kLongestPeriod));
  }
  if ((options.rotation_period.count() != 0) != static_cast<bool>(options.on_rotation)) {
    status.Update(absl::InvalidArgumentError("rotation_period and on_rotation need each other"));
  }
  if (options.all_threads && options.clock == SampleClock::kWall) {
    status.Update(
        absl::InvalidArgumentError("all_threads needs the CPU clock: only a thread that has "
                                   "registered can be sampled while it waits"));
  }
  if (options.max_depth == 1) {
    status.Update(
        absl::InvalidArgumentError("max_depth is 1; both ends of a stack need at least 2"));
  }
  if (!status.ok() || options.output_path.empty()) return status;
  TICKVM_TRY(FormatToSave(ProfileUnit::kTime, options.output_path, options.save));
  return CheckWritable(options.output_path);
}

Profile JoinParts(const std::deque<Profile>& parts) {
  ProfileBuilder builder;
  Profile::Info& info = builder.info() = parts.front().info();
  info.end = parts.back().info().end;
  info.dropped_ticks = info.unresolved_ticks = 0;
  info.unseen_cpu_time = {};
  for (const Profile& part : parts) {
    info.unseen_cpu_time += part.info().unseen_cpu_time;
    builder.AddProfile(part);
    info.dropped_ticks += part.info().dropped_ticks;
    info.sources.insert(part.info().sources.begin(), part.info().sources.end());
    info.unresolved_ticks += part.info().unresolved_ticks;
  }
  return std::move(builder).Build();
}

}  // namespace

absl::StatusOr<std::shared_ptr<Session>> Session::Create(ProfileOptions options) {
  if (absl::Status status = CheckOptions(options); !status.ok()) return status;
  auto session = std::make_shared<Session>(std::move(options));
  if (const std::string& path = session->options_.output_path; !path.empty()) {
    session->output_ = TICKVM_TRY(OutputPlace::Claim(path));
    session->output_->ReserveDescriptor();
  }
  if (const std::string& path = session->options_.log_path; !path.empty()) {
    session->log_place_ = TICKVM_TRY(OutputPlace::Claim(path));
    auto log = TickLogWriter::Create(path);
    if (!log.ok()) return log.status();
    session->log_ = *std::move(log);
  }
  if (session->options_.on_rotation) {
    auto rotation = RotationThread::Start(session->options_.on_rotation);
    if (!rotation.ok()) return rotation.status();
    session->rotation_ = *std::move(rotation);
  }
  session->cpu_time_seen_ = signal_safe::ReadClock(CLOCK_PROCESS_CPUTIME_ID);
  return session;
}

template <typename Deliver>
void Session::ToSinks(Deliver deliver) {
  if (options_.keep_samples) deliver(*recorder_);
  if (log_) deliver(*log_);
}

void Session::Begin(CodeIndex& index, Nanoseconds time) {
  index_ = &index;
  began_ = time;
  processing_time_ = signal_safe::ReadClock(CLOCK_THREAD_CPUTIME_ID);
  const Nanoseconds ago = signal_safe::ReadClock() - time;
  start_ = {.time = time,
            .unix_time = signal_safe::ReadClock(CLOCK_REALTIME) - ago,
            .interval = options_.interval,
            .wall_clock = options_.clock == SampleClock::kWall,
            .process_id = static_cast<uint32_t>(getpid()),
            .vm_namespace = kVmNamespace,
            .outer_frames = options_.outer_frames};
  if (log_) log_->OnStart(start_);
  if (rotation_) next_rotation_ = time + options_.rotation_period;
  BeginPart(time);
}

void Session::Observe(const Observation& observation, Nanoseconds shared_interval) {
  const Nanoseconds interval = options_.interval;
  if (observation.time < began_ || (observation.waited && !start_.wall_clock)) return;
  if (!Wants(observation.thread)) return;
  ThreadAccount& account = AccountOf(observation.thread);
  const Nanoseconds used = std::min(observation.cpu, observation.time - began_);
  account.cpu += used;
  cpu_time_seen_ += used;

  int64_t count = 0;
  Nanoseconds cpu = account.cpu;
  if (start_.wall_clock) {
    // A wait stands for the time since the last look, and a running thread for all the rest.
    Nanoseconds due = observation.time - account.wall_covered;
    if (observation.waited) {
      account.waited = std::min(account.waited + *observation.waited, due + interval);
      due = account.waited;
    } else {
      due -= observation.cpu_held_back + account.waited;
    }
    count = std::max<int64_t>((due + interval / 2) / interval, 0);
    account.wall_covered += count * interval;
    if (observation.waited) account.waited -= count * interval;
  } else {
    count = (cpu + shared_interval / 2) / interval;
    // At the shared interval a tick takes all the time, so that jitter neither drops nor doubles
    // it.
    if (interval > shared_interval) cpu = count * interval;
  }
  if (count == 0) return;
  account.cpu -= cpu;
  if (options_.only_vm && options_.only_vm != observation.vm) return;
  if (count > kMaxTicksAtOnce) {
    return CountDropped(observation.thread.id, DropReason::kMissed, count * interval);
  }
  if (observation.source && announced_sources_.insert(*observation.source).second) {
    recorder_->OnSignalSource(*observation.source);
    if (log_) log_->OnSignalSource(*observation.source);
  }
  EmitTicks(observation, account, count, cpu);
}

void Session::EmitTicks(const Observation& observation, ThreadAccount& account, int64_t count,
                        Nanoseconds cpu) {
  Tick tick{.cpu_delta = cpu / count,
            .thread = observation.thread.id,
            .state = observation.state,
            .walk_end = observation.sample.walk_end,
            .stack = LimitDepth(observation.sample.stack),
            .labels = observation.sample.labels};
  if (tick.stack.data() == limited_stack_.data() && !tick.stack.empty() &&
      tick.walk_end == WalkEnd::kComplete) {
    tick.walk_end = WalkEnd::kTooDeep;
  }
  Address host_code = 0;
  if (tick.stack.empty() && (tick.state == VmState::kExternal || tick.state == VmState::kIdle) &&
      observation.source == SignalSource::kPosixThread) {
    host_code = NoteFrame(kHostCode);
    tick.stack = {&host_code, 1};
  }
  // The ticks lead up to the observation, an interval apart if the one before leaves room.
  const Nanoseconds earliest = std::max(account.last_tick, start_.time);
  account.last_tick = std::max(observation.time, earliest);
  const Nanoseconds step = std::min(options_.interval, (account.last_tick - earliest) / count);
  while (count-- > 0) {
    tick.time = account.last_tick - count * step;
    ToSinks([&](auto& sink) { sink.OnTick(tick); });
  }
}

void Session::Mark(const ObservedThread& thread, const ProfiledVm* vm, MarkerEvent marker) {
  if (marker.start < began_ || (options_.only_vm && options_.only_vm != vm)) return;
  AccountOf(thread);
  marker.stack = LimitDepth(marker.stack);
  ToSinks([&](auto& sink) { sink.OnMarker(marker); });
}

void Session::NoteDeopt(const ProfiledVm* vm, const DeoptEvent& deopt) {
  if (deopt.time < began_ || (options_.only_vm && options_.only_vm != vm)) return;
  ToSinks([&](auto& sink) { sink.OnDeopt(deopt); });
}

void Session::Miss(const ObservedThread& thread, DropReason reason, Nanoseconds time,
                   Nanoseconds span, Nanoseconds shared_interval) {
  span = std::min(span, time - began_);
  if (span < options_.interval / 2 || !Wants(thread)) return;
  CountDropped(thread.id, reason, span);
  span = std::min(span, options_.interval * (kMaxTicksAtOnce - 1));
  DecodedSample sample;
  sample.stack = {NoteFrame(reason == DropReason::kBufferFull ? kFellBehind : kNoSignal)};
  Observe({thread, sample, VmState::kOther, /*vm=*/nullptr, time, span}, shared_interval);
}

void Session::ObserveLeftover(const ObservedThread& thread, Nanoseconds time, Nanoseconds span,
                              Nanoseconds shared_interval) {
  if (span < options_.interval) return;
  DecodedSample sample;
  sample.stack = {NoteFrame(kLeftover)};
  Observe({thread, sample, VmState::kOther, /*vm=*/nullptr, time, span}, shared_interval);
}

// The name's own bytes are the address that stands for it.
Address Session::NoteFrame(const char* name) {
  const AddressRange range{AddressOf(name), AddressOf(name) + 1};
  if (announced_notes_.insert(range.start).second) {
    auto function = std::make_shared<FunctionInfo>();
    function->name = name;
    const CodeInfo info{CodeKind::kHostPhase, std::move(function), nullptr};
    index_->OnCodeCreated(range, info);
    if (log_) log_->OnCodeCreated(range, info);
  }
  return range.start;
}

void Session::CountDropped(ThreadId thread, DropReason reason, Nanoseconds span) {
  const uint64_t count = (span + options_.interval / 2) / options_.interval;
  if (count == 0) return;
  recorder_->OnTicksDropped(thread, reason, count);
  if (log_) log_->OnTicksDropped(thread, reason, count);
}

Session::ThreadAccount& Session::AccountOf(const ObservedThread& thread) {
  const auto [entry, is_new] = threads_.try_emplace(thread.id);
  ThreadAccount& account = entry->second;
  if (is_new) account.wall_covered = std::max(began_, thread.sampled_since);
  if (account.announced_name != thread.name) {
    account.announced_name = thread.name;
    ToSinks([&](auto& sink) { sink.OnThread(thread.id, thread.name); });
  }
  return account;
}

RawStack Session::LimitDepth(RawStack stack) {
  const size_t limit = options_.max_depth;
  if (limit == 0 || stack.size() <= limit) return stack;
  limited_stack_.assign(stack.begin(), stack.begin() + (limit - limit / 2));
  limited_stack_.push_back(kOmittedFrames);
  limited_stack_.insert(limited_stack_.end(), stack.end() - limit / 2, stack.end());
  return limited_stack_;
}

void Session::EndBatch(Nanoseconds time) {
  if (log_) log_->Flush();
  if (time >= next_rotation_) {
    if (rotation_->IsReady()) rotation_->Deliver(TakeParts(time));
    const Nanoseconds period = options_.rotation_period;
    next_rotation_ += ((time - next_rotation_) / period + 1) * period;
  }
  if (time >= next_cut_) CutPart(time);
}

void Session::BeginPart(Nanoseconds time) {
  start_.unix_time += time - std::exchange(start_.time, time);
  recorder_.emplace(*index_, RecorderOptions{.title = options_.title,
                                             .vm_frames = options_.vm_frames,
                                             .native_lines = options_.native_lines});
  recorder_->OnStart(start_);
  for (auto& [id, account] : threads_) account.announced_name.reset();
  announced_sources_.clear();
  if (options_.keep_last.count() != 0) next_cut_ = time + options_.keep_last / kPartsKept;
}

// The processing thread's own time is not the program's, and is left out.
Nanoseconds Session::TakeUnseenCpuTime() {
  const Nanoseconds processing_time = signal_safe::ReadClock(CLOCK_THREAD_CPUTIME_ID);
  cpu_time_seen_ += processing_time - std::exchange(processing_time_, processing_time);
  const Nanoseconds unseen = std::max(
      signal_safe::ReadClock(CLOCK_PROCESS_CPUTIME_ID) - cpu_time_seen_, Nanoseconds::zero());
  cpu_time_seen_ += unseen;
  return unseen;
}

void Session::CutPart(Nanoseconds time) {
  recorder_->OnEnd(time);
  recorder_->info().unseen_cpu_time = TakeUnseenCpuTime();
  parts_.push_back(recorder_->Take());
  BeginPart(parts_.back().info().end);
  if (options_.keep_last.count() == 0) return;
  while (parts_.front().info().end < time - options_.keep_last) parts_.pop_front();
}

Profile Session::TakeParts(Nanoseconds time) {
  CutPart(time);
  Profile profile = parts_.size() == 1 ? std::move(parts_.front()) : JoinParts(parts_);
  parts_.clear();
  const Profile::Info& info = profile.info();
  if (options_.keep_last.count() == 0 || info.end - info.start <= options_.keep_last)
    return profile;
  return profile.Between(info.end - options_.keep_last, info.end);
}

Profile Session::Peek(Nanoseconds time) { return parts_.emplace_back(TakeParts(time)); }

absl::Status Session::Checkpoint(Nanoseconds time, bool ending) {
  if (has_last_files_) return absl::OkStatus();
  if (log_ && ending) log_->OnEnd(time);
  absl::Status status = WriteFiles(parts_.emplace_back(TakeParts(time)), ending);
  has_last_files_ = ending;
  if (output_) output_->ReserveDescriptor();
  return status;
}

Session::Outcome Session::Finish(Nanoseconds time) {
  if (log_) log_->OnEnd(time);
  Outcome outcome{TakeParts(time), {}};
  outcome.files = WriteFiles(outcome.profile, /*is_last=*/true);
  recorder_.reset();  // Its index belongs to the processing thread.
  if (output_) output_->GiveUp();
  if (log_place_) log_place_->GiveUp();
  return outcome;
}

void Session::AbandonInForkedChild() {
  if (output_) output_->Abandon();
  if (log_place_) log_place_->Abandon();
  if (log_) log_->Abandon();
}

absl::Status Session::WriteFiles(const Profile& profile, bool is_last) {
  absl::Status status;
  if (log_) log_->Flush();
  // A pipe takes only one profile.
  if (output_ && (output_->is_replaceable() || (is_last && !has_last_files_))) {
    status = output_->Save(profile, options_.save);
  }
  if (log_) status.Update(log_->status());
  return status;
}

}  // namespace tickvm
