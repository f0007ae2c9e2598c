// Writes the stream as a tick log: V8's records, and ours beside them (docs/formats.md).
//
// After a failed write it writes nothing more, and status() says why. Not thread-safe.

#pragma once

#include <bitset>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "platform/descriptors.h"
#include "profiler/stream/code_map.h"
#include "profiler/stream/code_positions.h"
#include "profiler/stream/stream.h"

namespace tickvm {

class TickLogWriter final : public StreamSink {
 public:
  // "-" is standard output.
  static absl::StatusOr<std::unique_ptr<TickLogWriter>> Create(const std::string& path);

  TickLogWriter(std::string path, platform::OwnedDescriptor file)
      : path_(std::move(path)), file_(std::move(file)) {}
  TickLogWriter(const TickLogWriter&) = delete;
  TickLogWriter& operator=(const TickLogWriter&) = delete;

  void OnStart(const StreamStart& start) override;
  // Flushes, and closes the file.
  void OnEnd(Nanoseconds time) override;
  void OnLibraryLoaded(const SharedLibrary& library) override;
  void OnCodeCreated(AddressRange range, const CodeInfo& info) override;
  void OnCodeMoved(Address from, Address to) override;
  void OnCodeDeleted(Address start) override;
  void OnThread(ThreadId thread, std::string_view name) override;
  void OnSignalSource(SignalSource source) override;
  void OnTick(const Tick& tick) override;
  void OnMarker(const MarkerEvent& marker) override;
  void OnDeopt(const DeoptEvent& deopt) override;
  void OnTicksDropped(ThreadId thread, DropReason reason, uint64_t count) override;

  void Flush();
  // In the child of a fork: closes the file, and writes nothing more.
  void Abandon() { file_.Close(); }
  absl::Status status() const;

 private:
  struct Hex {
    uint64_t value;
  };
  struct Numbered {
    std::weak_ptr<const void> object;
    uint64_t number;
    // For a function, by CodeKind.
    std::bitset<kCodeKindCount> has_stand_in{};
  };
  struct CodeWithInlinings {
    CodeKind kind;
    CodePositions positions;
  };

  template <typename... Fields>
  void Begin(std::string_view record, const Fields&... fields);
  template <typename... Fields>
  void Record(std::string_view record, const Fields&... fields);
  void Field(std::string_view text);
  void Field(int64_t number);
  void Field(Hex address);
  void Field(RawStack stack);
  void EndRecord();

  // Writes the function's script if it is new to the log. Returns its id, or 0 if there is none.
  uint32_t MentionScript(const FunctionInfo& function);
  void WriteInlinings(const CodePositions& positions);
  void WriteCodeCreation(AddressRange range, CodeKind kind,
                         const std::shared_ptr<const FunctionInfo>& function);
  void WriteStandIns(const CodeWithInlinings& code);
  Address StandInFor(const FunctionInfo* function, CodeKind kind) const;
  // Fills `logged_stack_`.
  void AddStandIns(RawStack stack);

  // A number that no other function or script has had, and whether this is its first mention.
  std::pair<uint64_t, bool> NumberOf(std::shared_ptr<const void> object);

  const std::string path_;
  platform::OwnedDescriptor file_;
  bool closed_ = false;
  int error_ = 0;
  std::string buffer_;
  Nanoseconds start_{};
  int64_t microseconds_ = 0;  // Of the latest tick, for records that come with no time.
  absl::flat_hash_map<const void*, Numbered> numbered_;
  CodeMap<std::unique_ptr<CodeWithInlinings>> code_with_inlinings_;
  std::vector<Address> logged_stack_;
  uint64_t next_number_ = 1;
  size_t sweep_at_ = 0;
};

}  // namespace tickvm
