#include "vm/compiler/bytecode_text.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <array>

#include "profiler/api/native_names.h"
#include "vm/caches/property_cache.h"
#include "vm/code/function_source.h"
#include "vm/code/instruction.h"
#include "vm/code/trace_output.h"
#include "vm/runtime/errors.h"

namespace tickvm::js {
namespace {

std::string ConstantText(Isolate& vm, Opcode opcode, Value constant) {
  if (opcode == Opcode::kNewClosure) {
    const auto* const info = static_cast<const SharedFunction*>(constant.AsCell());
    return absl::StrCat("<", NameAndPlace(*info, info->source->position()), ">");
  }
  if (opcode == Opcode::kNewObject) return "<shape>";
  if (constant.IsHole()) return "<hole>";
  if (constant.IsString()) {
    return absl::StrCat("\"", absl::Utf8SafeCEscape(Describe(vm, constant)), "\"");
  }
  const bool is_internal =
      constant.IsCell() && !constant.IsObject() && constant.AsCell()->type > CellType::kBigInt;
  return is_internal ? "<data>" : Describe(vm, constant);
}

std::string ImmediateText(Isolate& vm, Opcode opcode, int32_t value) {
  constexpr std::array kTypeTests{"number", "string",   "boolean",        "symbol",
                                  "bigint", "function", "object-or-null", "any-object"};
  if (opcode == Opcode::kJumpIfType || opcode == Opcode::kJumpIfNotType)
    return kTypeTests.at(value);
  if (opcode == Opcode::kLoadSpecial || opcode == Opcode::kJumpIfSpecial ||
      opcode == Opcode::kJumpIfNotSpecial) {
    return ConstantText(vm, opcode, Value(static_cast<Special>(value)));
  }
  return absl::StrCat(value);
}

std::string RuntimeFunctionText(int32_t distance) {
  const std::optional<std::string> symbol =
      NameOfNativeFunction(reinterpret_cast<uintptr_t>(&RuntimeFunctionOrigin) + distance);
  if (!symbol) return absl::StrFormat("<runtime%+d>", distance);
  // All have the same parameters and nearly the same namespaces.
  const std::string qualified = symbol->substr(0, symbol->rfind('('));
  return qualified.substr(qualified.rfind(':') + 1);
}

std::string OperandText(Isolate& vm, Instruction instruction, uint32_t offset, int index) {
  const int32_t encoded = instruction.operand(index);
  const auto pinned = static_cast<PinnedOffset>(encoded);
  switch (instruction.KindOf(index)) {
    case 'D':
    case 'R':
      return absl::StrCat("r", static_cast<uint32_t>(instruction.reg(index)));
    case 'K':
      return ConstantText(vm, instruction.opcode(), *PinnedAt<Value>(vm, pinned));
    case 'C':
      if (PinnedAt<PropertyCache>(vm, pinned)->key.IsEmpty()) return ".#";
      return "." + absl::Utf8SafeCEscape(Describe(vm, PinnedAt<PropertyCache>(vm, pinned)->key));
    case 'J':
      return absl::StrCat("@", offset + encoded);
    case 'F':
      return RuntimeFunctionText(encoded);
    default:
      return ImmediateText(vm, instruction.opcode(), encoded);
  }
}

}  // namespace

std::string InstructionText(const SharedFunction& info, BytecodeOffset offset) {
  const auto bytes = static_cast<uint32_t>(offset);
  const Instruction instruction(info.bytecode_start + bytes);
  const OpcodeInfo& opcode = InfoOf(instruction.opcode());
  const SourceLocation place =
      info.IsNative() ? SourceLocation{0, 0}
                      : info.source->script()->Locate(info.bytecode->SourceOffsetOf(offset));
  std::string text = absl::StrFormat("%4d:%-3d @%-5d %s", place.line, place.column, bytes,
                                     std::string(opcode.name));
  const char* separator = " ";
  for (int i = 0; i < instruction.operand_count(); ++i) {
    if (instruction.KindOf(i) == 'S') continue;
    const bool begins_list = instruction.KindOf(i) == 'L' || instruction.KindOf(i) == 'T';
    absl::StrAppend(&text, separator,
                    begins_list ? "(" : OperandText(info.isolate(), instruction, bytes, i));
    separator = begins_list ? "" : ", ";
  }
  return HasList(instruction.opcode()) ? text + ")" : text;
}

std::string BytecodeListing(const SharedFunction& info) {
  std::string text = absl::StrFormat("--- bytecode of %s (parameters: %d, registers: %d)\n",
                                     NameAndPlace(info, info.source->position()),
                                     info.parameter_count, info.register_count);
  for (uint32_t offset = 0; offset < info.bytecode->size;
       offset += Instruction(info.bytecode_start + offset).size()) {
    absl::StrAppend(&text, InstructionText(info, static_cast<BytecodeOffset>(offset)), "\n");
  }
  for (const HandlerRange& range : info.bytecode->handlers) {
    absl::StrAppendFormat(&text, "         a throw from @%d up to @%d goes to @%d\n",
                          static_cast<uint32_t>(range.start), static_cast<uint32_t>(range.end),
                          static_cast<uint32_t>(range.handler));
  }
  return text;
}

}  // namespace tickvm::js
