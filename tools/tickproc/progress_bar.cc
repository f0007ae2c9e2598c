#include "tools/tickproc/progress_bar.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/str_format.h"

namespace tickvm {

void ProgressBar::Update(uint64_t done, uint64_t total, Clock::time_point now) {
  constexpr int kWidth = 40;
  if (now < next_drawing_) return;
  next_drawing_ = now + std::chrono::milliseconds(100);
  terminal_ << '\r';
  if (total > 0) {
    const uint64_t percent = std::min(done, total) * 100 / total;
    terminal_ << absl::StrFormat("[%-*s] %3d%%  ", kWidth, std::string(percent * kWidth / 100, '#'),
                                 percent);
  }
  terminal_ << done / 1'000'000 << " MB" << std::flush;
  drawn_ = true;
}

void ProgressBar::Erase() {
  if (std::exchange(drawn_, false)) terminal_ << "\r\x1b[K" << std::flush;
}

}  // namespace tickvm
