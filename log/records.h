// The records of a tick log, parsed. docs/formats.md describes their text.
//
// Views and spans in a record are valid only during the call that delivers it.

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "log/text.h"
#include "profiler/stream/stream.h"

namespace tickvm {

// What decides how a log's libraries and times are read.
enum class LogPlatform : uint8_t { kElf, kMac, kWindows };

struct FunctionDetails {
  uint32_t script = 0;
  FunctionInfo info;  // Without its script.
};

struct InliningDetails {
  InliningId parent = InliningId::kNone;
  int line = kNoPosition;
  int column = kNoPosition;
  FunctionDetails callee;
  bool is_builtin = false;
};

// From `code-info` and the records before it, which only our own logs have.
struct CodeDetails {
  CodeKind kind = CodeKind::kStub;
  FunctionDetails function;
  std::vector<LineEntry> lines;
  std::vector<InliningDetails> inlinings;
};

// The numbers are those of V8's tick processor.
enum class CodeState : uint8_t { kUnmarked, kInterpreted, kBaseline, kMaglev = 4, kOptimized };

struct CodeRecord {
  std::string_view type;
  int64_t microseconds = 0;
  AddressRange range;
  std::string name;
  std::optional<Address> function;  // Set for script code.
  CodeState state = CodeState::kUnmarked;
  const CodeDetails* details = nullptr;
};

struct SourceInfoRecord {
  Address code = 0;
  uint32_t script = 0;
  int64_t from = 0;
  int64_t to = 0;
  std::string_view positions;
  std::string_view inlinings;
  std::string_view functions;
};

struct DeoptRecord {
  int64_t microseconds = 0;
  uint64_t size = 0;
  Address code = 0;
  int64_t inlining = 0;
  int64_t source_offset = 0;
  EscapedText kind;
  EscapedText position;
  EscapedText reason;
};

// From --log-ic.
struct CacheRecord {
  std::string_view type;  // Such as "LoadIC".
  Address address = 0;
  int64_t microseconds = 0;
  int line = kNoPosition;
  int column = kNoPosition;
  EscapedText key{};
};

struct TickRecord {
  // The stack of `tick` is never empty here: its pc may be 0. Nor does it include `top_of_stack`.
  Tick tick;
  double microseconds = 0;   // Since logging began, less any distortion.
  int state_number = 0;      // A later V8 may know more states than VmState does.
  Address top_of_stack = 0;  // Perhaps the return address of a function without a frame.
  bool excluded = false;     // By a filter on the state or the runtime timer.
};

class RecordHandler {
 public:
  virtual ~RecordHandler() = default;

  virtual void OnPlatform(LogPlatform) {}
  virtual void OnStart(const StreamStart&) {}
  virtual void OnEnd(Nanoseconds /*time*/) {}
  virtual void OnLibrary(const SharedLibrary&) = 0;
  virtual void OnCode(const CodeRecord&) = 0;
  virtual void OnCodeMove(Address from, Address to) = 0;
  virtual void OnCodeDelete(Address start) = 0;
  virtual void OnFunctionMove(Address /*from*/, Address /*to*/) {}
  virtual void OnScript(uint32_t /*id*/, EscapedText /*url*/, EscapedText /*source*/) {}
  virtual void OnSourceInfo(const SourceInfoRecord&) {}
  virtual void OnDeopt(const DeoptRecord&) {}
  virtual void OnMegamorphicCache(const CacheRecord&) {}
  virtual void OnThread(ThreadId, std::string_view /*name*/) {}
  virtual void OnSignalSource(SignalSource) {}
  virtual void OnTick(const TickRecord&) = 0;
  virtual void OnMarker(const MarkerEvent&) {}
  virtual void OnTicksDropped(ThreadId, DropReason, uint64_t /*count*/) {}
};

}  // namespace tickvm
