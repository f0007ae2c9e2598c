// Data properties that have no slot: the values of these are in fields of their holders.

#include "vm/code/function.h"
#include "vm/objects/array.h"
#include "vm/objects/upcalls.h"
#include "vm/runtime/errors.h"

namespace tickvm::js {

Value ReadVirtualProperty(JSObject* holder, VirtualProperty property) {
  switch (property) {
    case VirtualProperty::kArrayLength:
      return Value::Integer(static_cast<int64_t>(static_cast<JSArray*>(holder)->length));
    case VirtualProperty::kFunctionLength:
      return Value::Integer(static_cast<JSFunction*>(holder)->info->length);
    case VirtualProperty::kFunctionName:
      return static_cast<JSFunction*>(holder)->info->name.get();
    case VirtualProperty::kFunctionPrototype:
      return VirtualPrototypeOf(static_cast<JSFunction*>(holder));
    case VirtualProperty::kErrorStack:
      return ErrorStack(holder->isolate(), holder);
    case VirtualProperty::kDeferredGlobal:
      break;
  }
  __builtin_unreachable();
}

void WriteVirtualProperty(JSObject* holder, VirtualProperty property, Value value) {
  if (property == VirtualProperty::kErrorStack) {
    SetErrorStack(holder, value);
  } else if (property == VirtualProperty::kFunctionPrototype) {
    auto* const function = static_cast<JSFunction*>(holder);
    if (*function->prototype_property != value) function->instance_shape = nullptr;
    function->prototype_property = value;
  }
}

}  // namespace tickvm::js
