// Module namespace objects. Each export is stored as a property whose value is an ImportSlot.
#include <string>
#include <vector>

#include "vm/compiler/upcalls.h"
#include "vm/modules/module.h"
#include "vm/objects/names.h"
#include "vm/objects/own_property.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/global_scope.h"
#include "vm/runtime/operators.h"
#include "vm/runtime/properties.h"
#include "vm/runtime/refusals.h"
#include "vm/runtime/upcalls.h"

namespace tickvm::js {
namespace {

struct JSModuleNamespace : ObjectOfType<CellType::kModuleNamespace> {
  // The words of its keys, in order.
  Field<FixedArray> keys;
};

Result<Value> GetExport(Isolate& vm, Handle<> object, PropertyKey key, Handle<>) {
  const OwnProperty own(object->As<JSObject>(), key);
  if (!own.exists()) return Value::Undefined();
  if (key.IsSymbol()) return own.Read();
  const FixedArray* const location = own.Read().As<FixedArray>();
  const Value value =
      location->get(ImportSlot::kContext)
          .As<FixedArray>()
          ->get(kContextFirstSlotIndex + location->get(ImportSlot::kSlot).AsInt32());
  if (value.IsHole()) return ThrowUninitialized(vm, KeyToValue(vm, key));
  return value;
}

Result<bool> GetOwnExport(Isolate& vm, Handle<JSObject> object, PropertyKey key,
                          PropertyDescriptor& found) {
  if (!TRY(OrdinaryGetOwnProperty(vm, object, key, found))) return false;
  found.value = TRY(GetExport(vm, object, key, object));
  return true;
}

Result<bool> DefineExport(Isolate& vm, Handle<JSObject> object, PropertyKey key,
                          const PropertyDescriptor& change, OnFailure on_failure) {
  if (key.IsSymbol()) return OrdinaryDefineOwnProperty(vm, object, key, change, on_failure);
  PropertyDescriptor current(vm);
  if (TRY(GetOwnExport(vm, object, key, current)) && change.writable != false &&
      IsCompatibleDescriptor(/*extensible=*/false, change, &current) &&
      (change.value->IsHole() || SameValue(*change.value, *current.value))) {
    return true;
  }
  return Refuse(vm, on_failure, Refusal::kRedefinition, *object, key);
}

Result<bool> SetExport(Isolate& vm, Handle<> object, PropertyKey key, Handle<>, Handle<>,
                       OnFailure on_failure) {
  return Refuse(vm, on_failure, Refusal::kReadOnly, *object, key);
}

Result<bool> HasExport(Isolate&, Handle<JSObject> object, PropertyKey key) {
  return OwnProperty(*object, key).exists();
}

Result<void> ListExports(Isolate&, Handle<JSObject> object, RootedVector& keys) {
  const std::span<const Value> words = object.Cast<JSModuleNamespace>()->keys->values();
  keys.insert(keys.end(), words.begin(), words.end());
  return {};
}

}  // namespace

const ExoticMethods kModuleNamespaceMethods = {.get_own = GetOwnExport,
                                               .define_own = DefineExport,
                                               .get = GetExport,
                                               .set = SetExport,
                                               .has = HasExport,
                                               .own_keys = ListExports};

JSObject* NamespaceOf(Isolate& vm, Module& module) {
  if (!module.exports.IsHole()) return module.exports.As<JSObject>();
  auto* const exports = NewObject<JSModuleNamespace>(vm, nullptr);
  module.exports = exports;
  std::vector<Value> keys;
  for (const std::u16string& name : CandidateExportNames(module)) {
    const std::optional<ExportedVariable> variable = ResolveExport(module, name).variable;
    if (!variable) continue;
    const PropertyKey key = KeyFromString(vm, ViewOf(ast::Text(name)));
    exports->Put(key, variable->Locate(vm), kWritable | kEnumerable);
    keys.push_back(key.word());
  }
  exports->Put(Name<"@@toStringTag">(vm), Atom<"Module">(vm), kNoAttributes);
  keys.push_back(Name<"@@toStringTag">(vm).word());
  exports->keys = FixedArray::New(vm, keys);
  EndExtensibility(exports);
  return exports;
}

}  // namespace tickvm::js
