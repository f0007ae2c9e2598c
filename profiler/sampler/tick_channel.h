// Owns the memory through which one thread's ticks reach the processing thread, and reads them.

#pragma once

#include <memory>
#include <vector>

#include "platform/memory.h"
#include "profiler/signal/handler.h"

namespace tickvm {

class TickChannel {
 public:
  // Has room for the deepest sample of `stack`. Null if there is no address space for that.
  static std::unique_ptr<TickChannel> Create(AddressRange stack);

  TickChannel(const TickChannel&) = delete;
  TickChannel& operator=(const TickChannel&) = delete;

  signal_safe::SampledThread& handler_side() { return thread_; }

  // The whole sample of a tick from TickBuffer::TakeTicks, valid until the next call. Every tick
  // must pass through here, in order.
  signal_safe::SampleWords Expand(const signal_safe::TickHeader& tick);

 private:
  TickChannel(AddressRange stack, platform::MappedMemory memory);

  const platform::MappedMemory memory_;
  signal_safe::SampledThread thread_;
  std::vector<Address> latest_;  // The latest sample is at its end.
};

}  // namespace tickvm
