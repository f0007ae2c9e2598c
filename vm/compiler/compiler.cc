#include "vm/compiler/compiler.h"

#include <utility>
#include <vector>

#include "vm/compiler/direct_eval.h"
#include "vm/compiler/eval_cache.h"
#include "vm/compiler/unit.h"
#include "vm/heap/heap.h"
#include "vm/heap/isolate.h"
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

// A script's text is off the heap, yet lives as long as any of its functions.
std::shared_ptr<const Origin> CountedTowardsHeap(Isolate& vm, Origin origin) {
  constexpr size_t kRecordBytes = 1024;
  const size_t bytes = kRecordBytes + origin.script->info()->source.size();
  const auto* const owner = new Origin(std::move(origin));
  AddExternalMemory(vm, owner, "(source)", bytes);
  return {owner, [&vm, bytes](const Origin* counted) {
            RemoveExternalMemory(vm, counted, bytes);
            delete counted;
          }};
}

Result<JSFunction*> CompileProgram(Isolate& vm, Origin origin, const ast::ParseOptions& options) {
  ast::SyntaxTree tree = TRY(ParseSource(vm, *origin.script, options));
  // The tree may refer to the text that it was parsed from.
  const std::shared_ptr<const Script> parsed = origin.script;
  if (parsed->url().empty() && !tree.source_url().empty()) {
    origin.script = std::make_shared<const Script>(tree.source_url(), parsed->text());
  }
  Unit unit{vm, tree, CountedTowardsHeap(vm, std::move(origin))};
  if (options.goal == ast::Goal::kFunctionBody) {
    const auto* const wrapper = tree.root()->body[0]->As<ast::ExpressionStatement>();
    unit.whole_script_function = wrapper->expression->As<ast::Function>();
  }
  return JSFunction::New(vm, TRY(unit.NewFunction(*tree.root())), Value::Undefined());
}

Result<Value> RunProgram(Isolate& vm, Origin origin, const ast::ParseOptions& options) {
  Root<JSFunction> program(vm);
  {
    const Heap::CompilerAllowance allowance(vm.heap());
    program = TRY(CompileProgram(vm, std::move(origin), options));
  }
  return Call(vm, program, *vm.global());
}

// `site` and `context` are those of a direct eval.
Result<Value> RunString(Isolate& vm, String* source, const ast::ParseOptions& options,
                        const EvalSite* site = nullptr, Value context = Value::Undefined()) {
  SharedFunction** const cached = vm.extension<EvalCache>().EntryFor(source, site, options);
  SharedFunction* info = cached != nullptr ? *cached : nullptr;
  if (info == nullptr) {
    Origin origin = site != nullptr ? *site->origin : Origin();
    origin.script = std::make_shared<const Script>("", source->View());
    info = TRY(CompileProgram(vm, std::move(origin), options))->info;
    if (cached != nullptr) *cached = info;
  }
  const Root program(vm, JSFunction::New(vm, info, context));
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

DynamicFunctionKind DescribeDynamicFunction(ClosureKind kind) {
  switch (kind) {
    case ClosureKind::kGenerator:
      return {"function*", Intrinsic::kGeneratorFunctionPrototype};
    case ClosureKind::kAsync:
      return {"async function", Intrinsic::kAsyncFunctionPrototype};
    case ClosureKind::kAsyncGenerator:
      return {"async function*", Intrinsic::kAsyncGeneratorFunctionPrototype};
    default:
      return {"function", Intrinsic::kFunctionPrototype};
  }
}

}  // namespace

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
  return RunString(vm, args[0]->As<String>(), OptionsFor(ast::Goal::kIndirectEval));
}

Result<Value> DirectEval(Isolate& vm, Arguments args) {
  if (!args[2]->IsString()) return *args[2];
  const EvalSite& site = *args[0]->As<EvalSite>();
  ast::ParseOptions options = OptionsFor(ast::Goal::kDirectEval);
  options.is_strict = site.is_strict;
  options.outer_scope = site.scope;
  return RunString(vm, args[2]->As<String>(), options, &site, *args[1]);
}

Result<Value> CreateDynamicFunction(Isolate& vm, Arguments args, ClosureKind kind) {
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

  const Root function(vm, TRY(RunString(vm, TRY(source.Finish(vm)), options)).As<JSObject>());
  if (!args.new_target()->IsUndefined()) {
    const Root prototype(
        vm, TRY(GetPrototypeFromConstructor(vm, args.new_target(), description.prototype)));
    TRY(SetPrototypeOf(vm, function, prototype, OnFailure::kThrow));
  }
  return *function;
}

}  // namespace tickvm::js
