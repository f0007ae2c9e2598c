// Variables that are known by name at run time: those of scripts, of sloppy evals, and of `with`.
#include "vm/objects/names.h"
#include "vm/objects/own_property.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/global_scope.h"
#include "vm/runtime/language.h"
#include "vm/runtime/properties.h"

namespace tickvm::js::runtime {
namespace {

PropertyKey VariableName(Handle<> word) { return PropertyKey::FromWord(*word); }

bool IsGlobalLexical(Isolate& vm, PropertyKey name) {
  return vm.extension<GlobalScope>().Find(name) != nullptr;
}

Result<void> CheckGlobalDeclaration(Isolate& vm, PropertyKey name, GlobalKind kind) {
  if (kind == GlobalKind::kBlockFunctionAlias) return {};
  const OwnProperty own(*vm.global(), name);
  const bool is_fixed = own.exists() && !own.Has(kConfigurable);
  if (IsGlobalLexical(vm, name) || (kind <= GlobalKind::kConst && is_fixed)) {
    return ThrowSyntaxError(vm, "Identifier '", Describe(vm, name), "' has already been declared");
  }
  if (kind <= GlobalKind::kConst) return {};
  const bool cannot_redefine =
      kind == GlobalKind::kFunction && is_fixed && !(own.Has(kWritable) && own.Has(kEnumerable));
  if (cannot_redefine || (!own.exists() && !vm.global()->shape()->extensible)) {
    return ThrowTypeError(vm, "Cannot declare the global '", Describe(vm, name), "'");
  }
  return {};
}

// Bytecode stores a function's closure afterwards.
void DeclareGlobal(Isolate& vm, PropertyKey name, GlobalKind kind, Attributes attributes) {
  if (kind <= GlobalKind::kConst) {
    return vm.extension<GlobalScope>().Declare(name, kind == GlobalKind::kConst);
  }
  const OwnProperty own(*vm.global(), name);
  const bool defines = own.exists()
                           ? kind == GlobalKind::kFunction && own.Has(kConfigurable)
                           : vm.global()->shape()->extensible && !IsGlobalLexical(vm, name);
  if (defines) vm.global()->Put(name, Value::Undefined(), attributes);
}

// Looking up `Symbol.unscopables`, or evaluating a right-hand side, may have deleted the variable.
Result<bool> IsStillHeld(Isolate& vm, Handle<> holder, PropertyKey name, bool is_strict) {
  if (TRY(HasProperty(vm, holder.Cast<JSObject>(), name))) return true;
  if (is_strict) return ThrowReferenceError(vm, Describe(vm, name), " is not defined");
  return false;
}

}  // namespace

Result<Value> DeclareGlobals(Isolate& vm, Arguments args) {
  const std::span<const Value> pairs = args[0]->As<FixedArray>()->values();
  const auto name = [&](size_t i) { return PropertyKey::FromWord(pairs[i]); };
  const auto kind = [&](size_t i) { return static_cast<GlobalKind>(pairs[i + 1].AsInt32()); };
  const Attributes attributes = args[1]->IsTrue() ? kDefaultAttributes : kWritable | kEnumerable;
  for (size_t i = 0; i < pairs.size(); i += 2) TRY(CheckGlobalDeclaration(vm, name(i), kind(i)));
  for (size_t i = 0; i < pairs.size(); i += 2) DeclareGlobal(vm, name(i), kind(i), attributes);
  return Value::Undefined();
}

Result<Value> InitializeGlobalLexical(Isolate& vm, Arguments args) {
  *vm.extension<GlobalScope>().Find(VariableName(args[0]))->value = *args[1];
  return Value::Undefined();
}

Result<Value> AssignGlobalAlias(Isolate& vm, Arguments args) {
  const PropertyKey name = VariableName(args[0]);
  if (!IsGlobalLexical(vm, name)) TRY(Set(vm, vm.global(), name, args[1], OnFailure::kReturnFalse));
  return Value::Undefined();
}

Result<Value> CreateEvalVariables(Isolate& vm, Arguments) {
  return NewObject<PlainObject>(vm, nullptr);
}

Result<Value> DeclareEvalVariable(Isolate&, Arguments args) {
  JSObject* const variables = args[0]->As<JSObject>();
  const PropertyKey name = VariableName(args[1]);
  if (!OwnProperty(variables, name).exists()) variables->Put(name, Value::Undefined());
  return Value::Undefined();
}

Result<Value> HasWithBinding(Isolate& vm, Arguments args) {
  const PropertyKey name = VariableName(args[0]);
  if (!TRY(HasProperty(vm, args[1].Cast<JSObject>(), name))) return Value::Boolean(false);
  const Root unscopables(vm, TRY(Get(vm, args[1], Name<"@@unscopables">(vm))));
  return Value::Boolean(!unscopables->IsObject() || !ToBoolean(TRY(Get(vm, unscopables, name))));
}

Result<Value> GetDynamicVariable(Isolate& vm, Arguments args) {
  const PropertyKey name = VariableName(args[1]);
  if (!TRY(IsStillHeld(vm, args[0], name, args[2]->IsTrue()))) return Value::Undefined();
  return Get(vm, args[0], name);
}

Result<Value> SetDynamicVariable(Isolate& vm, Arguments args) {
  const PropertyKey name = VariableName(args[1]);
  const bool is_strict = args[3]->IsTrue();
  TRY(IsStillHeld(vm, args[0], name, is_strict));
  TRY(Set(vm, args[0], name, args[2], is_strict ? OnFailure::kThrow : OnFailure::kReturnFalse));
  return Value::Undefined();
}

Result<Value> DeleteVariable(Isolate& vm, Arguments args) {
  const PropertyKey name = VariableName(args[1]);
  const bool is_held = args[0]->IsObject();
  if (!is_held && (!args[2]->IsTrue() || IsGlobalLexical(vm, name))) return Value::Boolean(false);
  const Handle<JSObject> holder = is_held ? args[0].Cast<JSObject>() : vm.global();
  return Value::Boolean(TRY(DeleteProperty(vm, holder, name, OnFailure::kReturnFalse)));
}

}  // namespace tickvm::js::runtime
