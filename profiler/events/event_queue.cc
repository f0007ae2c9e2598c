#include "profiler/events/event_queue.h"

#include <utility>

#include "profiler/signal/handler.h"

namespace tickvm {
namespace {

constexpr size_t kHurryEvents = 16 * 1024;
// What is still queued at a profile's end makes the program wait, and a long queue takes fresh
// pages.
constexpr size_t kHurryAllocations = 256;
constexpr size_t kMaxStackWords = 2 * 1024 * 1024;

}  // namespace

EventQueue& EventQueue::Get() {
  static EventQueue* const queue = new EventQueue;
  return *queue;
}

void EventQueue::Close() {
  open_ = false;
  timing_ = false;
  events_ = std::vector<QueuedEvent>();
  stack_words_ = 0;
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
  if (IsFullOfStacks()) marker->sample.words = std::vector<Address>();
  CountStack(marker->sample.words);
  Post(std::move(marker));
}

void EventQueue::PostAllocation(std::unique_ptr<RawAllocation> allocation) {
  if (!is_open()) return;
  CountStack(allocation->words);
  Post(std::move(allocation));
  if (++allocation_count_ % kHurryAllocations == 0) WakeProcessor();
}

bool EventQueue::IsFullOfStacks() const { return stack_words_ > kMaxStackWords; }

void EventQueue::CountStack(const std::vector<Address>& words) {
  const size_t before = std::exchange(stack_words_, stack_words_ + words.capacity());
  if (before <= kMaxStackWords / 2 && stack_words_ > kMaxStackWords / 2) WakeProcessor();
}

uint64_t EventQueue::Take(std::vector<QueuedEvent>& events) {
  events.swap(events_);
  stack_words_ = 0;
  return signal_safe::handler_state.event_count.load() - events.size();
}

void WakeProcessor() { sem_post(&signal_safe::handler_state.wake_processor); }

}  // namespace tickvm
