#include "vm/builtins/families.h"
#include "vm/builtins/installer.h"
#include "vm/builtins/receiver.h"
#include "vm/objects/names.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {
namespace {

Result<Value> BooleanConstructor(Isolate& vm, Arguments args) {
  const Value value = Value::Boolean(ToBoolean(*args[0]));
  if (args.new_target()->IsUndefined()) return value;
  return WrapPrimitive(
      vm, value,
      TRY(GetPrototypeFromConstructor(vm, args.new_target(), Intrinsic::kBooleanPrototype)));
}

Result<Value> BooleanValueOf(Isolate& vm, Arguments args) {
  const Value value = Unwrap(*args.receiver(), CellType::kBooleanWrapper);
  if (!value.IsBoolean()) return ThrowIncompatibleReceiver(vm, args);
  return value;
}

Result<Value> BooleanToString(Isolate& vm, Arguments args) {
  return TRY(BooleanValueOf(vm, args)).IsTrue() ? Atom<"true">(vm) : Atom<"false">(vm);
}

}  // namespace

void InstallBoolean(Isolate& vm) {
  InstallConstructor(vm, "Boolean", 1, BooleanConstructor, Intrinsic::kBooleanPrototype);
  Installer prototype(vm, Intrinsic::kBooleanPrototype, "Boolean.prototype");
  prototype.Method("toString", 0, BooleanToString);
  prototype.Method("valueOf", 0, BooleanValueOf);
}

}  // namespace tickvm::js
