#include "profiler/io/json_scanner.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "absl/strings/str_cat.h"

namespace tickvm::exporter {
namespace {

constexpr std::string_view kJsonSpace = " \t\r\n";
constexpr size_t kScanBlock = 16;

// One bit for each of the first sixteen bytes that may be a quote, a backslash or a bracket.
uint32_t PunctuationBits(std::string_view text) {
  static_assert(std::endian::native == std::endian::little);
  using Block = uint8_t __attribute__((vector_size(kScanBlock)));
  Block block = {};
  if (text.size() >= kScanBlock) {
    std::memcpy(&block, text.data(), kScanBlock);
  } else {
    std::memcpy(&block, text.data(), text.size());
  }
  // The three characters from '[' differ by one bit from the three from '{'.
  const auto found = (block == '"') | ((block | 0x20) - '{' < 3);
  uint64_t halves[2];
  std::memcpy(halves, &found, sizeof halves);
  // The product gathers the low bit of each byte in its top byte.
  const auto gather = [](uint64_t half) {
    return (half & 0x0101010101010101) * 0x0102040810204080 >> 56;
  };
  return gather(halves[0]) | gather(halves[1]) << 8;
}

}  // namespace

void JsonScanner::Skip(size_t bytes) {
  input_.Skip(bytes);
  offset_ += bytes;
}

std::optional<char> JsonScanner::Peek() {
  do {
    const std::string_view text = input_.Peek();
    const auto first = std::find_if(text.begin(), text.end(), [](char c) {
      return c != ' ' && c != '\n' && c != '\r' && c != '\t';
    });
    Skip(first - text.begin());
    if (first != text.end()) return *first;
  } while (input_.Refill());
  return std::nullopt;
}

bool JsonScanner::NextIsArrayOfObjects() {
  if (Peek() != '[') return false;
  do {
    const size_t first = input_.Peek().find_first_not_of(kJsonSpace, 1);
    if (first != std::string_view::npos) return input_.Peek()[first] == '{';
  } while (input_.Refill());
  return false;
}

bool JsonScanner::Take(char c) {
  if (Peek() != c) return false;
  Skip(1);
  return true;
}

absl::Status JsonScanner::Expected(std::string_view what) {
  if (Peek()) {
    return absl::InvalidArgumentError(
        absl::StrCat("bad JSON at byte ", offset_, ": expected ", std::string(what)));
  }
  if (absl::IsOutOfRange(input_.status())) {
    return absl::InvalidArgumentError("one of its JSON values is over the limit of 1 GiB");
  }
  if (!input_.status().ok() && !absl::IsDataLoss(input_.status())) return input_.status();
  return absl::DataLossError(absl::StrCat("bad JSON at byte ", offset_, ": the file ends early"));
}

absl::Status JsonScanner::ForEach(char open, char close,
                                  const std::function<absl::Status()>& visit) {
  if (!Take(open)) return Expected({&open, 1});
  // Tracers that write as they go leave a comma after the last element.
  while (!Take(close)) {
    if (absl::Status status = visit(); !status.ok()) return status;
    if (!Take(',') && Peek() != close) return Expected("a comma");
  }
  return absl::OkStatus();
}

absl::Status JsonScanner::ForEachElement(const std::function<absl::Status()>& visit) {
  return ForEach('[', ']', visit);
}

absl::Status JsonScanner::ForEachMember(
    const std::function<absl::Status(const std::string&)>& visit) {
  return ForEach('{', '}', [&] {
    if (Peek() != '"') return Expected("a name in quotes");
    if (absl::Status status = TakeValue(); !status.ok()) return status;
    const std::string key(value_.substr(1, value_.size() - 2));
    return Take(':') ? visit(key) : Expected("a colon");
  });
}

// A number, true, false or null.
absl::Status JsonScanner::ScanWord() {
  size_t length;
  while ((length = input_.Peek().find_first_of(",]} \t\r\n")) == std::string_view::npos) {
    if (input_.Refill()) continue;
    Skip(input_.Peek().size());
    return Expected("");
  }
  if (length == 0) return Expected("a value");
  value_ = input_.Peek().substr(0, length);
  Skip(length);
  return absl::OkStatus();
}

absl::Status JsonScanner::Scan(bool keep) {
  strings_.clear();
  value_depth_ = 0;
  const char first = Peek().value_or(' ');
  if (first != '{' && first != '[' && first != '"') return ScanWord();

  size_t next = 0;  // In what is unread. It passes the end if that is a backslash.
  size_t string_start = 0;
  uint64_t depth = 0;
  bool in_string = false;
  do {
    const std::string_view text = input_.Peek();
    while (next < text.size()) {
      const size_t block = next;
      next = std::min(block + kScanBlock, text.size());
      for (uint32_t bits = PunctuationBits(text.substr(block)); bits != 0; bits &= bits - 1) {
        const size_t at = block + std::countr_zero(bits);
        const char c = text[at];
        if (c == '"') {
          in_string = !in_string;
          if (in_string) string_start = at + 1;
          if (!in_string && depth == 1 && keep && first == '{')
            strings_.push_back({string_start, at});
        } else if (c == '\\') {
          next = at + 2;
          break;
        } else if (!in_string) {
          if (c == '{' || c == '[') value_depth_ = std::max(value_depth_, ++depth);
          if (c == '}' || c == ']') --depth;
        }
        if (depth == 0 && !in_string) {
          value_ = text.substr(0, keep ? at + 1 : 0);
          Skip(at + 1);
          return absl::OkStatus();
        }
      }
    }
    if (!keep) {
      Skip(text.size());
      next -= text.size();
    }
  } while (input_.Refill());
  Skip(input_.Peek().size());
  return Expected("");
}

std::string_view JsonScanner::StringMember(std::string_view key) const {
  const auto text_between = [&](size_t start, size_t end) {
    return value_.substr(start, end - start);
  };
  for (size_t i = 1; i < strings_.size(); ++i) {
    const auto [name, value] = std::pair(strings_[i - 1], strings_[i]);
    if (text_between(name.start, name.end) != key) continue;
    const std::string_view gap = text_between(name.end + 1, value.start - 1);
    const size_t colon = gap.find_first_not_of(kJsonSpace);
    if (colon != gap.npos && gap[colon] == ':' && gap.find_last_not_of(kJsonSpace) == colon) {
      return text_between(value.start, value.end);
    }
  }
  return "";
}

}  // namespace tickvm::exporter
