// Assembles one function's bytecode. It holds raw values, so nothing may collect while it lives.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/functional/function_ref.h>

#include <cstdint>
#include <initializer_list>
#include <span>
#include <variant>
#include <vector>

#include "vm/code/bytecode.h"
#include "vm/code/function.h"
#include "vm/code/instruction.h"
#include "vm/code/opcodes.h"

namespace tickvm::js {

enum class Label : uint32_t {};

// A C operand. The key is not an index.
struct CachedAccess {
  PropertyKey key;
  AccessMode mode;
};

// In the order of the signature's letters: D and R; I; K; C; J; F; L; T.
using Operand =
    std::variant<Register, int32_t, Special, TypeTest, AccessMode, Value, CachedAccess, Label,
                 NativeFunction, std::span<const Register>, std::span<const Label>>;

class BytecodeBuilder {
 public:
  // The most values that NewObject and NewArray take, and slots that NewContext makes inline.
  static constexpr size_t kMaxLiteralSize = 64;

  explicit BytecodeBuilder(Isolate& vm) : vm_(vm) {}

  // Instructions that nothing can reach are dropped.
  void Emit(Opcode opcode, std::initializer_list<Operand> operands = {});
  // With feedback, for bytecode that the JIT will see before the interpreter does.
  void EmitAsIfRun(Cases cases, Opcode opcode, std::initializer_list<Operand> operands);
  // The source offset of the instructions that follow.
  void SetPosition(uint32_t source_offset) { position_ = source_offset; }

  Label NewLabel();
  void Bind(Label label);
  // For a label that only the prologue will jump to.
  void BindEntry(Label label);
  bool reachable() const { return reachable_; }
  // Exceptions between two bound labels go to `handler`. Inner ranges are added first.
  void AddHandler(Label start, Label end, Label handler);
  // For NewObject. The keys are distinct, and none is an index.
  Value LiteralShape(std::span<const PropertyKey> keys);

  // Puts what `emit` emits before all other code, once that is complete. It binds no label.
  void EmitPrologue(absl::FunctionRef<void()> emit);
  // Makes `info` runnable. The last instruction must not fall through. A RangeError if the space
  // for bytecode is full.
  Result<void> Finish(SharedFunction* info, uint32_t parameter_count, uint32_t register_count);

 private:
  struct LabelState {
    uint32_t word;
    bool is_used;
  };
  struct LabelUse {
    uint32_t instruction;
    uint32_t word;
    Label label;
  };
  struct PendingHandler {
    Label start, end, handler;
  };

  void EmitOperand(char kind, const Operand& operand, uint32_t instruction);
  void EmitJump(Label label, uint32_t instruction);
  BytecodeOffset OffsetOf(Label label) const;
  std::vector<HandlerRange> DisjointHandlers() const;

  Isolate& vm_;
  std::vector<int32_t> words_;
  std::vector<LabelState> labels_;
  std::vector<LabelUse> label_uses_;
  std::vector<PendingHandler> handlers_;
  std::vector<Value> constants_;
  absl::flat_hash_map<uint64_t, int32_t> constant_indexes_;
  std::vector<CachedAccess> accesses_;
  std::vector<uint32_t> constant_words_;
  std::vector<uint32_t> seen_words_;
  std::vector<uint32_t> cache_words_;
  std::vector<SourcePosition> positions_;
  uint32_t position_ = 0;
  bool reachable_ = true;
};

}  // namespace tickvm::js
