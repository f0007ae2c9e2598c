// The running side of a VM: its frames and its code, as the collector and built-ins see them.
#pragma once

#include <absl/functional/function_ref.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "vm/code/function.h"
#include "vm/heap/handles.h"
#include "vm/heap/tracer.h"

namespace tickvm::js {

class CodeSpaces;
struct CodeMemory;
struct Site;

struct FrameSummary {
  JSFunction* function;
  Value receiver;
  // Zero for a native function.
  uint32_t source_offset;
  bool is_construct;
};

// The JavaScript function whose bytecode made the current runtime call.
struct CallingFrame {
  Handle<JSFunction> function;
  // As passed, however many parameters there are.
  HandleSpan arguments;
};

struct ReturnPlace {
  const std::byte* address;
  JitCode* code;
  const Site* site;
};

class Execution {
 public:
  Execution(Isolate& vm, CodeMemory code_memory);
  ~Execution();

  // Innermost first, built-ins included, until `visit` returns false.
  void ForEachFrame(absl::FunctionRef<bool(const FrameSummary&)> visit);
  CallingFrame calling_frame();

  // For the collector: see vm/heap/upcalls.h.
  void TraceFrames(Tracer& tracer);
  void CompactCode();

  // What a return address in JIT code stands for.
  const ReturnPlace& PlaceOf(const std::byte* return_address);

  CodeSpaces& code() { return *code_; }
  ProfiledVm& profiled() { return *profiled_; }

 private:
  Isolate& vm_;
  std::unique_ptr<CodeSpaces> code_;
  std::unique_ptr<ProfiledVm> profiled_;
  // Finding one takes two searches. An address is used again only after code has moved.
  std::array<ReturnPlace, 61> recent_places_{};
};

}  // namespace tickvm::js
