// Turns a log's records about code into the stream's events. Our own log describes code in the
// records before it. V8's gives a name to take apart, and the script and positions in records
// after.

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "log/records.h"
#include "log/v8_positions.h"
#include "profiler/stream/stream.h"

namespace tickvm {

class LoggedCode {
 public:
  explicit LoggedCode(StreamSink& sink) : sink_(sink) {}

  void AddScript(uint32_t id, EscapedText url, EscapedText source);
  void AddCode(const CodeRecord& code);
  void AddSourceInfo(const SourceInfoRecord& record);
  void MoveFunction(Address from, Address to);

  // Delivers the code that still waits for its positions. Call before any event that may need it.
  void Flush() {
    if (waiting_) Deliver(nullptr);
  }

  // Whether V8 optimized code, but never logged what it had inlined there.
  bool lacks_inlinings() const { return saw_optimized_code_ && !saw_optimized_positions_; }

 private:
  struct WaitingCode {
    AddressRange range;
    CodeKind kind;
    std::optional<Address> function;
    std::string name;
  };

  std::shared_ptr<LoggedScript> FindScript(uint32_t id) const;
  void AddOwnCode(AddressRange range, const CodeDetails& details);
  void Deliver(const SourceInfoRecord* source_info);
  LoggedFunction ParseFunction(const std::string& whole, std::shared_ptr<LoggedScript> script);
  std::vector<LoggedFunction> FindCallees(std::string_view list) const;

  StreamSink& sink_;
  absl::flat_hash_map<uint32_t, std::shared_ptr<LoggedScript>> scripts_;
  absl::flat_hash_map<std::string, std::shared_ptr<LoggedScript>> scripts_by_url_;
  absl::flat_hash_map<Address, LoggedFunction> functions_;  // By V8's address for each.
  std::optional<WaitingCode> waiting_;
  bool saw_optimized_code_ = false;
  bool saw_optimized_positions_ = false;
};

}  // namespace tickvm
