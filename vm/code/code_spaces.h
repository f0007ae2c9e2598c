// Where bytecode and JIT code live, and how they move.
//
// Invariants:
//  - Each space has two halves. Compaction copies the live blocks to the other half, so code must
//    hold no address of its own.
//  - No page is writable and executable at once.
//  - The profiler hears of every block's creation, move and death.
#pragma once

#include <absl/functional/function_ref.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "platform/memory.h"
#include "tickvm/profiled_vm.h"
#include "vm/heap/allocation.h"

namespace tickvm::js {

struct CodeBlock {
  std::byte* start;
  uint32_t size;
  CodeHandle handle;
  // The SharedFunction of bytecode, or a JitCode. Null once freed.
  NativeCell* owner;
};

// The address space for a VM's code, each part with both its halves.
struct CodeMemory {
  // Fails if the process has no room for it.
  static std::optional<CodeMemory> Reserve(size_t max_heap_bytes);

  platform::MappedMemory bytecode;
  platform::MappedMemory machine_code;
  platform::MappedMemory frame_rules;
};

class CodeSpace {
 public:
  enum class Contents : bool { kBytecode, kMachineCode };

  // `rules` is as large as `memory` for machine code, and empty for bytecode.
  CodeSpace(Isolate& vm, Contents contents, std::span<std::byte> memory,
            std::span<std::byte> rules = {});
  CodeSpace(const CodeSpace&) = delete;
  CodeSpace& operator=(const CodeSpace&) = delete;

  bool HasRoomFor(size_t size) const { return used_ + size < half_size_; }
  // The system has refused executable memory, so no more machine code is added or moved.
  bool is_denied() const { return is_denied_; }
  // `rules` has a frame rule for each byte of machine code, and is empty for bytecode. Null if
  // there is no room, or if denied.
  CodeBlock* Add(NativeCell* owner, std::span<const std::byte> code, std::span<const uint8_t> rules,
                 CodeInfo description);
  void Free(CodeBlock* block);
  // `address` lies in a live block.
  const CodeBlock& Find(const std::byte* address) const;

  bool WorthCompacting() const;
  // `pointers` are words that point into live blocks.
  void Compact(std::span<const std::byte** const> pointers,
               absl::FunctionRef<void(CodeBlock&)> on_moved);

  std::byte* reservation() const { return reservation_; }
  size_t reservation_size() const { return 2 * half_size_; }
  const uint8_t* rules() const { return rules_; }

 private:
  size_t IndexOf(const std::byte* address) const;
  bool Write(std::span<std::byte> range, absl::FunctionRef<void()> write);
  void CopyLiveBlocks(std::byte* next, absl::FunctionRef<void(CodeBlock&)> on_moved);

  Isolate& vm_;
  const Contents contents_;
  const size_t half_size_;
  std::byte* const reservation_;
  uint8_t* const rules_;
  std::byte* half_;
  size_t used_ = 0;
  size_t freed_ = 0;
  bool is_denied_ = false;
  // In order of address.
  std::vector<std::byte*> starts_;
  std::vector<std::unique_ptr<CodeBlock>> blocks_;
};

class CodeSpaces {
 public:
  CodeSpaces(Isolate& vm, CodeMemory memory);

  CodeSpace& bytecode() { return bytecode_; }
  CodeSpace& machine_code() { return machine_code_; }
  CodeRegion machine_code_region() const;

 private:
  const CodeMemory memory_;
  CodeSpace bytecode_;
  CodeSpace machine_code_;
};

}  // namespace tickvm::js
