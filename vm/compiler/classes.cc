// Class definitions and their fields.
#include "vm/compiler/function_compiler.h"
#include "vm/heap/isolate.h"
#include "vm/runtime/language.h"

namespace tickvm::js {

void FunctionCompiler::Visit(Register to, ast::Class& node) { CompileClass(to, node, {}); }

void FunctionCompiler::CompileClass(Register to, ast::Class& node, std::optional<Register> name) {
  CheckNesting();
  const Temporaries temporaries(*this);
  const Register constructor = Scratch(to);
  const Register parent = NewTemporary();
  const Register prototype = NewTemporary();
  const bool was_strict = std::exchange(is_strict_, true);
  const OpenScope scope(*this, node.scope);
  InitializeScope(node.scope);
  if (node.heritage != nullptr) {
    EvaluateInto(parent, node.heritage);
    At(node.heritage);
  } else {
    Load(parent, Value::Hole());
  }

  const OpenScope body_scope(*this, node.body_scope);
  CreatePrivateNames(node);
  CallRuntime(prototype, runtime::CreateClassPrototype, {parent});
  CreateClosure(constructor, *node.constructor, prototype, &node);
  if (name) CallRuntime(runtime::NameFunction, {constructor, *name, Value(vm_.empty_string)});
  CallRuntime(runtime::LinkClass, {constructor, prototype, parent});
  for (const ast::ClassMember& member : node.members) {
    DefineMember(member, member.is_static ? constructor : prototype);
  }
  if (node.instance_initializer != nullptr) {
    InitializeVariable(*node.instance_initializer_variable, [&](Register initializer) {
      CreateClosure(initializer, *node.instance_initializer, prototype);
    });
  }
  if (node.binding != nullptr) InitializeVariable(*node.binding, constructor);
  if (node.static_initializer != nullptr) {
    const Register initializer = NewTemporary();
    CreateClosure(initializer, *node.static_initializer, constructor);
    Emit(kCall, initializer, initializer, constructor, List({}));
  }
  Move(to, constructor);
  is_strict_ = was_strict;
}

void FunctionCompiler::CreatePrivateNames(const ast::Class& node) {
  for (const ast::Variable* v = node.body_scope->variables; v != nullptr; v = v->next) {
    const bool is_brand = v == node.instance_brand || v == node.static_brand;
    if (!is_brand && v->mode != ast::VariableMode::kPrivateField) continue;
    const ast::Text name = is_brand ? ast::Text(std::string_view("(a method)")) : v->name->text;
    InitializeVariable(*v, [&](Register to) {
      CallRuntime(to, runtime::CreatePrivateName, {Value(StringOf(name))});
    });
  }
}

void FunctionCompiler::DefineMember(const ast::ClassMember& member, Register home_object) {
  const Temporaries temporaries(*this);
  if (member.saved_key != nullptr) {
    InitializeVariable(*member.saved_key, EvaluateKey(member.key));
  } else if (member.saved_function != nullptr) {
    InitializeVariable(*member.saved_function,
                       [&](Register to) { CreateClosure(to, *member.function, home_object); });
  } else if (member.function != nullptr) {
    DefineMethod(home_object, member.key, *member.function, /*is_enumerable=*/false);
  }
}

void FunctionCompiler::InitializeInstance(const ast::Identifier& initializer, Register instance) {
  if (initializer.variable->mode != ast::VariableMode::kHidden) return;
  const Temporaries temporaries(*this);
  const Register function = ReadVariable(*initializer.variable);
  Emit(kCall, function, function, instance, List({}));
}

void FunctionCompiler::Visit(ast::FieldDefinition& node) {
  DefineValue(ReadVariable(*function_.this_variable), node.key, node.value);
}

}  // namespace tickvm::js
