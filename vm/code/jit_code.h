// One compilation of a function. It lives while it is the function's current code, or has frames.
#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <span>
#include <vector>

#include "vm/caches/property_caches.h"
#include "vm/code/bytecode.h"
#include "vm/code/register_set.h"
#include "vm/heap/allocation.h"

namespace tickvm::js {

struct CodeBlock;

enum class SiteKind : uint8_t {
  kCall,
  // Where an interpreted frame may come in.
  kLoopEntry,
  // The ways out to the interpreter: a case missed, had to wait, or had never run.
  kMiss,
  kPostponement,
  kUnexplored,
};

// A place in the code that a frame's return address may refer to.
struct Site {
  uint32_t code_offset;
  BytecodeOffset bytecode_offset;
  SiteKind kind;
  // JIT code does not save registers that are dead here, so the collector must not read their
  // slots.
  RegisterSet valid_registers;
};

struct JitCode : Native<JitCode> {
  explicit JitCode(SharedFunction* owner) : function(owner) {}
  ~JitCode();
  void Trace(Tracer& tracer);

  const Site& SiteAt(const std::byte* return_address) const;
  const std::byte* LoopEntry(BytecodeOffset header) const;
  // A copy that is wiped when the original would be.
  CacheEntry& Copy(const CacheEntry& entry, PropertyKey key);

  SharedFunction* const function;
  CodeBlock* block = nullptr;
  // In order of code offset.
  std::vector<Site> sites;
  // Those of kind kLoopEntry, which are in the bytecode's order too.
  std::vector<Site> loop_entries;
  // The shapes whose ids the code holds.
  std::vector<const Shape*> shapes;
  std::vector<SharedCacheEntry*> copies;
  uint32_t exit_count = 0;
  // The instructions that have missed.
  std::set<BytecodeOffset> misses;
};

}  // namespace tickvm::js
