#include "profiler/processor/tick_processor.h"

#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "platform/descriptors.h"
#include "platform/threads.h"
#include "platform/timers.h"
#include "profiler/events/code_table.h"
#include "profiler/events/locks.h"
#include "profiler/sampler/signal_handlers.h"
#include "profiler/sampler/thread_registry.h"
#include "profiler/signal/fatal_signal.h"

namespace tickvm {
namespace {

// Keeps a tick log well within 100 ms of the present.
constexpr Nanoseconds kBatchPeriod = std::chrono::milliseconds(60);
// Waking costs as much as many ticks do, so without a log a batch waits for this many.
constexpr int kTicksPerBatch = 60;
constexpr Nanoseconds kLongestBatchPeriod = std::chrono::seconds(1);
// A batch during which one library takes another's place cannot name the frames in either.
constexpr Nanoseconds kBatchPeriodWhileReloading = std::chrono::milliseconds(5);
// How long a new thread that does not register may go unnoticed.
constexpr Nanoseconds kGuestSearchPeriod = std::chrono::milliseconds(20);

// A tick of the CPU timer that stands for more intervals than this shows that the kernel's tick
// seldom finds the thread running.
constexpr int kLateCheapTick = 4;

// How much CPU time without a tick is taken for a loss. Until the end, it may yet turn out to be
// one long system call.
constexpr Nanoseconds kRoutinePatience = std::chrono::seconds(3);
constexpr Nanoseconds kLastPatience = std::chrono::milliseconds(30);

// The first task clock is slow to open. This one takes that delay off the program's threads.
void AllowTaskClocksIfWanted() {
  std::unique_lock lock(profiler_locks.threads);
  if (!ThreadRegistry::Get().AwaitsTaskClocks()) return;
  lock.unlock();
  const std::unique_ptr<platform::TaskClock> first =
      platform::TaskClock::Open(platform::IdOfThisThread(), signal_safe::kTickSignal);
  lock.lock();
  ThreadRegistry::Get().AllowTaskClocks();
}

}  // namespace

absl::StatusOr<std::unique_ptr<TickProcessor>> TickProcessor::Start() {
  auto processor = std::make_unique<TickProcessor>();
  auto thread =
      platform::StartBackgroundThread("tickvm-ticks", [self = processor.get()] { self->Run(); });
  if (!thread.ok()) return thread.status();
  processor->thread_ = *std::move(thread);
  signal_safe::fatal_signal_state.saver_clock =
      platform::CpuClockOf(processor->thread_.native_handle());
  return processor;
}

TickProcessor::~TickProcessor() {
  if (!thread_.joinable()) return;
  stopping_ = true;
  WakeProcessor();
  thread_.join();
  const std::lock_guard lock(profiler_locks.code);
  EventQueue::Get().Close();
}

void TickProcessor::PostStart(
    std::function<void(Nanoseconds, const internal::CodeSnapshot&)> begin) {
  const std::lock_guard lock(profiler_locks.code);
  EventQueue::Get().Open();
  EventQueue::Get().Post([this, begin = std::move(begin), time = signal_safe::ReadClock(),
                          code = CodeTable::Get().Snapshot()] {
    if (!std::exchange(index_is_filled_, true)) {
      code->ForEach([&](const LiveCode& c) { index_.OnCodeCreated(c.range, c.info); });
    }
    begin(time, *code);
  });
}

void TickProcessor::Add(Session& session) {
  PostStart([this, &session](Nanoseconds time, const internal::CodeSnapshot& code) {
    session.Begin(index_, time);
    if (TickLogWriter* const log = session.log()) {
      for (const auto& library : unwinder_.libraries().all()) log->OnLibraryLoaded(library.info);
      code.ForEach([&](const LiveCode& c) { log->OnCodeCreated(c.range, c.info); });
    }
    sessions_.push_back(&session);
    UpdateSharedInterval();
  });
}

void TickProcessor::Add(HeapSession& session) {
  PostStart([this, &session](Nanoseconds time, const internal::CodeSnapshot&) {
    session.Begin(index_, time);
    heap_sessions_.push_back(&session);
  });
}

Profile TickProcessor::Peek(HeapSession& session) {
  Profile profile;
  RunAndWait([&](Nanoseconds now) { profile = session.Peek(now); });
  return profile;
}

absl::StatusOr<Profile> TickProcessor::Remove(HeapSession& session) {
  absl::StatusOr<Profile> profile;
  RunAndWait([&](Nanoseconds now) {
    profile = session.Finish(now);
    std::erase(heap_sessions_, &session);
  });
  return profile;
}

Profile TickProcessor::Peek(Session& session) {
  Profile profile;
  RunAndWait([&](Nanoseconds now) { profile = session.Peek(now); });
  return profile;
}

Session::Outcome TickProcessor::Remove(Session& session) {
  Session::Outcome outcome;
  bool forgets_threads = false;
  RunAndWait([&](Nanoseconds now) {
    outcome = session.Finish(now);
    std::erase(sessions_, &session);
    UpdateSharedInterval();
    forgets_threads = must_forget_threads_ = sessions_.empty() && !heap_sessions_.empty();
  });
  // They are forgotten at the end of that batch, which must come before the next profile starts.
  if (forgets_threads) RunAndWait([](Nanoseconds) {});
  return outcome;
}

void TickProcessor::RunAndWait(absl::FunctionRef<void(Nanoseconds)> task) {
  // Not a std::future, whose atomics a host's ThreadSanitizer cannot see in this library.
  std::mutex mutex;
  std::condition_variable finished;
  bool is_done = false;
  {
    const std::lock_guard lock(profiler_locks.code);
    EventQueue::Get().Post([&, now = signal_safe::ReadClock()] {
      task(now);
      const std::lock_guard done_lock(mutex);
      is_done = true;
      finished.notify_one();
    });
  }
  WakeProcessor();
  std::unique_lock lock(mutex);
  finished.wait(lock, [&] { return is_done; });
}

void TickProcessor::Run() {
  signal_safe::this_thread_is_saver = true;
  signal_safe::FatalSignalState& fatal = signal_safe::fatal_signal_state;
  while (!stopping_) {
    AllowTaskClocksIfWanted();
    const uint64_t saves_requested = fatal.saves_requested;
    const bool must_save = saves_requested > fatal.saves_done;
    if (must_save && fatal.ending) {
      const std::lock_guard lock(profiler_locks.threads);
      ThreadRegistry::Get().PostCpuReadings(CpuReading::Occasion::kLast);
    }
    const bool had_work = ProcessBatch();
    if (must_save) {
      SaveForFatalSignal();
      fatal.saves_done = saves_requested;
    }
    platform::AwaitPost(signal_safe::handler_state.wake_processor, NextBatchTime(had_work));
  }
}

Nanoseconds TickProcessor::NextBatchTime(bool had_work) {
  // Once the flag is set, the next tick or event wakes this thread. One more batch of the usual
  // length takes those that came just before.
  const bool is_idle =
      signal_safe::handler_state.processor_is_idle.exchange(!had_work) && !had_work;
  Nanoseconds deadline = batch_time_ + kLongestBatchPeriod;
  for (Session* session : sessions_) {
    deadline = std::min(deadline, session->next_deadline());
    if (session->options().all_threads)
      deadline = std::min(deadline, batch_time_ + kGuestSearchPeriod);
    if (is_idle) continue;
    const Nanoseconds period =
        session->log() ? kBatchPeriod
                       : std::max(kBatchPeriod, kTicksPerBatch * session->options().interval);
    deadline = std::min(deadline, batch_time_ + period);
  }
  for (HeapSession* session : heap_sessions_) {
    deadline = std::min(deadline, session->next_deadline());
  }
  if (!is_idle && unwinder_.libraries().are_changing()) {
    deadline = std::min(deadline, batch_time_ + kBatchPeriodWhileReloading);
  }
  return deadline;
}

bool TickProcessor::ProcessBatch() {
  uint64_t events_applied = TakeBatch();
  const bool has_work = !ticks_.empty() || !events_.empty();
  RefreshLibraries();
  const auto earlier = [](const PendingTick& a, const PendingTick& b) {
    return std::pair(a.header->events_before, a.header->time) <
           std::pair(b.header->events_before, b.header->time);
  };
  if (!std::ranges::is_sorted(ticks_, earlier)) std::ranges::stable_sort(ticks_, earlier);

  auto tick = ticks_.begin();
  for (const QueuedEvent& event : events_) {
    for (; tick != ticks_.end() && tick->header->events_before <= events_applied; ++tick)
      Apply(*tick);
    std::visit([this](const auto& content) { Apply(content); }, event);
    ++events_applied;
  }
  for (; tick != ticks_.end(); ++tick) Apply(*tick);
  ticks_.clear();
  events_.clear();

  for (Session* session : sessions_) session->EndBatch(batch_time_);
  for (HeapSession* session : heap_sessions_) session->EndBatch(batch_time_);
  ForgetExitedThreads();
  if (std::exchange(must_forget_threads_, false)) ForgetAllThreads();
  return has_work;
}

uint64_t TickProcessor::TakeBatch() {
  const std::lock_guard threads_lock(profiler_locks.threads);
  RenewSignalHandlers();
  ThreadRegistry& registry = ThreadRegistry::Get();
  registry.LookForGuests();
  const bool signals_were_lost = TickSignalWasTaken();
  for (const auto& record : registry.threads()) {
    if (signals_were_lost && record->source) record->source->ResumeAfterLostSignal();
    if (const auto thread = threads_.find(record.get()); thread != threads_.end()) {
      ReviewSourceOf(*record, thread->second);
    }
  }
  if (batch_time_ >= next_cpu_reading_) {
    next_cpu_reading_ = batch_time_ + kRoutinePatience;
    registry.PostCpuReadings(CpuReading::Occasion::kRoutine);
  }

  const std::lock_guard code_lock(profiler_locks.code);
  for (const auto& record : registry.threads()) {
    if (record->armed_at != Nanoseconds::zero()) TakeTicksOf(*record);
  }
  batch_time_ = signal_safe::ReadClock();
  return EventQueue::Get().Take(events_);
}

void TickProcessor::TakeTicksOf(ThreadRecord& record) {
  const auto [entry, is_new] = threads_.try_emplace(&record);
  Thread& thread = entry->second;
  if (is_new) {
    thread.id = record.id;
    thread.is_guest = record.guest != nullptr;
    thread.sampled_since = record.armed_at;
    thread.ledger = CpuLedger(record.cpu_time_when_armed);
  }
  thread.name = record.name;
  thread.entry_points = record.interpreter_entry_points;
  thread.channel = record.channel.get();
  if (record.exited) exited_.push_back(&record);
  if (!thread.channel) return;

  signal_safe::TickBuffer& buffer = thread.channel->handler_side().ticks;
  thread.is_dropping = buffer.is_dropping();
  const std::span<const Address> words = buffer.TakeTicks();
  for (size_t next = 0; next < words.size();) {
    const auto* const header = reinterpret_cast<const signal_safe::TickHeader*>(&words[next]);
    ticks_.push_back({header, &thread});
    next += signal_safe::kTickHeaderWords + header->own_words;
  }
}

void TickProcessor::ReviewSourceOf(ThreadRecord& record, Thread& thread) {
  ThreadRegistry& registry = ThreadRegistry::Get();
  if (!record.source) return;
  if (!registry.plan()->PrefersCpuTimer()) {
    thread.audit.reset();
  } else if (!thread.audit) {
    thread.audit.emplace(platform::KernelTickPeriod());
  }
  const bool suits = thread.audit && thread.audit->allows_cpu_timer();
  const bool verdict_changed = std::exchange(record.suits_cpu_timer, suits) != suits;
  const bool was_silent = record.channel->handler_side().source_was_silent.exchange(false);
  if (verdict_changed || was_silent) registry.ReviewSource(record);
}

void TickProcessor::RefreshLibraries() {
  std::unique_lock lock(profiler_locks.loader);
  const std::vector<SharedLibrary> added = unwinder_.RefreshLibraries();
  lock.unlock();
  for (const SharedLibrary& library : added) {
    ToCodeSinks([&](auto& sink) { sink.OnLibraryLoaded(library); });
  }
}

void TickProcessor::ForgetExitedThreads() {
  for (const ThreadRecord* record : exited_) {
    for (Session* session : sessions_) session->ForgetThread(record->id);
    threads_.erase(record);
    const std::lock_guard lock(profiler_locks.threads);
    ThreadRegistry::Get().Forget(*record);
  }
  exited_.clear();
}

// Allocation profiles can keep this thread running between two CPU profiles. The second must not
// take the time since the first for lost ticks.
void TickProcessor::ForgetAllThreads() {
  threads_.clear();
  const std::lock_guard lock(profiler_locks.threads);
  ThreadRegistry::Get().Reset();
}

void TickProcessor::SaveForFatalSignal() {
  const auto save = [this](auto* session) {
    if (!session->options().save_on_fatal_signal) return;
    const absl::Status status =
        session->Checkpoint(batch_time_, signal_safe::fatal_signal_state.ending);
    // Not through stdio, whose lock the interrupted thread may hold.
    if (!status.ok())
      platform::WriteAll(STDERR_FILENO, absl::StrCat("tickvm: ", status.message(), "\n"));
  };
  std::ranges::for_each(sessions_, save);
  std::ranges::for_each(heap_sessions_, save);
}

template <typename Deliver>
void TickProcessor::ToCodeSinks(Deliver deliver) {
  deliver(index_);
  for (Session* session : sessions_) {
    if (TickLogWriter* const log = session->log()) deliver(*log);
  }
}

void TickProcessor::Apply(const CodeCreation& creation) {
  ToCodeSinks([&](auto& sink) { sink.OnCodeCreated(creation.range, creation.info); });
}

void TickProcessor::Apply(const CodeMove& move) {
  ReleaseSamplesOfVms();
  ToCodeSinks([&](auto& sink) { sink.OnCodeMoved(move.from, move.to); });
}

void TickProcessor::Apply(const CodeDeletion& deletion) {
  ReleaseSamplesOfVms();
  ToCodeSinks([&](auto& sink) { sink.OnCodeDeleted(deletion.start); });
}

void TickProcessor::Apply(const std::unique_ptr<CodeExit>& exit) {
  const std::shared_ptr<const ScriptInfo>& script = exit->function->script;
  const DeoptEvent event{.time = exit->time,
                         .code = exit->code,
                         .inlining = exit->inlining,
                         .url = script ? script->url : std::string_view(),
                         .line = exit->line,
                         .column = exit->column,
                         .reason = exit->reason};
  for (Session* session : sessions_) session->NoteDeopt(exit->vm, event);
}

void TickProcessor::Apply(const std::unique_ptr<RawMarker>& marker) {
  const auto thread = threads_.find(marker->thread);
  if (thread == threads_.end()) return;
  decoder_.Decode(marker->sample.words, sample_);
  const MarkerEvent event{marker->kind,  marker->name, marker->detail, thread->second.id,
                          marker->start, marker->end,  sample_.stack};
  for (Session* session : sessions_) session->Mark(thread->second, marker->sample.vm, event);
}

void TickProcessor::Apply(const std::unique_ptr<RawAllocation>& allocation) {
  decoder_.Decode(allocation->words, sample_);
  for (HeapSession* session : heap_sessions_) session->Observe(*allocation, sample_);
}

void TickProcessor::Apply(const std::vector<AllocationNews>& news) {
  for (HeapSession* session : heap_sessions_) session->Learn(news);
}

void TickProcessor::Apply(const HeapLimitEvent& limit) {
  for (HeapSession* session : heap_sessions_) session->NoteHeapLimit(limit.vm);
}

void TickProcessor::Apply(const ThreadWait& wait) {
  Thread& thread = threads_.at(wait.thread);
  if (wait.sample) {
    thread.wait = std::move(*wait.sample);
    decoder_.Decode(std::exchange(thread.wait.words, {}), thread.wait_sample);
  }
  const Observation observation{.thread = thread,
                                .sample = thread.wait_sample,
                                .state = thread.wait.state,
                                .vm = thread.wait.vm,
                                .time = wait.time,
                                .waited = wait.duration};
  DeliverOrHold(thread, observation, /*asked_interpreter=*/false);
}

void TickProcessor::Apply(const CpuReading& reading) {
  if (sessions_.empty()) return;
  Thread& thread = threads_.at(reading.thread);
  const bool is_last = reading.occasion == CpuReading::Occasion::kLast;
  if (is_last) GiveUpOnReport(thread);
  const Nanoseconds patience = 2 * shared_interval_ + (is_last ? kLastPatience : kRoutinePatience);
  const Nanoseconds missed = thread.ledger.WriteOffSilence(reading.cpu_time, patience);
  const DropReason reason = thread.is_dropping ? DropReason::kBufferFull : DropReason::kMissed;
  const Nanoseconds leftover = is_last ? thread.ledger.TakeHeldBack() : Nanoseconds::zero();
  if (thread.audit && missed != Nanoseconds::zero()) thread.audit->Revoke();
  for (Session* session : sessions_) {
    session->Miss(thread, reason, reading.time, missed, shared_interval_);
    session->ObserveLeftover(thread, reading.time, leftover, shared_interval_);
  }
}

void TickProcessor::Apply(const PendingTick& tick) {
  const signal_safe::TickHeader& header = *tick.header;
  Thread& thread = *tick.thread;
  const signal_safe::SampleWords words = thread.channel->Expand(header);
  if (header.time < thread.sampled_since) return;  // Left over from an earlier profile.

  const CpuLedger::Share share = thread.ledger.Settle(header);
  decoder_.Decode(words, sample_);
  const Observation observation{.thread = thread,
                                .sample = sample_,
                                .state = header.state,
                                .vm = header.vm,
                                .time = header.time,
                                .cpu = share.claimed,
                                .cpu_held_back = thread.ledger.held_back(),
                                .source = header.source};
  const DropReason reason = header.follows_drop ? DropReason::kBufferFull : DropReason::kMissed;
  for (Session* session : sessions_) {
    session->Miss(thread, reason, header.time - share.claimed, share.missed, shared_interval_);
  }
  DeliverOrHold(thread, observation, header.asked_interpreter);
  if (thread.audit) Audit(*thread.audit, header);
}

void TickProcessor::Audit(LockStepAudit& audit, const signal_safe::TickHeader& tick) {
  if (audit.allows_cpu_timer()) {
    return tick.period > kLateCheapTick * shared_interval_ ? audit.Revoke()
                                                           : audit.AddCheapSample();
  }
  if (tick.source == SignalSource::kCpuTimer) return;
  LockStepAudit::CallPath path;
  const std::vector<Address>& stack = sample_.stack;
  for (size_t i = stack.size(); i-- > 0 && path.size() < LockStepAudit::kMaxPathLength;) {
    // Native code goes by its address, roughly, since naming it would need its library's symbols.
    constexpr Address kNativeGrain = 256;
    const auto* const code = index_.space().FindCode(stack[i]);
    path.push_back(code ? AddressOf(code->code.info.function.get())
                        : stack[i] / (i == 0 ? kNativeGrain : 1));
  }
  audit.AddPreciseSample(tick.time, std::move(path));
}

void TickProcessor::UpdateSharedInterval() {
  shared_interval_ = Nanoseconds::max();
  for (const Session* session : sessions_) {
    shared_interval_ = std::min(shared_interval_, session->options().interval);
  }
}

}  // namespace tickvm
