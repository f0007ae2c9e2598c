// What the JIT knows of a frame's registers at one point in the code, and where their values are.
//
// Invariants:
//  - A register without a Binding is of unknown type, and its slot in the frame holds its value.
//  - Bindings with one ValueId hold the same value, and differ only in `reg` and `dirty`.
//  - A dirty register's slot is stale. Its value is a constant, or in a machine register, or in the
//    slot of another register that is bound to it.
//  - A double register holds the value as a double. It stands for the value itself only if that is
//    known to be a double.
//  - Nothing here changes any temporary but kScratch.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "vm/code/jit_code.h"
#include "vm/code/opcodes.h"
#include "vm/code/register_set.h"
#include "vm/codegen/macro_assembler.h"
#include "vm/codegen/operand_places.h"
#include "vm/codegen/types.h"

namespace tickvm::js {

// Unique in a compilation. kUnnamed is that of a register without a Binding.
enum class ValueId : uint32_t { kUnnamed };

struct Binding {
  static constexpr int8_t kNowhere = -1;

  bool has_word() const { return word_reg != kNowhere; }
  bool has_double() const { return double_reg != kNowhere; }
  // Whether the value can be had without reading a slot.
  bool is_at_hand() const {
    return has_word() || facts.constant || (has_double() && facts.types == Types::kDouble);
  }

  Register reg{};
  ValueId value = ValueId::kUnnamed;
  // Indexes of kValueRegisters and DoubleRegister().
  int8_t word_reg = kNowhere;
  int8_t double_reg = kNowhere;
  // The machine register holds a bare, zero-extended int32.
  bool unboxed = false;
  // The slot in the frame does not hold the value.
  bool dirty = false;
  ValueFacts facts{};
};
using Bindings = std::vector<Binding>;

// The register's binding, or what its absence stands for.
Binding BindingOf(const Bindings& bindings, Register reg);

// A variable of the object or context that is `holder`.
struct HeldVariable {
  bool operator==(const HeldVariable&) const = default;

  ValueId holder;
  Variable variable;
};

// What a variable was last seen to hold. That may be nowhere by now, and then only its facts
// remain.
struct Recollection {
  HeldVariable origin;
  Binding held;
};

// What all the states of one compilation share.
struct StateContext {
  ValueId NewValue() { return static_cast<ValueId>(++clock); }

  MacroAssembler& masm;
  // Gives a word that holds the constant.
  std::function<PinnedOffset(Value)> pin;
  // The machine registers in which the innermost loop's header expects values.
  const Bindings* wanted = nullptr;
  uint32_t clock = 0;
};

class FrameState {
 public:
  // No frame has this register, so its binding can stand for an I operand.
  static constexpr auto kImmediate = static_cast<Register>(UINT32_MAX);

  explicit FrameState(StateContext& context, Bindings bindings = {},
                      std::vector<Recollection> recollections = {}, uint32_t last_call = 0);

  StateContext& context() const { return *context_; }
  const Bindings& bindings() const { return bindings_; }
  const std::vector<Recollection>& recollections() const { return recollections_; }
  // Changes whenever a machine register takes on another value.
  uint32_t version() const { return version_; }
  // By the context's clock.
  uint32_t last_call() const { return last_call_; }

  // A stand-in for a constant that is in no register, until KeepOnly() or the next one.
  Register BindImmediate(Value constant);
  Binding Peek(Register reg) const { return BindingOf(bindings_, reg); }
  ValueId ValueOf(Register reg) { return Bind(reg).value; }
  void Learn(Register reg, const ValueFacts& facts);
  void ForgetShape(ShapeId shape);

  // These hold on to their machine register until KeepOnly().
  Reg Word(Register reg);
  Reg Boxed(Register reg);
  std::optional<DoubleReg> KeptDouble(Register reg);
  DoubleReg NewDouble(Register reg);
  // The boxed value, in `temporary` unless a machine register has it. Changes no binding.
  Reg Materialize(const Binding& binding, Reg temporary) const;
  void Store(const Binding& binding) const;
  Memory WordOfConstant(Value constant) const;
  // How to get the value of a dirty register.
  Recovery RecoveryOf(const Binding& binding) const;

  // Each gives a register a new value, which the caller then puts in the machine register.
  Reg DefineWord(Register reg, Types types, bool unboxed);
  DoubleReg DefineDouble(Register reg);
  void DefineConstant(Register reg, Value constant);
  void Copy(Register to, Register from);

  // Copies the variable's value to `to`, if that is at hand.
  bool TryRecall(Register to, const HeldVariable& origin);
  // `reg` has just been loaded from the variable, or stored in it.
  void RememberLoad(Register reg, const HeldVariable& origin);
  void RememberStore(Register reg, const HeldVariable& origin);
  // Some object or context has had this variable written.
  void ForgetVariable(const Variable& variable);

  // Brings the slots of these registers up to date.
  void Flush(const RegisterSet& registers);
  // Forgets all others.
  void KeepOnly(const RegisterSet& live);
  // Saves and forgets what a call can change.
  void PrepareForCall();

 private:
  // Machine registers of one class. The one used longest ago is the first to be given up.
  struct Bank {
    int8_t Binding::*location;
    int size;
    // A bit for each that the current instruction is using.
    uint32_t held = 0;
    std::array<uint32_t, std::max<size_t>(kValueRegisters.size(), kDoubleRegisterCount)> last_use{};
  };

  MacroAssembler& masm() const { return context_->masm; }
  void Changed() { version_ = ++context_->clock; }
  Binding& Bind(Register reg);
  Binding& Redefine(Register reg);
  void Assign(Register to, Binding source);
  void Hold(Bank& bank, int8_t index);
  int8_t Choose(const Bank& bank, Register reg) const;
  int8_t Allocate(Bank& bank, Register reg);
  const Binding* StoredAlias(ValueId value) const;
  void Save(const Binding& binding);
  template <typename Predicate>
  void Drop(Predicate is_dropped);
  template <typename Visitor>
  void ForEachValue(Visitor visit);
  template <typename Visitor>
  void ForEachAlias(ValueId value, Visitor visit);

  StateContext* context_;
  Bindings bindings_;
  std::vector<Recollection> recollections_;
  Bank words_{&Binding::word_reg, kValueRegisters.size()};
  Bank doubles_{&Binding::double_reg, kDoubleRegisterCount};
  uint32_t version_ = 0;
  uint32_t last_call_;
};

}  // namespace tickvm::js
