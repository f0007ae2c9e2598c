// Source positions as V8 logs them: offsets in UTF-16 units, some of them in inlined functions.
// Nothing is decoded until a tick falls in the code.

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "log/records.h"
#include "profiler/text/line_table.h"
#include "tickvm/profiler_types.h"

namespace tickvm {

// Finds the line and column of an offset. Not thread-safe.
class LoggedScript {
 public:
  explicit LoggedScript(ScriptInfo info) : info_(std::make_shared<ScriptInfo>(std::move(info))) {}

  const std::shared_ptr<const ScriptInfo>& info() const { return info_; }
  // No position if the log has no source.
  LineEntry Locate(uint32_t source_offset);

 private:
  std::shared_ptr<const ScriptInfo> info_;
  std::optional<LineTable> lines_;
};

struct LoggedFunction {
  std::shared_ptr<const FunctionInfo> info;
  std::shared_ptr<LoggedScript> script;  // May be null.
};

class V8PositionTable final : public PositionTable {
 public:
  // `callees` are the functions that the record lists.
  V8PositionTable(const SourceInfoRecord& record, LoggedFunction function,
                  std::vector<LoggedFunction> callees, bool is_machine_code)
      : positions_(record.positions),
        inlinings_(record.inlinings),
        function_(std::move(function)),
        callees_(std::move(callees)),
        is_machine_code_(is_machine_code) {}

  std::vector<LineEntry> Decode() const override;
  std::vector<Inlining> DecodeInlinings() const override;

 private:
  struct Position;

  static std::vector<Position> Parse(std::string_view text, char head_tag);
  const LoggedFunction& CalleeOf(const Position& inlining) const;
  LineEntry Locate(const Position& position, const std::vector<Position>& inlinings) const;

  std::string positions_;
  std::string inlinings_;
  LoggedFunction function_;
  std::vector<LoggedFunction> callees_;
  bool is_machine_code_;
};

}  // namespace tickvm
