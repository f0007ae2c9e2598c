// FinalizationRegistry. When the job queue runs dry after a full collection, each registry looks
// through its registrations and queues a job for each whose target has gone.
#include <cstdint>
#include <string_view>
#include <utility>

#include "vm/builtins/families.h"
#include "vm/builtins/installer.h"
#include "vm/builtins/receiver.h"
#include "vm/heap/heap.h"
#include "vm/objects/collection.h"
#include "vm/objects/weak_list.h"
#include "vm/runtime/call.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/promise.h"

namespace tickvm::js {
namespace {

// Shared by the registrations that have one token, so that `unregister` need not find them.
struct TokenGroup : FixedArray {
  // Zero once the token has been unregistered.
  uint64_t waiting_count;
};

struct Registration : FixedArray {
  bool IsCancelled() const { return group && group->waiting_count == 0; }

  Field<Registration> next;
  Field<WeakCell> target;
  Field<Value> held;
  // Null if it has no token.
  Field<TokenGroup> group;
};

struct JSFinalizationRegistry : ObjectOfType<CellType::kFinalizationRegistry> {
  Field<Value> callback;
  Field<Registration> newest;
  // A WeakMap from tokens to their groups.
  Field<JSCollection> groups;
  // Registrations in the list, and how many of them have been cancelled.
  uint64_t count;
  uint64_t cancelled_count;
};

Result<void> RunCleanupCallback(Isolate& vm, Handle<> callback, Handle<> data, bool) {
  const auto* const registration = data->As<Registration>();
  if (registration->IsCancelled()) return {};
  if (registration->group) --registration->group->waiting_count;
  TRY(Call(vm, callback, Value::Undefined(), {*registration->held}));
  return {};
}

// Drops the registrations that are cancelled or whose targets have gone.
void SweepRegistrations(Isolate& vm, JSFinalizationRegistry* registry) {
  for (Field<Registration>* link = &registry->newest; Registration* const entry = link->get();) {
    if (!entry->IsCancelled() && !entry->target->target().IsNull()) {
      link = &entry->next;
      continue;
    }
    *link = entry->next;
    --registry->count;
    if (!entry->IsCancelled()) EnqueueJob(vm, RunCleanupCallback, registry->callback, entry);
  }
  registry->cancelled_count = 0;
}

class FinalizationRegistries : public Extension {
 public:
  explicit FinalizationRegistries(Isolate& vm) : registries_(WeakList::New(vm)) {
    SetIdleHook(vm, [](Isolate& idle) { idle.extension<FinalizationRegistries>().Sweep(idle); });
  }
  void Trace(Tracer& tracer) override { tracer.Visit(registries_); }
  void Add(JSFinalizationRegistry* registry) { registries_.As<WeakList>()->Add(registry); }

 private:
  void Sweep(Isolate& vm) {
    const uint64_t collections = vm.heap().full_collections();
    if (std::exchange(swept_after_, collections) == collections) return;
    registries_.As<WeakList>()->ForEach<JSFinalizationRegistry>(
        [&](JSFinalizationRegistry* registry) { SweepRegistrations(vm, registry); });
  }

  Value registries_;
  uint64_t swept_after_ = 0;
};

Result<Value> FinalizationRegistryConstructor(Isolate& vm, Arguments args) {
  TRY(RequireNew(vm, args));
  TRY(RequireCallable(vm, *args[0]));
  auto* const registry =
      NewObject<JSFinalizationRegistry>(vm, TRY(PrototypeForNewObject(vm, args)));
  registry->callback = *args[0];
  registry->groups = JSCollection::New(vm, CellType::kWeakMap, nullptr);
  vm.extension<FinalizationRegistries>().Add(registry);
  return registry;
}

Result<void> RequireWeaklyHoldable(Isolate& vm, std::string_view role, Value value) {
  if (CanBeHeldWeakly(value)) return {};
  return ThrowTypeError(vm, "Invalid ", role, " of a FinalizationRegistry: ", Describe(vm, value));
}

Result<Value> FinalizationRegistryRegister(Isolate& vm, Arguments args) {
  JSFinalizationRegistry* const registry = *TRY(ReceiverAs<JSFinalizationRegistry>(vm, args));
  const Value token = *args[2];
  TRY(RequireWeaklyHoldable(vm, "target", *args[0]));
  if (*args[0] == *args[1]) return ThrowTypeError(vm, "The target and the held value must differ");
  auto* const entry = NewRecord<Registration>(vm);
  if (!token.IsUndefined()) {
    TRY(RequireWeaklyHoldable(vm, "token", token));
    const Value known = registry->groups->Find(token);
    entry->group = known.IsHole() ? NewRecord<TokenGroup>(vm) : known.As<TokenGroup>();
    TRY(registry->groups->Insert(token, *entry->group));
    ++entry->group->waiting_count;
  }
  entry->target = WeakCell::New(vm, *args[0]);
  entry->held = *args[1];
  entry->next = registry->newest;
  registry->newest = entry;
  ++registry->count;
  return Value::Undefined();
}

Result<Value> FinalizationRegistryUnregister(Isolate& vm, Arguments args) {
  JSFinalizationRegistry* const registry = *TRY(ReceiverAs<JSFinalizationRegistry>(vm, args));
  TRY(RequireWeaklyHoldable(vm, "token", *args[0]));
  auto* const group = registry->groups->Find(*args[0]).TryAs<TokenGroup>();
  if (group == nullptr) return Value::Boolean(false);
  registry->groups->Erase(*args[0]);
  const uint64_t cancelled = std::exchange(group->waiting_count, 0);
  registry->cancelled_count += cancelled;
  if (registry->cancelled_count > registry->count / 2) SweepRegistrations(vm, registry);
  return Value::Boolean(cancelled != 0);
}

JSObject* NewFinalizationRegistryClass(Isolate& vm) {
  constexpr std::string_view kName = "FinalizationRegistry";
  Installer prototype(vm, JSObject::NewPlain(vm), "FinalizationRegistry.prototype");
  JSFunction* const constructor =
      NewConstructor(vm, kName, 1, FinalizationRegistryConstructor, prototype.target());
  prototype.Method("register", 2, FinalizationRegistryRegister);
  prototype.Method("unregister", 1, FinalizationRegistryUnregister);
  prototype.ToStringTag(kName);
  return constructor;
}

}  // namespace

void InstallFinalizationRegistry(Isolate& vm) {
  DeferGlobal(vm, "FinalizationRegistry", NewFinalizationRegistryClass);
}

}  // namespace tickvm::js
