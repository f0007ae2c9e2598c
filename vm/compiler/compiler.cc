#include "vm/compiler/compiler.h"

#include <utility>
#include <vector>

#include "vm/compiler/direct_eval.h"
#include "vm/compiler/unit.h"
#include "vm/isolate.h"
#include "vm/objects/string_limit.h"
#include "vm/runtime/call.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {
namespace {

Origin OriginOf(std::shared_ptr<const Script> script) {
  std::string url = script->url();
  return {std::move(script), std::move(url)};
}

std::shared_ptr<const Script> ScriptFromString(String* source) {
  return std::make_shared<const Script>("", source->View());
}

// A script's text is off the heap, yet lives as long as any of its functions.
std::shared_ptr<const Origin> CountedTowardsHeap(Isolate& vm, Origin origin) {
  constexpr ptrdiff_t kRecordBytes = 1024;
  const ptrdiff_t bytes = kRecordBytes + std::ssize(origin.script->info()->source);
  AdjustExternalMemory(vm, bytes);
  return {new Origin(std::move(origin)), [&vm, bytes](const Origin* counted) {
            AdjustExternalMemory(vm, -bytes);
            delete counted;
          }};
}

Result<JSFunction*> CompileProgram(Isolate& vm, Origin origin, const ast::ParseOptions& options,
                                   Value context = Value::Undefined()) {
  ast::SyntaxTree tree = TRY(ParseSource(vm, *origin.script, options));
  Unit unit{vm, tree, CountedTowardsHeap(vm, std::move(origin))};
  return JSFunction::New(vm, TRY(unit.NewFunction(*tree.root())), context);
}

Result<Value> RunProgram(Isolate& vm, Origin origin, const ast::ParseOptions& options,
                         Value context = Value::Undefined()) {
  const Root program(vm, TRY(CompileProgram(vm, std::move(origin), options, context)));
  return Call(vm, program, *vm.global());
}

ast::ParseOptions OptionsFor(ast::Goal goal) {
  ast::ParseOptions options;
  options.goal = goal;
  return options;
}

struct DynamicFunctionKind {
  std::string_view keywords;
  Intrinsic prototype;
};

DynamicFunctionKind DescribeDynamicFunction(FunctionKind kind) {
  switch (kind) {
    case FunctionKind::kGenerator:
      return {"function*", Intrinsic::kGeneratorFunctionPrototype};
    case FunctionKind::kAsync:
      return {"async function", Intrinsic::kAsyncFunctionPrototype};
    case FunctionKind::kAsyncGenerator:
      return {"async function*", Intrinsic::kAsyncGeneratorFunctionPrototype};
    default:
      return {"function", Intrinsic::kFunctionPrototype};
  }
}

}  // namespace

Result<JSFunction*> CompileScript(Isolate& vm, std::shared_ptr<const Script> script) {
  return CompileProgram(vm, OriginOf(std::move(script)), {});
}

Result<Value> RunScript(Isolate& vm, std::shared_ptr<const Script> script) {
  return RunProgram(vm, OriginOf(std::move(script)), {});
}

Result<JSFunction*> CompileFunctionBody(Isolate& vm, std::shared_ptr<const Script> script,
                                        std::span<const std::string_view> parameter_names) {
  const std::vector<ast::Text> names(parameter_names.begin(), parameter_names.end());
  ast::ParseOptions options = OptionsFor(ast::Goal::kFunctionBody);
  options.parameter_names = names;
  return TRY(RunProgram(vm, OriginOf(std::move(script)), options)).As<JSFunction>();
}

Result<Value> GlobalEval(Isolate& vm, Arguments args) {
  if (!args[0]->IsString()) return *args[0];
  return RunProgram(vm, OriginOf(ScriptFromString(args[0]->As<String>())),
                    OptionsFor(ast::Goal::kIndirectEval));
}

Result<Value> DirectEval(Isolate& vm, Arguments args) {
  if (!args[2]->IsString()) return *args[2];
  const EvalSite& site = *args[0]->As<EvalSite>();
  Origin origin = *site.origin;
  origin.script = ScriptFromString(args[2]->As<String>());
  ast::ParseOptions options = OptionsFor(ast::Goal::kDirectEval);
  options.is_strict = site.is_strict;
  options.outer_scope = site.scope;
  return RunProgram(vm, std::move(origin), options, *args[1]);
}

Result<Value> CreateDynamicFunction(Isolate& vm, Arguments args, FunctionKind kind) {
  const DynamicFunctionKind description = DescribeDynamicFunction(kind);
  StringBuilder source;
  source.Append(description.keywords);
  source.Append(" anonymous(");
  for (size_t i = 0; i + 1 < args.size(); ++i) {
    if (i > 0) source.Append(",");
    source.Append(TRY(ToString(vm, args[i])));
    TRY(CheckStringLength(vm, source));
  }
  source.Append("\n");
  ast::ParseOptions options = OptionsFor(ast::Goal::kFunctionConstructor);
  options.parameters_end = source.length();
  source.Append(") {\n");
  if (args.size() > 0) source.Append(TRY(ToString(vm, args[args.size() - 1])));
  source.Append("\n}");

  const Origin origin = OriginOf(ScriptFromString(TRY(source.Finish(vm))));
  const Root function(vm, TRY(RunProgram(vm, origin, options)).As<JSObject>());
  if (!args.new_target()->IsUndefined()) {
    const Root prototype(
        vm, TRY(GetPrototypeFromConstructor(vm, args.new_target(), description.prototype)));
    TRY(SetPrototypeOf(vm, function, prototype, OnFailure::kThrow));
  }
  return *function;
}

}  // namespace tickvm::js
