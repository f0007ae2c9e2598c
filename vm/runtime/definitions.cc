// What literals and class definitions need at run time, and `super`.
#include "vm/code/function_source.h"
#include "vm/code/profiling.h"
#include "vm/objects/array.h"
#include "vm/objects/names.h"
#include "vm/objects/own_property.h"
#include "vm/objects/symbol.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/language.h"
#include "vm/runtime/properties.h"

namespace tickvm::js::runtime {
namespace {

Result<Value> DefineMember(Isolate& vm, Arguments args, Root<> PropertyDescriptor::*part) {
  const Root key(vm, TRY(ToPropertyKey(vm, args[1])));
  PropertyDescriptor descriptor(vm);
  descriptor.*part = *args[2];
  descriptor.enumerable = args[3]->IsTrue();
  descriptor.configurable = true;
  if (!descriptor.IsAccessor()) descriptor.writable = true;
  TRY(DefineOwnProperty(vm, args[0].Cast<JSObject>(), key, descriptor, OnFailure::kThrow));
  return *args[0];
}

// All closures of a function share its code, so it has their name only while they agree on one.
void ShowComputedName(SharedFunction& info, std::string_view name) {
  const std::string_view placeholder = info.source->inferred_name();  // "Disc.<computed>"
  std::string full_name(placeholder.substr(0, placeholder.rfind('.') + 1));
  full_name += name;
  const bool is_first = !info.profiled || !info.profiled->name;
  info.SetProfileName(is_first || info.profile_name() == full_name ? full_name : placeholder);
}

}  // namespace

Result<Value> CopyConstantArray(Isolate& vm, Arguments args) {
  return JSArray::New(vm, args[0]->As<FixedArray>()->values());
}

Result<Value> FinishTemplateObject(Isolate& vm, Arguments args) {
  const Handle<JSObject> cooked = args[0].Cast<JSObject>();
  if (cooked->shape()->extensible) {
    cooked->Put(Name<"raw">(vm), *args[1], kNoAttributes);
    TRY(SetIntegrityLevel(vm, args[1].Cast<JSObject>(), IntegrityLevel::kFrozen));
    TRY(SetIntegrityLevel(vm, cooked, IntegrityLevel::kFrozen));
  }
  return *cooked;
}

Result<Value> SetLiteralPrototype(Isolate&, Arguments args) {
  if (args[1]->IsObject() || args[1]->IsNull()) {
    ChangePrototype(args[0]->As<JSObject>(), args[1]->TryAs<JSObject>());
  }
  return *args[0];
}

Result<Value> NameFunction(Isolate& vm, Arguments args) {
  StringBuilder text;
  text.Append(args[2]->As<String>());
  if (const Symbol* const symbol = args[1]->TryAs<Symbol>(); symbol == nullptr) {
    text.Append(TRY(ToString(vm, args[1])));
  } else if (*symbol->description != nullptr) {
    text.Append("[");
    text.Append(*symbol->description);
    text.Append("]");
  }
  String* const name = TRY(text.Finish(vm));
  JSFunction* const function = args[0]->As<JSFunction>();
  function->Put(Name<"name">(vm), name, kConfigurable);
  ShowComputedName(**function->info, name->ToUtf8());
  return function;
}

Result<Value> DefineMethod(Isolate& vm, Arguments args) {
  return DefineMember(vm, args, &PropertyDescriptor::value);
}

Result<Value> DefineGetter(Isolate& vm, Arguments args) {
  return DefineMember(vm, args, &PropertyDescriptor::getter);
}

Result<Value> DefineSetter(Isolate& vm, Arguments args) {
  return DefineMember(vm, args, &PropertyDescriptor::setter);
}

Result<Value> CreatePrivateName(Isolate& vm, Arguments args) {
  return Symbol::New(vm, args[0]->As<String>(), Symbol::kPrivate);
}

Result<Value> CreateClassPrototype(Isolate& vm, Arguments args) {
  const Handle<> parent = args[0];
  Value inherited = parent->IsNull() ? *parent : *vm.intrinsic(Intrinsic::kObjectPrototype);
  if (!parent->IsHole() && !parent->IsNull()) {
    if (!IsConstructor(*parent)) {
      return ThrowTypeError(vm, "Class extends value ", Describe(vm, *parent),
                            " is not a constructor or null");
    }
    inherited = TRY(Get(vm, parent, Name<"prototype">(vm)));
    if (!inherited.IsObject() && !inherited.IsNull()) {
      return ThrowTypeError(vm, "Class extends value does not have valid prototype property ",
                            Describe(vm, inherited));
    }
  }
  JSObject* const prototype = NewObject<PlainObject>(vm, inherited.TryAs<JSObject>());
  prototype->MakePrototype();
  return prototype;
}

Result<Value> LinkClass(Isolate& vm, Arguments args) {
  JSObject* const constructor = args[0]->As<JSObject>();
  if (args[2]->IsObject()) ChangePrototype(constructor, args[2]->As<JSObject>());
  constructor->Put(Name<"prototype">(vm), *args[1], kNoAttributes);
  args[1]->As<JSObject>()->Put(Name<"constructor">(vm), constructor, kMethodAttributes);
  return constructor;
}

Result<Value> NewClassCallError(Isolate& vm, Arguments args) {
  const std::string name = args[0]->As<JSFunction>()->info->name->ToUtf8();
  return NewError(vm, ErrorType::kTypeError,
                  "Class constructor " + name + " cannot be invoked without 'new'");
}

Result<Value> GetInherited(Isolate& vm, Arguments args) {
  TRY(ToObject(vm, *args[0]));
  const Root key(vm, TRY(ToPropertyKey(vm, args[1])));
  return Get(vm, args[0], key, args[2]);
}

Result<Value> SetInherited(Isolate& vm, Arguments args) {
  TRY(ToObject(vm, *args[0]));
  const Root key(vm, TRY(ToPropertyKey(vm, args[1])));
  TRY(Set(vm, args[0], key, args[2], args[3],
          args[4]->IsTrue() ? OnFailure::kThrow : OnFailure::kReturnFalse));
  return Value::Undefined();
}

}  // namespace tickvm::js::runtime
