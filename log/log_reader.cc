#include "log/log_reader.h"

#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "log/record_parser.h"
#include "profiler/readers/other_formats.h"

namespace tickvm {
namespace {

// Enough to show what is wrong with a log without burying its report.
constexpr uint64_t kMaxRecordWarnings = 100;

// A file with no known record this early is taken for something else.
constexpr uint64_t kLinesToRecognize = 1000;

// Between the lines of the input and the parser: mends records that a name split, and holds back
// those whose fate hangs on a later `current-time` record.
class LogReader {
 public:
  LogReader(InputFile& input, const ReadOptions& options, RecordHandler& handler)
      : input_(input), options_(options), parser_(options, handler) {}

  absl::StatusOr<ReadCounts> Run();

 private:
  struct HeldLine {
    std::string text;
    uint64_t number;
  };

  struct Outcomes {
    uint64_t good = 0;
    uint64_t bad = 0;
  };

  void JoinSplitRecords(std::string_view line);
  void FlushCutRecord();
  void ApplyTimedRange(std::string_view line, uint64_t number);
  void Parse(std::string_view line, uint64_t number);
  void Recognize();
  void Warn(std::string message);

  InputFile& input_;
  const ReadOptions& options_;
  RecordParser parser_;
  absl::Status fatal_;
  ReadCounts counts_;
  Outcomes records_;  // Not counting the lines that are no records, such as a program's output.
  Outcomes ticks_;

  // Until one record has been understood the file may be no log at all, and warnings wait.
  bool recognized_ = false;
  std::vector<std::string> early_warnings_;

  std::vector<HeldLine> cut_record_;
  bool timer_running_ = false;
  std::vector<HeldLine> timed_lines_;
};

absl::StatusOr<ReadCounts> LogReader::Run() {
  // A program's own output may come first, so what the start looks like counts only if no record
  // follows.
  const std::string_view looks_like = exporter::NameOfFormat(input_.Peek());
  const auto refuse = [&](const char* why) {
    return absl::InvalidArgumentError(
        looks_like.empty()
            ? absl::StrCat(input_.name(), " is not a tick log: ", why)
            : absl::StrCat(input_.name(), ": ", exporter::RefuseFormat(looks_like).message()));
  };
  if (input_.Peek().empty())
    return absl::InvalidArgumentError(absl::StrCat(input_.name(), " is empty"));
  // An archive may hold a log as it is, among its own bytes.
  if (input_.Peek().substr(0, looks_like.empty() ? 16 : 512).find('\0') != std::string_view::npos) {
    return refuse("it is binary data or UTF-16 text");
  }

  while (const std::optional<std::string_view> line = input_.NextLine()) {
    JoinSplitRecords(*line);
    if (!fatal_.ok()) return fatal_;
    if (!recognized_ && input_.lines_read() == kLinesToRecognize) break;
  }
  FlushCutRecord();
  const absl::Status& status = input_.status();
  if (!status.ok() && !absl::IsDataLoss(status)) return status;
  if (!recognized_ && input_.lines_read() == 0 &&
      input_.Peek().find('\r') != std::string_view::npos) {
    return refuse("its lines end in CR alone, not LF or CRLF");
  }
  if (!recognized_) return refuse("it has none of the records that `--prof` writes");

  for (const auto& [tally, what] : {std::pair(ticks_, "ticks"), std::pair(records_, "records")}) {
    if (tally.bad <= tally.good) continue;
    return absl::InvalidArgumentError(
        absl::StrCat(input_.name(), " is too damaged to use: ", tally.bad, " of its ",
                     tally.bad + tally.good, " ", what, " are bad"));
  }

  if (!status.ok()) Warn(std::string(status.message()));
  const std::string_view torn = input_.ReadRest();
  if (torn.find_first_not_of(" \t\r") != std::string_view::npos && torn != "profiler,end") {
    Warn(input_.Place(input_.lines_read() + 1) + "the last line is unfinished and was left out");
  }
  if (counts_.bad_records > kMaxRecordWarnings) {
    Warn(absl::StrCat(input_.name(), ": ", counts_.bad_records, " bad records in all"));
  }
  counts_.ticks_out_of_range += parser_.ticks_out_of_range();
  return counts_;
}

// V8 writes the newlines in a function's name raw.
void LogReader::JoinSplitRecords(std::string_view line) {
  constexpr size_t kMaxNameLines = 100;
  const uint64_t number = input_.lines_read();
  if (!cut_record_.empty()) {
    if (!RecordParser::IsKnownRecord(line) && cut_record_.size() < kMaxNameLines) {
      cut_record_.push_back({std::string(line), number});
      std::string joined;
      for (const HeldLine& part : cut_record_) absl::StrAppend(&joined, part.text, "\n");
      joined.pop_back();
      if (RecordParser::IsCutCodeRecord(joined)) return;
      ApplyTimedRange(joined, cut_record_.front().number);
      cut_record_.clear();
      return;
    }
    FlushCutRecord();
  }
  if (RecordParser::IsCutCodeRecord(line)) {
    cut_record_.push_back({std::string(line), number});
  } else {
    ApplyTimedRange(line, number);
  }
}

void LogReader::FlushCutRecord() {
  for (const HeldLine& line : cut_record_) ApplyTimedRange(line.text, line.number);
  cut_record_.clear();
}

void LogReader::ApplyTimedRange(std::string_view line, uint64_t number) {
  if (options_.timed_range == TimedRange::kOff) return Parse(line, number);
  if (line.starts_with("current-time")) {
    Recognize();
    for (const HeldLine& held : timed_lines_) Parse(held.text, held.number);
    timed_lines_.clear();
    timer_running_ = !timer_running_ || options_.timed_range != TimedRange::kPairwise;
  } else if (timer_running_) {
    timed_lines_.push_back({std::string(line), number});
  } else if (!line.starts_with("tick,")) {
    Parse(line, number);
  }
}

void LogReader::Parse(std::string_view line, uint64_t number) {
  if (line.find_first_not_of(" \t") == std::string_view::npos) return;
  const absl::Status status = parser_.Parse(line);
  if (line.starts_with("tick,")) ++(status.ok() ? ticks_.good : ticks_.bad);
  if (!status.ok() && RecordParser::IsKnownRecord(line)) ++records_.bad;
  if (status.ok()) {
    ++records_.good;
    if (!recognized_ && RecordParser::IsKnownRecord(line)) Recognize();
    return;
  }
  const std::string message = absl::StrCat(input_.Place(number), status.message());
  if (!absl::IsInvalidArgument(status)) {
    fatal_.Update(absl::Status(status.code(), message));
  } else if (++counts_.bad_records <= kMaxRecordWarnings) {
    Warn(message);
  }
}

void LogReader::Recognize() {
  recognized_ = true;
  for (std::string& message : std::exchange(early_warnings_, {})) Warn(std::move(message));
}

void LogReader::Warn(std::string message) {
  if (!recognized_) {
    early_warnings_.push_back(std::move(message));
  } else if (options_.warn) {
    options_.warn(message);
  }
}

}  // namespace

absl::StatusOr<ReadCounts> ReadLog(InputFile& input, const ReadOptions& options,
                                   RecordHandler& handler) {
  return LogReader(input, options, handler).Run();
}

}  // namespace tickvm
