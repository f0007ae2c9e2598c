// A pattern compiled for subjects of one encoding. Every optimization is already in it, so its two
// users, the interpreter and the machine code generator, only give each small operation its effect.
//
// The machine has a position in the subject, int32 registers and a backtrack stack. Registers 2n
// and 2n+1 hold the ends of group n, which is unset if either is negative. There is no implicit
// failure: each test names where to go, and the code there pops what it needs.

#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

#include "vm/regexp/char_set.h"
#include "vm/regexp/flags.h"

namespace tickvm::regexp {

enum class Encoding : uint8_t { kLatin1, kUtf16 };

constexpr char32_t MaxUnit(Encoding encoding) {
  return encoding == Encoding::kLatin1 ? kMaxLatin1 : kMaxUnit;
}

enum class Op : uint8_t {
  kRequire,           // Jumps unless position + value is within [0, length].
  kForbid,            // Jumps if it is.
  kTest,              // Jumps unless the unit at position + value is in `set`.
  kAdvance,           // position += value.
  kCodePoint,         // Consumes a code point of `set` in direction `value`, or jumps.
  kBackreference,     // Consumes the text between `reg` and the next register likewise, or jumps.
  kFind,              // Moves forward as searches[value] says.
  kJump,              //
  kJumpIfInsidePair,  // Jumps if the position splits a surrogate pair.
  kJumpIfAt,          // Jumps if position == reg.
  kJumpIfLess,        // Jumps if reg < value.
  kSavePosition,      // reg = position.
  kLoadPosition,      // position = reg.
  kSet,               // reg = value.
  kIncrement,         // ++reg.
  kPush,              // Pushes `target`, the position and `reg`, if any. Polls.
  kPop,               // Pops into the position and `reg`, if any.
  kBacktrack,         // Jumps to the target on top of the stack.
  kMarkStack,         // reg = the stack's height.
  kCutStack,          // The stack's height = reg.
  kPoll,              // Ends the match if it was interrupted.
  kExit,              // Ends the match with Outcome `value`.
};

// Indexes into Program::labels and Program::sets, and the number of a register.
enum class LabelId : int32_t {};
enum class SetId : int32_t {};
enum class Register : int32_t { kNone = -1 };

struct Instruction {
  Op op;
  Register reg = Register::kNone;
  SetId set{};
  int32_t value = 0;
  LabelId target{};
  bool ignore_case = false;  // Of kBackreference.
};

// A condition on the unit at `offset` from the position.
struct Probe {
  SetId set;
  int32_t offset;
};

// Moves to the first position where `probe` holds, but no more than `limit` units, and not so
// that the probe lies beyond the subject's end.
struct Search {
  Probe probe;
  // Positions where this does not hold may be passed over too. Often the same as `probe`.
  Probe filter;
  int32_t limit;
};

struct Program {
  const CharSet& operator[](SetId id) const { return sets[static_cast<size_t>(id)]; }

  Encoding encoding;
  // Has kUnicode for the v flag too, and kIgnoreCase if any backreference ignores case.
  Flags flags;
  std::vector<Instruction> code{};
  std::vector<int32_t> labels{};  // Indexes into `code`.
  std::vector<CharSet> sets{};
  std::vector<Search> searches{};
  int32_t register_count = 0;
  // No match starts further than this from the subject's end.
  int32_t max_distance_from_end = 0;
};

enum class Outcome : int32_t {
  kNoMatch,
  kMatch,
  kInterrupted,
  kStackOverflow,
};

struct BacktrackEntry {
  uintptr_t resume;  // A LabelId, or an address in machine code.
  int32_t position;
  int32_t value;
};

// A match ends early once `*word & mask` is not zero.
struct InterruptSource {
  const std::atomic<uint32_t>* word;
  uint32_t mask;
};

// The memory that a match works in.
struct Workspace {
  BacktrackEntry* stack;
  BacktrackEntry* stack_end;
  InterruptSource interrupt;
};

}  // namespace tickvm::regexp
