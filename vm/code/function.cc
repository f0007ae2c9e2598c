#include "vm/code/function.h"

#include <absl/container/flat_hash_map.h>

#include <array>
#include <utility>

#include "vm/code/bytecode.h"
#include "vm/code/code_spaces.h"
#include "vm/code/execution.h"
#include "vm/code/function_source.h"
#include "vm/code/jit_code.h"
#include "vm/code/profiling.h"
#include "vm/code/stubs.h"
#include "vm/code/upcalls.h"
#include "vm/objects/names.h"

namespace tickvm::js {
namespace {

Intrinsic PrototypeOfClosures(ClosureKind kind) {
  switch (kind) {
    case ClosureKind::kGenerator:
      return Intrinsic::kGeneratorFunctionPrototype;
    case ClosureKind::kAsync:
      return Intrinsic::kAsyncFunctionPrototype;
    case ClosureKind::kAsyncGenerator:
      return Intrinsic::kAsyncGeneratorFunctionPrototype;
    default:
      return Intrinsic::kFunctionPrototype;
  }
}

Shape* NewClosureShape(Isolate& vm, ClosureKind kind, JSObject* prototype) {
  Shape* const shape =
      Shape::Initial(vm, CellType::kFunction, sizeof(JSFunction), prototype, 0)
          ->WithVirtualProperty(Name<"length">(vm), kConfigurable, VirtualProperty::kFunctionLength)
          ->WithVirtualProperty(Name<"name">(vm), kConfigurable, VirtualProperty::kFunctionName);
  const bool has_prototype = kind == ClosureKind::kNormal || kind == ClosureKind::kGenerator ||
                             kind == ClosureKind::kAsyncGenerator;
  return has_prototype ? shape->WithVirtualProperty(Name<"prototype">(vm), kWritable,
                                                    VirtualProperty::kFunctionPrototype)
                       : shape;
}

class FunctionTemplates : public Extension {
 public:
  explicit FunctionTemplates(Isolate& vm) : vm_(vm) {}

  Shape* ClosureShape(ClosureKind kind) {
    Shape*& shape = shapes_[static_cast<size_t>(kind)];
    if (shape != nullptr) return shape;
    const Value prototype = *Handle<Value>(vm_.intrinsic(PrototypeOfClosures(kind)));
    // Function.prototype is itself a function, made before it can be anything's prototype.
    if (!prototype.IsObject()) {
      return NewClosureShape(vm_, kind, *vm_.intrinsic(Intrinsic::kObjectPrototype));
    }
    return shape = NewClosureShape(vm_, kind, prototype.As<JSObject>());
  }

  void Trace(Tracer& tracer) override {
    for (const Shape* const shape : shapes_) tracer.VisitPinned(shape);
    for (const auto& [native, info] : native_closures) tracer.VisitPinned(info);
  }

  absl::flat_hash_map<NativeFunction, SharedFunction*> native_closures;

 private:
  Isolate& vm_;
  std::array<Shape*, static_cast<size_t>(ClosureKind::kHost) + 1> shapes_{};
};

SharedFunction* NewSharedFunction(Isolate& vm, ClosureKind kind, String* name, uint32_t length,
                                  Stub entry) {
  auto* const info = NewNative<SharedFunction>(vm);
  info->kind = kind;
  info->name = name != nullptr ? name : vm.empty_string;
  info->length = length;
  info->entry = StubAddress(vm, entry);
  info->closure_shape = vm.extension<FunctionTemplates>().ClosureShape(kind);
  info->closure_header = info->closure_shape->header();
  info->closure_header.flags |= JSObject::kCallable;
  if (kind == ClosureKind::kNormal || kind == ClosureKind::kBaseConstructor ||
      kind == ClosureKind::kDerivedConstructor) {
    info->closure_header.flags |= JSObject::kConstructor;
  }
  return info;
}

void DropDeadShortcuts(Cell& owner, IsReached is_reached) {
  auto& info = static_cast<SharedFunction&>(owner);
  info.bytecode->ForgetTheDead(is_reached);
  if (info.jit_code != nullptr && info.jit_code->HoldsTheDead(is_reached)) info.DropJitCode();
}

void TraceShortcuts(Cell& owner, Tracer& tracer) {
  auto& info = static_cast<SharedFunction&>(owner);
  info.bytecode->TraceFeedback(tracer);
  tracer.VisitPinned(info.jit_code);
}

}  // namespace

SharedFunction::SharedFunction() = default;
SharedFunction::~SharedFunction() = default;

SharedFunction* SharedFunction::New(Isolate& vm, ClosureKind kind, bool strict, String* name,
                                    uint32_t length, std::unique_ptr<FunctionSource> source) {
  SharedFunction* const info = NewSharedFunction(vm, kind, name, length, Stub::kPrepareCall);
  info->strict = strict;
  info->source = std::move(source);
  return info;
}

SharedFunction* SharedFunction::NewNative(Isolate& vm, ClosureKind kind, NativeFunction native,
                                          String* name, uint32_t length,
                                          std::string_view profile_name) {
  // Most built-ins are never called, so the profiler hears of each on its first call.
  SharedFunction* const info = NewSharedFunction(vm, kind, name, length, Stub::kPrepareCall);
  info->native = native;
  info->profiled = std::make_unique<ProfiledFunction>();
  info->profiled->name = profile_name;
  return info;
}

void SharedFunction::DropJitCode() {
  jit_code = nullptr;
  StartInterpreting(*this);
}

void SharedFunction::Trace(Tracer& tracer) {
  tracer.Visit(name);
  tracer.VisitPinned(closure_shape);
  if (source) source->Trace(tracer);
  if (!bytecode) return;
  bytecode->Trace(tracer);
  tracer.VisitShortcuts({this, DropDeadShortcuts, TraceShortcuts});
}

std::string_view SharedFunction::profile_name() const {
  return profiled && profiled->name ? *profiled->name : source->inferred_name();
}

void SharedFunction::SetProfileName(std::string_view new_name) {
  if (profile_name() == new_name) return;
  if (!profiled) profiled = std::make_unique<ProfiledFunction>();
  profiled->name = new_name;
  if (!bytecode) return;
  profiled->description = DescribeFunction(*this);
  ProfiledVm& profiler = isolate().execution().profiled();
  profiler.CodeRenamed(bytecode->block->handle, profiled->description);
  if (jit_code != nullptr) profiler.CodeRenamed(jit_code->block->handle, profiled->description);
}

void SharedFunction::SetInlineBuiltin(InlineBuiltin which) { inline_builtin = which; }

JSFunction* JSFunction::New(Isolate& vm, SharedFunction* info, Value context) {
  auto* const function = static_cast<JSFunction*>(JSObject::New(vm, info->closure_shape));
  function->flags = info->closure_header.flags;
  function->info = info;
  function->context = context;
  return function;
}

Value VirtualPrototypeOf(JSFunction* function) {
  if (!function->prototype_property->IsHole()) return function->prototype_property;
  Isolate& vm = function->isolate();
  JSObject* prototype = nullptr;
  if (function->info->kind == ClosureKind::kNormal) {
    prototype = JSObject::NewPlain(vm);
    prototype->Put(Name<"constructor">(vm), function, kMethodAttributes);
  } else {
    const Intrinsic base = function->info->kind == ClosureKind::kGenerator
                               ? Intrinsic::kGeneratorPrototype
                               : Intrinsic::kAsyncGeneratorPrototype;
    prototype = NewObject<PlainObject>(vm, *vm.intrinsic(base));
  }
  function->prototype_property = prototype;
  return prototype;
}

JSFunction* NewNativeClosure(Isolate& vm, NativeFunction native, uint32_t length, Value data,
                             std::string_view profile_name) {
  SharedFunction*& info = vm.extension<FunctionTemplates>().native_closures[native];
  if (info == nullptr) {
    info = SharedFunction::NewNative(vm, ClosureKind::kBuiltin, native, vm.empty_string, length,
                                     profile_name);
  }
  return JSFunction::New(vm, info, data);
}

}  // namespace tickvm::js
