// Parses the lines of a tick log one by one, joins each record with the detail records before it,
// and applies the tick filters.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "log/fields.h"
#include "log/log_reader.h"
#include "log/records.h"

namespace tickvm {

class RecordParser {
 public:
  RecordParser(const ReadOptions& options, RecordHandler& handler)
      : options_(options), handler_(handler), platform_(options.platform) {
    handler_.OnPlatform(platform_);
  }

  // Whether `line` begins like a record that this parser reads.
  static bool IsKnownRecord(std::string_view line);

  // Whether `line` is a script function's `code-creation` that stops before its last two fields.
  static bool IsCutCodeRecord(std::string_view line);

  // InvalidArgument for a bad record; any other error means that the log cannot be read on.
  absl::Status Parse(std::string_view line);

  uint64_t ticks_out_of_range() const { return ticks_out_of_range_; }

 private:
  using Method = void (RecordParser::*)(Fields&);
  static Method MethodFor(std::string_view record);

  void Ignore(Fields&) {}
  void ParseHeader(Fields& fields);
  void ParsePlatform(Fields& fields);
  void ParseProfiler(Fields& fields);
  void ParseEnd(Fields& fields);
  void ParseBuildId(Fields& fields);
  void ParseChecksum(Fields& fields);
  void ParseLibrary(Fields& fields);
  void ParseInlining(Fields& fields);
  void ParseInlinedLines(Fields& fields);
  void ParseCodeDetails(Fields& fields);
  void ParseCode(Fields& fields);
  void ParseCodeDelete(Fields& fields);
  template <void (RecordHandler::*kDeliver)(Address, Address)>
  void ParseMove(Fields& fields);
  void ParseScript(Fields& fields);
  void ParseSourceInfo(Fields& fields);
  void ParseDeopt(Fields& fields);
  void ParseInlineCache(std::string_view type, Fields& fields);
  void ParseThread(Fields& fields);
  void ParseTickDetails(Fields& fields);
  void ParseTick(Fields& fields);
  void ParseMarker(Fields& fields);
  void ParseSignalSource(Fields& fields);
  void ParseDropped(Fields& fields);
  void ParseRuntimeTimer(Fields& fields);
  void ParseTimerEvent(Fields& fields);

  Nanoseconds ParseTime(Fields& fields) const { return start_time_ + Nanoseconds(fields.Signed()); }
  bool Excludes(int state_number) const;

  const ReadOptions& options_;
  RecordHandler& handler_;
  LogPlatform platform_;
  absl::Status fatal_;
  bool is_own_format_ = false;
  Nanoseconds start_time_{};
  double distortion_ = 0;
  std::optional<std::string> runtime_timer_;
  uint64_t ticks_out_of_range_ = 0;

  // Waiting for the record that they describe.
  std::string build_id_;
  std::vector<InliningDetails> inlinings_;
  std::vector<InliningId> inlined_lines_;
  std::optional<FileChecksum> checksum_;
  std::optional<CodeDetails> code_details_;
  std::optional<Tick> tick_details_;
  std::vector<Label> labels_;

  std::vector<Address> stack_;
};

}  // namespace tickvm
