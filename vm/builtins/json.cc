// The JSON object, and the walk that applies a reviver.
#include "vm/builtins/json.h"

#include "vm/builtins/families.h"
#include "vm/builtins/installer.h"
#include "vm/objects/names.h"
#include "vm/runtime/call.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {
namespace {

Result<Value> Revive(Isolate& vm, Handle<> reviver, Handle<JSObject> holder, PropertyKey key);

Result<void> ReviveMember(Isolate& vm, Handle<> reviver, Handle<JSObject> holder, PropertyKey key) {
  TRY(CheckInterrupts(vm));
  const Root revived(vm, TRY(Revive(vm, reviver, holder, key)));
  TRY(revived->IsUndefined()
          ? DeleteProperty(vm, holder, key, OnFailure::kReturnFalse)
          : CreateDataProperty(vm, holder, key, revived, OnFailure::kReturnFalse));
  return {};
}

Result<Value> Revive(Isolate& vm, Handle<> reviver, Handle<JSObject> holder, PropertyKey key) {
  TRY(CheckStack(vm));
  const Root value(vm, TRY(Get(vm, holder, key)));
  if (TRY(IsArray(vm, *value))) {
    const uint64_t length = TRY(LengthOfArrayLike(vm, value.Cast<JSObject>()));
    for (uint64_t i = 0; i < length; ++i) {
      const Root index(vm, KeyFromInteger(vm, i));
      TRY(ReviveMember(vm, reviver, value.Cast<JSObject>(), index));
    }
  } else if (value->IsObject()) {
    RootedVector keys(vm);
    TRY(EnumerableOwnKeys(vm, value.Cast<JSObject>(), keys));
    for (const Value word : keys) {
      TRY(ReviveMember(vm, reviver, value.Cast<JSObject>(), PropertyKey::FromWord(word)));
    }
  }
  return Call(vm, reviver, *holder, {KeyToValue(vm, key), *value});
}

Result<Value> JsonParse(Isolate& vm, Arguments args) {
  const Root text(vm, TRY(ToString(vm, args[0])));
  const Value value = TRY(ParseJson(vm, text));
  if (!IsCallable(*args[1])) return value;
  const Root holder(vm, JSObject::NewPlain(vm));
  holder->Put(Name<"">(vm), value);
  return Revive(vm, args[1], holder, Name<"">(vm));
}

Result<Value> JsonStringify(Isolate& vm, Arguments args) {
  return StringifyJson(vm, args[0], args[1], args[2]);
}

}  // namespace

void InstallJson(Isolate& vm) {
  Installer json = InstallNamespace(vm, "JSON");
  json.Method("parse", 2, JsonParse);
  json.Method("stringify", 3, JsonStringify);
  json.ToStringTag("JSON");
}

}  // namespace tickvm::js
