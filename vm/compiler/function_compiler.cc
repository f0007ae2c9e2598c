// A function's frame, and how the function begins and ends.
#include "vm/compiler/function_compiler.h"

#include <absl/container/flat_hash_map.h>

#include "vm/compiler/top_level_watch.h"
#include "vm/compiler/tree_queries.h"
#include "vm/heap/isolate.h"
#include "vm/runtime/language.h"

namespace tickvm::js {

Result<void> FunctionCompiler::Compile(Unit& unit, ast::Function& function, SharedFunction* info) {
  const VmStateScope state(unit.vm.execution_state, VmState::kBytecodeCompiler);
  FunctionCompiler compiler(unit, function);
  try {
    compiler.CompileFunction();
  } catch (const Abort&) {
    return Thrown{};
  }
  return compiler.builder_.Finish(info, function.info->parameter_count, compiler.register_count_);
}

FunctionCompiler::FunctionCompiler(Unit& unit, ast::Function& function)
    : unit_(unit),
      vm_(unit.vm),
      function_(function),
      info_(*function.info),
      builder_(unit.vm),
      scope_(function.scope->outer) {
  if (function.arguments != nullptr && TryElideArguments(function)) {
    elided_arguments_ = function.arguments;
  }
  first_local_ = info_.parameter_count + (is_coroutine() ? kCoroutineRegisterCount : 0);
  next_register_ = first_local_ + function.register_count;
  closure_context_ = NewTemporary();
  if (function.this_variable && function.this_variable->location == ast::Location::kReceiver) {
    receiver_ = NewTemporary();
  }
  first_temporary_ = next_register_;
  if (info_.kind == ast::FunctionForm::kScript || info_.kind == ast::FunctionForm::kEval) {
    completion_ = NewTemporary();
  }
}

void FunctionCompiler::CheckNesting() {
  if (!CheckStack(vm_).ok()) throw Abort{};
}

void FunctionCompiler::CompileFunction() {
  CheckNesting();
  builder_.SetPosition(info_.parameters_start);
  const Label start = Here();
  if (ast::IsClassConstructor(info_.kind)) {
    const Temporaries temporaries(*this);
    const Register value = NewTemporary();
    const Label constructing = NewLabel();
    Emit(kLoadNewTarget, value);
    Emit(kJumpIfNotSpecial, value, Special::kUndefined, constructing);
    Emit(kLoadCallee, value);
    CallRuntime(value, runtime::NewClassCallError, {value});
    Emit(kThrow, value);
    Bind(constructing);
  }
  if (info_.is_async && !info_.is_generator) {
    CompileAsyncFunction();
  } else {
    CompileParametersAndBody();
  }
  builder_.EmitPrologue([&] { EmitEntry(start); });
}

void FunctionCompiler::EmitEntry(Label start) {
  builder_.SetPosition(info_.parameters_start);
  if (uses_closure_context_) Emit(kLoadClosureContext, closure_context_);
  if (resume_points_.empty()) return;
  const Register frame = coroutine(CoroutineRegister::kFrame);
  Emit(kLoadNewTarget, frame);
  Emit(kJumpIfSpecial, frame, Special::kUndefined, start);
  Emit(kRestoreRegisters, frame);
  Emit(kSwitch, coroutine(CoroutineRegister::kResumePoint), 0,
       std::span<const Label>(resume_points_));
}

void FunctionCompiler::CompileParametersAndBody() {
  const OpenScope scope(*this, function_.scope);
  ResetVariables(*function_.scope);
  InitializeImplicitVariables();
  if (info_.kind == ast::FunctionForm::kBaseConstructor) {
    const Temporaries temporaries(*this);
    InitializeInstance(*function_.instance_initializer, ReadVariable(*function_.this_variable));
  }
  BindParameters();
  CreateDeclaredFunctions(*function_.scope);
  const OpenScope body_scope(*this, function_.body_scope);
  if (function_.body_scope != nullptr) InitializeBodyScope();
  if (info_.is_generator) StartGenerator();
  if (info_.kind == ast::FunctionForm::kDerivedConstructor) return CompileDerivedConstructor();
  if (IsWatchedTopLevel()) return CompileWatchedTopLevel();

  Execute(function_.body);
  if (!builder_.reachable()) return;
  builder_.SetPosition(info_.end > 0 ? info_.end - 1 : 0);
  EmitReturn(completion_ ? *completion_ : Constant(Value::Undefined()));
}

bool FunctionCompiler::IsWatchedTopLevel() const {
  return (info_.kind == ast::FunctionForm::kModule || &function_ == unit_.whole_script_function) &&
         vm_.extension<TopLevelWatch>().Watches(unit_.origin->script->url());
}

// As if the body were in a `try`, whose `finally` notes the variables.
void FunctionCompiler::CompileWatchedTopLevel() {
  const Register result = NewTemporary();
  Control returns(*this, result);
  const Label start = Here();
  Execute(function_.body);
  const Label end = Here();
  returns.End();
  builder_.SetPosition(info_.end > 0 ? info_.end - 1 : 0);
  Load(result, Value::Undefined());
  if (!returns.exits.empty()) Bind(returns.exits[0].second);
  NoteTopLevelVariables();
  EmitReturn(result);
  BeginHandler(start, end, result);
  NoteTopLevelVariables();
  Emit(kThrow, result);
}

void FunctionCompiler::NoteTopLevelVariables() {
  // A bundle has thousands, and a call's arguments take room on the stack.
  constexpr size_t kMostInOneCall = 64;
  const Temporaries temporaries(*this);
  const Register ignored = NewTemporary();
  Registers values;
  if (!contexts_.empty()) values.push_back(CurrentContext());
  for (const ast::Variable* v = function_.scope->variables; v != nullptr; v = v->next) {
    if (v->location != ast::Location::kRegister) continue;
    if (values.size() == kMostInOneCall) {
      CallRuntime(ignored, TopLevelWatch::Note, {}, std::exchange(values, {}));
    }
    values.push_back(*RegisterOf(*v));
  }
  CallRuntime(ignored, TopLevelWatch::Note, {}, values);
}

// What it returns is checked only after every `finally` has run.
void FunctionCompiler::CompileDerivedConstructor() {
  const Register result = NewTemporary();
  Control returns(*this, result);
  if (info_.is_default_constructor) CompileDefaultSuperCall();
  for (ast::Statement* const statement : function_.body) {
    Execute(statement);
    const auto* const plain = statement->TryAs<ast::ExpressionStatement>();
    has_called_super_ |= plain != nullptr && plain->expression->Is<ast::SuperCall>();
  }
  builder_.SetPosition(info_.end - 1);
  const Label return_this = NewLabel();
  if (!returns.exits.empty()) {
    const Label not_object = NewLabel();
    has_called_super_ = false;
    Emit(kJump, return_this);
    Bind(returns.exits[0].second);
    Emit(kJumpIfNotType, result, TypeTest::kReceiver, not_object);
    Emit(kReturn, result);
    Bind(not_object);
    Emit(kJumpIfSpecial, result, Special::kUndefined, return_this);
    EmitThrow(ErrorType::kTypeError, "Derived constructors may only return object or undefined");
  }
  Bind(return_this);
  const Register instance = ReadVariable(*function_.this_variable);
  if (!has_called_super_) CheckSuperCalled(instance);
  Emit(kReturn, instance);
}

void FunctionCompiler::InitializeImplicitVariables() {
  const auto initialize = [this](const ast::Variable* variable, Opcode load) {
    if (variable != nullptr) InitializeVariable(*variable, [&](Register to) { Emit(load, to); });
  };
  if (info_.kind != ast::FunctionForm::kDerivedConstructor) {
    initialize(function_.this_variable, info_.is_strict ? kLoadThis : kLoadSloppyThis);
  }
  initialize(function_.new_target, kLoadNewTarget);
  initialize(function_.active_function, kLoadCallee);
  if (function_.initializer_copy != nullptr) {
    const Temporaries temporaries(*this);
    const ast::Variable& original = *function_.instance_initializer->variable;
    const bool has_fields = original.mode == ast::VariableMode::kHidden;
    InitializeVariable(*function_.initializer_copy,
                       has_fields ? ReadVariable(original) : Constant(Value::Undefined()));
  }
  initialize(function_.own_name, kLoadCallee);
  if (function_.arguments != nullptr && elided_arguments_ == nullptr) {
    InitializeVariable(*function_.arguments, [this](Register to) { CreateArgumentsObject(to); });
  }
}

void FunctionCompiler::CreateArgumentsObject(Register to) {
  if (info_.is_strict || !info_.has_simple_parameters) {
    return CallRuntime(to, runtime::CreateStrictArguments, {});
  }
  if (function_.parameters.empty() || elided_arguments_ != nullptr) {
    return CallRuntime(to, runtime::CreateSloppyArguments, {});
  }
  // Of the parameters that share a name, only the last is mapped.
  absl::flat_hash_map<uint32_t, uint32_t> parameter_in_slot;
  for (uint32_t i = 0; i < function_.parameters.size(); ++i) {
    parameter_in_slot[function_.parameters[i].target->As<ast::Identifier>()->variable->index] = i;
  }
  FixedArray* const slots = FixedArray::New(vm_, function_.parameters.size());
  for (const auto& [slot, parameter] : parameter_in_slot) {
    slots->at(parameter) = Value::Integer(kContextFirstSlotIndex + slot);
  }
  CallRuntime(to, runtime::CreateMappedArguments, {CurrentContext(), Value(slots)});
}

void FunctionCompiler::BindParameters() {
  for (uint32_t i = 0; i < function_.parameters.size(); ++i) {
    const ast::Binding& parameter = function_.parameters[i];
    const auto argument = static_cast<Register>(i);
    if (const auto* const identifier = parameter.target->TryAs<ast::Identifier>()) {
      ast::Variable& variable = *identifier->variable;
      // With no use before this point, the variable can simply stay where its argument is.
      if (variable.location == ast::Location::kRegister && !variable.needs_hole) {
        variable.location = ast::Location::kParameter;
        variable.index = i;
      }
      if (variable.location == ast::Location::kParameter && info_.has_simple_parameters) continue;
    }
    ApplyDefault(argument, parameter.initializer);
    BindValue(parameter.target, BindMode::kInitialize, argument);
  }
  if (function_.rest_parameter == nullptr) return;
  BindElement({function_.rest_parameter}, BindMode::kInitialize,
              [this](Register to) { CreateRestArray(to); });
}

// A short one is made as a literal is, with no call.
void FunctionCompiler::CreateRestArray(Register to) {
  constexpr uint32_t kMaxListed = 3;
  const Temporaries temporaries(*this);
  const Label done = NewLabel();
  Registers values;
  while (values.size() <= kMaxListed) {
    const Label more = NewLabel();
    const Register next = Constant(Value::Integer(info_.parameter_count + values.size()));
    Emit(kLoadArgument, next, next);
    Emit(kJumpIfNotSpecial, next, Special::kHole, more);
    Emit(kNewArray, to, List(values));
    Emit(kJump, done);
    Bind(more);
    values.push_back(next);
  }
  CallRuntime(to, runtime::CreateRestParameter, {Value::Integer(info_.parameter_count)});
  Bind(done);
}

void FunctionCompiler::InitializeBodyScope() {
  ResetVariables(*function_.body_scope);
  absl::flat_hash_map<const ast::Atom*, const ast::Variable*> parameters;
  for (const ast::Variable* v = function_.scope->variables; v != nullptr; v = v->next) {
    if (v != function_.own_name) parameters[v->name] = v;
  }
  for (const ast::Variable* v = function_.body_scope->variables; v != nullptr; v = v->next) {
    const auto parameter = parameters.find(v->name);
    if (v->mode != ast::VariableMode::kVar || parameter == parameters.end()) continue;
    InitializeVariable(*v, [&](Register to) { LoadVariable(to, *parameter->second); });
  }
  CreateDeclaredFunctions(*function_.body_scope);
}

}  // namespace tickvm::js
