#include "profiler/events/event_queue.h"

#include <utility>

#include "profiler/signal/handler.h"

namespace tickvm {
namespace {

constexpr size_t kHurryEvents = 16 * 1024;
constexpr size_t kMaxMarkerWords = 2 * 1024 * 1024;

}  // namespace

EventQueue& EventQueue::Get() {
  static EventQueue* const queue = new EventQueue;
  return *queue;
}

void EventQueue::Close() {
  open_ = false;
  events_ = std::vector<QueuedEvent>();
  marker_words_ = 0;
}

void EventQueue::Post(QueuedEvent event) {
  if (!is_open()) return;
  events_.push_back(std::move(event));
  signal_safe::handler_state.event_count.fetch_add(1);
  if (events_.size() == kHurryEvents) WakeProcessor();
  signal_safe::WakeProcessorIfIdle();
}

void EventQueue::PostMarker(std::unique_ptr<RawMarker> marker) {
  if (!is_open()) return;
  if (marker_words_ > kMaxMarkerWords) marker->sample.words = std::vector<Address>();
  marker_words_ += marker->sample.words.capacity();
  Post(std::move(marker));
  if (marker_words_ > kMaxMarkerWords / 2) WakeProcessor();
}

uint64_t EventQueue::Take(std::vector<QueuedEvent>& events) {
  events.swap(events_);
  marker_words_ = 0;
  return signal_safe::handler_state.event_count.load() - events.size();
}

void WakeProcessor() { sem_post(&signal_safe::handler_state.wake_processor); }

}  // namespace tickvm
