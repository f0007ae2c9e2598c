// All the live code in the process, kept whether or not a profile runs.
//
// The table is in chunks that are copied on write, so a snapshot costs a pointer for each chunk.
// That is why starting a profile makes no pause, and why a backtrace can be named later.
//
// Guarded by ProfilerLocks::code. A snapshot never changes and needs no lock.

#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "tickvm/annotations.h"
#include "tickvm/backtrace.h"
#include "tickvm/code_listener.h"
#include "tickvm/profiler_types.h"

namespace tickvm {

struct LiveCode {
  AddressRange range;
  CodeInfo info;  // Has no function in a free entry.
  const ProfiledVm* owner = nullptr;
};

struct CodeChunk {
  static constexpr size_t kSize = 128;

  std::array<LiveCode, kSize> entries;
  uint64_t snapshots_before = 0;  // Any later snapshot may share this chunk.
};

class internal::CodeSnapshot {
 public:
  explicit CodeSnapshot(const std::vector<std::shared_ptr<CodeChunk>>& chunks)
      : chunks_(chunks.begin(), chunks.end()) {}

  template <typename Visit>
  void ForEach(Visit visit) const {
    for (const auto& chunk : chunks_) {
      for (const LiveCode& code : chunk->entries) {
        if (code.info.function) visit(code);
      }
    }
  }

 private:
  std::vector<std::shared_ptr<const CodeChunk>> chunks_;
};

// Each change goes to the listeners and the EventQueue.
class CodeTable {
 public:
  static CodeTable& Get();

  CodeHandle Add(LiveCode code);
  // Returns where the code was.
  AddressRange Move(CodeHandle handle, Address new_start);
  void Rename(CodeHandle handle, std::shared_ptr<const FunctionInfo> function);
  void Remove(CodeHandle handle);
  const LiveCode& Find(CodeHandle handle) const;

  void AddVm(const ProfiledVm* vm) { vms_.push_back(vm); }
  // Removes its code too.
  void RemoveVm(const ProfiledVm* vm);
  std::span<const ProfiledVm* const> vms() const { return vms_; }

  std::shared_ptr<const internal::CodeSnapshot> Snapshot();

  void AddListener(CodeListener& listener);
  void RemoveListener(CodeListener& listener);

 private:
  LiveCode& Edit(CodeHandle handle);
  void Announce(const LiveCode& code);

  std::vector<std::shared_ptr<CodeChunk>> chunks_;
  std::vector<CodeHandle> free_handles_;
  std::shared_ptr<const internal::CodeSnapshot> snapshot_;  // Null once the table has changed.
  uint64_t snapshot_count_ = 0;
  std::vector<const ProfiledVm*> vms_;
  std::vector<CodeListener*> listeners_;
};

}  // namespace tickvm
