// Reading and assigning properties and variables.
#include <absl/strings/str_cat.h>

#include <array>

#include "vm/compiler/function_compiler.h"
#include "vm/compiler/tree_queries.h"
#include "vm/runtime/language.h"

namespace tickvm::js {
namespace {

// The key of an access that can have a cache: `a.b`, `a["b"]` or `super.b`.
std::optional<PropertyKey> FixedKeyOf(Isolate& vm, const ast::Expression* access) {
  if (const auto* const member = access->TryAs<ast::Member>()) {
    return KeyFromString(vm, ViewOf(member->name->text));
  }
  const ast::Expression* const key = access->Is<ast::Index>() ? access->As<ast::Index>()->key
                                                              : access->As<ast::SuperMember>()->key;
  const auto* const literal = key->TryAs<ast::StringLiteral>();
  if (literal == nullptr) return std::nullopt;
  const PropertyKey fixed = KeyFromString(vm, ViewOf(literal->value));
  return fixed.IsIndex() ? std::nullopt : std::optional(fixed);
}

}  // namespace

FunctionCompiler::Reference FunctionCompiler::Prepare(ast::Expression* target,
                                                      ast::Expression* later, ReferenceUse use,
                                                      std::optional<Register> spare) {
  Reference reference{target};
  const auto prepare_object = [&](const auto& access, ast::Expression* key) {
    const std::array<ast::Expression*, 2> followers = {key, later};
    reference.receiver = reference.object = EvaluateBefore(access.object, followers, spare);
    if (access.is_optional) EndChainIfNullish(reference.object);
  };
  if (const auto* const identifier = target->TryAs<ast::Identifier>()) {
    if (identifier->is_dynamic) FindDynamicHolder(reference);
  } else if (const auto* const member = target->TryAs<ast::Member>()) {
    prepare_object(*member, nullptr);
  } else if (const auto* const index = target->TryAs<ast::Index>()) {
    prepare_object(*index, index->key);
    reference.key = PrepareKey(reference.object, index->key, later, use);
  } else if (const auto* const field = target->TryAs<ast::PrivateMember>()) {
    prepare_object(*field, nullptr);
  } else if (const auto* const inherited = target->TryAs<ast::SuperMember>()) {
    reference.receiver = Evaluate(inherited->receiver);
    reference.key = PrepareKey({}, inherited->key, later, ReferenceUse::kReadOrWrite);
    reference.object = Evaluate(inherited->home_object);
    Emit(kLoadPrototype, reference.object, reference.object);
    if (use == ReferenceUse::kReadThenWrite) {
      const Register key = std::exchange(reference.key, Scratch(reference.key));
      Emit(kToKey, reference.key, key, reference.object);
    }
  } else {
    EvaluateForEffect(target);
    EmitThrow(ErrorType::kReferenceError, "Invalid left-hand side in assignment");
  }
  return reference;
}

Register FunctionCompiler::PrepareKey(Register object, ast::Expression* key, ast::Expression* later,
                                      ReferenceUse use) {
  const Register value = EvaluateBefore(key, {&later, 1});
  if (use == ReferenceUse::kReadOrWrite || IsAlwaysPrimitive(key)) return value;
  const Register converted = Scratch(value);
  Emit(kToKey, converted, value, object);
  return converted;
}

void FunctionCompiler::Read(Register to, const Reference& reference) {
  const ast::Expression* const target = reference.target;
  At(target);
  switch (target->kind) {
    case ast::NodeKind::kIdentifier: {
      const auto& identifier = *target->As<ast::Identifier>();
      if (identifier.is_dynamic) return LoadDynamic(to, reference, AccessMode::kLoad);
      return LoadIdentifier(to, identifier);
    }
    case ast::NodeKind::kMember:
    case ast::NodeKind::kIndex:
      if (const auto key = FixedKeyOf(vm_, target)) return GetNamed(to, reference.object, *key);
      return Emit(kGetKeyed, to, reference.object, reference.key);
    case ast::NodeKind::kPrivateMember:
      return ReadPrivate(to, *target->As<ast::PrivateMember>()->name, reference.object);
    case ast::NodeKind::kSuperMember:
      if (const auto key = FixedKeyOf(vm_, target)) {
        return Emit(kGetSuper, to, reference.object, *reference.receiver,
                    CachedAccess{*key, AccessMode::kLoad});
      }
      return CallRuntime(to, runtime::GetInherited,
                         {reference.object, reference.key, *reference.receiver});
    default:
      return;
  }
}

void FunctionCompiler::Write(const Reference& reference, Register value) {
  const ast::Expression* const target = reference.target;
  At(target);
  switch (target->kind) {
    case ast::NodeKind::kIdentifier: {
      const auto& identifier = *target->As<ast::Identifier>();
      if (!identifier.is_dynamic) return AssignIdentifier(identifier, value);
      const Label not_held = NewLabel();
      const Label done = NewLabel();
      Emit(kJumpIfSpecial, reference.object, Special::kUndefined, not_held);
      CallRuntime(runtime::SetDynamicVariable,
                  {reference.object, reference.key, value, Value::Boolean(is_strict_)});
      Emit(kJump, done);
      Bind(not_held);
      AssignIdentifier(identifier, value);
      return Bind(done);
    }
    case ast::NodeKind::kMember:
    case ast::NodeKind::kIndex:
      if (const auto key = FixedKeyOf(vm_, target)) {
        return Emit(kSetNamed, reference.object, value, CachedAccess{*key, store_mode()});
      }
      return Emit(kSetKeyed, reference.object, reference.key, value, store_mode());
    case ast::NodeKind::kPrivateMember:
      return WritePrivate(*target->As<ast::PrivateMember>()->name, reference.object, value);
    case ast::NodeKind::kSuperMember:
      return CallRuntime(runtime::SetInherited, {reference.object, reference.key, value,
                                                 *reference.receiver, Value::Boolean(is_strict_)});
    default:
      return;
  }
}

// Reading a private key that the object lacks throws, which makes it the brand check too.
void FunctionCompiler::ReadPrivate(Register to, const ast::PrivateName& name, Register object) {
  const Temporaries temporaries(*this);
  const ast::Variable& variable = *name.name->variable;
  if (variable.mode == ast::VariableMode::kPrivateField) {
    return Emit(kGetPrivate, to, object, ReadVariable(variable),
                CachedAccess{{}, AccessMode::kLoad});
  }
  const Register brand = ReadVariable(*name.brand);
  Emit(kGetPrivate, brand, object, brand, CachedAccess{{}, AccessMode::kLoad});
  if (variable.mode == ast::VariableMode::kPrivateMethod) {
    LoadVariable(to, *name.method_or_getter);
  } else if (variable.mode == ast::VariableMode::kPrivateSetter) {
    EmitThrow(ErrorType::kTypeError,
              absl::StrCat("'", variable.name->text.ToUtf8(), "' was defined without a getter"));
  } else {
    Emit(kCall, to, ReadVariable(*name.method_or_getter), object, List({}));
  }
}

void FunctionCompiler::WritePrivate(const ast::PrivateName& name, Register object, Register value) {
  const Temporaries temporaries(*this);
  const ast::Variable& variable = *name.name->variable;
  if (variable.mode == ast::VariableMode::kPrivateField) {
    return Emit(kSetPrivate, object, value, ReadVariable(variable),
                CachedAccess{{}, AccessMode::kStrictStore});
  }
  const Register brand = ReadVariable(*name.brand);
  Emit(kGetPrivate, brand, object, brand, CachedAccess{{}, AccessMode::kLoad});
  if (variable.mode >= ast::VariableMode::kPrivateSetter) {
    return Emit(kCall, brand, ReadVariable(*name.setter), object, List({value}));
  }
  const bool is_method = variable.mode == ast::VariableMode::kPrivateMethod;
  EmitThrow(ErrorType::kTypeError, absl::StrCat("'", variable.name->text.ToUtf8(),
                                                is_method ? "' is a method and cannot be assigned"
                                                          : "' was defined without a setter"));
}

void FunctionCompiler::Visit(Register to, ast::Member& node) {
  if (RefersTo(node.object, elided_arguments_)) return Emit(kLoadArgumentCount, to);
  Read(to, Prepare(&node, nullptr, ReferenceUse::kReadOrWrite, to));
}

void FunctionCompiler::Visit(Register to, ast::Index& node) {
  if (RefersTo(node.object, elided_arguments_)) return ReadElidedArgument(to, node);
  Read(to, Prepare(&node, nullptr, ReferenceUse::kReadOrWrite, to));
}

void FunctionCompiler::Visit(Register to, ast::PrivateMember& node) { Read(to, Prepare(&node)); }

void FunctionCompiler::Visit(Register to, ast::SuperMember& node) { Read(to, Prepare(&node)); }

void FunctionCompiler::Visit(Register to, ast::Assignment& node) {
  Move(to, CompileAssignment(node, to));
}

Register FunctionCompiler::CompileAssignment(ast::Assignment& node, std::optional<Register> spare) {
  CheckNesting();
  if (IsPatternNode(node.target)) {
    const Register value = EvaluateBefore(node.value, {&node.target, 1}, spare);
    BindValue(node.target, BindMode::kAssign, value);
    return value;
  }
  const std::optional<Register> variable = WritableRegister(node.target, BindMode::kAssign);
  if (node.op == ast::Token::kAssign) {
    if (variable) {
      EvaluateInto(*variable, node.value);
      return *variable;
    }
    const Reference reference = Prepare(node.target, node.value);
    const Register value = Evaluate(node.value, spare);
    Write(reference, value);
    return value;
  }

  const ast::Token op = ast::OperatorOf(node.op);
  const Register value = variable ? *variable : spare ? Scratch(*spare) : NewTemporary();
  const Temporaries temporaries(*this);
  const Reference reference = Prepare(node.target, node.value, ReferenceUse::kReadThenWrite);
  Read(value, reference);
  const Label done = NewLabel();
  if (ast::IsLogical(op)) {
    JumpIfShortCircuits(op, value, done);
    EvaluateInto(value, node.value);
  } else {
    ApplyOperator(value, op, Preserve(value, {&node.value, 1}), node.value, &node);
  }
  Write(reference, value);
  Bind(done);
  return value;
}

void FunctionCompiler::Visit(Register to, ast::Update& node) {
  Move(to, CompileUpdate(node, /*wants_old_value=*/!node.is_prefix, to));
}

Register FunctionCompiler::CompileUpdate(ast::Update& node, bool wants_old_value,
                                         std::optional<Register> spare) {
  CheckNesting();
  const std::optional<Register> variable = WritableRegister(node.target, BindMode::kAssign);
  const Register result = variable && !wants_old_value ? *variable
                          : spare                      ? Scratch(*spare)
                                                       : NewTemporary();
  const Temporaries temporaries(*this);
  const Reference reference = Prepare(node.target, nullptr, ReferenceUse::kReadThenWrite);
  const Register value = variable ? *variable : wants_old_value ? NewTemporary() : result;
  Read(value, reference);
  At(&node);
  if (wants_old_value) Emit(kToNumeric, result, value);
  Emit(node.op == ast::Token::kIncrement ? kIncrement : kDecrement, value, result);
  Write(reference, value);
  return result;
}

}  // namespace tickvm::js
