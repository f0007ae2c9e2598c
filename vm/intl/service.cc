#include "vm/intl/service.h"

#include "vm/intl/negotiation.h"
#include "vm/objects/array.h"
#include "vm/objects/names.h"
#include "vm/objects/symbol.h"
#include "vm/runtime/operators.h"
#include "vm/runtime/properties.h"

namespace tickvm::js::intl {
namespace {

struct LegacyInstanceKey : Extension {
  explicit LegacyInstanceKey(Isolate& vm)
      : key(Symbol::New(vm, String::FromLatin1(vm, "IntlLegacyConstructedSymbol"))->key()) {}
  void Trace(Tracer& tracer) override { tracer.VisitPinned(key); }
  const PropertyKey key;
};

}  // namespace

JSArray* NewArrayOfNames(Isolate& vm, std::span<const std::string> names) {
  JSArray* const array = JSArray::New(vm, names.size());
  for (const std::string& name : names) array->Append(String::FromLatin1(vm, name));
  return array;
}

Installer InstallClass(Isolate& vm, Installer& intl, std::string_view name, uint32_t length,
                       NativeFunction constructor) {
  const std::string path = std::string("Intl.").append(name);
  Installer prototype(vm, JSObject::NewPlain(vm), path + ".prototype");
  intl.Property(name, NewConstructor(vm, path, length, constructor, prototype.target()));
  prototype.ToStringTag(path);
  return prototype;
}

Installer InstallService(Isolate& vm, Installer& intl, std::string_view name, uint32_t length,
                         NativeFunction constructor, NativeFunction resolved_options) {
  Installer prototype = InstallClass(vm, intl, name, length, constructor);
  auto* const function =
      PeekProperty(vm, prototype.target(), Name<"constructor">(vm)).As<JSFunction>();
  Installer(vm, function, function->info->profile_name())
      .Method("supportedLocalesOf", 1, SupportedLocalesOf);
  prototype.Method("resolvedOptions", 0, resolved_options);
  return prototype;
}

Result<Value> AttachToLegacyReceiver(Isolate& vm, Arguments args, Handle<> instance) {
  if (!args.new_target()->IsUndefined() ||
      !TRY(OrdinaryHasInstance(vm, args.callee(), args.receiver()))) {
    return *instance;
  }
  TRY(DefineOwnProperty(vm, args.receiver().Cast<JSObject>(), vm.extension<LegacyInstanceKey>().key,
                        PropertyDescriptor(vm, *instance, kNoAttributes), OnFailure::kThrow));
  return *args.receiver();
}

Result<Value> InstanceOfLegacyReceiver(Isolate& vm, Handle<> receiver) {
  if (!receiver->IsObject()) return Value::Undefined();
  return Get(vm, receiver, vm.extension<LegacyInstanceKey>().key);
}

}  // namespace tickvm::js::intl
