// The scopes around a lazily parsed function or a direct eval, which are known only by their
// ScopeInfo.
#include "vm/parser/failure.h"
#include "vm/parser/scope_analyzer.h"
#include "vm/parser/scope_info.h"

namespace tickvm::parser {

void ScopeAnalyzer::Restore(const std::shared_ptr<const ScopeInfo>& innermost) {
  AnalyzedScope* inner = nullptr;
  bool has_passed_dynamic_object = false;
  for (const auto* link = &innermost; *link != nullptr; link = &(*link)->outer) {
    const ScopeInfo& info = **link;
    auto* scope = arena_.New<AnalyzedScope>();
    scope->kind = info.kind;
    scope->context_size = info.context_size;
    scope->restored_from = link;
    if (info.dynamic_object) {
      scope->dynamic_object = arena_.Copy(&*info.dynamic_object, 1);
      scope->dynamic_object->scope = scope;
      if (scope->is_var_scope() && caller_var_scope_ == nullptr) caller_var_scope_ = scope;
    }
    scope->is_behind_dynamic_object = has_passed_dynamic_object;
    has_passed_dynamic_object |= info.dynamic_object.has_value();
    if (inner != nullptr) {
      inner->outer = scope;
    } else {
      current_ = scope;
    }
    inner = scope;
  }
}

Variable* ScopeAnalyzer::FindRestored(const Atom* name, AnalyzedScope* scope) {
  const Variable* original = (*scope->restored_from)->Find(name);
  if (original == nullptr) return nullptr;
  Variable* variable = arena_.Copy(original, 1);
  variable->name = name;
  variable->scope = scope;
  return variable;
}

void ScopeAnalyzer::Finish() {
  auto* global = arena_.New<Variable>();
  global->mode = VariableMode::kUndeclared;
  global->location = Location::kGlobal;
  global->is_assigned = true;

  bool is_global_dynamic = false;
  Position position = root_->info->creation_position;
  for (AnalyzedScope* scope = current_; scope != nullptr; scope = scope->parent()) {
    scope->position_of_inner_code = position;
    const ScopeInfo& info = **scope->restored_from;
    if (info.function_kind) position = info.creation_position;
    is_global_dynamic |= scope->dynamic_object != nullptr;
  }

  // No scope is open any more, so `binding` is free to remember each name's look-up.
  for (PendingReference& reference : references_) {
    Variable*& variable = reference.name->binding;
    for (AnalyzedScope* scope = current_; scope && !variable; scope = scope->parent()) {
      variable = FindRestored(reference.name, scope);
    }
    if (variable == nullptr) {
      if (IsPrivateName(reference.name)) {
        Fail(reference.position, "Private field '%s' must be declared in an enclosing class",
             reference.name);
      }
      variable = global;
    }
    bool is_dynamic = is_global_dynamic;
    if (const auto* scope = static_cast<const AnalyzedScope*>(variable->scope)) {
      reference.position = scope->position_of_inner_code;
      is_dynamic = scope->is_behind_dynamic_object ||
                   (scope->dynamic_object && variable->mode == VariableMode::kFunctionName);
    }
    Bind(reference, variable, reference.is_dynamic || is_dynamic);
  }
  for (const PendingReference& reference : references_) reference.name->binding = nullptr;
}

bool ScopeAnalyzer::IsInSloppyEval() const {
  return current_->kind == ScopeKind::kEval && !root_->info->is_strict;
}

// Whether a sloppy eval's `var name` would be hoisted past a lexical declaration of that name.
bool ScopeAnalyzer::ConflictsWithCaller(const Atom* name) const {
  for (const AnalyzedScope* scope = current_->parent(); scope; scope = scope->parent()) {
    const Variable* variable = (*scope->restored_from)->Find(name);
    if (variable != nullptr && variable->is_lexical()) return true;
    if (scope == caller_var_scope_) break;
  }
  return false;
}

// Moves a sloppy eval's vars to its caller. References to them pass on to the scopes outside.
void ScopeAnalyzer::PlaceEvalVars() {
  for (Variable* variable = current_->variables; variable; variable = variable->next) {
    if (variable->mode != VariableMode::kVar) continue;
    const Atom* name = variable->name;
    if (ConflictsWithCaller(name)) FailRedeclaration(name, variable->initialized_at);
    name->binding = nullptr;
    variable->is_assigned = true;
    if (caller_var_scope_ == nullptr) {
      variable->location = Location::kGlobal;
      continue;
    }
    variable->scope = caller_var_scope_;
    variable->location = Location::kEvalObject;
    const Variable* existing = (*caller_var_scope_->restored_from)->Find(name);
    if (existing != nullptr && existing->mode != VariableMode::kFunctionName) {
      variable->location = existing->location;
      variable->index = existing->index;
    }
  }
}

}  // namespace tickvm::parser
