// The vocabulary that a VM, the profiler and a finished profile share.
//
// The descriptions of scripts, functions and code are immutable and live off the VM's heap. The
// profiler shares their ownership, so a name outlives the code it describes.

#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace tickvm {

// An address in the profiled process. To the profiler's back end it is a key, never a pointer.
// It has 64 bits on every CPU, so that any machine can read any other's log.
using Address = uint64_t;

// A direct cast would extend the sign of a 32-bit pointer.
template <typename T>
Address AddressOf(T* pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer);
}

// The kernel's id of a thread.
using ThreadId = uint32_t;

// Lines and columns count from 1.
inline constexpr int kNoPosition = 0;

struct AddressRange {
  Address start = 0;
  Address end = 0;  // One past the last byte.

  constexpr bool Contains(Address address) const { return address >= start && address < end; }
  constexpr Address size() const { return end - start; }
  friend bool operator==(const AddressRange&, const AddressRange&) = default;
};

// What a thread was doing. The numbers are those of V8's tick log.
enum class VmState : uint8_t {
  kJs,
  kGc,
  kParser,
  kBytecodeCompiler,
  kCompiler,
  kOther,
  kExternal,
  kAtomicsWait,
  kIdle,
  kLogging,
  kIdleExternal,
};
inline constexpr int kVmStateCount = 11;

// Why a stack walk stopped. Every tick records one, so no stack is cut short silently.
enum class WalkEnd : uint8_t {
  kComplete,
  kTooDeep,        // Frames were left out of the middle to meet a depth limit.
  kLeftStack,      // A frame's links pointed outside the stack.
  kNoUnwindRule,   // Native code without call frame information.
  kCopyExhausted,  // The native frames reach beyond the part of the stack that was copied.
  kGuessed,        // It got to the end, but found some native frame by scanning the stack for it.
};
inline constexpr int kWalkEndCount = 6;

enum class CodeKind : uint8_t {
  kInterpreted,   // Bytecode.
  kBaseline,      // Machine code of a script function.
  kOptimized,     // The same, from an optimizing compiler.
  kBuiltin,       // A function of the language's library.
  kRegExp,        // A compiled regular expression.
  kHostFunction,  // The embedder's function as a script sees it. Its C++ frames follow it.
  kHostPhase,     // A frame that the embedder named itself.
  kStub,          // VM glue. Profiles charge its ticks to the caller.
};
inline constexpr int kCodeKindCount = 8;

struct ScriptInfo {
  uint32_t id = 0;  // Nonzero, and unique in the process.
  std::string url;
  std::string source;  // UTF-8, or empty if withheld.
};

struct FunctionInfo {
  std::string name;                          // UTF-8, or empty if anonymous.
  std::shared_ptr<const ScriptInfo> script;  // Null for code without source.
  int line = kNoPosition;
  int column = kNoPosition;
};

// Names an Inlining of a piece of code, counting from 1. kNone is the code's own function.
enum class InliningId : uint32_t { kNone };

// A call that was compiled into its caller's code.
struct Inlining {
  std::shared_ptr<const FunctionInfo> function;  // The callee. Never null.
  int line = kNoPosition;                        // Where the call is, in the function of `parent`.
  int column = kNoPosition;
  InliningId parent = InliningId::kNone;
  bool is_builtin = false;  // The callee is of the language's library, and not script code.
};

// The code from `code_offset` up to the next entry's offset came from this place in the function
// of `inlining`.
struct LineEntry {
  uint32_t code_offset = 0;
  int line = kNoPosition;
  int column = kNoPosition;
  InliningId inlining = InliningId::kNone;
};

// A VM keeps positions in whatever form suits it. The profiler asks for them on its own thread,
// and only once it needs them.
class PositionTable {
 public:
  virtual ~PositionTable() = default;

  // Returns the entries in order of code offset.
  virtual std::vector<LineEntry> Decode() const = 0;

  // Returns the inlinings that the entries name, each after its parent. Profiles give each a frame.
  virtual std::vector<Inlining> DecodeInlinings() const { return {}; }
};

// One piece of code. The tiers of a function share its FunctionInfo.
struct CodeInfo {
  CodeKind kind = CodeKind::kStub;
  std::shared_ptr<const FunctionInfo> function;    // Never null.
  std::shared_ptr<const PositionTable> positions;  // May be null.
};

enum class MarkerKind : uint8_t { kUser, kGc, kCompile };

struct Label {
  std::string key;
  std::string value;

  friend bool operator==(const Label&, const Label&) = default;
};

}  // namespace tickvm
