#include "log/snapshot/number_rows.h"

#include <bit>
#include <charconv>
#include <cstring>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "tickvm/status_macros.h"

namespace tickvm::snapshot {
namespace {

constexpr size_t kNumbersInBatch = 4096;
// Few enough that the number cannot overflow.
constexpr ptrdiff_t kMaxQuickDigits = 16;

// Reads the digits at `at`, the first eight as one word. Returns where they end.
const char* ReadDigits(const char* at, uint64_t& number) {
  static_assert(std::endian::native == std::endian::little);
  constexpr uint64_t kEachByte = 0x0101'0101'0101'0101;
  uint64_t word;
  std::memcpy(&word, at, sizeof word);
  word ^= kEachByte * '0';
  // The top bit of each byte that is over 9.
  const uint64_t others = ((word + kEachByte * (0x80 - 10)) | word) & kEachByte * 0x80;
  const int count = std::countr_zero(others) / 8;
  if (count == 0) return at;
  // Zeros come in at the front. Then neighbours are joined: in twos, in fours, and all eight.
  word <<= 64 - 8 * count;
  word = (word * 10 + (word >> 8)) & 0x00FF'00FF'00FF'00FF;
  word = (word * 100 + (word >> 16)) & 0x0000'FFFF'0000'FFFF;
  number = (word * 10'000 + (word >> 32)) & 0xFFFF'FFFF;
  const char* end = at + count;
  if (count < 8) return end;
  while (end - at < kMaxQuickDigits && *end >= '0' && *end <= '9')
    number = number * 10 + (*end++ - '0');
  return end;
}

// Reads numbers as engines write them, each up to its comma, until `numbers` is full or anything
// else comes. Removes what it has filled from `numbers`, and returns how many bytes it has read.
size_t ReadPlainNumbers(std::string_view text, std::span<uint64_t>& numbers) {
  constexpr ptrdiff_t kMostBytes = kMaxQuickDigits + 2;
  const char* at = text.data();
  const char* const text_end = at + text.size();
  size_t count = 0;
  for (const std::span<uint64_t> room = numbers; count < room.size() && text_end - at >= kMostBytes;
       ++count) {
    const char* end = ReadDigits(at, room[count]);
    if (end == at) break;
    if (*end != ',') [[unlikely]] {
      if (*end++ != '\n' || *end != ',') break;
    }
    at = end + 1;
  }
  numbers = numbers.subspan(count);
  return at - text.data();
}

absl::StatusOr<uint64_t> ReadAnyNumber(exporter::JsonScanner& scanner) {
  const char first = scanner.Peek().value_or(' ');
  if (first != '-' && (first < '0' || first > '9')) return scanner.Expected("a whole number");
  TICKVM_TRY(scanner.TakeValue());
  const char* const end = scanner.value().data() + scanner.value().size();
  int64_t number = 0;
  const auto [stop, error] = std::from_chars(scanner.value().data(), end, number);
  if (error != std::errc() || stop != end || number < INT32_MIN) {
    return absl::InvalidArgumentError(
        absl::StrCat("bad number at byte ", scanner.value_offset(), ": expected a count or index"));
  }
  // Some versions of V8 print numbers of 32 bits as if they had a sign.
  return number < 0 ? uint64_t{static_cast<uint32_t>(number)} : static_cast<uint64_t>(number);
}

}  // namespace

absl::Status ReadNumberRows(InputFile& input, exporter::JsonScanner& scanner, size_t width,
                            const std::function<absl::Status(std::span<const uint64_t>)>& take) {
  if (scanner.Peek() != '[') return scanner.Expected("[");
  scanner.Skip(1);
  std::vector<uint64_t> batch((kNumbersInBatch / width + 1) * width);
  std::span<uint64_t> room = batch;
  for (bool is_done = scanner.Peek() == ']'; !is_done;) {
    scanner.Skip(ReadPlainNumbers(input.Peek(), room));
    if (!room.empty()) {
      room.front() = TICKVM_TRY(ReadAnyNumber(scanner));
      room = room.subspan(1);
      is_done = scanner.Peek() == ']';
      if (!is_done && scanner.Peek() != ',') return scanner.Expected("a comma");
      if (!is_done) scanner.Skip(1);
    }
    if (!room.empty()) continue;
    TICKVM_TRY(take(batch));
    room = batch;
  }
  scanner.Skip(1);
  if (room.size() % width != 0) {
    return absl::InvalidArgumentError(
        absl::StrCat("a list ends within a row of ", width, " numbers"));
  }
  return take(std::span(batch).first(batch.size() - room.size()));
}

}  // namespace tickvm::snapshot
