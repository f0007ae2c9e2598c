// Gathers each different stack that a Stepper walks, without allocating while it steps.

#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/hash/hash.h"
#include "absl/types/span.h"

namespace tickvm::js {

class SeenStacks {
 public:
  struct Frame {
    uint32_t code;  // Which piece, among those that the Stepper knows.
    uint32_t offset;

    template <typename H>
    friend H AbslHashValue(H hash, const Frame& frame) {
      return H::combine(std::move(hash), frame.code, frame.offset);
    }
  };

  SeenStacks() {
    frames_.reserve(kMostStacks * 16);
    ends_.reserve(kMostStacks);
  }

  void Add(std::span<const Frame> stack) {
    const size_t hash = absl::Hash<absl::Span<const Frame>>()({stack.data(), stack.size()}) | 1;
    size_t index = hash / 2 % hashes_.size();
    while (hashes_[index] != 0 && hashes_[index] != hash) index = (index + 1) % hashes_.size();
    if (hashes_[index] == hash) return;
    if (ends_.size() == kMostStacks || frames_.capacity() - frames_.size() < stack.size()) {
      is_full_ = true;
      return;
    }
    hashes_[index] = hash;
    frames_.insert(frames_.end(), stack.begin(), stack.end());
    ends_.push_back(frames_.size());
  }

  bool is_full() const { return is_full_; }

  void ForEach(absl::FunctionRef<void(std::span<const Frame>)> visit) const {
    size_t start = 0;
    for (const size_t end : ends_) {
      visit(std::span(frames_).subspan(start, end - start));
      start = end;
    }
  }

 private:
  static constexpr size_t kMostStacks = 1 << 16;

  std::vector<size_t> hashes_ = std::vector<size_t>(2 * kMostStacks);
  std::vector<Frame> frames_;
  std::vector<size_t> ends_;
  bool is_full_ = false;
};

}  // namespace tickvm::js
