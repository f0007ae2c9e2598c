// Shows on a terminal how much of a file has been read, once that has taken over a second.

#pragma once

#include <chrono>
#include <cstdint>
#include <ostream>

namespace tickvm {

class ProgressBar {
 public:
  using Clock = std::chrono::steady_clock;

  ProgressBar(std::ostream& terminal, Clock::time_point start)
      : terminal_(terminal), next_drawing_(start + std::chrono::seconds(1)) {}

  // A `total` of 0 means that the size is not known.
  void Update(uint64_t done, uint64_t total, Clock::time_point now);

  // Frees the line for other output.
  void Erase();

 private:
  std::ostream& terminal_;
  Clock::time_point next_drawing_;
  bool drawn_ = false;
};

}  // namespace tickvm
