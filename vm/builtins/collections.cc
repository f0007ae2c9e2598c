// Map, Set, WeakMap and WeakSet, with the iterators of the first two.

#include <string>

#include "vm/builtins/array_elements.h"
#include "vm/builtins/families.h"
#include "vm/builtins/group_by.h"
#include "vm/builtins/installer.h"
#include "vm/builtins/receiver.h"
#include "vm/objects/collection.h"
#include "vm/objects/names.h"
#include "vm/objects/weak_list.h"
#include "vm/runtime/call.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/iteration.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {
namespace {

template <CellType type>
struct CollectionClass {
  static constexpr bool kHasValues = type == CellType::kMap || type == CellType::kWeakMap;
  static constexpr bool kWeak = type >= CellType::kWeakMap;
  static constexpr std::string_view kName =
      kWeak ? (kHasValues ? "WeakMap" : "WeakSet") : (kHasValues ? "Map" : "Set");
  static constexpr Intrinsic kPrototype =
      kWeak ? (kHasValues ? Intrinsic::kWeakMapPrototype : Intrinsic::kWeakSetPrototype)
            : (kHasValues ? Intrinsic::kMapPrototype : Intrinsic::kSetPrototype);
  static constexpr CellType kIterator =
      kHasValues ? CellType::kMapIterator : CellType::kSetIterator;
  static constexpr Intrinsic kIteratorPrototype =
      kHasValues ? Intrinsic::kMapIteratorPrototype : Intrinsic::kSetIteratorPrototype;

  static Result<JSCollection*> Receiver(Isolate& vm, Arguments args) {
    if (!args.receiver()->HasType(type)) return ThrowIncompatibleReceiver(vm, args);
    return args.receiver()->As<JSCollection>();
  }
  static bool CanBeKey(Value key) { return !kWeak || CanBeHeldWeakly(key); }

  static Result<void> Insert(Isolate& vm, JSCollection* collection, Value key, Value value) {
    if (CanBeKey(key)) return collection->Insert(key, value);
    return ThrowTypeError(vm, "Invalid value used in ", kName, ": ", Describe(vm, key));
  }

  static Result<Value> Add(Isolate& vm, Arguments args) {
    TRY(Insert(vm, TRY(Receiver(vm, args)), *args[0], kHasValues ? *args[1] : Value::Undefined()));
    return *args.receiver();
  }

  static Result<Value> Find(Isolate& vm, Arguments args) {
    JSCollection* const collection = TRY(Receiver(vm, args));
    return CanBeKey(*args[0]) ? collection->Find(*args[0]) : Value::Hole();
  }
  static Result<Value> GetValue(Isolate& vm, Arguments args) {
    return HoleToUndefined(TRY(Find(vm, args)));
  }
  static Result<Value> Has(Isolate& vm, Arguments args) {
    return Value::Boolean(!TRY(Find(vm, args)).IsHole());
  }

  static Result<Value> Delete(Isolate& vm, Arguments args) {
    JSCollection* const collection = TRY(Receiver(vm, args));
    return Value::Boolean(CanBeKey(*args[0]) && collection->Erase(*args[0]));
  }

  static Result<Value> Clear(Isolate& vm, Arguments args) {
    TRY(Receiver(vm, args))->Clear();
    return Value::Undefined();
  }

  static Result<Value> Size(Isolate& vm, Arguments args) {
    return Value::Integer(TRY(Receiver(vm, args))->size);
  }

  static Result<void> AddItem(Isolate& vm, Handle<JSCollection> collection, Handle<> adder,
                              Handle<> item) {
    Root key(vm, *item);
    Value value;
    if (kHasValues) {
      if (!item->IsObject()) {
        return ThrowTypeError(vm, "Iterator value ", Describe(vm, *item),
                              " is not an entry object");
      }
      key = TRY(GetElement(vm, item.Cast<JSObject>(), 0));
      value = TRY(GetElement(vm, item.Cast<JSObject>(), 1));
    }
    const JSFunction* const function = adder->TryAs<JSFunction>();
    if (function != nullptr && function->info->native == Add) {
      return Insert(vm, *collection, *key, value);
    }
    const Value arguments[] = {*key, value};
    TRY(Call(vm, adder, *collection, std::span(arguments, kHasValues ? 2 : 1)));
    return {};
  }

  static Result<Value> Constructor(Isolate& vm, Arguments args) {
    TRY(RequireNew(vm, args));
    JSObject* const prototype = TRY(GetPrototypeFromConstructor(vm, args.new_target(), kPrototype));
    const Root collection(vm, JSCollection::New(vm, type, prototype));
    if (args[0]->IsNullish()) return *collection;
    const Root adder(vm, TRY(Get(vm, collection, kHasValues ? Name<"set">(vm) : Name<"add">(vm))));
    TRY(RequireCallable(vm, *adder));
    TRY(ForEachIterated(vm, args[0],
                        [&](Handle<> item) { return AddItem(vm, collection, adder, item); }));
    return *collection;
  }

  template <IterationKind kind>
  static Result<Value> Iterate(Isolate& vm, Arguments args) {
    JSCollectionIterator* const iterator = JSCollectionIterator::New(
        vm, kIterator, *vm.intrinsic(kIteratorPrototype), TRY(Receiver(vm, args)));
    iterator->kind = kind;
    return iterator;
  }

  static Result<Value> Step(Isolate& vm, Handle<> receiver) {
    if (!receiver->HasType(kIterator)) {
      return ThrowTypeError(vm, Describe(vm, *receiver), " is not a ", kName, " Iterator");
    }
    auto* const iterator = receiver->As<JSCollectionIterator>();
    const Value* const entry = iterator->Next();
    if (entry == nullptr) return Value::Hole();
    if (iterator->kind == IterationKind::kKeys) return entry[0];
    if (iterator->kind == IterationKind::kValues) return entry[kHasValues];
    return NewEntry(vm, entry[0], entry[kHasValues]);
  }

  static Result<Value> ForEach(Isolate& vm, Arguments args) {
    const Root iterator(
        vm, TRY(Iterate<IterationKind::kEntries>(vm, args)).template As<JSCollectionIterator>());
    TRY(RequireCallable(vm, *args[0]));
    while (const Value* const entry = iterator->Next()) {
      TRY(Call(vm, args[0], *args[1], {entry[kHasValues], entry[0], *args.receiver()}));
      TRY(CheckInterrupts(vm));
    }
    return Value::Undefined();
  }

  static Result<Value> GroupBy(Isolate& vm, Arguments args) {
    const Root groups(vm, JSCollection::New(vm, type, *vm.intrinsic(kPrototype)));
    TRY(GroupItems(vm, args, [&](Handle<> key) -> Result<JSArray*> {
      const Value found = groups->Find(*key);
      if (!found.IsHole()) return found.As<JSArray>();
      JSArray* const group = JSArray::New(vm);
      TRY(groups->Insert(*key, group));
      return group;
    }));
    return *groups;
  }

  static void InstallIteration(Isolate& vm, Installer& prototype, const std::string& name) {
    JSFunction* const entries = prototype.Method("entries", 0, Iterate<IterationKind::kEntries>);
    JSFunction* const values = prototype.Method("values", 0, Iterate<IterationKind::kValues>);
    if (kHasValues) {
      prototype.Method("keys", 0, Iterate<IterationKind::kKeys>);
    } else {
      prototype.Property("keys", values);
    }
    prototype.Property("@@iterator", kHasValues ? entries : values);
    prototype.Method("forEach", 1, ForEach);

    Installer iterator(vm, kIteratorPrototype, name + "Iterator.prototype");
    iterator.Method("next", 0, IteratorNext<Step>)->info->iterator_step = Step;
    iterator.ToStringTag(name + " Iterator");
  }

  static void Install(Isolate& vm) {
    const std::string name(kName);
    Installer constructor = InstallConstructor(vm, kName, 0, Constructor, kPrototype);
    Installer prototype(vm, kPrototype, name + ".prototype");
    if (kHasValues) prototype.Method("get", 1, GetValue);
    prototype.Method(kHasValues ? "set" : "add", kHasValues ? 2 : 1, Add);
    prototype.Method("has", 1, Has);
    prototype.Method("delete", 1, Delete);
    prototype.ToStringTag(kName);
    if constexpr (!kWeak) {
      constructor.Species();
      if constexpr (kHasValues) constructor.Method("groupBy", 2, GroupBy);
      prototype.Method("clear", 0, Clear);
      prototype.Accessor("size", Size);
      InstallIteration(vm, prototype, name);
    }
  }
};

}  // namespace

void InstallCollections(Isolate& vm) {
  CollectionClass<CellType::kMap>::Install(vm);
  CollectionClass<CellType::kSet>::Install(vm);
  CollectionClass<CellType::kWeakMap>::Install(vm);
  CollectionClass<CellType::kWeakSet>::Install(vm);
}

}  // namespace tickvm::js
