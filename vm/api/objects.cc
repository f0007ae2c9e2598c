// The methods of Vm that make, read and convert values.
#include <string>
#include <utility>
#include <vector>

#include "tickvm/vm.h"
#include "vm/api/engine.h"
#include "vm/builtins/typed_array.h"
#include "vm/objects/array.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/iteration.h"
#include "vm/runtime/properties.h"

namespace tickvm {

Value Vm::global() { return engine_->Wrap(*engine_->isolate().global()); }

Value Vm::NewObject() { return engine_->Make(js::JSObject::NewPlain); }

absl::StatusOr<Value> Vm::NewString(std::string_view text) {
  return engine_->Run(
      [&](js::Isolate&) -> js::Result<js::Value> { return TRY(engine_->NewString(text)); });
}

absl::StatusOr<Value> Vm::NewBytes(std::string_view bytes) {
  return engine_->Run([&](js::Isolate& vm) -> js::Result<js::Value> {
    js::JSTypedArray* const array =
        TRY(js::NewTypedArray(vm, js::CellType::kUint8Array, bytes.size()));
    bytes.copy(reinterpret_cast<char*>(array->data), bytes.size());
    return array;
  });
}

absl::StatusOr<Value> Vm::NewArray(absl::Span<const Value> elements) {
  return engine_->Run([&](js::Isolate& vm) -> js::Result<js::Value> {
    if (elements.size() > js::FixedArray::kMaxLength) {
      return js::ThrowRangeError(vm, "Invalid array length");
    }
    js::JSArray* const array = js::JSArray::New(vm, static_cast<uint32_t>(elements.size()));
    for (const Value& element : elements) array->Append(TRY(engine_->Unwrap(element)));
    return array;
  });
}

absl::StatusOr<Value> Vm::Get(const Value& object, const Key& key) {
  return engine_->Run([&](js::Isolate& vm) -> js::Result<js::Value> {
    const js::Root target(vm, TRY(engine_->Unwrap(object)));
    const js::Root name(vm, TRY(engine_->UnwrapKey(key)));
    return js::Get(vm, target, name);
  });
}

absl::Status Vm::Set(const Value& object, const Key& key, const absl::StatusOr<Value>& value) {
  if (!value.ok()) return value.status();
  return engine_->Run([&](js::Isolate& vm) -> js::Result<void> {
    const js::Root target(vm, TRY(engine_->Unwrap(object)));
    const js::Root name(vm, TRY(engine_->UnwrapKey(key)));
    const js::Root stored(vm, TRY(engine_->Unwrap(*value)));
    TRY(js::Set(vm, target, name, stored));
    return {};
  });
}

absl::Status Vm::Define(const Value& object, const Key& key, const absl::StatusOr<Value>& value,
                        PropertyAttributes attributes) {
  if (!value.ok()) return value.status();
  return engine_->Run([&](js::Isolate& vm) -> js::Result<void> {
    const js::Root target(vm, TRY(engine_->UnwrapObject(object)));
    const js::Root name(vm, TRY(engine_->UnwrapKey(key)));
    js::PropertyDescriptor descriptor(vm);
    descriptor.value = TRY(engine_->Unwrap(*value));
    descriptor.writable = attributes.writable;
    descriptor.enumerable = attributes.enumerable;
    descriptor.configurable = attributes.configurable;
    TRY(js::DefineOwnProperty(vm, target, name, descriptor, js::OnFailure::kThrow));
    return {};
  });
}

absl::StatusOr<std::optional<PropertyAttributes>> Vm::AttributesOf(const Value& object,
                                                                   const Key& key) {
  using Attributes = std::optional<PropertyAttributes>;
  return engine_->Run([&](js::Isolate& vm) -> js::Result<Attributes> {
    const js::Root target(vm, TRY(engine_->UnwrapObject(object)));
    const js::Root name(vm, TRY(engine_->UnwrapKey(key)));
    js::PropertyDescriptor found(vm);
    if (!TRY(js::GetOwnProperty(vm, target, name, found))) return Attributes();
    return Attributes({.writable = found.writable == true,
                       .enumerable = found.enumerable == true,
                       .configurable = found.configurable == true});
  });
}

absl::Status Vm::DefineAccessor(const Value& object, const Key& key, const Value& getter,
                                const Value& setter, PropertyAttributes attributes) {
  return engine_->Run([&](js::Isolate& vm) -> js::Result<void> {
    if (!(getter.IsFunction() || getter.IsUndefined()) ||
        !(setter.IsFunction() || setter.IsUndefined())) {
      return js::ThrowTypeError(vm, "A getter or setter must be a function");
    }
    const js::Root target(vm, TRY(engine_->UnwrapObject(object)));
    const js::Root name(vm, TRY(engine_->UnwrapKey(key)));
    js::PropertyDescriptor descriptor(vm);
    descriptor.getter = TRY(engine_->Unwrap(getter));
    descriptor.setter = TRY(engine_->Unwrap(setter));
    descriptor.enumerable = attributes.enumerable;
    descriptor.configurable = attributes.configurable;
    TRY(js::DefineOwnProperty(vm, target, name, descriptor, js::OnFailure::kThrow));
    return {};
  });
}

absl::Status Vm::Delete(const Value& object, const Key& key) {
  return engine_->Run([&](js::Isolate& vm) -> js::Result<void> {
    const js::Root target(vm, TRY(engine_->UnwrapObject(object)));
    const js::Root name(vm, TRY(engine_->UnwrapKey(key)));
    TRY(js::DeleteProperty(vm, target, name, js::OnFailure::kThrow));
    return {};
  });
}

absl::StatusOr<std::vector<std::string>> Vm::Keys(const Value& object) {
  return engine_->Run([&](js::Isolate& vm) -> js::Result<std::vector<std::string>> {
    const js::Root target(vm, TRY(engine_->UnwrapObject(object)));
    js::RootedVector words(vm);
    TRY(js::EnumerableOwnKeys(vm, target, words));
    std::vector<std::string> names;
    for (const js::Value word : words) {
      const js::Value name = js::KeyToValue(vm, js::PropertyKey::FromWord(word));
      names.push_back(name.As<js::String>()->ToUtf8());
    }
    return names;
  });
}

absl::StatusOr<std::vector<Value>> Vm::ToVector(const Value& iterable) {
  return engine_->Run([&](js::Isolate& vm) -> js::Result<std::vector<Value>> {
    const js::Root source(vm, TRY(engine_->Unwrap(iterable)));
    std::vector<Value> values;
    TRY(js::ForEachIterated(vm, source, [&](js::Handle<> element) -> js::Result<void> {
      if (values.size() == js::FixedArray::kMaxLength) {
        return js::ThrowRangeError(vm, "Invalid array length");
      }
      values.push_back(engine_->Wrap(*element));
      return {};
    }));
    return values;
  });
}

absl::StatusOr<std::string> Vm::ToString(const Value& value) {
  return engine_->Run([&](js::Isolate& vm) -> js::Result<std::string> {
    const js::Root source(vm, TRY(engine_->Unwrap(value)));
    return TRY(js::ToString(vm, source))->ToUtf8();
  });
}

absl::StatusOr<double> Vm::ToNumber(const Value& value) {
  return engine_->Run([&](js::Isolate& vm) -> js::Result<double> {
    const js::Root source(vm, TRY(engine_->Unwrap(value)));
    return js::ToNumber(vm, source);
  });
}

}  // namespace tickvm
