#include "vm/runtime/callee_text.h"

#include <absl/strings/ascii.h>

#include "vm/code/activation.h"
#include "vm/code/function_source.h"
#include "vm/code/instruction.h"
#include "vm/runtime/errors.h"

namespace tickvm::js {
namespace {

bool IsPartOfDottedName(char16_t unit) {
  return unit >= 0x80 || absl::ascii_isalnum(unit) || unit == '_' || unit == '$' || unit == '.' ||
         unit == '#';
}

// Where the likes of `a.b[i].c` begins, given where it ends.
uint32_t StartOfPath(StringView text, uint32_t end) {
  uint32_t start = end;
  bool is_in_brackets = false;
  for (uint32_t i = end; i > 0; --i) {
    if (text[i - 1] == (is_in_brackets ? '[' : ']')) {
      is_in_brackets = !is_in_brackets;
    } else if (!IsPartOfDottedName(text[i - 1])) {
      break;
    } else if (!is_in_brackets) {
      start = i - 1;
    }
  }
  return start;
}

}  // namespace

std::string DescribeCallee(Isolate& vm, Value callee) {
  FrameIterator frame(vm);
  while (frame.type() == FrameType::kStub) frame.Advance();
  if (!frame.is_script()) return Describe(vm, callee);

  const Activation call(frame);
  const SharedFunction& caller = call.function();
  if (caller.IsNative()) return Describe(vm, callee);
  const StringView text = caller.source->script()->text();
  const auto name_end = [text](uint32_t end) {
    while (end < text.length && IsPartOfDottedName(text[end])) ++end;
    return end;
  };
  const bool constructs = call.instruction().opcode() == Opcode::kNewThis;
  uint32_t start = call.source_offset();
  // The position of a construction is that of its `new`.
  if (constructs) start = std::min(name_end(start) + 1, text.length);
  const uint32_t end = name_end(start);
  start = StartOfPath(text, end);
  const char16_t next = end < text.length ? text[end] : u';';
  if (start == end || (constructs ? next == '[' : next != '(')) return Describe(vm, callee);
  const std::string name = String::New(vm, text.Sub(start, end - start))->ToUtf8();
  return name.starts_with('.') ? "(intermediate value)" + name : name;
}

}  // namespace tickvm::js
