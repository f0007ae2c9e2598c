// A compiled function: its instructions, which move, and the side data they refer to, which is
// pinned. K and C operands are PinnedOffsets, so neither tier needs a base register for them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "vm/heap/tracer.h"

namespace tickvm::js {

struct SharedFunction;
struct PropertyCache;
struct CodeBlock;

// In bytes from a function's first instruction.
enum class BytecodeOffset : uint32_t {};

// The code from `code_offset` up to the next entry's came from `source_offset`.
struct SourcePosition {
  uint32_t code_offset;
  uint32_t source_offset;
};

struct HandlerRange {
  BytecodeOffset start;
  BytecodeOffset end;
  BytecodeOffset handler;
};

class Bytecode {
 public:
  Bytecode(SharedFunction* owner, size_t constant_count, size_t seen_count, size_t cache_count);
  ~Bytecode();
  Bytecode(const Bytecode&) = delete;
  Bytecode& operator=(const Bytecode&) = delete;

  std::optional<BytecodeOffset> HandlerFor(BytecodeOffset offset) const;
  uint32_t SourceOffsetOf(BytecodeOffset offset) const;
  int FailuresAt(BytecodeOffset offset) const;
  void Trace(Tracer& tracer);
  // What its instructions have met is among their function's Shortcuts, and is traced apart.
  void ForgetTheDead(IsReached is_reached);
  void TraceFeedback(Tracer& tracer);

  SharedFunction* const owner;
  std::span<Field<Value>> constants;
  // The words of the S operands.
  std::span<Field<Value>> seen;
  std::span<PropertyCache> caches;
  CodeBlock* block = nullptr;
  uint32_t size = 0;
  // Instructions whose assumptions have failed in JIT code, once for each such compilation. Sorted.
  std::vector<BytecodeOffset> failed_assumptions;
  // Disjoint and in order.
  std::vector<HandlerRange> handlers;
  // Shared with the profiler.
  std::shared_ptr<const std::vector<SourcePosition>> positions;
};

}  // namespace tickvm::js
