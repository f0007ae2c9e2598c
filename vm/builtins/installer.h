// Puts built-in functions and constants on an object, and names them for profiles.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "vm/code/function.h"
#include "vm/heap/isolate.h"
#include "vm/runtime/deferred_globals.h"
#include "vm/runtime/species.h"

namespace tickvm::js {

// A name such as "@@iterator" is a well-known symbol. Nothing collects during installation.
class Installer {
 public:
  // `path` is such as "Math" or "Array.prototype"; empty for the global object.
  Installer(Isolate& vm, JSObject* target, std::string_view path);
  Installer(Isolate& vm, Intrinsic target, std::string_view path);

  JSFunction* Method(std::string_view name, uint32_t length, NativeFunction native,
                     InlineBuiltin inline_builtin = InlineBuiltin::kNone);
  // The same function, not yet a property.
  JSFunction* Function(std::string_view name, uint32_t length, NativeFunction native);
  // `setter` may be null.
  void Accessor(std::string_view name, NativeFunction getter, NativeFunction setter = nullptr);
  void Property(std::string_view name, Value value, Attributes attributes = kMethodAttributes);
  void Constant(std::string_view name, double number) {
    Property(name, Value::Number(number), kNoAttributes);
  }
  void ToStringTag(std::string_view tag);
  // The `get [Symbol.species]` that returns its receiver.
  void Species();
  // Sets the target's own prototype.
  void InheritFrom(JSObject* parent);

  JSObject* target() const { return target_; }

 private:
  Isolate& vm_;
  JSObject* target_;
  std::string path_;
};

// A constructor linked both ways with `prototype`, and not yet reachable from anywhere else.
JSFunction* NewConstructor(Isolate& vm, std::string_view name, uint32_t length,
                           NativeFunction native, Intrinsic prototype);
JSFunction* NewConstructor(Isolate& vm, std::string_view name, uint32_t length,
                           NativeFunction native, JSObject* prototype);
// The same, except that the prototype gets no `constructor` property.
JSFunction* NewUnlinkedConstructor(Isolate& vm, std::string_view name, uint32_t length,
                                   NativeFunction native, JSObject* prototype);
// A linked constructor as a global. The result installs its static methods.
Installer InstallConstructor(Isolate& vm, std::string_view name, uint32_t length,
                             NativeFunction native, Intrinsic prototype);
// A global such as Math.
Installer InstallNamespace(Isolate& vm, std::string_view name);

// GetPrototypeFromConstructor for a built-in class whose prototype is no intrinsic. A call without
// `new` gives that prototype.
Result<JSObject*> PrototypeForNewObject(Isolate& vm, Arguments args);

// What `make` gave when this VM first asked: an intrinsic that costs nothing until it is needed.
template <JSObject* (*make)(Isolate&)>
Handle<JSObject> MadeOnce(Isolate& vm) {
  struct Holder : Extension {
    explicit Holder(Isolate& isolate) : object(make(isolate)) {}
    void Trace(Tracer& tracer) override { tracer.Visit(object); }
    Value object;
  };
  return Handle<JSObject>(&vm.extension<Holder>().object);
}

// Makes the intrinsics and the global object, then calls each family's installer.
void InstallBuiltins(Isolate& vm);

}  // namespace tickvm::js
