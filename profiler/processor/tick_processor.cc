#include "profiler/processor/tick_processor.h"

#include <unistd.h>

#include <algorithm>
#include <future>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "platform/descriptors.h"
#include "platform/threads.h"
#include "profiler/events/code_table.h"
#include "profiler/events/locks.h"
#include "profiler/sampler/thread_registry.h"
#include "profiler/signal/fatal_signal.h"

namespace tickvm {
namespace {

// Keeps a tick log well within 100 ms of the present.
constexpr Nanoseconds kBatchPeriod = std::chrono::milliseconds(60);

}  // namespace

absl::StatusOr<std::unique_ptr<TickProcessor>> TickProcessor::Start() {
  auto processor = std::make_unique<TickProcessor>();
  auto thread =
      platform::StartBackgroundThread("tickvm-ticks", [self = processor.get()] { self->Run(); });
  if (!thread.ok()) return thread.status();
  processor->thread_ = *std::move(thread);
  clockid_t clock{};
  pthread_getcpuclockid(processor->thread_.native_handle(), &clock);
  signal_safe::fatal_signal_state.saver_clock = clock;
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

void TickProcessor::Add(Session& session) {
  const std::lock_guard lock(profiler_locks.code);
  EventQueue::Get().Open();
  EventQueue::Get().Post(
      [this, &session, time = signal_safe::ReadClock(), code = CodeTable::Get().Snapshot()] {
        if (!std::exchange(index_is_filled_, true)) {
          code->ForEach([&](const LiveCode& c) { index_.OnCodeCreated(c.range, c.info); });
        }
        session.Begin(index_, time);
        if (TickLogWriter* const log = session.log()) {
          for (const auto& library : unwinder_.libraries().all())
            log->OnLibraryLoaded(library.info);
          code->ForEach([&](const LiveCode& c) { log->OnCodeCreated(c.range, c.info); });
        }
        sessions_.push_back(&session);
        UpdateSharedInterval();
      });
  WakeProcessor();
}

Profile TickProcessor::Peek(Session& session) {
  Profile profile;
  RunAndWait([&](Nanoseconds now) { profile = session.Peek(now); });
  return profile;
}

Session::Outcome TickProcessor::Remove(Session& session) {
  Session::Outcome outcome;
  RunAndWait([&](Nanoseconds now) {
    CountOverflows();
    outcome = session.Finish(now);
    std::erase(sessions_, &session);
    UpdateSharedInterval();
  });
  return outcome;
}

void TickProcessor::RunAndWait(absl::FunctionRef<void(Nanoseconds)> task) {
  const auto done = std::make_shared<std::promise<void>>();
  const std::future<void> future = done->get_future();
  {
    const std::lock_guard lock(profiler_locks.code);
    EventQueue::Get().Post([task, done, now = signal_safe::ReadClock()] {
      task(now);
      done->set_value();
    });
  }
  WakeProcessor();
  future.wait();
}

void TickProcessor::Run() {
  // The first task clock is slow to open. This one takes that delay off the program's threads.
  const int first_task_clock = OpenTaskClock(0);
  {
    const std::lock_guard lock(profiler_locks.threads);
    ThreadRegistry::Get().AllowTaskClocks();
  }
  if (first_task_clock >= 0) close(first_task_clock);

  signal_safe::FatalSignalState& fatal = signal_safe::fatal_signal_state;
  while (!stopping_) {
    const uint64_t saves_requested = fatal.saves_requested;
    ProcessBatch();
    if (saves_requested > fatal.saves_done) {
      SaveForFatalSignal();
      fatal.saves_done = saves_requested;
    }
    Nanoseconds deadline = batch_time_ + kBatchPeriod;
    for (const Session* session : sessions_)
      deadline = std::min(deadline, session->next_deadline());
    platform::AwaitPost(signal_safe::handler_state.wake_processor, deadline);
  }
}

void TickProcessor::ProcessBatch() {
  uint64_t events_applied = TakeBatch();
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

  CountOverflows();
  for (Session* session : sessions_) session->EndBatch(batch_time_);
  ForgetExitedThreads();
}

uint64_t TickProcessor::TakeBatch() {
  const std::lock_guard threads_lock(profiler_locks.threads);
  const std::lock_guard code_lock(profiler_locks.code);
  for (const auto& record : ThreadRegistry::Get().threads()) {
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
    thread.sampled_since = record.armed_at;
    thread.ledger = CpuLedger(record.cpu_time_when_armed);
  }
  thread.name = record.name;
  thread.channel = record.channel.get();
  if (record.exited) exited_.push_back(&record);
  if (!thread.channel) return;

  signal_safe::TickBuffer& buffer = thread.channel->handler_side().ticks;
  thread.overflow += buffer.TakeDroppedTime();
  const std::span<const Address> words = buffer.TakeTicks();
  for (size_t next = 0; next < words.size();) {
    const auto* const header = reinterpret_cast<const signal_safe::TickHeader*>(&words[next]);
    ticks_.push_back({header, &thread});
    next += signal_safe::kTickHeaderWords + header->own_words;
  }
}

void TickProcessor::CountOverflows() {
  for (auto& [record, thread] : threads_) {
    const Nanoseconds lost = std::exchange(thread.overflow, {});
    for (Session* session : sessions_)
      session->CountDropped(thread.id, DropReason::kBufferFull, lost);
  }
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

void TickProcessor::SaveForFatalSignal() {
  for (Session* session : sessions_) {
    if (!session->options().save_on_fatal_signal) continue;
    const absl::Status status =
        session->Checkpoint(batch_time_, signal_safe::fatal_signal_state.dying);
    // Not through stdio, whose lock the interrupted thread may hold.
    if (!status.ok())
      platform::WriteAll(STDERR_FILENO, absl::StrCat("tickvm: ", status.message(), "\n"));
  }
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
  ToCodeSinks([&](auto& sink) { sink.OnCodeMoved(move.from, move.to); });
}

void TickProcessor::Apply(const CodeDeletion& deletion) {
  ToCodeSinks([&](auto& sink) { sink.OnCodeDeleted(deletion.start); });
}

void TickProcessor::Apply(const std::unique_ptr<RawMarker>& marker) {
  const auto thread = threads_.find(marker->thread);
  if (thread == threads_.end()) return;
  decoder_.Decode(marker->sample.words, sample_);
  const MarkerEvent event{marker->kind,  marker->name, marker->detail, thread->second.id,
                          marker->start, marker->end,  sample_.stack};
  for (Session* session : sessions_) session->Mark(thread->second, marker->sample.vm, event);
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
  for (Session* session : sessions_) session->Observe(observation, shared_interval_);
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
                                .cpu_held_back = thread.ledger.held_back()};
  for (Session* session : sessions_) {
    if (share.missed != Nanoseconds::zero()) {
      session->CountDropped(thread.id, DropReason::kMissed, share.missed);
    }
    session->Observe(observation, shared_interval_);
  }
}

void TickProcessor::UpdateSharedInterval() {
  shared_interval_ = Nanoseconds::max();
  for (const Session* session : sessions_) {
    shared_interval_ = std::min(shared_interval_, session->options().interval);
  }
}

}  // namespace tickvm
