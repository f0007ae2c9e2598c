#include "vm/code/profiling.h"

#include <utility>

#include "vm/code/function_source.h"
#include "vm/code/jit_code.h"
#include "vm/code/script.h"
#include "vm/heap/isolate.h"

namespace tickvm::js {
namespace {

// Turns source offsets into lines only when a profile needs them.
class BytecodePositions : public PositionTable {
 public:
  BytecodePositions(std::shared_ptr<const Script> script,
                    std::shared_ptr<const std::vector<SourcePosition>> positions)
      : script_(std::move(script)), positions_(std::move(positions)) {}

  std::vector<LineEntry> Decode() const override {
    std::vector<LineEntry> entries;
    entries.reserve(positions_->size());
    for (const SourcePosition& position : *positions_) {
      const SourceLocation location = script_->Locate(position.source_offset);
      entries.push_back({position.code_offset, location.line, location.column});
    }
    return entries;
  }

 private:
  std::shared_ptr<const Script> script_;
  std::shared_ptr<const std::vector<SourcePosition>> positions_;
};

const std::shared_ptr<const tickvm::FunctionInfo>& DescriptionOf(SharedFunction& info) {
  if (!info.profiled) info.profiled = std::make_unique<ProfiledFunction>();
  std::shared_ptr<const tickvm::FunctionInfo>& description = info.profiled->description;
  if (!description) description = DescribeFunction(info);
  return description;
}

// The same for JIT code, in which each inlined function has a script of its own.
class JitPositions : public PositionTable {
 public:
  JitPositions(const JitCode& code, std::span<const CodeMark> marks)
      : marks_(marks.begin(), marks.end()) {
    functions_.reserve(code.frames.size());
    for (const CompiledFrame& frame : code.frames) {
      SharedFunction& info = *frame.function;
      functions_.push_back(
          {DescriptionOf(info), info.IsNative() ? nullptr : info.source->script(), frame.caller,
           code.frame(frame.caller).function->bytecode->SourceOffsetOf(frame.call)});
    }
  }

  std::vector<LineEntry> Decode() const override {
    std::vector<LineEntry> entries;
    entries.reserve(marks_.size());
    for (const CodeMark& mark : marks_) {
      const SourceLocation location = Locate(mark.inlining, mark.source_offset);
      entries.push_back({mark.code_offset, location.line, location.column, mark.inlining});
    }
    return entries;
  }

  std::vector<Inlining> DecodeInlinings() const override {
    std::vector<Inlining> inlinings;
    for (const Function& callee : std::span(functions_).subspan(1)) {
      const SourceLocation call = Locate(callee.caller, callee.call_offset);
      inlinings.push_back(
          {callee.description, call.line, call.column, callee.caller, callee.script == nullptr});
    }
    return inlinings;
  }

 private:
  struct Function {
    std::shared_ptr<const tickvm::FunctionInfo> description;
    // Null for a built-in.
    std::shared_ptr<const Script> script;
    InliningId caller;
    uint32_t call_offset;
  };

  SourceLocation Locate(InliningId inlining, uint32_t source_offset) const {
    const Script* const script = functions_[static_cast<size_t>(inlining)].script.get();
    return script != nullptr ? script->Locate(source_offset)
                             : SourceLocation{kNoPosition, kNoPosition};
  }

  std::vector<CodeMark> marks_;
  // By InliningId.
  std::vector<Function> functions_;
};

}  // namespace

std::shared_ptr<const tickvm::FunctionInfo> DescribeFunction(const SharedFunction& info) {
  if (info.IsNative()) {
    return std::make_shared<tickvm::FunctionInfo>(
        tickvm::FunctionInfo{std::string(info.profile_name()), nullptr});
  }
  const std::shared_ptr<const Script> script = info.source->script();
  const SourceLocation location = script->Locate(info.source->position());
  return std::make_shared<tickvm::FunctionInfo>(tickvm::FunctionInfo{
      std::string(info.profile_name()), script->info(), location.line, location.column});
}

CodeInfo DescribeBytecode(SharedFunction& info,
                          std::shared_ptr<const std::vector<SourcePosition>> positions) {
  if (info.IsNative()) return {CodeKind::kBuiltin, DescriptionOf(info), nullptr};
  return {CodeKind::kInterpreted, DescriptionOf(info),
          std::make_shared<BytecodePositions>(info.source->script(), std::move(positions))};
}

CodeInfo DescribeJitCode(const JitCode& code, std::span<const CodeMark> marks) {
  return {CodeKind::kBaseline, DescriptionOf(*code.function),
          std::make_shared<JitPositions>(code, marks)};
}

CodeHandle ReportStub(ProfiledVm& owner, std::span<const std::byte> code, std::string name) {
  const auto start = reinterpret_cast<Address>(code.data());
  auto function = std::make_shared<tickvm::FunctionInfo>();
  function->name = std::move(name);
  return owner.CodeCreated({start, start + code.size()},
                           {CodeKind::kStub, std::move(function), nullptr});
}

CompilationScope::CompilationScope(Isolate& vm, VmState compiler, const SharedFunction& info)
    : state_(vm.execution_state, compiler),
      marker_(compiler == VmState::kCompiler ? "Compile to machine code" : "Compile to bytecode",
              {.detail = info.profile_name(), .kind = MarkerKind::kCompile}) {}

}  // namespace tickvm::js
