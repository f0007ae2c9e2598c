#include "vm/builtins/function.h"

#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <span>

#include "vm/builtins/array_elements.h"
#include "vm/builtins/installer.h"
#include "vm/builtins/receiver.h"
#include "vm/code/function_source.h"
#include "vm/compiler/compiler.h"
#include "vm/objects/names.h"
#include "vm/runtime/call.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/operators.h"
#include "vm/runtime/properties.h"
#include "vm/runtime/upcalls.h"

namespace tickvm::js {
namespace {

Result<Value> FunctionConstructor(Isolate& vm, Arguments args) {
  return CreateDynamicFunction(vm, args, ClosureKind::kNormal);
}

Result<Value> FunctionCall(Isolate& vm, Arguments args) {
  return Call(vm, args.receiver(), *args[0], args.From(1).values());
}

Result<Value> FunctionApply(Isolate& vm, Arguments args) {
  TRY(RequireCallable(vm, *args.receiver()));
  if (args[1]->IsNullish()) return Call(vm, args.receiver(), *args[0]);
  if (const JSArray* const array = AsReadableArray(*args[1])) {
    const std::span<const Value> values = DenseValues(array);
    if (std::find(values.begin(), values.end(), Value::Hole()) == values.end()) {
      return Call(vm, args.receiver(), *args[0], values);
    }
  }
  RootedVector list(vm);
  TRY(CreateListFromArrayLike(vm, args[1], list));
  return Call(vm, args.receiver(), *args[0], list);
}

Result<Value> CallBoundFunction(Isolate& vm, Arguments args) {
  const FixedArray* const bound = args.callee()->context->As<FixedArray>();
  const Root target(vm, bound->get(kBoundTarget));
  const std::span<const Value> leading = bound->values().subspan(kFirstBoundArgument);
  std::span<const Value> arguments = args.values();
  absl::InlinedVector<Value, 8> joined;
  if (arguments.empty()) {
    arguments = leading;
  } else if (!leading.empty()) {
    for (const Value value : leading) joined.push_back(value);
    for (const Value value : arguments) joined.push_back(value);
    arguments = {joined.data(), joined.size()};
  }
  const Handle<> new_target = args.new_target();
  if (new_target->IsUndefined()) return Call(vm, target, bound->get(kBoundReceiver), arguments);
  return Construct(vm, target, arguments,
                   *new_target == Value(*args.callee()) ? Handle<>(target) : new_target);
}

// What all bound functions share. Their `length` and `name` are in their two slots.
struct BoundFunctions : Extension {
  explicit BoundFunctions(Isolate& vm)
      : info(NewInfo(vm)),
        method_info(NewInfo(vm)),
        usual_shape(ShapeFor(vm, *vm.intrinsic(Intrinsic::kFunctionPrototype))) {
    method_info->SetInlineBuiltin(InlineBuiltin::kBoundMethod);
  }
  static SharedFunction* NewInfo(Isolate& vm) {
    return SharedFunction::NewNative(vm, ClosureKind::kBuiltin, CallBoundFunction, vm.empty_string,
                                     0, "(bound function)");
  }
  static Shape* ShapeFor(Isolate& vm, JSObject* prototype) {
    return Shape::Initial(vm, JSFunction::kType, sizeof(JSFunction), prototype, 2)
        ->WithProperty(Name<"length">(vm), kConfigurable)
        ->WithProperty(Name<"name">(vm), kConfigurable);
  }
  // A program that binds often mostly binds one function.
  Result<Value> NameFor(Isolate& vm, String* target_name) {
    if (last_target_name != Value(target_name)) {
      last_name = TRY(String::Concat(vm, Atom<"bound ">(vm), target_name));
      last_target_name = target_name;
    }
    return last_name;
  }
  void Trace(Tracer& tracer) override {
    tracer.Visit(last_target_name);
    tracer.Visit(last_name);
    tracer.VisitPinned(info);
    tracer.VisitPinned(method_info);
    tracer.VisitPinned(usual_shape);
  }

  SharedFunction* const info;
  SharedFunction* const method_info;
  Shape* const usual_shape;
  Value last_target_name;
  Value last_name;
};

struct NameAndLength {
  Value name;
  double length;
};

// Reads the two properties in the order that `bind` does.
Result<NameAndLength> NameAndLengthOf(Isolate& vm, Handle<JSObject> target) {
  if (const auto* const function = Value(*target).TryAs<JSFunction>();
      function != nullptr && function->shape() == function->info->closure_shape) {
    return NameAndLength{function->info->name.get(), static_cast<double>(function->info->length)};
  }
  double length = 0;
  if (TRY(HasOwnProperty(vm, target, Name<"length">(vm)))) {
    const Root value(vm, TRY(Get(vm, target, Name<"length">(vm))));
    if (value->IsNumber()) length = TRY(ToIntegerOrInfinity(vm, value));
  }
  return NameAndLength{TRY(Get(vm, target, Name<"name">(vm))), length};
}

Result<Value> FunctionBind(Isolate& vm, Arguments args) {
  if (!IsCallable(*args.receiver())) return ThrowTypeError(vm, "Bind must be called on a function");
  const Handle<JSObject> target = args.receiver().Cast<JSObject>();
  const Root prototype(vm, TRY(GetPrototypeOf(vm, target)).TryAs<JSObject>());
  const auto [name, length] = TRY(NameAndLengthOf(vm, target));

  const std::span<const Value> leading = args.From(1).values();
  FixedArray* const bound = FixedArray::New(vm, kFirstBoundArgument + leading.size());
  bound->at(kBoundTarget) = *target;
  bound->at(kBoundReceiver) = *args[0];
  for (size_t i = 0; i < leading.size(); ++i) bound->at(kFirstBoundArgument + i) = leading[i];

  BoundFunctions& shared = vm.extension<BoundFunctions>();
  auto* const function = static_cast<JSFunction*>(JSObject::New(
      vm, *prototype == shared.usual_shape->prototype ? shared.usual_shape
                                                      : BoundFunctions::ShapeFor(vm, *prototype)));
  function->flags |= target->flags & (JSObject::kCallable | JSObject::kConstructor);
  const auto* const method = Value(*target).TryAs<JSFunction>();
  const bool is_method = leading.empty() && method != nullptr && !method->info->IsNative();
  function->info = is_method ? shared.method_info : shared.info;
  function->context = bound;
  function->SlotAt(0) = Value::Number(std::max(0.0, length - static_cast<double>(leading.size())));
  function->SlotAt(1) =
      TRY(shared.NameFor(vm, name.IsString() ? name.As<String>() : vm.empty_string));
  return function;
}

Result<Value> FunctionToString(Isolate& vm, Arguments args) {
  if (!IsCallable(*args.receiver())) return ThrowIncompatibleReceiver(vm, args);
  const auto* const function = args.receiver()->TryAs<JSFunction>();
  if (function != nullptr && function->info->source) {
    const SourceRange range = function->info->source->range();
    const std::shared_ptr<const Script> script = function->info->source->script();
    return String::New(vm, script->text().Sub(range.start, range.end - range.start));
  }
  StringBuilder text;
  text.Append("function ");
  // The text must parse, as it would not with a name such as RegExp's "get $&".
  if (function != nullptr &&
      function->info->name->ToUtf8().find_first_of("&+`'") == std::string::npos) {
    text.Append(function->info->name.get());
  }
  text.Append("() { [native code] }");
  return text.Finish(vm);
}

Result<Value> FunctionHasInstance(Isolate& vm, Arguments args) {
  return Value::Boolean(TRY(OrdinaryHasInstance(vm, args.receiver(), args[0])));
}

Result<Value> ThrowRestrictedAccess(Isolate& vm, Arguments) {
  return ThrowTypeError(vm,
                        "'caller', 'callee', and 'arguments' properties may not be accessed on "
                        "strict mode functions or the arguments objects for calls to them");
}

JSFunction* NewRestrictedAccessThrower(Isolate& vm) {
  const Root thrower(
      vm, NewNativeClosure(vm, ThrowRestrictedAccess, 0, Value::Undefined(), "ThrowTypeError"));
  VM_CHECK(SetIntegrityLevel(vm, thrower, IntegrityLevel::kFrozen).ok());
  return *thrower;
}

}  // namespace

JSObject* BoundTarget(Value value) {
  const auto* const function = value.TryAs<JSFunction>();
  if (function == nullptr || function->info->native != CallBoundFunction) return nullptr;
  return function->context->As<FixedArray>()->get(kBoundTarget).As<JSObject>();
}

void InstallFunction(Isolate& vm) {
  const Installer constructor =
      InstallConstructor(vm, "Function", 1, FunctionConstructor, Intrinsic::kFunctionPrototype);
  vm.SetIntrinsic(Intrinsic::kFunctionConstructor, constructor.target());

  Installer prototype(vm, Intrinsic::kFunctionPrototype, "Function.prototype");
  vm.SetIntrinsic(Intrinsic::kFunctionApply,
                  prototype.Method("apply", 2, FunctionApply, InlineBuiltin::kFunctionApply));
  prototype.Method("bind", 1, FunctionBind);
  prototype.Method("call", 1, FunctionCall, InlineBuiltin::kFunctionCall);
  prototype.Method("toString", 0, FunctionToString);

  JSFunction* const has_instance = prototype.Function("@@hasInstance", 1, FunctionHasInstance);
  prototype.Property("@@hasInstance", has_instance, kNoAttributes);
  vm.SetIntrinsic(Intrinsic::kFunctionHasInstance, has_instance);

  JSFunction* const thrower = NewRestrictedAccessThrower(vm);
  vm.SetIntrinsic(Intrinsic::kThrowTypeError, thrower);
  prototype.target()->PutAccessor(Name<"arguments">(vm), thrower, thrower, kConfigurable);
  prototype.target()->PutAccessor(Name<"caller">(vm), thrower, thrower, kConfigurable);
}

}  // namespace tickvm::js
