#include "vm/jit/exit_report.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <string>
#include <vector>

#include "vm/code/code_spaces.h"
#include "vm/code/execution.h"
#include "vm/code/function_source.h"
#include "vm/code/instruction.h"
#include "vm/code/profiling.h"
#include "vm/code/trace_output.h"
#include "vm/runtime/errors.h"

namespace tickvm::js {
namespace {

// Never the value itself, which may be a secret and would end up in a log.
const char* KindOfValue(Value value) {
  if (value.IsNumber()) return value.IsInt32() ? "int32" : "double";
  if (value.IsBoolean()) return "boolean";
  if (value.IsHole()) return "uninitialized";
  if (!value.IsCell()) return value.IsNull() ? "null" : "undefined";
  const CellType type = value.AsCell()->type;
  if (type == CellType::kString) return "string";
  if (type == CellType::kSymbol) return "symbol";
  if (type == CellType::kBigInt) return "bigint";
  if (type == CellType::kArray) return "array";
  if (type == CellType::kFunction) return "function";
  if (type >= CellType::kFirstTypedArray && type <= CellType::kLastTypedArray) return "typed array";
  return value.IsObject() ? "object" : "internal";
}

// What the instruction was doing, and on what: `GetNamed .x (object)`.
std::string OperationText(Isolate& vm, const FrameIterator& frame, Instruction instruction) {
  std::string text(InfoOf(instruction.opcode()).name);
  std::vector<const char*> kinds;
  for (int i = 0; i < instruction.operand_count(); ++i) {
    if (instruction.KindOf(i) == 'R') {
      kinds.push_back(KindOfValue(frame.slot<Value>(FrameLayout::OffsetOf(instruction.reg(i)))));
    } else if (instruction.KindOf(i) == 'C') {
      const auto offset = static_cast<PinnedOffset>(instruction.operand(i));
      const PropertyKey key = PinnedAt<PropertyCache>(vm, offset)->key;
      if (!key.IsEmpty()) absl::StrAppend(&text, " .", Describe(vm, key));
    }
  }
  return kinds.empty() ? text : absl::StrCat(text, " (", absl::StrJoin(kinds, ", "), ")");
}

const char* WhyItLeft(Instruction instruction, SiteKind kind) {
  if (kind == SiteKind::kUnexplored) return "had not run before compiling";
  if (kind == SiteKind::kPostponement) return "paused for memory, an interrupt or an error";
  if (kind == SiteKind::kBudgetSpent) return "hot enough for a thorough compilation";
  if (instruction.opcode() == Opcode::kLoadSlot) return "the variable holds another function";
  if (instruction.opcode() == Opcode::kLoadGlobal) return "unexpected value";
  if (instruction.opcode() == Opcode::kLoopHeader) return "unexpected type or shape of a variable";
  if (InfoOf(instruction.opcode()).signature.ends_with('C')) return "unexpected shape";
  if (SeenOperandOf(instruction.opcode())) return "unexpected callee or arguments";
  const bool is_keyed =
      instruction.opcode() == Opcode::kGetKeyed || instruction.opcode() == Opcode::kSetKeyed;
  return is_keyed ? "unexpected type, hole or index" : "unexpected type or result";
}

// The instruction only happened to be the first to check, so it says nothing of the cause.
std::string WhatIsOutdated(Isolate& vm, const JitCode& code) {
  const std::optional<PropertyKey> key = code.OutdatedKey();
  return key ? absl::StrCat(Describe(vm, *key), " has been redefined on a prototype or as a global")
             : "prototypes or globals have been redefined";
}

}  // namespace

void ReportExit(Isolate& vm, const FrameIterator& frame, const JitCode& code, const Site& site) {
  const TraceOutput& trace = vm.extension<TraceOutput>();
  // A pause loses no bet, so among a profile's deoptimizations it would mislead.
  const bool is_profiled = LostBet(site.kind) && ProfiledVm::WantsCodeExits();
  if (!trace.options.exits && !is_profiled) return;

  const Instruction instruction(code.frame(site.inlining).function->bytecode_start +
                                static_cast<uint32_t>(site.bytecode_offset));
  // A built-in has no text, so its call stands for it.
  InliningId inlining = site.inlining;
  BytecodeOffset offset = site.bytecode_offset;
  for (; code.frame(inlining).function->IsNative(); inlining = code.frame(inlining).caller) {
    offset = code.frame(inlining).call;
  }
  const SharedFunction& info = *code.frame(inlining).function;
  const uint32_t source_offset = info.bytecode->SourceOffsetOf(offset);
  const std::string reason = site.kind == SiteKind::kOutdated
                                 ? WhatIsOutdated(vm, code)
                                 : absl::StrCat(OperationText(vm, frame, instruction), ": ",
                                                WhyItLeft(instruction, site.kind));
  if (trace.options.exits) {
    trace.Print(absl::StrCat("[left JIT code] ", NameAndPlace(info, source_offset), " @",
                             static_cast<uint32_t>(offset), " ", reason, "\n"));
  }
  if (is_profiled) {
    const SourceLocation place = info.source->script()->Locate(source_offset);
    vm.execution().profiled().CodeExited(code.block->handle, inlining, info.profiled->description,
                                         place.line, place.column, reason);
  }
}

}  // namespace tickvm::js
