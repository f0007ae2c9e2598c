#include "profiler/session/heap_session.h"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "profiler/export/save.h"
#include "profiler/model/heap_samples.h"
#include "profiler/model/importer.h"
#include "profiler/session/session.h"
#include "profiler/signal/handler.h"
#include "tickvm/status_macros.h"

namespace tickvm {
namespace {

// A new object gets its type from the first collection that sees it.
constexpr char kTypeNotYetKnown[] = "(new)";

absl::Status CheckHeapOptions(const HeapProfileOptions& options) {
  if (options.interval == 0 || options.interval > HeapProfileOptions::kMaxInterval) {
    return absl::InvalidArgumentError(absl::StrCat("the sampling interval is ", options.interval,
                                                   " bytes; it must be from 1 to ",
                                                   HeapProfileOptions::kMaxInterval));
  }
  const Nanoseconds period = options.rotation_period;
  if ((period.count() != 0) != static_cast<bool>(options.on_rotation)) {
    return absl::InvalidArgumentError("rotation_period and on_rotation need each other");
  }
  if (period.count() != 0 &&
      (period < std::chrono::milliseconds(1) || period > std::chrono::hours(24 * 366))) {
    return absl::InvalidArgumentError("rotation_period must be from a millisecond to a year");
  }
  if (options.output_path.empty()) return absl::OkStatus();
  TICKVM_TRY(FormatToSave(ProfileUnit::kBytes, options.output_path, options.save));
  return CheckWritable(options.output_path);
}

// The chance that an allocation holds at least one picked byte.
double ChanceOfSample(uint64_t bytes, uint64_t interval) {
  return -std::expm1(-static_cast<double>(bytes) / static_cast<double>(interval));
}

}  // namespace

absl::StatusOr<std::shared_ptr<HeapSession>> HeapSession::Create(HeapProfileOptions options) {
  TICKVM_TRY(CheckHeapOptions(options));
  auto session = std::make_shared<HeapSession>(std::move(options));
  if (const std::string& path = session->options_.output_path; !path.empty()) {
    session->output_ = TICKVM_TRY(OutputPlace::Claim(path));
    session->output_->ReserveDescriptor();
  }
  if (session->options_.on_rotation) {
    session->rotation_ = TICKVM_TRY(RotationThread::Start(session->options_.on_rotation));
  }
  return session;
}

void HeapSession::Begin(CodeIndex& index, Nanoseconds time) {
  const Nanoseconds ago = signal_safe::ReadClock() - time;
  recorder_.emplace(index, RecorderOptions{options_.title});
  recorder_->OnStart({.time = time,
                      .unix_time = signal_safe::ReadClock(CLOCK_REALTIME) - ago,
                      .process_id = static_cast<uint32_t>(getpid()),
                      .vm_namespace = kVmNamespace,
                      .outer_frames = options_.outer_frames});
  MeasureInBytes(recorder_->info(), {.interval = options_.interval, .kind = options_.kind});
  random_.seed(time.count());
  if (rotation_) next_rotation_ = time + options_.rotation_period;
}

void HeapSession::Observe(const RawAllocation& allocation, const DecodedSample& sample) {
  if (is_frozen_ || !Covers(allocation.vm)) return;
  // The VM samples at the shortest interval of any profile. Keeping only some of its samples gives
  // each allocation the chance that it would have had at ours.
  const double taken = ChanceOfSample(allocation.bytes, allocation.interval);
  const double wanted = std::min(taken, ChanceOfSample(allocation.bytes, options_.interval));
  if (wanted < taken && !std::bernoulli_distribution(wanted / taken)(random_)) return;
  followed_[allocation.id] = {
      .key = {.stack = recorder_->AddStack(sample.stack, sample.walk_end),
              .labels = labels_.AddLabels(sample.labels),
              .type = std::string(allocation.type.empty() ? kTypeNotYetKnown : allocation.type),
              .size = allocation.bytes,
              .is_alive = allocation.is_alive,
              .is_earlier = false},
      .bytes = static_cast<double>(allocation.bytes) / wanted};
}

void HeapSession::Learn(const std::vector<AllocationNews>& news) {
  if (is_frozen_) return;
  for (const AllocationNews& item : news) {
    const auto found = followed_.find(item.id);
    if (found == followed_.end()) continue;
    Key& key = found->second.key;
    if (!item.type.empty()) key.type = item.type;
    key.is_alive = item.is_alive;
    if (item.is_alive) continue;
    AddTo(dead_, found->second);
    followed_.erase(found);
  }
}

void HeapSession::NoteHeapLimit(const ProfiledVm* vm) {
  if (options_.freeze_at_heap_limit && Covers(vm)) is_frozen_ = true;
}

void HeapSession::AddTo(Sums& sums, const Followed& sample) {
  if (sample.key.is_earlier && !sample.key.is_alive) return;
  Sum& sum = sums[sample.key];
  sum.bytes += sample.bytes;
  ++sum.samples;
}

void HeapSession::EndBatch(Nanoseconds time) {
  if (time < next_rotation_) return;
  if (rotation_->IsReady()) Rotate(time);
  const Nanoseconds period = options_.rotation_period;
  next_rotation_ += ((time - next_rotation_) / period + 1) * period;
}

void HeapSession::Rotate(Nanoseconds time) {
  rotation_->Deliver(Peek(time));
  dead_.clear();
  Profile::Info& info = recorder_->info();
  info.unix_start += time - std::exchange(info.start, time);

  // Labels such as a request's id never come again, so only those still in use are kept.
  const ProfileBuilder old_labels = std::exchange(labels_, ProfileBuilder());
  for (auto& [id, sample] : followed_) {
    sample.key.is_earlier = true;
    sample.key.labels = labels_.AddLabels(old_labels.partial()[sample.key.labels]);
  }
}

Profile HeapSession::Peek(Nanoseconds time) {
  Sums sums = dead_;
  for (const auto& [id, sample] : followed_) AddTo(sums, sample);
  std::vector<const Sums::value_type*> rows;
  rows.reserve(sums.size());
  for (const Sums::value_type& row : sums) rows.push_back(&row);
  std::ranges::sort(rows, {}, [](const Sums::value_type* row) { return row->first.fields(); });

  ProfileBuilder builder;
  builder.info() = recorder_->info();
  builder.info().end = time;
  ProfileImporter importer(recorder_->partial(), builder);
  for (const Sums::value_type* row : rows) {
    const auto& [key, sum] = *row;
    std::vector<Label> labels = labels_.partial()[key.labels];
    labels.push_back({std::string(Profile::kObjectTypeLabel), key.type});
    AddHeapSamples(builder,
                   {.stack = importer.Import(key.stack),
                    .labels = builder.AddLabels(std::move(labels)),
                    .object_size = key.size,
                    .is_alive = key.is_alive,
                    .is_earlier = key.is_earlier},
                   std::llround(sum.bytes), sum.samples);
  }
  return std::move(builder).Build();
}

absl::Status HeapSession::Checkpoint(Nanoseconds time, bool ending) {
  // A pipe takes only one profile.
  if (!output_ || has_last_file_ || !(ending || output_->is_replaceable())) return absl::OkStatus();
  has_last_file_ = ending;
  absl::Status status = output_->Save(Peek(time), options_.save);
  output_->ReserveDescriptor();
  return status;
}

absl::StatusOr<Profile> HeapSession::Finish(Nanoseconds time) {
  Profile profile = Peek(time);
  recorder_.reset();  // Its index belongs to the processing thread.
  if (!output_) return profile;
  const absl::Status status =
      has_last_file_ ? absl::OkStatus() : output_->Save(profile, options_.save);
  output_->GiveUp();
  if (!status.ok()) return status;
  return profile;
}

void HeapSession::AbandonInForkedChild() {
  if (output_) output_->Abandon();
}

}  // namespace tickvm
