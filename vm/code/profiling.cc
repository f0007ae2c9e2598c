#include "vm/code/profiling.h"

#include <utility>

#include "vm/code/function_source.h"
#include "vm/code/script.h"
#include "vm/heap/isolate.h"

namespace tickvm::js {
namespace {

// Turns source offsets into lines only when a profile needs them.
class ScriptPositions : public PositionTable {
 public:
  ScriptPositions(std::shared_ptr<const Script> script,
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

}  // namespace

std::shared_ptr<const tickvm::FunctionInfo> DescribeFunction(const SharedFunction& info) {
  const std::shared_ptr<const Script> script = info.source->script();
  const SourceLocation location = script->Locate(info.source->position());
  return std::make_shared<tickvm::FunctionInfo>(tickvm::FunctionInfo{
      std::string(info.profile_name()), script->info(), location.line, location.column});
}

CodeInfo DescribeCode(SharedFunction& info, CodeKind kind,
                      std::shared_ptr<const std::vector<SourcePosition>> positions) {
  if (!info.profiled) info.profiled = std::make_unique<ProfiledFunction>();
  if (!info.profiled->description) info.profiled->description = DescribeFunction(info);
  return {kind, info.profiled->description,
          std::make_shared<ScriptPositions>(info.source->script(), std::move(positions))};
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
