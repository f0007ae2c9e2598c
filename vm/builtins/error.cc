// Error and its seven subclasses.

#include <string_view>

#include "vm/builtins/array_elements.h"
#include "vm/builtins/families.h"
#include "vm/builtins/installer.h"
#include "vm/builtins/receiver.h"
#include "vm/objects/names.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/error_stack.h"
#include "vm/runtime/iteration.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {
namespace {

constexpr int32_t kDefaultStackTraceLimit = 10;

Result<Value> ConstructError(Isolate& vm, Arguments args, ErrorType type) {
  const Handle<> new_target =
      args.new_target()->IsUndefined() ? Handle<>(args.callee()) : args.new_target();
  JSObject* const prototype =
      TRY(GetPrototypeFromConstructor(vm, new_target, PrototypeOfError(type)));
  const Root error(vm, JSError::New(vm, prototype));
  error->frames = CaptureStack(vm, *new_target);

  const HandleSpan rest = args.From(type == ErrorType::kAggregateError ? 1 : 0);
  if (!rest[0]->IsUndefined()) {
    String* const message = TRY(ToString(vm, rest[0]));
    error->Put(Name<"message">(vm), message, kMethodAttributes);
  }
  if (rest[1]->IsObject() && TRY(HasProperty(vm, rest[1].Cast<JSObject>(), Name<"cause">(vm)))) {
    const Value cause = TRY(Get(vm, rest[1], Name<"cause">(vm)));
    error->Put(Name<"cause">(vm), cause, kMethodAttributes);
  }
  if (type == ErrorType::kAggregateError) {
    const Root errors(vm, JSArray::New(vm));
    TRY(ForEachIterated(vm, args[0], [&](Handle<> item) {
      return CreateElement(vm, errors, errors->length, *item);
    }));
    error->Put(Name<"errors">(vm), *errors, kMethodAttributes);
  }
  return *error;
}

template <ErrorType type>
Result<Value> ErrorConstructor(Isolate& vm, Arguments args) {
  return ConstructError(vm, args, type);
}

Result<String*> ErrorPart(Isolate& vm, Handle<> error, PropertyKey key, Handle<String> fallback) {
  const Root part(vm, TRY(Get(vm, error, key)));
  if (part->IsUndefined()) return *fallback;
  return ToString(vm, part);
}

Result<Value> ErrorToString(Isolate& vm, Arguments args) {
  const Handle<JSObject> error = TRY(ReceiverAs<JSObject>(vm, args));
  Root name(vm, Atom<"Error">(vm));
  name = TRY(ErrorPart(vm, error, Name<"name">(vm), name));
  Root message(vm, vm.empty_string);
  message = TRY(ErrorPart(vm, error, Name<"message">(vm), message));
  if (name->length == 0) return *message;
  if (message->length == 0) return *name;
  name = TRY(String::Concat(vm, *name, Atom<": ">(vm)));
  return String::Concat(vm, *name, *message);
}

Result<Value> ErrorCaptureStackTrace(Isolate& vm, Arguments args) {
  const Handle<JSObject> object = TRY(ObjectArgument(vm, args));
  FixedArray* const frames =
      CaptureStack(vm, args[1]->Is<JSFunction>() ? *args[1] : Value(*args.callee()));
  const std::optional<PropertyInfo> property = object->shape()->Find(Name<"stack">(vm));
  if (object->type == CellType::kError && property &&
      property->attributes == (kMethodAttributes | kVirtual)) {
    JSError* const error = args[0]->As<JSError>();
    error->frames = frames;
    error->stack = Value::Hole();
    return Value::Undefined();
  }
  const Value prepared = TRY(PrepareStack(vm, object, Root(vm, frames)));
  const PropertyDescriptor stack(vm, prepared, kMethodAttributes);
  TRY(DefineOwnProperty(vm, object, Name<"stack">(vm), stack, OnFailure::kThrow));
  return Value::Undefined();
}

template <ErrorType type>
Installer InstallErrorType(Isolate& vm, std::string_view name) {
  Installer constructor = InstallConstructor(vm, name, type == ErrorType::kAggregateError ? 2 : 1,
                                             ErrorConstructor<type>, PrototypeOfError(type));
  Installer prototype(vm, PrototypeOfError(type), "");
  prototype.Property("name", String::FromLatin1(vm, name));
  prototype.Property("message", vm.empty_string);
  if (type != ErrorType::kError) {
    constructor.InheritFrom(*vm.intrinsic(Intrinsic::kErrorConstructor));
  }
  return constructor;
}

}  // namespace

void InstallErrors(Isolate& vm) {
  Installer error = InstallErrorType<ErrorType::kError>(vm, "Error");
  vm.SetIntrinsic(Intrinsic::kErrorConstructor, error.target());
  error.Method("captureStackTrace", 2, ErrorCaptureStackTrace);
  error.Property("stackTraceLimit", Value::Int32(kDefaultStackTraceLimit), kDefaultAttributes);
  Installer(vm, Intrinsic::kErrorPrototype, "Error.prototype").Method("toString", 0, ErrorToString);

  InstallErrorType<ErrorType::kEvalError>(vm, "EvalError");
  InstallErrorType<ErrorType::kRangeError>(vm, "RangeError");
  InstallErrorType<ErrorType::kReferenceError>(vm, "ReferenceError");
  InstallErrorType<ErrorType::kSyntaxError>(vm, "SyntaxError");
  InstallErrorType<ErrorType::kTypeError>(vm, "TypeError");
  InstallErrorType<ErrorType::kUriError>(vm, "URIError");
  InstallErrorType<ErrorType::kAggregateError>(vm, "AggregateError");
}

}  // namespace tickvm::js
