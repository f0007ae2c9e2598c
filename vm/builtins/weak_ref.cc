// WeakRef and its prototype.

#include "vm/builtins/families.h"
#include "vm/builtins/installer.h"
#include "vm/builtins/receiver.h"
#include "vm/objects/weak_list.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/promise.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {
namespace {

struct JSWeakRef : ObjectOfType<CellType::kWeakRef> {
  Field<WeakCell> cell;
  uint64_t kept_stamp;
};

Result<Value> WeakRefConstructor(Isolate& vm, Arguments args) {
  TRY(RequireNew(vm, args));
  if (!CanBeHeldWeakly(*args[0])) {
    return ThrowTypeError(vm, "Invalid value used in WeakRef: ", Describe(vm, *args[0]));
  }
  auto* const reference = NewObject<JSWeakRef>(
      vm, TRY(GetPrototypeFromConstructor(vm, args.new_target(), Intrinsic::kWeakRefPrototype)));
  reference->cell = WeakCell::New(vm, *args[0]);
  KeepUntilJobsEnd(vm, *args[0], reference->kept_stamp);
  return reference;
}

Result<Value> WeakRefDeref(Isolate& vm, Arguments args) {
  JSWeakRef* const reference = *TRY(ReceiverAs<JSWeakRef>(vm, args));
  const Value target = reference->cell->target();
  if (target.IsNull()) return Value::Undefined();
  KeepUntilJobsEnd(vm, target, reference->kept_stamp);
  return target;
}

}  // namespace

void InstallWeakRef(Isolate& vm) {
  InstallConstructor(vm, "WeakRef", 1, WeakRefConstructor, Intrinsic::kWeakRefPrototype);
  Installer prototype(vm, Intrinsic::kWeakRefPrototype, "WeakRef.prototype");
  prototype.Method("deref", 0, WeakRefDeref);
  prototype.ToStringTag("WeakRef");
}

}  // namespace tickvm::js
