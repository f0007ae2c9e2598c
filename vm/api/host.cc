// Host functions and host objects.
#include "tickvm/host.h"

#include <cxxabi.h>

#include <algorithm>
#include <utility>

#include "vm/api/engine.h"
#include "vm/objects/names.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/properties.h"

namespace tickvm {
namespace {

// A host function's context.
struct HostCallback : js::Native<HostCallback> {
  HostCallback(internal::Engine& owner, HostFunction body)
      : engine(owner), function(std::move(body)) {}
  void Trace(js::Tracer&) {}

  internal::Engine& engine;
  HostFunction function;
  const internal::DirectHostFunction* const direct =
      function.target<internal::DirectHostFunction>();
};

struct HostData : js::Native<HostData> {
  HostData(std::shared_ptr<void> data, const std::type_info& type_of_data)
      : object(std::move(data)), cpp_type(type_of_data) {}
  ~HostData() { js::RemoveExternalMemory(isolate(), this, counted_bytes); }
  void Trace(js::Tracer&) {}

  size_t OwnedBytes() const { return counted_bytes; }
  void SetSize(size_t bytes) {
    // An object that states no size still holds something, so many dead ones bring on a collection.
    constexpr size_t kLeast = 256;
    // Past any heap's limit, yet safe to add up.
    constexpr size_t kMost = 2 * VmOptions::kMaxHeapBytes;
    const size_t counted = std::clamp(bytes, kLeast, kMost);
    js::ResizeExternalMemory(isolate(), this, "(host data)", std::exchange(counted_bytes, counted),
                             counted);
  }

  std::shared_ptr<void> object;
  const std::type_info& cpp_type;
  size_t counted_bytes = 0;
};

struct JSHostObject : js::ObjectOfType<js::CellType::kHostObject> {
  js::Field<HostData> data;
};

js::Arguments ArgumentsAt(const void* first, size_t size) {
  return {static_cast<const js::Value*>(first), size};
}

}  // namespace

namespace internal {

js::Result<js::Value> Engine::CallHostFunction(js::Isolate& vm, js::Arguments arguments) {
  const js::JSFunction* const callee = *arguments.callee();
  if ((callee->flags & js::JSObject::kConstructor) != 0 && arguments.new_target()->IsUndefined()) {
    return js::ThrowTypeError(vm, "Class constructor ", callee->info->profile_name(),
                              " cannot be invoked without 'new'");
  }
  // It is pinned, and the frame keeps it alive.
  const HostCallback* const callback = callee->context->As<HostCallback>();
  Engine& engine = callback->engine;
  static_assert(HostCall::kReceiverIndex == js::Arguments::kReceiverIndex);
  const HostCall call(engine.owner(), reinterpret_cast<const uint64_t*>(arguments.values().data()),
                      arguments.size());
  const js::Value result = TRY(engine.CallHost(
      [&] {
        return callback->direct != nullptr ? (*callback->direct)(call) : callback->function(call);
      },
      [&](const Value& value) { return engine.Unwrap(value); }));
  if (!result.IsObject() && !arguments.new_target()->IsUndefined()) {
    return js::ThrowTypeError(vm, "A host constructor must return an object");
  }
  return result;
}

js::JSFunction* Engine::NewFunction(std::string_view name, HostFunction function) {
  js::Isolate& vm = isolate();
  js::String* const last_part = js::String::FromUtf8(vm, name.substr(name.rfind('.') + 1));
  js::SharedFunction* const info = js::SharedFunction::NewNative(
      vm, js::ClosureKind::kHost, CallHostFunction, last_part, /*length=*/0, name);
  return js::JSFunction::New(vm, info, js::NewNative<HostCallback>(vm, *this, std::move(function)));
}

js::JSObject* Engine::NewHostObject(std::shared_ptr<void> object, const std::type_info& type,
                                    size_t bytes, js::JSObject* prototype) const {
  auto* const wrapper = js::NewObject<JSHostObject>(isolate(), prototype);
  wrapper->data = js::NewNative<HostData>(isolate(), std::move(object), type);
  wrapper->data->SetSize(bytes);
  return wrapper;
}

}  // namespace internal

std::shared_ptr<void> Value::HostObject(const std::type_info& type) const {
  const auto* const wrapper = internal::Engine::Raw(*this).TryAs<JSHostObject>();
  if (wrapper == nullptr) return nullptr;
  const HostData& data = *wrapper->data.get();
  if (data.cpp_type == type) return data.object;
  // The standard has no cast between types that are known only at run time. This is what the C++
  // runtime uses to match an exception with a handler for its base class.
  const auto* const base = dynamic_cast<const abi::__class_type_info*>(&type);
  void* address = data.object.get();
  if (base == nullptr || !data.cpp_type.__do_upcast(base, &address)) return nullptr;
  return {data.object, address};
}

void HostCall::Link(Value& value) const { internal::Engine::Of(vm_).Link(value); }

std::vector<Value> HostCall::arguments(size_t first) const {
  std::vector<Value> values;
  for (size_t i = first; i < size_; ++i) values.push_back((*this)[i]);
  return values;
}

absl::StatusOr<Value> HostCall::NewInstance(std::shared_ptr<void> object,
                                            const std::type_info& type, size_t bytes) const {
  internal::Engine& engine = internal::Engine::Of(vm_);
  return engine.Run([&](js::Isolate& vm) -> js::Result<js::Value> {
    const js::Handle<> new_target = ArgumentsAt(arguments_, size_).new_target();
    if (new_target->IsUndefined()) return js::ThrowTypeError(vm, "NewInstance needs a constructor");
    js::JSObject* const prototype =
        TRY(js::GetPrototypeFromConstructor(vm, new_target, js::Intrinsic::kObjectPrototype));
    return engine.NewHostObject(std::move(object), type, bytes, prototype);
  });
}

Value Vm::NewFunction(std::string_view name, HostFunction function) {
  return engine_->Make(
      [&](js::Isolate&) { return engine_->NewFunction(name, std::move(function)); });
}

Value Vm::NewConstructor(std::string_view name, HostFunction construct) {
  return engine_->Make([&](js::Isolate& vm) {
    js::JSFunction* const constructor = engine_->NewFunction(name, std::move(construct));
    constructor->flags |= js::JSObject::kConstructor;
    js::JSObject* const prototype = js::JSObject::NewPlain(vm);
    constructor->Put(js::Name<"prototype">(vm), prototype, js::kNoAttributes);
    prototype->Put(js::Name<"constructor">(vm), constructor, js::kMethodAttributes);
    return constructor;
  });
}

Value Vm::NewHostObject(std::shared_ptr<void> object, const std::type_info& type, size_t bytes) {
  return engine_->Make([&](js::Isolate& vm) {
    return engine_->NewHostObject(std::move(object), type, bytes,
                                  *vm.intrinsic(js::Intrinsic::kObjectPrototype));
  });
}

absl::Status Vm::SetHostObjectSize(const Value& object, size_t bytes) {
  return engine_->Run([&](js::Isolate& vm) -> js::Result<void> {
    const js::Value raw = TRY(engine_->Unwrap(object));
    const auto* const wrapper = raw.TryAs<JSHostObject>();
    if (wrapper == nullptr) {
      return js::ThrowTypeError(vm, js::Describe(vm, raw), " is not a host object");
    }
    wrapper->data->SetSize(bytes);
    return {};
  });
}

}  // namespace tickvm
