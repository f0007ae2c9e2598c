// What the JIT knows of a frame's registers at one point in the code, and where their values are.
//
// Invariants:
//  - A register without a Binding is of unknown type, and its slot in the frame holds its value.
//  - A dirty register's slot is stale, and the value is a constant or in a machine register.
//  - Registers that share a machine register hold the same value.
//  - A double register holds the value as a double. It stands for the value itself only if that is
//  a double.
//  - Nothing here changes any temporary but kScratch.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "vm/code/opcodes.h"
#include "vm/code/register_set.h"
#include "vm/codegen/macro_assembler.h"
#include "vm/codegen/types.h"

namespace tickvm::js {

struct Binding {
  static constexpr int8_t kNowhere = -1;

  Register reg{};
  Types types = Types::kAny;
  // Indexes of kValueRegisters and DoubleRegister().
  int8_t word_reg = kNowhere;
  int8_t double_reg = kNowhere;
  // The machine register holds a bare, zero-extended int32.
  bool unboxed = false;
  // The slot in the frame does not hold the value.
  bool dirty = false;
  ShapeId shape{};
  // Never a cell.
  std::optional<Value> constant{};
};
using Bindings = std::vector<Binding>;

class FrameState {
 public:
  explicit FrameState(MacroAssembler& masm);

  const Bindings& bindings() const { return bindings_; }
  void Reset(const Bindings& bindings);
  // Keeps in `joined` only what holds in `other` too. Neither has a dirty register.
  static void Join(Bindings& joined, const Bindings& other);
  // Changes whenever a machine register takes on another value.
  uint32_t version() const { return version_; }

  // A stand-in for an I operand, until KeepOnly().
  Register BindImmediate(Value constant);
  Binding Peek(Register reg) const;
  void Learn(Register reg, Types types, ShapeId shape);
  void ForgetShape(ShapeId shape);

  // These hold on to their machine register until KeepOnly().
  Reg Word(Register reg);
  Reg Boxed(Register reg);
  std::optional<DoubleReg> KeptDouble(Register reg);
  DoubleReg NewDouble(Register reg);
  // The boxed value, in `temporary` unless a machine register has it. Changes no binding.
  Reg Materialize(const Binding& binding, Reg temporary) const;
  void Store(const Binding& binding) const;

  // Each gives a register a new value, which the caller then puts in the machine register.
  Reg DefineWord(Register reg, Types types, bool unboxed);
  DoubleReg DefineDouble(Register reg);
  void DefineConstant(Register reg, Value constant);
  void Copy(Register to, Register from);

  // Brings the slots of these registers up to date.
  void Flush(const RegisterSet& registers);
  // Forgets all others.
  void KeepOnly(const RegisterSet& live);
  // Forgets what a call can change.
  void AfterCall();

 private:
  // Machine registers of one class. The one used longest ago is the first to be given up.
  struct Bank {
    int8_t Binding::*location;
    int size;
    // A bit for each that the current instruction is using.
    uint32_t held = 0;
    std::array<uint32_t, std::max<size_t>(kValueRegisters.size(), kDoubleRegisterCount)> last_use{};
  };

  Binding& Bind(Register reg);
  Binding& Redefine(Register reg);
  void Hold(Bank& bank, int8_t index);
  int8_t Allocate(Bank& bank);
  // Calls `visit` for the binding and all that share its machine register.
  template <typename Visitor>
  void ForEachAlias(Binding& binding, Visitor visit);

  MacroAssembler& a_;
  Bindings bindings_;
  Bank words_{&Binding::word_reg, kValueRegisters.size()};
  Bank doubles_{&Binding::double_reg, kDoubleRegisterCount};
  uint32_t clock_ = 0;
  uint32_t version_ = 0;
};

}  // namespace tickvm::js
