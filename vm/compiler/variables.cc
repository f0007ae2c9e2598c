// Scopes, their contexts, and access to variables.
#include <absl/container/flat_hash_set.h>

#include "vm/compiler/function_compiler.h"
#include "vm/compiler/upcalls.h"
#include "vm/runtime/language.h"

namespace tickvm::js {
namespace {

int32_t SlotOf(const ast::Variable& variable) { return static_cast<int32_t>(variable.index); }

// The loader has made a module's context and filled it, so that cyclic imports can call into it.
bool IsSetByLoader(const ast::Variable& variable) {
  return variable.location == ast::Location::kContext &&
         variable.scope->kind == ast::ScopeKind::kModule;
}

}  // namespace

FunctionCompiler::OpenScope::OpenScope(FunctionCompiler& compiler, const ast::Scope* scope)
    : compiler_(compiler),
      temporaries_(compiler),
      outer_(compiler.scope_),
      context_count_(compiler.contexts_.size()) {
  if (scope == nullptr) return;
  compiler.scope_ = scope;
  if (!scope->needs_context()) return;
  Register context = compiler.CurrentContext();
  if (scope->kind != ast::ScopeKind::kModule) {
    const Register parent = std::exchange(context, compiler.NewTemporary());
    compiler.Emit(kNewContext, context, parent, static_cast<int32_t>(scope->context_size));
  }
  compiler.contexts_.emplace_back(scope, context);
}

FunctionCompiler::OpenScope::~OpenScope() {
  compiler_.scope_ = outer_;
  compiler_.contexts_.resize(context_count_);
}

void FunctionCompiler::InitializeScope(const ast::Scope* scope) {
  if (scope == nullptr) return;
  ResetVariables(*scope);
  CreateDeclaredFunctions(*scope);
}

void FunctionCompiler::ResetVariables(const ast::Scope& scope) {
  const Temporaries temporaries(*this);
  if (scope.kind == ast::ScopeKind::kScript || scope.kind == ast::ScopeKind::kEval) {
    DeclareGlobals(scope);
  }
  if (scope.is_var_scope() && scope.dynamic_object != nullptr) {
    InitializeVariable(*scope.dynamic_object,
                       [this](Register to) { CallRuntime(to, runtime::CreateEvalVariables, {}); });
  }
  std::optional<Register> undefined;
  for (const ast::Variable* v = scope.variables; v != nullptr; v = v->next) {
    const bool is_var = v->mode == ast::VariableMode::kVar;
    if (v->location == ast::Location::kRegister) {
      if (v->needs_hole) {
        Load(*RegisterOf(*v), Value::Hole());
      } else if (is_var && &scope != function_.scope) {
        Load(*RegisterOf(*v), Value::Undefined());
      }
    } else if (v->location == ast::Location::kEvalObject) {
      const Temporaries operands(*this);
      CallRuntime(runtime::DeclareEvalVariable,
                  {ReadVariable(*v->scope->dynamic_object), KeyOf(v->name).word()});
    } else if (v->location == ast::Location::kContext && is_var && v->scope == &scope &&
               !IsSetByLoader(*v)) {
      if (!undefined) undefined = Constant(Value::Undefined());
      InitializeVariable(*v, *undefined);
    }
  }
}

void FunctionCompiler::DeclareGlobals(const ast::Scope& scope) {
  using enum runtime::GlobalKind;
  absl::flat_hash_set<const ast::Variable*> functions;
  for (const ast::FunctionDeclaration* f : scope.functions) functions.insert(f->variable);
  std::vector<Value> declarations;
  for (const ast::Variable* v = scope.variables; v != nullptr; v = v->next) {
    if (v->location != ast::Location::kGlobal) continue;
    const runtime::GlobalKind kind = v->is_const()                ? kConst
                                     : v->is_lexical()            ? kLet
                                     : v->is_block_function_alias ? kBlockFunctionAlias
                                     : functions.contains(v)      ? kFunction
                                                                  : kVar;
    declarations.push_back(KeyOf(v->name).word());
    declarations.push_back(Value::Int32(static_cast<int32_t>(kind)));
  }
  if (declarations.empty()) return;
  CallRuntime(runtime::DeclareGlobals, {Value(FixedArray::New(vm_, declarations)),
                                        Value::Boolean(scope.kind == ast::ScopeKind::kEval)});
}

void FunctionCompiler::CreateDeclaredFunctions(const ast::Scope& scope) {
  for (ast::FunctionDeclaration* const declaration : scope.functions) {
    if (IsSetByLoader(*declaration->variable)) continue;
    InitializeVariable(*declaration->variable,
                       [&](Register to) { CreateClosure(to, *declaration->function); });
  }
}

// `scope` has the innermost context.
void FunctionCompiler::CopyContext(const ast::Scope& scope) {
  const Temporaries temporaries(*this);
  const Register context = CurrentContext();
  const Register copy = NewTemporary();
  const Register value = NewTemporary();
  const Register parent = contexts_.size() > 1 ? contexts_.end()[-2].second : closure_context_;
  const auto size = static_cast<int32_t>(scope.context_size);
  Emit(kNewContext, copy, parent, size);
  for (int32_t slot = 0; slot < size; ++slot) {
    Emit(kLoadSlot, value, context, 0, slot);
    Emit(kStoreSlot, copy, 0, slot, value);
  }
  Move(context, copy);
}

Register FunctionCompiler::CurrentContext() {
  if (!contexts_.empty()) return contexts_.back().second;
  uses_closure_context_ = true;
  return closure_context_;
}

FunctionCompiler::ContextPath FunctionCompiler::PathTo(const ast::Scope* scope) {
  for (auto open = contexts_.rbegin(); open != contexts_.rend(); ++open) {
    if (open->first == scope) return {open->second, 0};
  }
  int32_t depth = 0;
  for (const ast::Scope* outer = function_.scope->outer; outer != scope; outer = outer->outer) {
    depth += outer->needs_context();
  }
  uses_closure_context_ = true;
  return {closure_context_, depth};
}

std::optional<Register> FunctionCompiler::RegisterOf(const ast::Variable& variable) const {
  switch (variable.location) {
    case ast::Location::kRegister:
      return static_cast<Register>(first_local_ + variable.index);
    case ast::Location::kParameter:
      return static_cast<Register>(variable.index);
    case ast::Location::kReceiver:
      return receiver_;
    default:
      return std::nullopt;
  }
}

void FunctionCompiler::LoadVariable(Register to, const ast::Variable& variable) {
  if (const std::optional<Register> own = RegisterOf(variable)) return Move(to, *own);
  if (variable.location == ast::Location::kImport) {
    // A module is compiled after it is linked, so the exporter's variable is known.
    const auto* const import =
        unit_.origin->module_context->get(kContextFirstSlotIndex + variable.index).As<FixedArray>();
    Load(to, import->get(ImportSlot::kContext));
    return Emit(kLoadSlot, to, to, 0, import->get(ImportSlot::kSlot).AsInt32());
  }
  const ContextPath path = PathTo(variable.scope);
  Emit(kLoadSlot, to, path.base, path.depth, SlotOf(variable));
}

Register FunctionCompiler::ReadVariable(const ast::Variable& variable) {
  if (const std::optional<Register> own = RegisterOf(variable)) return *own;
  const Register value = NewTemporary();
  LoadVariable(value, variable);
  return value;
}

void FunctionCompiler::InitializeVariable(const ast::Variable& variable, Register value) {
  if (const std::optional<Register> own = RegisterOf(variable)) return Move(*own, value);
  if (variable.location == ast::Location::kContext) {
    const ContextPath path = PathTo(variable.scope);
    return Emit(kStoreSlot, path.base, path.depth, SlotOf(variable), value);
  }
  const CachedAccess access{KeyOf(variable.name), AccessMode::kSloppyStore};
  if (variable.location == ast::Location::kEvalObject) {
    const Temporaries temporaries(*this);
    Emit(kSetNamed, ReadVariable(*variable.scope->dynamic_object), value, access);
  } else if (variable.is_lexical()) {
    CallRuntime(runtime::InitializeGlobalLexical, {access.key.word(), value});
  } else if (variable.is_block_function_alias) {
    CallRuntime(runtime::AssignGlobalAlias, {access.key.word(), value});
  } else {
    Emit(kStoreGlobal, value, access);
  }
}

void FunctionCompiler::InitializeVariable(const ast::Variable& variable,
                                          absl::FunctionRef<void(Register)> emit) {
  const Temporaries temporaries(*this);
  const std::optional<Register> own = RegisterOf(variable);
  const Register value = own ? *own : NewTemporary();
  emit(value);
  InitializeVariable(variable, value);
}

void FunctionCompiler::CheckSuperCalled(Register receiver) {
  const Label called = NewLabel();
  Emit(kJumpIfNotSpecial, receiver, Special::kHole, called);
  EmitThrow(ErrorType::kReferenceError,
            "Must call super constructor in derived class before accessing 'this' or returning "
            "from derived constructor");
  Bind(called);
}

void FunctionCompiler::CheckInitialized(Register value, const ast::Identifier& identifier) {
  if (!identifier.needs_hole_check) return;
  At(&identifier);
  if (identifier.variable->mode != ast::VariableMode::kHidden) {
    Emit(kCheckInitialized, value, Value(StringOf(identifier.name->text)));
  } else if (!has_called_super_) {
    CheckSuperCalled(value);
  }
}

void FunctionCompiler::LoadIdentifier(Register to, const ast::Identifier& identifier,
                                      AccessMode mode) {
  const ast::Variable& variable = *identifier.variable;
  if (variable.location == ast::Location::kGlobal) {
    At(&identifier);
    return Emit(kLoadGlobal, to, CachedAccess{KeyOf(identifier.name), mode});
  }
  const Temporaries temporaries(*this);
  const std::optional<Register> own = RegisterOf(variable);
  const Register value = own ? *own : identifier.needs_hole_check ? Scratch(to) : to;
  LoadVariable(value, variable);
  CheckInitialized(value, identifier);
  Move(to, value);
}

void FunctionCompiler::AssignIdentifier(const ast::Identifier& identifier, Register value) {
  const ast::Variable& variable = *identifier.variable;
  At(&identifier);
  if (variable.location == ast::Location::kGlobal) {
    return Emit(kStoreGlobal, value, CachedAccess{KeyOf(identifier.name), store_mode()});
  }
  if (identifier.needs_hole_check && variable.location != ast::Location::kImport) {
    const Temporaries temporaries(*this);
    CheckInitialized(ReadVariable(variable), identifier);
  }
  const bool is_own_name = variable.mode == ast::VariableMode::kFunctionName;
  if (variable.is_const() || (is_own_name && is_strict_)) {
    EmitThrow(ErrorType::kTypeError, "Assignment to constant variable.");
  } else if (!is_own_name) {
    InitializeVariable(variable, value);
  }
}

std::optional<Register> FunctionCompiler::WritableRegister(const ast::Expression* target,
                                                           BindMode mode) const {
  const auto* const identifier = target->TryAs<ast::Identifier>();
  if (identifier == nullptr) return std::nullopt;
  const ast::Variable& variable = *identifier->variable;
  if (mode == BindMode::kAssign &&
      (identifier->is_dynamic || identifier->needs_hole_check || variable.is_const() ||
       variable.mode == ast::VariableMode::kFunctionName)) {
    return std::nullopt;
  }
  return RegisterOf(variable);
}

void FunctionCompiler::FindDynamicHolder(Reference& reference) {
  const auto& identifier = *reference.target->As<ast::Identifier>();
  reference.object = NewTemporary();
  reference.receiver = NewTemporary();
  reference.key = Constant(KeyOf(identifier.name).word());
  const Temporaries temporaries(*this);
  const Register has_name = NewTemporary();
  const Label found = NewLabel();
  const Label without_receiver = NewLabel();
  At(&identifier);
  for (const ast::Scope* scope = scope_; scope != nullptr; scope = scope->outer) {
    if (scope->dynamic_object != nullptr) {
      const bool is_with = scope->kind == ast::ScopeKind::kWith;
      LoadVariable(reference.object, *scope->dynamic_object);
      Move(*reference.receiver, reference.object);
      CallRuntime(has_name, is_with ? runtime::HasWithBinding : runtime::HasKey,
                  {reference.key, reference.object});
      Emit(kJumpIfTrue, has_name, is_with ? found : without_receiver);
    }
    if (scope == identifier.variable->scope) break;
  }
  Load(reference.object, Value::Undefined());
  Bind(without_receiver);
  Load(*reference.receiver, Value::Undefined());
  Bind(found);
}

void FunctionCompiler::LoadDynamic(Register to, const Reference& reference, AccessMode mode) {
  const Label not_held = NewLabel();
  const Label done = NewLabel();
  Emit(kJumpIfSpecial, reference.object, Special::kUndefined, not_held);
  CallRuntime(to, runtime::GetDynamicVariable,
              {reference.object, reference.key, Value::Boolean(is_strict_)});
  Emit(kJump, done);
  Bind(not_held);
  LoadIdentifier(to, *reference.target->As<ast::Identifier>(), mode);
  Bind(done);
}

}  // namespace tickvm::js
