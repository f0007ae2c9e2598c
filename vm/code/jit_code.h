// One compilation of a function. It lives while it is the function's current code, or has frames.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "tickvm/profiler_types.h"
#include "vm/caches/property_caches.h"
#include "vm/code/bytecode.h"
#include "vm/code/frames.h"
#include "vm/code/function.h"
#include "vm/code/register_set.h"
#include "vm/heap/allocation.h"

namespace tickvm::js {

struct CodeBlock;

// The code's own function, or a call that was inlined in it.
struct CompiledFrame {
  // The number of the slot after its last register.
  uint32_t end() const { return static_cast<uint32_t>(first_register) + function->register_count; }
  // The word at this offset of FrameLayout, as a register of the whole frame.
  Register Slot(int offset) const {
    return static_cast<Register>(static_cast<uint32_t>(first_register) +
                                 static_cast<uint32_t>(FrameLayout::RegisterAt(offset)));
  }
  Register Argument(uint32_t index) const {
    return Slot(FrameLayout::kFirstArgument + static_cast<int>(index * kWordSize));
  }

  // A built-in that is done in place has an entry for profiles' sake, and no slots.
  SharedFunction* function;
  InliningId caller = InliningId::kNone;
  BytecodeOffset call{};
  // What its r0 is called among the registers of the whole frame.
  Register first_register{};
  uint32_t argument_count = 0;
  bool is_construct = false;
  // Its arguments are live throughout, and in their slots at each runtime call.
  bool keeps_arguments = false;
};

// Where the value of a live register is, if not in its slot.
struct Recovery {
  enum class From : uint8_t {
    // `operand` is the index of a machine register.
    kBoxedWord,
    kBareInt32,
    kBareInt64,
    kDouble,
    // `operand` is a Register, a PinnedOffset, a Special or the int32 itself.
    kOtherSlot,
    kPinnedWord,
    kSpecial,
    kInt32,
    // `operand` is an index of JitCode::unmade. These come after those of their fields.
    kNewObject,
  };

  Register reg;
  From from;
  int32_t operand;
};

// An object that the code has had no need to allocate.
struct UnmadeObject {
  Shape* shape;
  // The registers that hold its slots, or an array's elements.
  Register first_value;
  uint32_t value_count;
};

enum class SiteKind : uint8_t {
  kCall,
  // Where an interpreted frame may come in.
  kLoopEntry,
  // The ways out to the interpreter: a case missed, had to wait, or had never run; a loop has
  // earned better code; or some cache entry is out of date.
  kMiss,
  kPostponement,
  kUnexplored,
  kBudgetSpent,
  kOutdated,
};

constexpr bool LostBet(SiteKind kind) {
  return kind == SiteKind::kMiss || kind == SiteKind::kUnexplored || kind == SiteKind::kOutdated;
}

// A place in the code that a frame's return address may refer to.
struct Site {
  uint32_t code_offset;
  // The innermost function that is running there, and its instruction.
  InliningId inlining;
  BytecodeOffset bytecode_offset;
  SiteKind kind;
  // How often that instruction had missed before this compilation.
  uint8_t failures;
  uint16_t recovery_count;
  uint32_t first_recovery;
  // The slots of the others hold garbage, which the collector must not read.
  RegisterSet live_registers;
};

struct JitCode : Native<JitCode> {
  struct LoopEntry {
    BytecodeOffset header;
    uint32_t code_offset;
  };

  explicit JitCode(SharedFunction* owner) : function(owner), frames{{owner}} {}
  ~JitCode();
  void Trace(Tracer& tracer);
  // Whether to keep this code would be to keep an object that nothing else does.
  bool HoldsTheDead(IsReached is_reached) const;
  // For one that will never get a block: frees its tables without waiting for a collection.
  void Abandon();

  const CompiledFrame& frame(InliningId id) const { return frames[static_cast<size_t>(id)]; }
  const Site& SiteAt(const std::byte* return_address) const;
  std::span<const Recovery> RecoveriesAt(const Site& site) const {
    return std::span(recoveries).subspan(site.first_recovery, site.recovery_count);
  }
  const std::byte* EntryAt(BytecodeOffset header) const;
  // A word that the collector keeps up to date, since the code itself may hold no address.
  PinnedOffset AddConstant(Value value);
  // A copy that is wiped when the original would be.
  CacheEntry& Copy(const CacheEntry& entry, PropertyKey key);
  // The name of the wiped copies, unless they have several.
  std::optional<PropertyKey> OutdatedKey() const;
  // Has `any_copy` wiped along with each copy that is made from now on.
  void WatchCopiesTogether() { any_copy.shape = OffsetOfPinned(this); }

  SharedFunction* const function;
  CodeBlock* block = nullptr;
  // Quick code uses it up with calls and loop turns; below zero it has earned a thorough
  // compilation.
  int32_t budget = 0;
  uint32_t exit_count = 0;
  // By InliningId.
  std::vector<CompiledFrame> frames;
  // In order of code offset.
  std::vector<Site> sites;
  std::vector<Recovery> recoveries;
  std::vector<UnmadeObject> unmade;
  // In the bytecode's order.
  std::vector<LoopEntry> loop_entries;
  // The shapes and functions whose PinnedOffsets the code holds, which must not be used again.
  std::vector<const Cell*> mentioned;
  std::vector<Field<Value>*> constants;
  std::vector<SharedCacheEntry*> copies;
  // Only whether it is valid has any meaning.
  CacheEntry any_copy;
  // The sites that have missed.
  std::vector<const Site*> misses;
};

}  // namespace tickvm::js
