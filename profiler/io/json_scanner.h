// Steps through the outer levels of a JSON file that may be too large to hold, and cuts out its
// values one at a time. It only matches brackets and quotes, which is several times quicker than
// parsing, so a reader pays for parsing just the values that it wants.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "profiler/io/input_file.h"

namespace tickvm::exporter {

class JsonScanner {
 public:
  explicit JsonScanner(InputFile& input) : input_(input) {}

  // The first character of what comes next, or nothing at the end.
  std::optional<char> Peek();

  bool NextIsArrayOfObjects();

  // These take the object or array that comes next. `visit` must take one value each time. A
  // DataLoss error means that the file ended before the closing bracket.
  absl::Status ForEachMember(const std::function<absl::Status(const std::string& key)>& visit);
  absl::Status ForEachElement(const std::function<absl::Status()>& visit);

  // Takes the next value. Its text is then value(), until the scanner moves on.
  absl::Status TakeValue() { return Scan(/*keep=*/true); }
  // Takes the next value without holding it in memory.
  absl::Status SkipValue() { return Scan(/*keep=*/false); }

  std::string_view value() const { return value_; }
  // How deeply its brackets nest.
  uint64_t value_depth() const { return value_depth_; }
  uint64_t value_offset() const { return offset_ - value_.size(); }

  // If value() is an object whose member `key` is a string: that string, with any escapes.
  std::string_view StringMember(std::string_view key) const;

  // Passes over bytes that the caller has read from the input itself.
  void Skip(size_t bytes);

  // An error that gives the present place.
  absl::Status Expected(std::string_view what);

 private:
  // One of the outermost strings of value(), without its quotes.
  struct Span {
    size_t start;
    size_t end;
  };

  bool Take(char c);
  absl::Status Scan(bool keep);
  absl::Status ScanWord();
  absl::Status ForEach(char open, char close, const std::function<absl::Status()>& visit);

  InputFile& input_;
  uint64_t offset_ = 0;
  std::string_view value_;
  uint64_t value_depth_ = 0;
  std::vector<Span> strings_;
};

}  // namespace tickvm::exporter
