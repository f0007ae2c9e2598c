// A String object's internal methods, which show its code units as read-only elements.

#include "vm/heap/isolate.h"
#include "vm/objects/string.h"
#include "vm/runtime/exotic.h"
#include "vm/runtime/properties.h"
#include "vm/runtime/refusals.h"

namespace tickvm::js {
namespace {

String* WrappedString(Handle<JSObject> wrapper) {
  return static_cast<JSPrimitiveWrapper*>(*wrapper)->primitive->As<String>();
}

bool NamesCodeUnit(Handle<JSObject> wrapper, PropertyKey key) {
  return key.IsIndex() && key.index() < WrappedString(wrapper)->length;
}

Result<bool> StringWrapperGetOwn(Isolate& vm, Handle<JSObject> wrapper, PropertyKey key,
                                 PropertyDescriptor& found) {
  if (!NamesCodeUnit(wrapper, key)) return OrdinaryGetOwnProperty(vm, wrapper, key, found);
  found.SetData(String::FromCodeUnit(vm, WrappedString(wrapper)->View()[key.index()]), kEnumerable);
  return true;
}

Result<bool> StringWrapperDefine(Isolate& vm, Handle<JSObject> wrapper, PropertyKey key,
                                 const PropertyDescriptor& descriptor, OnFailure on_failure) {
  if (!NamesCodeUnit(wrapper, key)) {
    return OrdinaryDefineOwnProperty(vm, wrapper, key, descriptor, on_failure);
  }
  PropertyDescriptor current(vm);
  TRY(StringWrapperGetOwn(vm, wrapper, key, current));
  if (IsCompatibleDescriptor(/*extensible=*/false, descriptor, &current)) return true;
  return Refuse(vm, on_failure, Refusal::kRedefinition, *wrapper, key);
}

Result<bool> StringWrapperDelete(Isolate& vm, Handle<JSObject> wrapper, PropertyKey key,
                                 OnFailure on_failure) {
  if (NamesCodeUnit(wrapper, key)) return Refuse(vm, on_failure, Refusal::kDeletion, *wrapper, key);
  return OrdinaryDeleteProperty(vm, wrapper, key, on_failure);
}

Result<void> StringWrapperKeys(Isolate& vm, Handle<JSObject> wrapper, RootedVector& keys) {
  TRY(ListIndexKeys(vm, WrappedString(wrapper)->length, keys));
  return OrdinaryOwnPropertyKeys(vm, wrapper, keys);
}

}  // namespace

const ExoticMethods kStringWrapperMethods{.get_own = StringWrapperGetOwn,
                                          .define_own = StringWrapperDefine,
                                          .remove = StringWrapperDelete,
                                          .own_keys = StringWrapperKeys};

}  // namespace tickvm::js
