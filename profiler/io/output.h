// Gathers small writes into blocks for a sink, so that no exporter holds its whole file in memory.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

namespace tickvm::exporter {

class Output {
 public:
  using Sink = std::function<void(std::string_view)>;
  using Ch = char;  // With Put and Flush, this makes it a stream for RapidJSON.

  explicit Output(Sink sink) : sink_(std::move(sink)) {}
  ~Output() { Flush(); }

  void Put(char c) {
    if (used_ == kBlockSize) Flush();
    block_[used_++] = c;
  }

  void Write(std::string_view bytes) {
    if (bytes.size() > kBlockSize - used_) Flush();
    if (bytes.size() > kBlockSize) return sink_(bytes);
    std::copy(bytes.begin(), bytes.end(), block_.get() + used_);
    used_ += bytes.size();
  }

  void Flush() { sink_({block_.get(), std::exchange(used_, 0)}); }

 private:
  static constexpr size_t kBlockSize = 64 << 10;

  const Sink sink_;
  const std::unique_ptr<char[]> block_{new char[kBlockSize]};
  size_t used_ = 0;
};

// Makes the contents of a file.
using Producer = std::function<void(Output&)>;

inline std::string ProduceString(const Producer& produce) {
  std::string text;
  Output out([&](std::string_view bytes) { text.append(bytes); });
  produce(out);
  out.Flush();
  return text;
}

}  // namespace tickvm::exporter
