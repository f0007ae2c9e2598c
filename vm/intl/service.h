// What the classes of Intl share. An instance of any of them is a JSIntlObject whose state is a
// C++ object, and the type of that state is the brand that its methods check.
//
// The state of a service, such as NumberFormat, is a class with these members:
//   static Result<T> Create(Isolate&, Handle<> locales, Handle<> options);
//   void Describe(Record&) const;     // What `resolvedOptions` lists.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "vm/builtins/installer.h"
#include "vm/builtins/receiver.h"
#include "vm/intl/cache.h"
#include "vm/objects/array.h"
#include "vm/objects/string.h"

namespace tickvm::js::intl {

struct JSIntlObject : ObjectOfType<CellType::kIntl> {
  Field<Cell> state;
  // The function that `format` or `compare` gives, once made; or the string being segmented.
  Field<Value> attachment;
};

template <typename T>
struct StateCell : Native<StateCell<T>> {
  StateCell(Isolate& vm, T initial, size_t owned_bytes)
      : state(std::move(initial)), external_bytes(owned_bytes) {
    AddExternalMemory(vm, this, kInternalMemory, external_bytes);
  }
  ~StateCell() { RemoveExternalMemory(this->isolate(), this, external_bytes); }
  void Trace(Tracer&) {}

  T state;
  const size_t external_bytes;
};

// About what an instance holds of ICU's, beyond the formatters that it shares.
inline constexpr size_t kUsualOwnedBytes = 2048;

template <typename T>
JSIntlObject* NewIntlObject(Isolate& vm, JSObject* prototype, T state,
                            size_t owned_bytes = kUsualOwnedBytes) {
  auto* const object = NewObject<JSIntlObject>(vm, prototype);
  object->state = NewNative<StateCell<T>>(vm, vm, std::move(state), owned_bytes);
  return object;
}

// Null unless `value` has this brand. The state never moves, and lives as long as `value`.
template <typename T>
T* StateOf(Value value) {
  const auto* const object = value.TryAs<JSIntlObject>();
  auto* const cell = object != nullptr ? Value(*object->state).TryAs<StateCell<T>>() : nullptr;
  return cell != nullptr ? &cell->state : nullptr;
}

template <typename T>
Result<T*> ReceiverState(Isolate& vm, Arguments args) {
  if (T* const state = StateOf<T>(*args.receiver())) return state;
  return ThrowIncompatibleReceiver(vm, args);
}

// Fills in a new plain object, leaving out what is empty or absent. Nothing here collects.
class Record {
 public:
  explicit Record(Isolate& vm) : vm_(vm), object_(JSObject::NewPlain(vm)) {}

  void Add(std::string_view name, Value value) { object_->Put(KeyFromUtf8(vm_, name), value); }
  void Add(std::string_view name, std::string_view text) {
    if (!text.empty()) Add(name, String::FromLatin1(vm_, text));
  }
  void Add(std::string_view name, std::optional<int> number) {
    if (number) Add(name, Value::Int32(*number));
  }

  Isolate& vm() const { return vm_; }
  JSObject* object() const { return object_; }

 private:
  Isolate& vm_;
  JSObject* const object_;
};

JSArray* NewArrayOfNames(Isolate& vm, std::span<const std::string> names);

// Makes the class `Intl.name`, and gives the installer of its prototype.
Installer InstallClass(Isolate& vm, Installer& intl, std::string_view name, uint32_t length,
                       NativeFunction constructor);
// The same, with the two methods that every service has.
Installer InstallService(Isolate& vm, Installer& intl, std::string_view name, uint32_t length,
                         NativeFunction constructor, NativeFunction resolved_options);

// For the three oldest classes, which may be called without `new`.
template <typename T>
Result<Value> CallOrConstruct(Isolate& vm, Arguments args) {
  const Root prototype(vm, TRY(PrototypeForNewObject(vm, args)));
  T state = TRY(T::Create(vm, args[0], args[1]));
  return NewIntlObject(vm, *prototype, std::move(state));
}

template <typename T>
Result<Value> ConstructService(Isolate& vm, Arguments args) {
  TRY(RequireNew(vm, args));
  return CallOrConstruct<T>(vm, args);
}

// Code from before classes calls NumberFormat or DateTimeFormat on an object of its own making,
// which from then on stands for the instance. These two store the instance there, and find it.
Result<Value> AttachToLegacyReceiver(Isolate& vm, Arguments args, Handle<> instance);
Result<Value> InstanceOfLegacyReceiver(Isolate& vm, Handle<> receiver);

template <typename T>
Result<Value> ConstructLegacyService(Isolate& vm, Arguments args) {
  const Root instance(vm, TRY(CallOrConstruct<T>(vm, args)));
  return AttachToLegacyReceiver(vm, args, instance);
}

template <typename T>
Result<JSIntlObject*> ServiceOfReceiver(Isolate& vm, Arguments args) {
  Value instance = *args.receiver();
  if constexpr (requires { T::kHasLegacyReceivers; }) {
    if (StateOf<T>(instance) == nullptr)
      instance = TRY(InstanceOfLegacyReceiver(vm, args.receiver()));
  }
  if (StateOf<T>(instance) == nullptr) return ThrowIncompatibleReceiver(vm, args);
  return instance.As<JSIntlObject>();
}

template <typename T>
Result<Value> ResolvedOptions(Isolate& vm, Arguments args) {
  const T* const state = StateOf<T>(TRY(ServiceOfReceiver<T>(vm, args)));
  Record record(vm);
  state->Describe(record);
  return record.object();
}

// The getter of `format` or `compare`, which give a function that is bound to the instance.
template <typename T, Result<Value> (*method)(Isolate&, T&, Arguments), uint32_t length>
Result<Value> GetBoundMethod(Isolate& vm, Arguments args) {
  JSIntlObject* const instance = TRY(ServiceOfReceiver<T>(vm, args));
  if (instance->attachment->IsHole()) {
    const NativeFunction call = [](Isolate& isolate, Arguments passed) {
      return method(isolate, *StateOf<T>(passed.callee()->context), passed);
    };
    constexpr std::string_view kGetterPrefix = "get ";
    instance->attachment =
        NewNativeClosure(vm, call, length, instance,
                         args.callee()->info->profile_name().substr(kGetterPrefix.size()));
  }
  return *instance->attachment;
}

// Runs `use` on the service that `create` makes for a method such as toLocaleString. If making it
// cannot be observed, it is made once for each locale and `variant`.
template <typename T, typename Create, typename Use>
Result<Value> WithService(Isolate& vm, Handle<> locales, Handle<> options, std::string_view variant,
                          Create create, Use use) {
  String* const tag = locales->TryAs<String>();
  const bool is_plain_tag = tag != nullptr && tag->length != 0 && !tag->two_byte();
  if (!options->IsUndefined() || !(is_plain_tag || locales->IsUndefined())) {
    T service = TRY(create());
    return use(service);
  }
  std::string_view key;
  if (is_plain_tag) key = {static_cast<const char*>(tag->View().data), tag->length};
  std::string joined;
  if (!variant.empty()) key = joined = KeyOf({variant, key});
  return use(**TRY(Cache<T>::Find(vm, key, [&]() -> Result<std::shared_ptr<T>> {
    return std::make_shared<T>(TRY(create()));
  })));
}

}  // namespace tickvm::js::intl
