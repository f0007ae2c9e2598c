// Tells the profiler about this VM's functions and their compilation.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tickvm/annotations.h"
#include "tickvm/profiled_vm.h"
#include "vm/assembler/frame_marks.h"
#include "vm/code/bytecode.h"
#include "vm/code/function.h"

namespace tickvm::js {

// A function's description, shared by its tiers.
struct ProfiledFunction {
  std::shared_ptr<const tickvm::FunctionInfo> description;
  // The reserved address that stands for a native function's frames.
  std::optional<FrameName> frame_name;
  // Set for a native function, and for one that was named at run time.
  std::optional<std::string> name;
};

std::shared_ptr<const tickvm::FunctionInfo> DescribeFunction(const SharedFunction& info);

// For a script function's bytecode.
CodeInfo DescribeBytecode(SharedFunction& info,
                          std::shared_ptr<const std::vector<SourcePosition>> positions);
// `marks` are those of the code's assembler.
CodeInfo DescribeJitCode(const JitCode& code, std::span<const CodeMark> marks);

// For machine code that has no frame of its own. Only outside tools, such as perf, show the name.
CodeHandle ReportStub(ProfiledVm& owner, std::span<const std::byte> code, std::string name);

// Tags ticks with the state of either compiler, and marks the interval.
class CompilationScope {
 public:
  CompilationScope(Isolate& vm, VmState compiler, const SharedFunction& info);

 private:
  VmStateScope state_;
  ScopedMarker marker_;
};

}  // namespace tickvm::js
