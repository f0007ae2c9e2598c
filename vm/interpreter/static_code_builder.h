// Gathers the pieces of the static code (vm/code/static_code.h), each under a symbol of its own.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "vm/code/static_code.h"
#include "vm/codegen/macro_assembler.h"

namespace tickvm::js {

// In an entry frame, where kPreservedForCpp[index] is saved.
constexpr int OffsetOfPreserved(size_t index) { return -static_cast<int>((index + 1) * kWordSize); }

class StaticCodeBuilder {
 public:
  // It reaches up to the next one.
  struct Symbol {
    std::string name;
    uint32_t offset;
  };

  StaticCodeBuilder();

  MacroAssembler& masm() { return masm_; }
  CodeLabel LabelOf(Stub stub) const { return stub_labels_[static_cast<size_t>(stub)]; }

  // Each begins a piece, after the deferred code of the one before.
  void BeginStub(Stub stub);
  // For one whose address is put where a frame's return address was.
  void BeginStubThatIsReturnedTo(Stub stub, FrameRole role);
  void BeginHandler(Opcode opcode);
  void BeginSubroutine(Opcode opcode);
  // A call of a function has just been emitted. All those of one handler go on alike.
  void NoteReturn(Opcode opcode) { offsets_.returns[static_cast<size_t>(opcode)] = masm_.offset(); }
  void EndInterpreter() { offsets_.interpreter_size = masm_.offset(); }

  const std::vector<Symbol>& symbols() const { return symbols_; }
  // All of it but its two addresses and its size.
  const StaticCode& offsets() const { return offsets_; }

 private:
  uint32_t BeginSymbol(std::string name, int alignment, FrameLink link, FrameRole role);
  void BindStub(Stub stub);

  MacroAssembler masm_;
  std::array<CodeLabel, static_cast<size_t>(Stub::kCount)> stub_labels_;
  std::vector<Symbol> symbols_;
  StaticCode offsets_{};
};

}  // namespace tickvm::js
