// The methods that combine or compare a Set with another, or with any object that has `size`,
// `has` and `keys`. Each walks the smaller of the two where the specification lets it.
#include <absl/functional/function_ref.h>

#include <cmath>

#include "vm/builtins/families.h"
#include "vm/builtins/installer.h"
#include "vm/builtins/receiver.h"
#include "vm/objects/collection.h"
#include "vm/objects/names.h"
#include "vm/runtime/call.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/iteration.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {
namespace {

using SetHandle = Handle<JSCollection>;
// Returns whether to go on.
using MemberVisitor = absl::FunctionRef<Result<bool>(Handle<>)>;

// A method's argument.
class SetLike {
 public:
  SetLike(Isolate& vm, Handle<> object)
      : vm_(vm), object_(object), has_(vm), keys_(vm), iterator_(vm), next_(vm) {}

  Result<void> Open() {
    if (!object_->IsObject()) {
      return ThrowTypeError(vm_, Describe(vm_, *object_), " is not a set-like object");
    }
    const Root size(vm_, TRY(Get(vm_, object_, Name<"size">(vm_))));
    size_ = std::trunc(TRY(ToNumber(vm_, size)));
    if (std::isnan(size_)) return ThrowTypeError(vm_, "The .size property must not be NaN");
    if (size_ < 0) return ThrowRangeError(vm_, "The .size property must not be negative");
    has_ = TRY(Get(vm_, object_, Name<"has">(vm_)));
    TRY(RequireCallable(vm_, *has_));
    keys_ = TRY(Get(vm_, object_, Name<"keys">(vm_)));
    return RequireCallable(vm_, *keys_);
  }

  bool IsSmallerThan(SetHandle set) const { return size_ < static_cast<double>(set->size); }
  bool IsLargerThan(SetHandle set) const { return size_ > static_cast<double>(set->size); }

  Result<bool> Has(Handle<> key) const { return ToBoolean(TRY(Call(vm_, has_, *object_, {*key}))); }

  // Calling `keys` can change the receiver, so a method that copies the receiver does this first.
  Result<void> StartIteration() {
    iterator_ = TRY(Call(vm_, keys_, *object_));
    if (!iterator_->IsObject()) return ThrowTypeError(vm_, "The result of .keys is not an object");
    next_ = TRY(Get(vm_, iterator_, Name<"next">(vm_)));
    return {};
  }

  // Returns whether it visited all.
  Result<bool> ForEachKey(MemberVisitor visit) {
    if (iterator_->IsUndefined()) TRY(StartIteration());
    for (Root<> key(vm_);;) {
      TRY(CheckInterrupts(vm_));
      key = TRY(IteratorStep(vm_, iterator_, next_));
      if (key->IsHole()) return true;
      if (TRY(visit(key))) continue;
      TRY(IteratorClose(vm_, iterator_));
      return false;
    }
  }

 private:
  Isolate& vm_;
  Handle<> object_;
  double size_ = 0;
  Root<> has_;
  Root<> keys_;
  Root<> iterator_;
  Root<> next_;
};

// Returns whether it visited all, those added meanwhile included.
Result<bool> ForEachMember(Isolate& vm, SetHandle set, MemberVisitor visit) {
  const Root iterator(
      vm, JSCollectionIterator::New(vm, CellType::kSetIterator,
                                    *vm.intrinsic(Intrinsic::kSetIteratorPrototype), *set));
  Root<> member(vm);
  while (const Value* const entry = iterator->Next()) {
    member = *entry;
    TRY(CheckInterrupts(vm));
    if (!TRY(visit(member))) return false;
  }
  return true;
}

JSCollection* NewEmptySet(Isolate& vm) {
  return JSCollection::New(vm, CellType::kSet, *vm.intrinsic(Intrinsic::kSetPrototype));
}

bool IsMember(SetHandle set, Handle<> key) { return !set->Find(*key).IsHole(); }

Result<bool> AddMember(SetHandle set, Handle<> key) {
  TRY(set->Insert(*key, Value::Undefined()));
  return true;
}

bool RemoveMember(SetHandle set, Handle<> key) {
  set->Erase(*key);
  return true;
}

JSCollection* CopyOfSet(Isolate& vm, SetHandle set) {
  JSCollection* const copy = NewEmptySet(vm);
  copy->CopyFrom(*set);
  return copy;
}

Result<Value> SetUnion(Isolate& vm, SetHandle self, SetLike& other) {
  TRY(other.StartIteration());
  const Root result(vm, CopyOfSet(vm, self));
  TRY(other.ForEachKey([&](Handle<> key) { return AddMember(result, key); }));
  return *result;
}

Result<Value> SetIntersection(Isolate& vm, SetHandle self, SetLike& other) {
  const Root result(vm, NewEmptySet(vm));
  if (other.IsSmallerThan(self)) {
    TRY(other.ForEachKey([&](Handle<> key) -> Result<bool> {
      return IsMember(self, key) ? AddMember(result, key) : true;
    }));
  } else {
    TRY(ForEachMember(vm, self, [&](Handle<> key) -> Result<bool> {
      return TRY(other.Has(key)) ? AddMember(result, key) : true;
    }));
  }
  return *result;
}

Result<Value> SetDifference(Isolate& vm, SetHandle self, SetLike& other) {
  const Root result(vm, CopyOfSet(vm, self));
  if (other.IsSmallerThan(self)) {
    TRY(other.ForEachKey([&](Handle<> key) -> Result<bool> { return RemoveMember(result, key); }));
  } else {
    TRY(ForEachMember(vm, result, [&](Handle<> key) -> Result<bool> {
      return TRY(other.Has(key)) ? RemoveMember(result, key) : true;
    }));
  }
  return *result;
}

Result<Value> SetSymmetricDifference(Isolate& vm, SetHandle self, SetLike& other) {
  TRY(other.StartIteration());
  const Root result(vm, CopyOfSet(vm, self));
  TRY(other.ForEachKey([&](Handle<> key) -> Result<bool> {
    return IsMember(self, key) ? RemoveMember(result, key) : AddMember(result, key);
  }));
  return *result;
}

Result<Value> SetIsSubsetOf(Isolate& vm, SetHandle self, SetLike& other) {
  if (other.IsSmallerThan(self)) return Value::Boolean(false);
  return Value::Boolean(TRY(ForEachMember(vm, self, [&](Handle<> key) { return other.Has(key); })));
}

Result<Value> SetIsSupersetOf(Isolate&, SetHandle self, SetLike& other) {
  if (other.IsLargerThan(self)) return Value::Boolean(false);
  return Value::Boolean(
      TRY(other.ForEachKey([&](Handle<> key) -> Result<bool> { return IsMember(self, key); })));
}

Result<Value> SetIsDisjointFrom(Isolate& vm, SetHandle self, SetLike& other) {
  if (other.IsSmallerThan(self)) {
    return Value::Boolean(
        TRY(other.ForEachKey([&](Handle<> key) -> Result<bool> { return !IsMember(self, key); })));
  }
  return Value::Boolean(TRY(
      ForEachMember(vm, self, [&](Handle<> key) -> Result<bool> { return !TRY(other.Has(key)); })));
}

template <Result<Value> (*method)(Isolate&, SetHandle, SetLike&)>
Result<Value> OnSetAndSetLike(Isolate& vm, Arguments args) {
  if (!args.receiver()->HasType(CellType::kSet)) return ThrowIncompatibleReceiver(vm, args);
  SetLike other(vm, args[0]);
  TRY(other.Open());
  return method(vm, args.receiver().Cast<JSCollection>(), other);
}

}  // namespace

void InstallSetAlgebra(Isolate& vm) {
  Installer prototype(vm, Intrinsic::kSetPrototype, "Set.prototype");
  prototype.Method("union", 1, OnSetAndSetLike<SetUnion>);
  prototype.Method("intersection", 1, OnSetAndSetLike<SetIntersection>);
  prototype.Method("difference", 1, OnSetAndSetLike<SetDifference>);
  prototype.Method("symmetricDifference", 1, OnSetAndSetLike<SetSymmetricDifference>);
  prototype.Method("isSubsetOf", 1, OnSetAndSetLike<SetIsSubsetOf>);
  prototype.Method("isSupersetOf", 1, OnSetAndSetLike<SetIsSupersetOf>);
  prototype.Method("isDisjointFrom", 1, OnSetAndSetLike<SetIsDisjointFrom>);
}

}  // namespace tickvm::js
