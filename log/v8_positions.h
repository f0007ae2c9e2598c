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

// Takes ":line:column" from the end of the name that a log gives to script code.
std::optional<LineEntry> TakeLineAndColumn(std::string_view& name);

// Finds the line and column of an offset. Not thread-safe.
class LoggedScript {
 public:
  explicit LoggedScript(ScriptInfo info) : info_(std::make_shared<ScriptInfo>(std::move(info))) {}

  const std::shared_ptr<const ScriptInfo>& info() const { return info_; }
  LineEntry Locate(uint32_t source_offset);

 private:
  std::shared_ptr<const ScriptInfo> info_;
  std::optional<LineTable> lines_;
};

// Inlined code gets the position of its outermost call.
class V8PositionTable final : public PositionTable {
 public:
  V8PositionTable(const SourceInfoRecord& record, std::shared_ptr<LoggedScript> script,
                  bool is_machine_code)
      : positions_(record.positions),
        inlinings_(record.inlinings),
        script_(std::move(script)),
        is_machine_code_(is_machine_code) {}

  std::vector<LineEntry> Decode() const override;

 private:
  std::string positions_;
  std::string inlinings_;
  std::shared_ptr<LoggedScript> script_;
  bool is_machine_code_;
};

}  // namespace tickvm
