#include "vm/builtins/installer.h"

#include "vm/objects/names.h"
#include "vm/objects/string_units.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {
namespace {

constexpr std::string_view kSymbolPrefix = "@@";

bool NamesSymbol(std::string_view name) { return name.starts_with(kSymbolPrefix); }

// "map", or "[Symbol.iterator]".
std::string FunctionNameFor(std::string_view name) {
  if (!NamesSymbol(name)) return std::string(name);
  return "[Symbol." + std::string(name.substr(kSymbolPrefix.size())) + "]";
}

// "Array.prototype.map", or "Array.prototype[Symbol.iterator]".
std::string QualifiedNameFor(const std::string& path, std::string_view name) {
  return path + (path.empty() || NamesSymbol(name) ? "" : ".") + FunctionNameFor(name);
}

PropertyKey InstalledKey(Isolate& vm, std::string_view name) {
  return NamesSymbol(name) ? PermanentKey(vm, name) : KeyFromUtf8(vm, name);
}

JSFunction* NewBuiltinFunction(Isolate& vm, NativeFunction native, String* name, uint32_t length,
                               std::string_view profile_name) {
  SharedFunction* const info =
      SharedFunction::NewNative(vm, ClosureKind::kBuiltin, native, name, length, profile_name);
  return JSFunction::New(vm, info, Value::Undefined());
}

JSFunction* NewNamedBuiltin(Isolate& vm, const std::string& path, std::string_view name,
                            PropertyKey key, uint32_t length, NativeFunction native) {
  String* const function_name =
      key.IsAtom() ? key.word().As<String>() : String::FromLatin1(vm, FunctionNameFor(name));
  return NewBuiltinFunction(vm, native, function_name, length, QualifiedNameFor(path, name));
}

}  // namespace

Installer::Installer(Isolate& vm, JSObject* target, std::string_view path)
    : vm_(vm), target_(target), path_(path) {
  // No other object will follow the same transitions.
  target->MakeShapeUnique();
}

Installer::Installer(Isolate& vm, Intrinsic target, std::string_view path)
    : Installer(vm, *vm.intrinsic(target), path) {}

JSFunction* Installer::Function(std::string_view name, uint32_t length, NativeFunction native) {
  return NewNamedBuiltin(vm_, path_, name, InstalledKey(vm_, name), length, native);
}

JSFunction* Installer::Method(std::string_view name, uint32_t length, NativeFunction native,
                              InlineBuiltin inline_builtin) {
  const PropertyKey key = InstalledKey(vm_, name);
  JSFunction* const function = NewNamedBuiltin(vm_, path_, name, key, length, native);
  if (inline_builtin != InlineBuiltin::kNone) function->info->SetInlineBuiltin(inline_builtin);
  target_->Put(key, function, kMethodAttributes);
  return function;
}

void Installer::Accessor(std::string_view name, NativeFunction getter, NativeFunction setter) {
  const auto make = [&](const char* prefix, NativeFunction native, uint32_t length) -> Value {
    if (native == nullptr) return Value::Undefined();
    return NewBuiltinFunction(vm_, native, String::FromLatin1(vm_, prefix + FunctionNameFor(name)),
                              length, prefix + QualifiedNameFor(path_, name));
  };
  target_->PutAccessor(InstalledKey(vm_, name), make("get ", getter, 0), make("set ", setter, 1),
                       kConfigurable);
}

void Installer::Property(std::string_view name, Value value, Attributes attributes) {
  target_->Put(InstalledKey(vm_, name), value, attributes);
}

void Installer::ToStringTag(std::string_view tag) {
  target_->Put(Name<"@@toStringTag">(vm_), String::FromLatin1(vm_, tag), kConfigurable);
}

void Installer::Species() { Accessor("@@species", ReturnReceiver); }

JSFunction* NewUnlinkedConstructor(Isolate& vm, std::string_view name, uint32_t length,
                                   NativeFunction native, JSObject* prototype) {
  // "NumberFormat" for "Intl.NumberFormat".
  String* const own_name = Intern(vm, ViewOf(name.substr(name.rfind('.') + 1)));
  JSFunction* const constructor = NewBuiltinFunction(vm, native, own_name, length, name);
  constructor->flags |= JSObject::kConstructor;
  constructor->Put(Name<"prototype">(vm), prototype, kNoAttributes);
  return constructor;
}

JSFunction* NewConstructor(Isolate& vm, std::string_view name, uint32_t length,
                           NativeFunction native, JSObject* prototype) {
  JSFunction* const constructor = NewUnlinkedConstructor(vm, name, length, native, prototype);
  Installer(vm, prototype, "").Property("constructor", constructor);
  return constructor;
}

JSFunction* NewConstructor(Isolate& vm, std::string_view name, uint32_t length,
                           NativeFunction native, Intrinsic prototype) {
  return NewConstructor(vm, name, length, native, *vm.intrinsic(prototype));
}

Result<JSObject*> PrototypeForNewObject(Isolate& vm, Arguments args) {
  const PropertyKey key = Name<"prototype">(vm);
  const Value given =
      args.new_target()->IsUndefined() ? Value() : TRY(Get(vm, args.new_target(), key));
  return (given.IsObject() ? given : PeekProperty(vm, *args.callee(), key)).As<JSObject>();
}

Installer InstallConstructor(Isolate& vm, std::string_view name, uint32_t length,
                             NativeFunction native, Intrinsic prototype) {
  JSFunction* const constructor = NewConstructor(vm, name, length, native, prototype);
  vm.global()->Put(KeyFromUtf8(vm, name), constructor, kMethodAttributes);
  return {vm, constructor, name};
}

Installer InstallNamespace(Isolate& vm, std::string_view name) {
  JSObject* const object = JSObject::NewPlain(vm);
  vm.global()->Put(KeyFromUtf8(vm, name), object, kMethodAttributes);
  return {vm, object, name};
}

void Installer::InheritFrom(JSObject* parent) {
  const Root target(vm_, target_);
  const Root prototype(vm_, parent);
  VM_CHECK(SetPrototypeOf(vm_, target, prototype, OnFailure::kThrow).ok());
}

}  // namespace tickvm::js
