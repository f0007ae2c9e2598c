#include "vm/runtime/callee_text.h"

#include <absl/strings/ascii.h>

#include "vm/bytecode/instruction.h"
#include "vm/frames.h"
#include "vm/objects/function_source.h"
#include "vm/runtime/errors.h"

namespace tickvm::js {
namespace {

bool IsPartOfDottedName(char16_t unit) {
  return unit >= 0x80 || absl::ascii_isalnum(unit) || unit == '_' || unit == '$' || unit == '.' ||
         unit == '#';
}

}  // namespace

std::string DescribeCallee(Isolate& vm, Value callee) {
  FrameIterator frame(vm);
  while (frame.type() == FrameType::kStub) frame.Advance();
  if (!frame.is_script()) return Describe(vm, callee);

  const FunctionInfo& caller = *frame.function()->info.get();
  const StringView text = caller.source->script()->text();
  const auto name_end = [text](uint32_t end) {
    while (end < text.length && IsPartOfDottedName(text[end])) ++end;
    return end;
  };
  const Instruction instruction(caller.bytecode_start +
                                static_cast<uint32_t>(frame.bytecode_offset()));
  const bool constructs = instruction.opcode() == Opcode::kNewThis;
  uint32_t start = caller.bytecode->SourceOffsetOf(frame.bytecode_offset());
  // The position of a construction is that of its `new`.
  if (constructs) start = std::min(name_end(start) + 1, text.length);
  const uint32_t end = name_end(start);
  while (start > 0 && IsPartOfDottedName(text[start - 1])) --start;
  if (start == end || (!constructs && (end == text.length || text[end] != '('))) {
    return Describe(vm, callee);
  }
  const std::string name = String::New(vm, text.Sub(start, end - start))->ToUtf8();
  return name.starts_with('.') ? "(intermediate value)" + name : name;
}

}  // namespace tickvm::js
