// What the JIT knows of a frame's registers at one point in the code, and where their values are.
//
// Invariants:
//  - A register without a Binding is of unknown type, and its slot in the frame holds its value.
//  - Bindings with one ValueId hold the same value, and differ only in `reg` and `dirty`.
//  - A dirty register's slot is stale. Its value is a constant, or in a machine register, or in the
//    slot of another register that is bound to it.
//  - A double register holds the value as a double. It stands for the value itself only if that is
//    known to be a double.
//  - A virtual object is nowhere, and its fields are registers. Whatever asks for its address marks
//    it as escaping, which voids the pass.
//  - Nothing here changes any temporary but kScratch and kDoubleScratch.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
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

struct VirtualObject {
  // The registers from here on are kept for fields.
  static constexpr uint32_t kFirstField = RegisterSet::kTracked - 40;

  Register Field(uint32_t index) const { return static_cast<Register>(first_field + index); }

  uint32_t first_field;
  uint32_t field_count;
  mutable bool escapes = false;
};

struct Binding {
  static constexpr int8_t kNowhere = -1;

  bool has_word() const { return word_reg != kNowhere; }
  bool has_wide_integer() const { return has_word() && unboxed && facts.integer_bits != 0; }
  bool has_double() const { return double_reg != kNowhere; }
  // Whether the value can be had without reading a slot.
  bool is_at_hand() const {
    return has_word() || facts.constant || facts.unmade != nullptr ||
           (has_double() && facts.types == Types::kDouble);
  }

  Register reg{};
  ValueId value = ValueId::kUnnamed;
  // Indexes of kValueRegisters and DoubleRegister().
  int8_t word_reg = kNowhere;
  int8_t double_reg = kNowhere;
  // The machine register holds a bare int32, zero-extended; or if it has `integer_bits`, all 64.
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
  static constexpr uint32_t kFarAway = 40;

  ValueId NewValue() { return static_cast<ValueId>(++clock); }

  MacroAssembler& masm;
  // Gives a word that holds the constant.
  std::function<PinnedOffset(Value)> pin;
  // The machine registers in which the innermost loop's header expects values.
  const Bindings* wanted = nullptr;
  // In how many instructions a register is next read, up to kFarAway. May be empty.
  std::function<uint32_t(Register)> distance_to_read{};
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
  std::optional<Reg> KeptInteger(Register reg);
  // The boxed value, in `temporary` unless a machine register has it. Changes no binding.
  Reg Materialize(const Binding& binding, Reg temporary) const;
  void Store(const Binding& binding) const;
  Memory WordOfConstant(Value constant) const;
  // How to get the value of a dirty register.
  Recovery RecoveryOf(const Binding& binding) const;

  // What an instruction is about to do with its result.
  struct Outlook {
    Register result;
    // The registers whose present values are still needed afterwards.
    RegisterSet kept;
    std::span<const Register> expendable;
  };
  // The index of a machine register in which to compute the result, unless a temporary is as good.
  std::optional<int8_t> WordFor(const Outlook& outlook) { return Reserve(words_, outlook); }
  std::optional<int8_t> DoubleFor(const Outlook& outlook) { return Reserve(doubles_, outlook); }

  // Each gives a register a new value, which the caller then puts in the machine register. That is
  // the one with index `at`, if there is one.
  Reg DefineWord(Register reg, Types types, bool unboxed, std::optional<int8_t> at = std::nullopt);
  DoubleReg DefineDouble(Register reg, std::optional<int8_t> at = std::nullopt);
  void DefineVirtual(Register reg, const VirtualObject& object, ShapeId shape);
  // The first of so many registers that no virtual object is using.
  std::optional<uint32_t> FreeFields(uint32_t count) const;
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
  // Adds the fields of the virtual objects that these registers hold.
  RegisterSet WithFields(const RegisterSet& live) const { return live | FieldsOf(live); }
  // Forgets all others, but for those fields.
  void KeepOnly(const RegisterSet& live);
  // Saves and forgets what a call can change.
  void PrepareForCall();

  // Since the last call, the code has seen that no cache entry that it relies on is out of date.
  bool has_checked_caches = false;

 private:
  // Machine registers of one class. The one needed last, or else used longest ago, is the first to
  // be given up.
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
  uint64_t CostOfEvicting(const Bank& bank, int8_t index) const;
  void Vacate(Bank& bank, int8_t index);
  int8_t Allocate(Bank& bank, Register reg, std::optional<int8_t> at = std::nullopt);
  std::optional<int8_t> Reserve(Bank& bank, const Outlook& outlook);
  RegisterSet FieldsOf(const RegisterSet& registers) const;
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
