// Closing a scope: its implicit variables, the references it claims, and its storage.
#include <algorithm>

#include "vm/parser/scope_analyzer.h"

namespace tickvm::parser {
namespace {

bool MayHoldHole(const Variable& variable) {
  return variable.mode == VariableMode::kLet || variable.mode == VariableMode::kConst ||
         variable.mode == VariableMode::kHidden;
}

// Whether `with` or `eval` can hide it.
bool IsNameable(const Variable& variable) {
  return variable.mode <= VariableMode::kConst || variable.mode == VariableMode::kUndeclared;
}

bool IsGlobal(const Variable& variable) {
  return variable.scope != nullptr && variable.scope->kind == ScopeKind::kScript &&
         variable.mode != VariableMode::kHidden;
}

}  // namespace

Scope* ScopeAnalyzer::Close() {
  AnalyzedScope* scope = current_;
  Function* function = scope->function;
  const bool ends_function = function->scope == scope;
  AnalyzedScope* parent = ends_function && function->home_object != nullptr
                              ? scope->parent()->parent()
                              : scope->parent();
  if (scope->receives_eval_vars) {
    scope->dynamic_object = Declare(names_.dynamic_object, VariableMode::kHidden);
  }
  if (block_functions_.size() > scope->first_block_function) HoistBlockFunctions();
  if (ends_function) DeclareImplicitVariables();
  if (IsInSloppyEval()) PlaceEvalVars();
  if (scope->variables != nullptr || ends_function) {
    ResolveReferences();
    Unbind();
    Allocate();
  }
  scope->functions = scope->hoisted.span();

  current_ = parent;
  if (parent != nullptr) parent->contains_eval |= scope->contains_eval;
  if (ends_function) {
    function->register_count = scope->registers_in_use;
    function->info->contains_eval = scope->contains_eval;
  } else {
    parent->registers_in_use = std::max(parent->registers_in_use, scope->registers_in_use);
  }
  return scope->variables != nullptr ? scope : nullptr;
}

void ScopeAnalyzer::Suspend() {
  ResolveReferences();
  Unbind();
  current_ = current_->function->home_object != nullptr ? current_->parent()->parent()
                                                        : current_->parent();
}

void ScopeAnalyzer::HoistBlockFunctions() {
  const auto first = block_functions_.begin() + current_->first_block_function;
  const auto is_blocked = [this](const BlockFunction& candidate) {
    if (candidate.scope == current_) return false;
    const Atom* name = candidate.declaration->variable->name;
    if (const Variable* variable = FindInCurrentScope(name)) {
      if (variable->is_lexical() || variable->mode == VariableMode::kParameter) return true;
    }
    if (IsInSloppyEval()) return ConflictsWithCaller(name);
    return current_->kind == ScopeKind::kBody && FindOpen(name, current_->outer) != nullptr;
  };
  block_functions_.erase(std::remove_if(first, block_functions_.end(), is_blocked),
                         block_functions_.end());
  if (!current_->is_var_scope()) return;

  for (size_t i = current_->first_block_function; i < block_functions_.size(); ++i) {
    FunctionDeclaration& declaration = *block_functions_[i].declaration;
    declaration.alias = FindInCurrentScope(declaration.variable->name);
    if (declaration.alias == nullptr) {
      declaration.alias = Declare(declaration.variable->name, VariableMode::kVar);
      declaration.alias->is_block_function_alias = true;
    }
    declaration.alias->is_assigned = true;
  }
  block_functions_.resize(current_->first_block_function);
}

// Declares the variables that are needed even if no reference asks for them.
void ScopeAnalyzer::DeclareImplicitVariables() {
  const Function& function = *current_->function;
  const FunctionSummary& info = *function.info;
  const auto require = [this](const Atom* name) {
    if (FindInCurrentScope(name) == nullptr) DeclareOnDemand(name);
  };
  if (info.kind > FunctionForm::kArrow) DeclareArguments();
  if (info.kind >= FunctionForm::kBaseConstructor) require(names_.receiver);
  if (info.is_default_constructor && info.kind == FunctionForm::kDerivedConstructor) {
    require(names_.new_target);
    require(names_.active_function);
  }
  if (!current_->contains_eval) return;
  for (const Atom* name : {names_.receiver, names_.new_target, names_.active_function,
                           names_.initializer_copy, names_.home_object, names_.arguments}) {
    require(name);
  }
  if (info.binds_own_name) require(info.name);
}

// `var arguments` starts as the arguments object, unless a function takes the name.
void ScopeAnalyzer::DeclareArguments() {
  Function& function = *current_->function;
  if (Variable* variable = FindInCurrentScope(names_.arguments)) {
    const std::span<FunctionDeclaration*> hoisted = current_->hoisted.span();
    if (variable->mode == VariableMode::kVar &&
        std::none_of(hoisted.begin(), hoisted.end(),
                     [variable](FunctionDeclaration* f) { return f->variable == variable; })) {
      function.arguments = variable;
    }
  } else if (function.body_scope != nullptr) {
    for (const Variable* v = function.body_scope->variables; v != nullptr; v = v->next) {
      if (v->name == names_.arguments && v->mode == VariableMode::kVar) DeclareOnDemand(v->name);
    }
  }
}

// Declares `name` if the current function provides it implicitly.
Variable* ScopeAnalyzer::DeclareOnDemand(const Atom* name) {
  Function& function = *current_->function;
  const FunctionSummary& info = *function.info;
  if (info.kind == FunctionForm::kArrow) return nullptr;
  if (name == names_.receiver) {
    // Only a direct eval has scopes around it.
    if (info.kind == FunctionForm::kEval && current_->outer != nullptr) return nullptr;
    function.this_variable = Declare(name, VariableMode::kHidden);
    if (info.kind == FunctionForm::kDerivedConstructor) {
      function.this_variable->initialized_at = kNeverCertain;
      function.this_variable->needs_hole = function.this_variable->is_assigned = true;
    }
    return function.this_variable;
  }
  if (IsTopLevel(info.kind)) return nullptr;
  if (name == names_.new_target) return function.new_target = Declare(name, VariableMode::kHidden);
  if (name == names_.active_function && info.kind == FunctionForm::kDerivedConstructor) {
    return function.active_function = Declare(name, VariableMode::kHidden);
  }
  if (name == names_.initializer_copy && info.kind == FunctionForm::kDerivedConstructor) {
    return function.initializer_copy = Declare(name, VariableMode::kHidden);
  }
  if (name == names_.arguments && info.kind != FunctionForm::kClassInitializer) {
    // An eval among the parameters may not redeclare it.
    return function.arguments =
               Declare(name, info.has_simple_parameters ? VariableMode::kVar : VariableMode::kLet);
  }
  // The root's home object is in one of the restored scopes.
  if (name == names_.home_object && HasHomeObject(info.kind) && &function != root_) {
    if (function.home_object == nullptr) AddHomeObject(&function);
    return function.home_object;
  }
  if (name == info.name && info.binds_own_name) {
    return function.own_name = Declare(name, VariableMode::kFunctionName);
  }
  return nullptr;
}

void ScopeAnalyzer::AddHomeObject(Function* function) {
  auto* scope = arena_.New<AnalyzedScope>();
  scope->outer = function->outer_scope;
  scope->function = scope->outer->function;
  scope->context_size = 1;
  scope->variables = function->home_object = arena_.New<Variable>();
  scope->variables->name = names_.home_object;
  scope->variables->scope = scope;
  scope->variables->mode = VariableMode::kHidden;
  scope->variables->location = Location::kContext;
  function->outer_scope = scope;
  function->info->uses_home_object = true;
  if (function->scope != nullptr) function->scope->outer = scope;
}

void ScopeAnalyzer::ResolveReferences() {
  AnalyzedScope* scope = current_;
  const bool ends_function = scope->function->scope == scope;
  const Position creation_position = scope->function->info->creation_position;
  const bool has_dynamic_object = scope->dynamic_object != nullptr;
  for (Variable* variable = scope->variables; variable; variable = variable->next) {
    if (IsGlobal(*variable)) variable->location = Location::kGlobal;
    // A `case` can jump past any declaration.
    if (scope->kind == ScopeKind::kSwitch) variable->initialized_at = kNeverCertain;
  }

  size_t kept = scope->first_reference;
  for (size_t i = kept; i < references_.size(); ++i) {
    PendingReference reference = references_[i];
    Variable* variable = FindOpen(reference.name, scope);
    if (variable == nullptr && ends_function) variable = DeclareOnDemand(reference.name);
    if (variable != nullptr) {
      const bool eval_can_hide =
          has_dynamic_object && variable->mode == VariableMode::kFunctionName;
      Bind(reference, variable, reference.is_dynamic || eval_can_hide);
      continue;
    }
    reference.is_dynamic |= has_dynamic_object;
    if (ends_function) {
      reference.is_from_inner_function = true;
      if (!IsPrivateName(reference.name)) reference.position = creation_position;
    }
    references_[kept++] = reference;
  }
  references_.resize(kept);
}

void ScopeAnalyzer::Bind(const PendingReference& reference, Variable* variable, bool is_dynamic) {
  Identifier* node = reference.node;
  const bool needs_check = MayHoldHole(*variable) && variable->location != Location::kGlobal &&
                           reference.position < variable->initialized_at;
  variable->needs_hole |= needs_check && variable->location != Location::kImport;
  variable->is_captured |= reference.is_from_inner_function;
  variable->is_assigned |= reference.is_assigned || (node != nullptr && node->is_target);
  if (node == nullptr) return;
  node->variable = variable;
  node->needs_hole_check = needs_check;
  node->is_dynamic = is_dynamic && IsNameable(*variable);
  if (variable->mode > VariableMode::kPrivateField) {
    FindPrivateParts(static_cast<PrivateIdentifier*>(node)->use);
  }
}

void ScopeAnalyzer::FindPrivateParts(PrivateName& use) {
  const Variable& variable = *use.name->variable;
  auto* scope = static_cast<AnalyzedScope*>(variable.scope);
  const auto find = [&](const Atom* name) {
    return scope->restored_from != nullptr ? FindRestored(name, scope) : FindOpen(name, scope);
  };
  use.brand = find(variable.is_static ? names_.static_brand : names_.instance_brand);
  use.method_or_getter = find(PrivateFunctionName(variable.name, PropertyKind::kGetter));
  use.setter = find(PrivateFunctionName(variable.name, PropertyKind::kSetter));
}

void ScopeAnalyzer::Unbind() {
  for (Variable* variable = current_->variables; variable; variable = variable->next) {
    if (variable->name->binding == variable) variable->name->binding = variable->shadowed;
  }
}

void ScopeAnalyzer::Allocate() {
  AnalyzedScope* scope = current_;
  const Function& function = *scope->function;
  if (scope->contains_eval) {
    for (Variable* variable = scope->variables; variable; variable = variable->next) {
      variable->is_captured = true;
      variable->is_assigned |= IsNameable(*variable);
      variable->needs_hole |= MayHoldHole(*variable) && variable->initialized_at > 0 &&
                              variable->location == Location::kNone;
    }
  }
  if (function.scope == scope) AllocateParameters();

  for (Variable* variable = scope->variables; variable; variable = variable->next) {
    if (variable->location == Location::kImport) variable->index = scope->context_size++;
    if (variable->location != Location::kNone || variable->mode == VariableMode::kAbsent) continue;
    if (variable->is_captured) {
      variable->location = Location::kContext;
      variable->index = scope->context_size++;
    } else if (variable == function.this_variable && !variable->needs_hole) {
      variable->location = Location::kReceiver;
    } else {
      variable->location = Location::kRegister;
      variable->index = scope->registers_in_use++;
    }
  }
}

void ScopeAnalyzer::AllocateParameters() {
  const Function& function = *current_->function;
  if (!function.info->has_simple_parameters) return;
  const bool is_mapped = function.arguments != nullptr && !function.info->is_strict;
  for (uint32_t i = 0; i < function.parameters.size(); ++i) {
    Variable* variable = function.parameters[i].target->As<Identifier>()->variable;
    if (!is_mapped && !variable->is_captured) {
      variable->location = Location::kParameter;
      variable->index = i;
    } else if (variable->location == Location::kNone) {
      variable->location = Location::kContext;
      variable->index = current_->context_size++;
    }
  }
}

}  // namespace tickvm::parser
