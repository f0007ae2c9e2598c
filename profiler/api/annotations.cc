#include "tickvm/annotations.h"

#include <algorithm>
#include <utility>

#include "profiler/events/capture.h"
#include "profiler/events/code_table.h"
#include "profiler/events/locks.h"
#include "profiler/sampler/thread_registry.h"

namespace tickvm {
namespace {

uint8_t CopyWholeCharacters(std::string_view text, std::span<char> to) {
  size_t size = std::min(text.size(), to.size());
  while (size > 0 && size < text.size() && (text[size] & 0xc0) == 0x80) --size;
  return static_cast<uint8_t>(text.copy(to.data(), size));
}

// Hides the labels of the scopes outside it.
struct LabelBarrier : internal::Scope {
  LabelBarrier() : Scope(Kind::kLabelBarrier) { Publish(); }
};

// A scope must be on the stack, so each label takes a call.
void AddLabelsAround(std::span<const Label> labels, absl::FunctionRef<void()> body) {
  if (labels.empty()) return body();
  const ScopedLabel label(labels.back().key, labels.back().value);
  AddLabelsAround(labels.first(labels.size() - 1), body);
}

std::unique_ptr<RawMarker> BeginMarker(std::string_view name, const MarkerOptions& options) {
  return std::make_unique<RawMarker>(RawMarker{.kind = options.kind,
                                               .name = std::string(name),
                                               .detail = std::string(options.detail),
                                               .start = signal_safe::ReadClock(),
                                               .thread = ThreadRegistry::ThisThread()});
}

// The stack is taken last, so that its addresses hold even if code moved during the marker.
void EndMarker(std::unique_ptr<RawMarker> marker, Nanoseconds end, bool with_stack) {
  marker->end = end;
  marker->sample.vm = internal::this_thread.vm;
  if (with_stack) {
    marker->sample = CaptureThisThread(std::min(signal_safe::handler_state.native_frames.load(),
                                                signal_safe::NativeFrames::kHost));
  }
  const std::lock_guard lock(profiler_locks.code);
  EventQueue::Get().PostMarker(std::move(marker));
}

}  // namespace

FrameName::FrameName(std::string_view name, CodeKind kind) : reserved_(std::make_unique<char>()) {
  auto function = std::make_shared<FunctionInfo>();
  function->name = name;
  const std::lock_guard lock(profiler_locks.code);
  handle_ =
      CodeTable::Get().Add({{address(), address() + 1}, {kind, std::move(function), nullptr}});
}

FrameName::~FrameName() {
  const std::lock_guard lock(profiler_locks.code);
  CodeTable::Get().Remove(handle_);
}

ScopedLabel::ScopedLabel(std::string_view key, std::string_view value) : Scope(Kind::kLabel) {
  key_size_ = CopyWholeCharacters(key, key_);
  value_size_ = CopyWholeCharacters(value, value_);
  Publish();
}

std::vector<Label> CurrentLabels() {
  using internal::Scope;
  std::vector<Label> labels;
  for (const Scope* scope = internal::this_thread.top_scope;
       scope != nullptr && scope->kind() != Scope::Kind::kLabelBarrier; scope = scope->outer()) {
    if (scope->kind() != Scope::Kind::kLabel) continue;
    const auto& label = static_cast<const ScopedLabel&>(*scope);
    if (std::ranges::find(labels, label.key(), &Label::key) == labels.end()) {
      labels.push_back({std::string(label.key()), std::string(label.value())});
    }
  }
  return labels;
}

void WithLabels(std::span<const Label> labels, absl::FunctionRef<void()> body) {
  const LabelBarrier barrier;
  AddLabelsAround(labels, body);
}

void AddMarker(std::string_view name, const MarkerOptions& options) {
  if (!EventQueue::Get().is_timing()) return;
  std::unique_ptr<RawMarker> marker = BeginMarker(name, options);
  const Nanoseconds time = marker->start;
  EndMarker(std::move(marker), time, options.with_stack);
}

void AddMarker(std::string_view name, std::chrono::steady_clock::time_point start,
               std::chrono::steady_clock::time_point end, const MarkerOptions& options) {
  if (!EventQueue::Get().is_open()) return;
  std::unique_ptr<RawMarker> marker = BeginMarker(name, options);
  marker->start = start.time_since_epoch();
  EndMarker(std::move(marker), end.time_since_epoch(), options.with_stack);
}

struct ScopedMarker::Pending {
  std::unique_ptr<RawMarker> marker;
  bool with_stack;
};

ScopedMarker::ScopedMarker(std::string_view name, const MarkerOptions& options) {
  if (!EventQueue::Get().is_timing()) return;
  pending_ = std::make_unique<Pending>(Pending{BeginMarker(name, options), options.with_stack});
}

ScopedMarker::~ScopedMarker() {
  if (pending_)
    EndMarker(std::move(pending_->marker), signal_safe::ReadClock(), pending_->with_stack);
}

void RegisterThread(std::string_view name) {
  ThreadRecord* const record = ThreadRegistry::ThisThread();
  const std::lock_guard lock(profiler_locks.threads);
  if (record) record->name = name;
}

}  // namespace tickvm
