// Literals of every kind, and closures.
#include <algorithm>

#include "vm/compiler/function_compiler.h"
#include "vm/compiler/tree_queries.h"
#include "vm/compiler/upcalls.h"
#include "vm/objects/array.h"
#include "vm/objects/bigint.h"
#include "vm/runtime/language.h"

namespace tickvm::js {
namespace {

// From this length, copying an array of constants is quicker than loading each.
constexpr size_t kMinCopiedArrayLength = 9;

bool NeedsHomeObject(const ast::Property& property) {
  const auto* const function = property.value->TryAs<ast::Function>();
  return function != nullptr && function->home_object != nullptr;
}

}  // namespace

void FunctionCompiler::Visit(Register to, ast::KeywordLiteral& node) {
  Load(to, *ConstantOf(&node));
}
void FunctionCompiler::Visit(Register to, ast::NumberLiteral& node) {
  Load(to, *ConstantOf(&node));
}
void FunctionCompiler::Visit(Register to, ast::StringLiteral& node) {
  Load(to, *ConstantOf(&node));
}

void FunctionCompiler::Visit(Register to, ast::BigIntLiteral& node) {
  Load(to, OrAbort(BigInt::Parse(vm_, ViewOf(node.digits))));
}

void FunctionCompiler::Visit(Register to, ast::RegExpLiteral& node) {
  At(&node);
  CallRuntime(to, CreateRegExpLiteral,
              {Value(NewRegExpTemplate(vm_, StringOf(node.pattern), StringOf(node.flags)))});
}

void FunctionCompiler::Visit(Register to, ast::TemplateLiteral& node) {
  const Register text = Scratch(to);
  Load(text, StringOf(node.strings[0].cooked));
  for (size_t i = 0; i < node.substitutions.size(); ++i) {
    const Temporaries temporaries(*this);
    Register part = Evaluate(node.substitutions[i]);
    At(node.substitutions[i]);
    if (!IsAlwaysPrimitive(node.substitutions[i])) {
      // `+` would prefer an object's `valueOf`.
      const Register value = std::exchange(part, Scratch(part));
      Emit(kToKey, part, value, text);
    }
    Emit(kAdd, text, text, part);
    const ast::Text suffix = node.strings[i + 1].cooked;
    if (!suffix.empty()) Emit(kAdd, text, text, Constant(StringOf(suffix)));
  }
  Move(to, text);
}

void FunctionCompiler::Visit(Register to, ast::TemplateObject& node) {
  JSArray* const cooked = JSArray::New(vm_, node.strings.size());
  JSArray* const raw = JSArray::New(vm_, node.strings.size());
  for (const ast::TemplateString& string : node.strings) {
    cooked->Append(string.has_cooked ? StringOf(string.cooked) : Value::Undefined());
    raw->Append(StringOf(string.raw));
  }
  CallRuntime(to, runtime::FinishTemplateObject, {Value(cooked), Value(raw)});
}

void FunctionCompiler::Visit(Register to, ast::ArrayLiteral& node) {
  At(&node);
  CreateArray(to, node.elements);
}

void FunctionCompiler::CreateArray(Register to, Expressions elements) {
  const Temporaries temporaries(*this);
  if (elements.size() >= kMinCopiedArrayLength) {
    std::vector<Value> constants;
    for (const ast::Expression* const element : elements) {
      const std::optional<Value> constant = element ? ConstantOf(element) : Value::Hole();
      if (!constant) break;
      constants.push_back(*constant);
    }
    if (constants.size() == elements.size()) {
      return CallRuntime(to, runtime::CopyConstantArray, {Value(FixedArray::New(vm_, constants))});
    }
  }

  const auto is_spread = [](const ast::Expression* e) { return e && e->Is<ast::Spread>(); };
  // Takes the elements up to the next spread, as far as one instruction can list them.
  const auto evaluate_run = [&] {
    Expressions run = elements.first(std::min(elements.size(), BytecodeBuilder::kMaxLiteralSize));
    run = {run.begin(), std::ranges::find_if(run, is_spread)};
    elements = elements.subspan(run.size());
    Registers values;
    for (; !run.empty(); run = run.subspan(1)) {
      values.push_back(run[0] ? EvaluateBefore(run[0], run.subspan(1)) : Constant(Value::Hole()));
    }
    return values;
  };
  const Register array = Scratch(to);
  {
    const Temporaries operands(*this);
    const Registers values = evaluate_run();
    Emit(kNewArray, elements.empty() ? to : array, List(values));
    if (elements.empty()) return;
  }
  while (!elements.empty()) {
    const Temporaries operands(*this);
    if (is_spread(elements[0])) {
      const Register iterable = Evaluate(elements[0]->As<ast::Spread>()->operand);
      At(elements[0]);
      CallRuntime(array, runtime::AppendIterable, {array, iterable});
      elements = elements.subspan(1);
    } else {
      CallRuntime(array, runtime::AppendValues, {array}, evaluate_run());
    }
  }
  Move(to, array);
}

void FunctionCompiler::Visit(Register to, ast::ObjectLiteral& node) {
  absl::InlinedVector<PropertyKey, 8> keys;
  absl::InlinedVector<ast::Expression*, 8> initializers;
  for (const ast::Property& property : node.properties) {
    if (keys.size() == BytecodeBuilder::kMaxLiteralSize || property.key.name == nullptr ||
        property.kind > ast::PropertyKind::kMethod || NeedsHomeObject(property)) {
      break;
    }
    const PropertyKey key = KeyOf(property.key.name);
    if (key.IsIndex() || std::ranges::find(keys, key) != keys.end()) break;
    keys.push_back(key);
    initializers.push_back(property.value);
  }

  const std::span<ast::Property> rest = node.properties.subspan(keys.size());
  const Register object = rest.empty() ? to : Scratch(to);
  {
    const Temporaries temporaries(*this);
    const Registers values = EvaluateArguments({initializers});
    At(&node);
    Emit(kNewObject, object, builder_.LiteralShape(keys), List(values));
  }
  for (const ast::Property& property : rest) DefineProperty(object, property);
  Move(to, object);
}

void FunctionCompiler::DefineProperty(Register object, const ast::Property& property) {
  const Temporaries temporaries(*this);
  if (property.kind <= ast::PropertyKind::kMethod) {
    DefineValue(object, property.key, property.value);
  } else if (property.kind <= ast::PropertyKind::kSetter) {
    DefineMethod(object, property.key, *property.value->As<ast::Function>(),
                 /*is_enumerable=*/true);
  } else {
    const Register value = Evaluate(property.value);
    At(property.value);
    // Spreading into an empty object may give another in its place.
    CallRuntime(object,
                property.kind == ast::PropertyKind::kSpread ? runtime::SpreadProperties
                                                            : runtime::SetLiteralPrototype,
                {object, value});
  }
}

Register FunctionCompiler::EvaluateKey(const ast::PropertyKey& key) {
  if (key.name != nullptr) {
    const PropertyKey name = KeyOf(key.name);
    return Constant(name.IsIndex() ? Value::Integer(name.index()) : name.word());
  }
  if (key.private_name != nullptr) return ReadVariable(*key.private_name->variable);
  const Register value = NewTemporary();
  EvaluateInto(value, key.computed);
  if (!IsAlwaysPrimitive(key.computed)) Emit(kToKey, value, value, value);
  return value;
}

void FunctionCompiler::DefineValue(Register object, const ast::PropertyKey& key,
                                   ast::Expression* value) {
  const PropertyKey name = key.name != nullptr ? KeyOf(key.name) : PropertyKey();
  const bool is_cached = name.IsAtom();
  const Register key_value = is_cached ? Register{} : EvaluateKey(key);
  const Register result =
      value != nullptr ? EvaluateNamed(value, key_value, object) : Constant(Value::Undefined());
  if (is_cached) return Emit(kSetNamed, object, result, CachedAccess{name, AccessMode::kDefine});
  if (key.private_name != nullptr) {
    return Emit(kSetPrivate, object, result, key_value, CachedAccess{{}, AccessMode::kDefine});
  }
  Emit(kSetKeyed, object, key_value, result, AccessMode::kDefine);
}

void FunctionCompiler::DefineMethod(Register object, const ast::PropertyKey& key,
                                    ast::Function& function, bool is_enumerable) {
  const Register key_value = EvaluateKey(key);
  const Register closure = EvaluateNamed(&function, key_value, object);
  const ast::FunctionForm kind = function.info->kind;
  CallRuntime(kind == ast::FunctionForm::kGetter   ? runtime::DefineGetter
              : kind == ast::FunctionForm::kSetter ? runtime::DefineSetter
                                                   : runtime::DefineMethod,
              {object, key_value, closure, Value::Boolean(is_enumerable)});
}

Register FunctionCompiler::EvaluateNamed(ast::Expression* value, Register key,
                                         Register home_object) {
  if (auto* const function = value->TryAs<ast::Function>()) {
    const Register closure = NewTemporary();
    CreateClosure(closure, *function, home_object);
    if (function->info->has_computed_name) {
      const ast::FunctionForm kind = function->info->kind;
      const std::string_view prefix = kind == ast::FunctionForm::kGetter   ? "get "
                                      : kind == ast::FunctionForm::kSetter ? "set "
                                                                           : "";
      CallRuntime(runtime::NameFunction, {closure, key, Value(StringOf(ast::Text(prefix)))});
    }
    return closure;
  }
  auto* const definition = value->TryAs<ast::Class>();
  if (!definition || !definition->constructor->info->has_computed_name) return Evaluate(value);
  const Register constructor = NewTemporary();
  CompileClass(constructor, *definition, key);
  return constructor;
}

void FunctionCompiler::Visit(Register to, ast::Function& node) { CreateClosure(to, node); }

void FunctionCompiler::CreateClosure(Register to, ast::Function& function,
                                     std::optional<Register> home_object,
                                     const ast::Class* definition) {
  const OpenScope scope(*this, function.home_object ? function.home_object->scope : nullptr);
  if (function.home_object != nullptr) InitializeVariable(*function.home_object, *home_object);
  const Value info = OrAbort(unit_.NewFunction(function, definition));
  Emit(kNewClosure, to, info, CurrentContext());
}

}  // namespace tickvm::js
