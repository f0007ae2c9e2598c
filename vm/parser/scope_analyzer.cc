// Opening scopes, declaring variables and noting references.
#include "vm/parser/scope_analyzer.h"

#include "vm/parser/failure.h"

namespace tickvm::parser {
namespace {

uint32_t DepthOf(const Variable* variable) {
  return static_cast<const AnalyzedScope*>(variable->scope)->depth;
}

// Whether a `var` of this name stands anywhere inside `scope`.
bool IsVarHoistedThrough(const Atom* name, const AnalyzedScope* scope,
                         const AnalyzedScope* var_scope) {
  const Variable* variable = name->binding;
  while (variable != nullptr && DepthOf(variable) > var_scope->depth) variable = variable->shadowed;
  return variable != nullptr && variable->scope == var_scope && !variable->is_lexical() &&
         variable->initialized_at > scope->start;
}

}  // namespace

void FailRedeclaration(const Atom* name, Position position) {
  Fail(position, "Identifier '%s' has already been declared", name);
}

HiddenNames::HiddenNames(AtomTable& atoms)
    : receiver(atoms.Intern("this")),
      new_target(atoms.Intern("new.target")),
      active_function(atoms.Intern(".function")),
      home_object(atoms.Intern(".home_object")),
      dynamic_object(atoms.Intern(".dynamic_object")),
      instance_initializer(atoms.Intern(".initializer")),
      initializer_copy(atoms.Intern(".initializer_copy")),
      instance_brand(atoms.Intern(".brand")),
      static_brand(atoms.Intern(".static_brand")),
      arguments(atoms.Intern("arguments")) {}

ScopeAnalyzer::ScopeAnalyzer(ScriptSummary& script, Arena& arena,
                             const std::shared_ptr<const ScopeInfo>& outer)
    : script_(script), arena_(arena), names_(script.atoms) {
  Restore(outer);
}

AnalyzedScope* ScopeAnalyzer::Open(ScopeKind kind, Position start) {
  auto* scope = arena_.New<AnalyzedScope>();
  scope->kind = kind;
  scope->start = start;
  scope->outer = current_;
  if (current_ != nullptr) {
    scope->function = current_->function;
    scope->depth = current_->depth + 1;
  }
  Resume(scope);
  if (kind == ScopeKind::kWith) {
    scope->dynamic_object = DeclareInContext(names_.dynamic_object, VariableMode::kHidden);
  }
  return scope;
}

void ScopeAnalyzer::OpenFunction(Function* function, ScopeKind kind) {
  if (root_ == nullptr) root_ = function;
  function->outer_scope = current_;
  function->scope = Open(kind, function->info->parameters_start);
  function->scope->function = function;
}

void ScopeAnalyzer::Resume(Scope* scope) {
  current_ = static_cast<AnalyzedScope*>(scope);
  current_->first_reference = static_cast<uint32_t>(references_.size());
  current_->first_block_function = static_cast<uint32_t>(block_functions_.size());
  for (Variable* variable = scope->variables; variable; variable = variable->next) {
    variable->shadowed = variable->name->binding;
    variable->name->binding = variable;
  }
}

Variable* ScopeAnalyzer::FindOpen(const Atom* name, const Scope* scope) {
  Variable* variable = name->binding;
  return variable != nullptr && variable->scope == scope ? variable : nullptr;
}

AnalyzedScope* ScopeAnalyzer::VarScope() const {
  AnalyzedScope* scope = current_;
  while (!scope->is_var_scope()) scope = scope->parent();
  return scope;
}

Variable* ScopeAnalyzer::AddVariable(AnalyzedScope* scope, const Atom* name, VariableMode mode) {
  auto* variable = arena_.New<Variable>();
  variable->name = name;
  variable->scope = scope;
  variable->mode = mode;
  (scope->last_variable != nullptr ? scope->last_variable->next : scope->variables) = variable;
  scope->last_variable = variable;

  Variable** link = &name->binding;
  while (*link != nullptr && DepthOf(*link) > scope->depth) link = &(*link)->shadowed;
  variable->shadowed = *link;
  *link = variable;
  return variable;
}

Variable* ScopeAnalyzer::Declare(const Atom* name, VariableMode mode) {
  return AddVariable(current_, name, mode);
}

Variable* ScopeAnalyzer::DeclareInContext(const Atom* name, VariableMode mode) {
  Variable* variable = Declare(name, mode);
  variable->is_captured = true;
  return variable;
}

const Atom* ScopeAnalyzer::PrivateFunctionName(const Atom* name, PropertyKind kind) {
  return script_.atoms.Concatenate(name, kind == PropertyKind::kSetter ? u".set" : u".get");
}

Variable* ScopeAnalyzer::DeclarePrivateFunction(const Atom* name, PropertyKind kind) {
  return DeclareInContext(PrivateFunctionName(name, kind), VariableMode::kHidden);
}

Variable* ScopeAnalyzer::DeclareLexical(const Atom* name, VariableMode mode, Position position) {
  if (name->binding != nullptr &&
      (FindOpen(name, current_) ||
       (current_->excludes_outer_names && FindOpen(name, current_->outer)) ||
       IsVarHoistedThrough(name, current_, VarScope()))) {
    FailRedeclaration(name, position);
  }
  return Declare(name, mode);
}

Variable* ScopeAnalyzer::DeclareVar(const Atom* name, Position position) {
  AnalyzedScope* scope = VarScope();
  Variable* variable = nullptr;
  for (Variable* v = name->binding; v != nullptr && DepthOf(v) >= scope->depth; v = v->shadowed) {
    if (v->is_lexical()) FailRedeclaration(name, position);
    if (v->scope == scope) variable = v;
  }
  if (variable == nullptr) variable = AddVariable(scope, name, VariableMode::kVar);
  variable->initialized_at = position;
  return variable;
}

void ScopeAnalyzer::DeclareFunction(FunctionDeclaration& declaration, const Atom* name,
                                    Position position, bool is_plain_sloppy_function) {
  current_->hoisted.Add(arena_, &declaration);
  if (current_->is_var_scope() && current_->kind != ScopeKind::kModule) {
    declaration.variable = DeclareVar(name, position);
    // A parameter of that name no longer keeps its argument.
    declaration.variable->is_assigned |= declaration.variable->mode == VariableMode::kParameter;
    return;
  }
  if (is_plain_sloppy_function) {
    block_functions_.push_back({&declaration, current_});
    if (Variable* earlier = FindInCurrentScope(name)) {
      // Only such functions may share a name.
      for (const FunctionDeclaration* other : current_->hoisted.span()) {
        if (other->variable != earlier) continue;
        const FunctionSummary& info = *other->function->info;
        if (!info.is_async && !info.is_generator) declaration.variable = earlier;
        break;
      }
      if (declaration.variable != nullptr) return;
    }
  }
  declaration.variable = DeclareLexical(name, VariableMode::kBlockFunction, position);
}

Identifier* ScopeAnalyzer::Enqueue(Identifier* node, const Atom* name, Position position) {
  node->kind = NodeKind::kIdentifier;
  node->position = position;
  node->name = name;
  references_.push_back({name, node, position});
  return node;
}

Identifier* ScopeAnalyzer::Reference(const Atom* name, Position position) {
  return Enqueue(arena_.New<Identifier>(), name, position);
}

PrivateName* ScopeAnalyzer::ReferencePrivate(const Atom* name, Position position) {
  auto* node = arena_.New<PrivateIdentifier>();
  node->use.name = Enqueue(node, name, position);
  return &node->use;
}

Identifier* ScopeAnalyzer::Bound(Variable* variable, Position position) {
  auto* node = arena_.New<Identifier>();
  node->kind = NodeKind::kIdentifier;
  node->position = position;
  node->name = variable->name;
  node->variable = variable;
  return node;
}

void ScopeAnalyzer::RecordDirectEval(bool is_strict) {
  current_->contains_eval = true;
  if (is_strict) return;
  // The vars of an eval in a script or in another sloppy eval go where that code's own do.
  AnalyzedScope* scope = VarScope();
  // Nothing is allocated here: the call may be in an arrow's head, whose first tree is rolled back.
  scope->receives_eval_vars = scope->kind >= ScopeKind::kFunction;
}

std::span<const FreeName> ScopeAnalyzer::DropTree(Function* function, const Arena::Mark& mark) {
  const uint32_t first = static_cast<AnalyzedScope*>(function->scope)->first_reference;
  uint32_t end = first;
  for (size_t i = first; i < references_.size(); ++i) {
    PendingReference reference = references_[i];
    reference.is_assigned |= reference.node != nullptr && reference.node->is_target;
    reference.node = nullptr;
    uint32_t& index = reference.name->reference_index;
    if (index >= first && index < end && references_[index].name == reference.name) {
      references_[index].is_assigned |= reference.is_assigned;
    } else {
      index = end++;
      references_[index] = reference;
    }
  }
  references_.resize(end);
  free_names_.clear();
  for (uint32_t i = first; i < end; ++i) {
    free_names_.push_back({references_[i].name, references_[i].is_assigned});
  }

  arena_.Rewind(mark);
  Function stub{};
  static_cast<Node&>(stub) = *function;
  stub.info = function->info;
  stub.outer_scope = current_;
  *function = stub;
  if (function->info->uses_home_object) AddHomeObject(function);
  return free_names_;
}

void ScopeAnalyzer::Skip(Function* function) {
  const FunctionSummary& info = *function->info;
  function->outer_scope = current_;
  if (info.uses_home_object) AddHomeObject(function);
  current_->contains_eval |= info.contains_eval;
  for (const FreeName& free : info.free_names) {
    references_.push_back({free.name, nullptr, info.creation_position, free.is_assigned,
                           /*is_from_inner_function=*/true});
  }
}

}  // namespace tickvm::parser
