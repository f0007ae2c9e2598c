#include "vm/runtime/refusals.h"

#include <string>

#include "vm/objects/symbol.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/operators.h"

namespace tickvm::js {

Result<bool> Refuse(Isolate& vm, OnFailure on_failure, Refusal refusal, Value target,
                    PropertyKey key) {
  if (on_failure == OnFailure::kReturnFalse) return false;
  const std::string name = Describe(vm, key);
  const std::string owner = Describe(vm, target);
  const std::string typed_owner = TypeOf(vm, target)->ToUtf8() + " '" + owner + "'";
  switch (refusal) {
    case Refusal::kReadOnly:
      if (IsPrivate(key)) return ThrowTypeError(vm, "Private method '", name, "' is not writable");
      return ThrowTypeError(vm, "Cannot assign to read only property '", name, "' of ",
                            typed_owner);
    case Refusal::kNoSetter:
      return ThrowTypeError(vm, "Cannot set property ", name, " of ", owner,
                            " which has only a getter");
    case Refusal::kNotExtensible:
      return ThrowTypeError(vm, "Cannot add property ", name, ", object is not extensible");
    case Refusal::kPrimitiveReceiver:
      return ThrowTypeError(vm, "Cannot create property '", name, "' on ", typed_owner);
    case Refusal::kRedefinition:
      return ThrowTypeError(vm, "Cannot redefine property: ", name);
    case Refusal::kDeletion:
      return ThrowTypeError(vm, "Cannot delete property '", name, "' of ", owner);
  }
  __builtin_unreachable();
}

}  // namespace tickvm::js
