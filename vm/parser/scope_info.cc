#include "vm/parser/scope_info.h"

#include <algorithm>
#include <utility>

#include "vm/parser/ast.h"

namespace tickvm::parser {
namespace {

bool IsVisibleToInnerFunctions(const Variable& variable, const Scope& scope) {
  return variable.scope == &scope &&
         (variable.location == Location::kContext || variable.location == Location::kImport ||
          variable.mode == VariableMode::kAbsent);
}

bool IsOutermostInFunction(const Scope& scope) { return scope.function->scope == &scope; }

Variable Unlinked(Variable variable) {
  variable.scope = nullptr;
  variable.next = variable.shadowed = nullptr;
  return variable;
}

}  // namespace

ScopeInfo::ScopeInfo(const Scope& scope, std::shared_ptr<const ScopeInfo> outer_info,
                     std::shared_ptr<ScriptSummary> script)
    : outer(std::move(outer_info)),
      kind(scope.kind),
      context_size(scope.context_size),
      script_(std::move(script)) {
  if (scope.dynamic_object != nullptr) dynamic_object = Unlinked(*scope.dynamic_object);
  if (IsOutermostInFunction(scope)) {
    function_kind = scope.function->info->kind;
    creation_position = scope.function->info->creation_position;
  }
  variables_.reserve(context_size);
  for (const Variable* variable = scope.variables; variable; variable = variable->next) {
    if (IsVisibleToInnerFunctions(*variable, scope)) variables_.push_back(Unlinked(*variable));
  }
  std::sort(variables_.begin(), variables_.end(),
            [](const Variable& a, const Variable& b) { return a.name->hash < b.name->hash; });
}

bool ScopeInfo::IsNeededFor(const Scope& scope) {
  // A class body without a context has one variable, which is absent.
  return scope.needs_context() || IsOutermostInFunction(scope) ||
         (scope.variables != nullptr && scope.variables->mode == VariableMode::kAbsent);
}

const Variable* ScopeInfo::Find(const Atom* name) const {
  auto it = std::partition_point(variables_.begin(), variables_.end(),
                                 [name](const Variable& v) { return v.name->hash < name->hash; });
  for (; it != variables_.end() && it->name->hash == name->hash; ++it) {
    if (it->name == name || it->name->text == name->text) return &*it;
  }
  return nullptr;
}

}  // namespace tickvm::parser
