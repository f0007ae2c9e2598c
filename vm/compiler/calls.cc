// Calls, `new`, `super()` and `import()`.
#include "vm/compiler/direct_eval.h"
#include "vm/compiler/function_compiler.h"
#include "vm/compiler/tree_queries.h"
#include "vm/compiler/upcalls.h"
#include "vm/heap/isolate.h"
#include "vm/runtime/language.h"

namespace tickvm::js {
namespace {

// A default constructor passes on up to this many arguments without making an array of them.
constexpr int32_t kMaxArgumentsForwardedInline = 4;

bool PassesReceiver(const ast::Expression* callee) {
  if (const auto* const chain = callee->TryAs<ast::OptionalChain>()) callee = chain->chain;
  if (const auto* const identifier = callee->TryAs<ast::Identifier>())
    return identifier->is_dynamic;
  return callee->kind >= ast::NodeKind::kMember && callee->kind <= ast::NodeKind::kSuperMember;
}

}  // namespace

void FunctionCompiler::Visit(Register to, ast::Call& node) {
  const Expressions values = node.arguments.values;
  Register callee{};
  std::optional<Register> receiver;
  if (PassesReceiver(node.callee)) {
    callee = Scratch(to);
    receiver = Preserve(EvaluateMethod(callee, node.callee), values);
  } else {
    callee = EvaluateBefore(node.callee, values, to);
  }
  if (node.is_optional) EndChainIfNullish(callee);
  if (elided_arguments_ != nullptr && ForwardsArguments(node, elided_arguments_)) {
    return CompileForwardingCall(to, callee, *receiver, node);
  }
  const Registers arguments = EvaluateArguments(node.arguments);
  At(&node);
  if (node.is_possibly_eval) {
    CompileEvalCall(to, callee, receiver, arguments, node.arguments.has_spread);
  } else {
    EmitCall(to, callee, receiver, arguments, node.arguments.has_spread);
  }
}

Register FunctionCompiler::EvaluateMethod(Register to, ast::Expression* callee) {
  if (const auto* const chain = callee->TryAs<ast::OptionalChain>()) {
    const Register receiver = Constant(Value::Undefined());
    CompileChain(to, Value::Undefined(), [&] { Move(receiver, EvaluateMethod(to, chain->chain)); });
    return receiver;
  }
  const Reference reference = Prepare(callee);
  Read(to, reference);
  return *reference.receiver;
}

FunctionCompiler::Registers FunctionCompiler::EvaluateArguments(const ast::Arguments& arguments) {
  Registers registers;
  Expressions rest = arguments.values;
  for (; !rest.empty() && !rest[0]->Is<ast::Spread>(); rest = rest.subspan(1)) {
    registers.push_back(EvaluateBefore(rest[0], rest.subspan(1)));
  }
  if (rest.empty()) return registers;
  const Register array = registers.emplace_back(NewTemporary());
  if (rest.size() == 1) {
    const Register iterable = Evaluate(rest[0]->As<ast::Spread>()->operand, array);
    At(rest[0]);
    CallRuntime(array, runtime::IterableAsArray, {iterable});
  } else {
    CreateArray(array, rest);
  }
  return registers;
}

void FunctionCompiler::EmitCall(Register to, Register callee, std::optional<Register> receiver,
                                const Registers& arguments, bool has_spread) {
  if (has_spread) {
    CallRuntime(to, runtime::CallWithSpread,
                {callee, receiver ? Input(*receiver) : Value::Undefined()}, arguments);
  } else if (receiver) {
    Emit(kCall, to, callee, *receiver, List(arguments));
  } else {
    Emit(kCallPlain, to, callee, List(arguments));
  }
}

void FunctionCompiler::CompileEvalCall(Register to, Register callee,
                                       std::optional<Register> receiver, const Registers& arguments,
                                       bool has_spread) {
  auto* const site = NewNative<EvalSite>(vm_);
  site->origin = unit_.origin;
  site->scope = unit_.tree.Describe(scope_);
  site->is_strict = is_strict_;

  const Label ordinary = NewLabel();
  const Label done = NewLabel();
  Emit(kJumpIfNotStrictEqual, callee, Constant(*vm_.intrinsic(Intrinsic::kEval)), ordinary);
  Register source = arguments.empty() ? Constant(Value::Undefined()) : arguments[0];
  if (has_spread && arguments.size() == 1) {
    source = Constant(Value::Int32(0));
    Emit(kGetKeyed, source, arguments[0], source);
  }
  CallRuntime(to, DirectEval, {Value(site), CurrentContext(), source});
  Emit(kJump, done);
  Bind(ordinary);
  EmitCall(to, callee, receiver, arguments, has_spread);
  Bind(done);
}

void FunctionCompiler::CompileForwardingCall(Register to, Register apply, Register function,
                                             ast::Call& node) {
  const Register receiver = Evaluate(node.arguments.values[0]);
  const Register scratch = Constant(*vm_.intrinsic(Intrinsic::kFunctionApply));
  const Label ordinary = NewLabel();
  const Label done = NewLabel();
  At(&node);
  Emit(kJumpIfNotStrictEqual, apply, scratch, ordinary);
  Emit(kCallForwarding, to, function, receiver);
  Emit(kJump, done);
  Bind(ordinary);
  CreateArgumentsObject(scratch);
  Emit(kCall, to, apply, function, List({receiver, scratch}));
  Bind(done);
}

void FunctionCompiler::ReadElidedArgument(Register to, ast::Index& node) {
  const Register key = Evaluate(node.key);
  const Register value = Scratch(to);
  const Label found = NewLabel();
  At(&node);
  Emit(kLoadArgument, value, key);
  Emit(kJumpIfNotSpecial, value, Special::kHole, found);
  CreateArgumentsObject(value);
  Emit(kGetKeyed, value, value, key);
  Bind(found);
  Move(to, value);
}

void FunctionCompiler::EmitConstruct(Register to, Register callee, Register new_target,
                                     const Registers& arguments, bool has_spread) {
  if (has_spread) {
    return CallRuntime(to, runtime::ConstructWithSpread, {callee, new_target}, arguments);
  }
  const Temporaries temporaries(*this);
  const Register receiver = NewTemporary();
  Emit(kNewThis, receiver, callee, new_target);
  Emit(kConstruct, to, callee, receiver, new_target, List(arguments));
}

void FunctionCompiler::Visit(Register to, ast::New& node) {
  const Register callee = EvaluateBefore(node.callee, node.arguments.values, to);
  const Registers arguments = EvaluateArguments(node.arguments);
  At(&node);
  EmitConstruct(to, callee, callee, arguments, node.arguments.has_spread);
}

void FunctionCompiler::Visit(Register to, ast::SuperCall& node) {
  const Register instance = Scratch(to);
  const Register new_target = Evaluate(node.new_target);
  Emit(kLoadPrototype, instance, Evaluate(node.active_function));
  const Registers arguments = EvaluateArguments(node.arguments);
  At(&node);
  EmitConstruct(instance, instance, new_target, arguments, node.arguments.has_spread);

  const Label first_call = NewLabel();
  Emit(kJumpIfSpecial, ReadVariable(*node.receiver->variable), Special::kHole, first_call);
  EmitThrow(ErrorType::kReferenceError, "Super constructor may only be called once");
  Bind(first_call);
  InitializeVariable(*node.receiver->variable, instance);
  const Label initialized = NewLabel();
  const Register initializer = ReadVariable(*node.initializer_copy->variable);
  Emit(kJumpIfSpecial, initializer, Special::kUndefined, initialized);
  Emit(kCall, NewTemporary(), initializer, instance, List({}));
  Bind(initialized);
  Move(to, instance);
}

void FunctionCompiler::CompileDefaultSuperCall() {
  const Register instance = *RegisterOf(*function_.this_variable);
  const Register new_target = *RegisterOf(*function_.new_target);
  const Register parent = NewTemporary();
  const Register count = NewTemporary();
  const Label done = NewLabel();
  Emit(kLoadPrototype, parent, *RegisterOf(*function_.active_function));
  Emit(kLoadArgumentCount, count);
  Registers arguments;
  for (int32_t i = 0; i <= kMaxArgumentsForwardedInline; ++i) {
    if (i > 0) {
      const Register argument = arguments.emplace_back(Constant(Value::Int32(i - 1)));
      Emit(kLoadArgument, argument, argument);
    }
    const Label more = NewLabel();
    Emit(kJumpIfNotStrictEqualInt, count, i, more);
    EmitConstruct(instance, parent, new_target, arguments, /*has_spread=*/false);
    Emit(kJump, done);
    Bind(more);
  }
  CallRuntime(instance, runtime::CreateRestParameter, {Value::Int32(0)});
  EmitConstruct(instance, parent, new_target, {instance}, /*has_spread=*/true);
  Bind(done);
  InitializeInstance(*function_.instance_initializer, instance);
  has_called_super_ = true;
}

void FunctionCompiler::Visit(Register to, ast::ImportCall& node) {
  const Register specifier = NewTemporary();
  EvaluateInto(specifier, node.specifier);
  const Register options = node.options != nullptr ? Evaluate(node.options, NewTemporary())
                                                   : Constant(Value::Undefined());
  At(&node);
  CallRuntime(to, runtime::ImportDynamically,
              {Value(String::FromUtf8(vm_, unit_.origin->referrer)), specifier, options});
}

void FunctionCompiler::Visit(Register to, ast::ImportMeta& node) {
  At(&node);
  CallRuntime(to, runtime::GetImportMeta, {Value::Int32(unit_.origin->module_id)});
}

}  // namespace tickvm::js
