#include "vm/interpreter/static_code.h"

#include <sys/mman.h>

#include <array>
#include <cstring>

#include "vm/code/profiling.h"
#include "vm/code/upcalls.h"
#include "vm/codegen/frame_rules.h"
#include "vm/codegen/x64/stub_emitter.h"
#include "vm/interpreter/interpreter.h"
#include "vm/interpreter/subroutines.h"

namespace tickvm::js {
namespace {

const std::byte* MapAsExecutable(std::span<const std::byte> code) {
  void* const memory = mmap(nullptr, code.size(), PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
  if (memory == MAP_FAILED) VM_FATAL("cannot map memory for the interpreter");
  std::memcpy(memory, code.data(), code.size());
  if (mprotect(memory, code.size(), PROT_READ | PROT_EXEC) != 0) {
    VM_FATAL("the system does not allow generated code to run");
  }
  return static_cast<std::byte*>(memory);
}

}  // namespace

const StaticCode& StaticCode::Get() {
  // Never destroyed: other threads may still be running it at exit.
  static const StaticCode* const code = new StaticCode;
  return *code;
}

StaticCode::StaticCode() {
  static_assert(kOpcodes.size() <= std::tuple_size_v<decltype(handlers_)>);
  MacroAssembler masm;
  StubLabels stubs;
  std::array<CodeLabel, kOpcodes.size()> handlers;
  std::array<CodeLabel, kOpcodes.size()> subroutines;
  for (CodeLabel& label : stubs) label = masm.newLabel();

  EmitInterpreterEntry(masm, stubs[static_cast<size_t>(Stub::kInterpret)]);
  EmitInterpreterResume(masm, stubs[static_cast<size_t>(Stub::kResume)]);
  for (size_t i = 0; i < kOpcodes.size(); ++i) {
    handlers[i] = masm.newLabel();
    if (EmitHandler(masm, static_cast<Opcode>(i), handlers[i])) subroutines[i] = masm.newLabel();
  }
  const size_t interpreter_size = masm.offset();
  EmitStubs(masm, stubs);
  for (size_t i = 0; i < kOpcodes.size(); ++i) {
    if (subroutines[i].isValid()) EmitSubroutine(masm, static_cast<Opcode>(i), subroutines[i]);
  }

  start_ = MapAsExecutable(masm.Code());
  interpreter_end_ = start_ + interpreter_size;
  rules_ = masm.RuleOfEachByte();
  const auto resolve = [&](const auto& labels, auto& addresses) {
    for (size_t i = 0; i < labels.size(); ++i) {
      if (labels[i].isValid()) addresses[i] = start_ + masm.OffsetOf(labels[i]);
    }
  };
  resolve(stubs, stubs_);
  resolve(handlers, handlers_);
  resolve(subroutines, subroutines_);
  ReportStub(owner_, {start_, interpreter_end_}, "(interpreter)");
  ReportStub(owner_, {interpreter_end_, start_ + rules_.size()}, "(stubs)");
}

FrameType StaticCode::FrameTypeAt(const std::byte* return_address) const {
  const size_t offset =
      reinterpret_cast<Address>(return_address) - reinterpret_cast<Address>(start_);
  if (offset >= rules_.size()) return FrameType::kJit;
  if (return_address < interpreter_end_) return FrameType::kInterpreted;
  return static_cast<Rule>(rules_[offset]) == Rule::kEntryFrame ? FrameType::kEntry
                                                                : FrameType::kStub;
}

void StaticCode::FillTables(IsolateData& vm) const {
  vm.stubs = stubs_;
  vm.handlers = handlers_;
  vm.subroutines = subroutines_;
}

CodeRegion StaticCode::region() const {
  return {reinterpret_cast<Address>(start_), rules_.size(), rules_.data(), FrameRules().data(),
          FrameRules().size()};
}

CodeRegion InstallStaticCode(IsolateData& vm) {
  StaticCode::Get().FillTables(vm);
  return StaticCode::Get().region();
}

FrameType FrameTypeAt(const std::byte* return_address) {
  return StaticCode::Get().FrameTypeAt(return_address);
}

}  // namespace tickvm::js
