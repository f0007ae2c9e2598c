#include "tickvm/preflight.h"

#include <absl/container/flat_hash_set.h>

#include <utility>
#include <vector>

#include "vm/api/engine.h"
#include "vm/compiler/unit.h"
#include "vm/modules/module.h"
#include "vm/runtime/errors.h"

namespace tickvm {
namespace {

parser::Goal GoalOf(SourceKind kind) {
  if (kind == SourceKind::kScript) return parser::Goal::kScript;
  return kind == SourceKind::kModule ? parser::Goal::kModule : parser::Goal::kFunctionBody;
}

void SurveyGraph(const js::Module& root, LinkedModule& facts) {
  std::vector<const js::Module*> open = {&root};
  absl::flat_hash_set<const js::Module*> seen = {&root};
  while (!open.empty()) {
    const js::Module& module = *open.back();
    open.pop_back();
    facts.awaits |= module.has_top_level_await;
    facts.is_running |= module.status == js::Module::Status::kEvaluating;
    for (const js::Module* const needed : module.requested) {
      if (seen.insert(needed).second) open.push_back(needed);
    }
  }
}

}  // namespace

absl::StatusOr<std::optional<size_t>> FindSyntaxError(
    Vm& vm, std::string source, SourceKind kind,
    absl::Span<const std::string_view> parameter_names) {
  internal::Engine& engine = internal::Engine::Of(vm);
  return engine.Run([&](js::Isolate& isolate) -> js::Result<std::optional<size_t>> {
    const std::shared_ptr<const js::Script> script = TRY(engine.NewScript(std::move(source), ""));
    const std::vector<parser::Text> names(parameter_names.begin(), parameter_names.end());
    parser::ParseOptions options;
    options.goal = GoalOf(kind);
    options.parameter_names = names;
    options.stack_limit = isolate.real_stack_limit;
    const parser::SyntaxTree tree = parser::Parse(js::SourceTextOf(*script), options);
    if (!tree.error()) return std::optional<size_t>();
    if (tree.error()->kind == parser::ParseError::Kind::kStackOverflow) {
      return js::ThrowRangeError(isolate, "Maximum call stack size exceeded");
    }
    return std::optional<size_t>(tree.error()->start);
  });
}

absl::StatusOr<LinkedModule> LinkModule(Vm& vm, std::string source, std::string url) {
  internal::Engine& engine = internal::Engine::Of(vm);
  return engine.Run([&](js::Isolate& isolate) -> js::Result<LinkedModule> {
    js::Module& module =
        *TRY(js::PrepareModule(isolate, TRY(engine.NewScript(std::move(source), std::move(url)))));
    LinkedModule facts{engine.Wrap(js::NamespaceOf(isolate, module))};
    SurveyGraph(module, facts);
    return facts;
  });
}

}  // namespace tickvm
