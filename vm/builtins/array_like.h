// The methods that arrays and typed arrays share, each written once over an ArrayLike.
#pragma once

#include <algorithm>
#include <cstdint>

#include "vm/builtins/array_elements.h"
#include "vm/builtins/installer.h"
#include "vm/runtime/call.h"

namespace tickvm::js {

// Which prototype a method belongs to.
enum class ArrayFlavor : bool { kArray, kTypedArray };

struct IndexRange {
  uint64_t size() const { return end - begin; }
  // What is left of it in something that has shrunk to `length`.
  IndexRange Below(uint64_t length) const {
    return {std::min(begin, length), std::min(end, length)};
  }

  uint64_t begin;
  uint64_t end;
};

// The first two of `args`, as `slice` reads them. The range is empty rather than reversed.
Result<IndexRange> ToIndexRange(Isolate& vm, HandleSpan args, uint64_t length);

struct CopyWithinRanges {
  uint64_t to;
  // No more than fits at `to`.
  IndexRange from;
};
Result<CopyWithinRanges> ToCopyWithinRanges(Isolate& vm, HandleSpan args, uint64_t length);

// A method's receiver as an object, and its length when the method began.
class ArrayLike {
 public:
  ArrayLike(Isolate& vm, ArrayFlavor flavor) : vm_(vm), object_(vm), flavor_(flavor) {}

  Result<void> Open(Arguments args) {
    const auto* const array = args.receiver()->TryAs<JSArray>();
    if (array == nullptr || typed()) return OpenSlow(args);
    object_ = args.receiver()->As<JSObject>();
    length_ = array->length;
    return {};
  }

  Handle<JSObject> object() const { return object_; }
  uint64_t length() const { return length_; }
  bool typed() const { return flavor_ == ArrayFlavor::kTypedArray; }
  Handle<JSTypedArray> typed_array() const { return object_.Cast<JSTypedArray>(); }
  // Null unless the receiver is now a dense array, and still has its first length.
  JSArray* dense() const {
    JSArray* const array = AsDenseArray(*object_);
    return array != nullptr && array->length == length_ ? array : nullptr;
  }
  // The same for a method that only reads.
  const JSArray* readable() const {
    const JSArray* const array = AsReadableArray(*object_);
    return array != nullptr && array->length == length_ ? array : nullptr;
  }
  // What forEach and its kin do with a missing element.
  Holes holes() const { return typed() ? Holes::kVisitAsUndefined : Holes::kSkip; }
  ElementCursor Elements(Holes holes, Direction direction = Direction::kForward) const {
    return {vm_, object_, 0, length_, holes, direction};
  }

  // A new array of this length, of the receiver's species; and one of its built-in type.
  Result<JSObject*> NewOfSpecies(uint64_t length) const;
  Result<JSObject*> NewOfSameType(uint64_t length) const;
  // Gives an element to what one of those made.
  Result<void> Initialize(Handle<JSObject> result, uint64_t index, Value value) const {
    return typed() ? SetElement(vm_, result, index, value)
                   : CreateElement(vm_, result, index, value);
  }

 private:
  Result<void> OpenSlow(Arguments args);

  Isolate& vm_;
  Root<JSObject> object_;
  uint64_t length_ = 0;
  ArrayFlavor flavor_;
};

// callback.call(thisArg, element, index, array).
inline Result<Value> CallOnElement(Isolate& vm, const ArrayLike& self, Arguments args,
                                   const ElementCursor& cursor) {
  // A built-in callback reaches no safepoint of its own.
  TRY(CheckInterrupts(vm));
  return Call(vm, args[0], *args[1], {*cursor.value(), cursor.boxed_index(), *self.object()});
}

// `slice` of an array, and what `splice` returns.
Result<Value> SliceOfSpecies(Isolate& vm, const ArrayLike& self, IndexRange range);

using ArrayLikeMethod = Result<Value> (*)(Isolate& vm, const ArrayLike& self, Arguments args);

// The built-in that opens its receiver and runs `method`.
template <ArrayFlavor flavor, ArrayLikeMethod method>
Result<Value> OnArrayLike(Isolate& vm, Arguments args) {
  ArrayLike self(vm, flavor);
  TRY(self.Open(args));
  return method(vm, self, args);
}

template <ArrayLikeMethod method>
constexpr NativeFunction OnArray = OnArrayLike<ArrayFlavor::kArray, method>;
template <ArrayLikeMethod method>
constexpr NativeFunction OnTypedArray = OnArrayLike<ArrayFlavor::kTypedArray, method>;

// Installs methods on the prototype of either flavor.
class ArrayLikeInstaller : public Installer {
 public:
  ArrayLikeInstaller(Isolate& vm, ArrayFlavor flavor);

  template <ArrayLikeMethod method>
  void Shared(std::string_view name, uint32_t length,
              InlineBuiltin for_arrays = InlineBuiltin::kNone) {
    JSFunction* const function = Either(name, length, OnArray<method>, OnTypedArray<method>);
    if (flavor_ == ArrayFlavor::kArray) function->info->SetInlineBuiltin(for_arrays);
  }
  JSFunction* Either(std::string_view name, uint32_t length, NativeFunction for_arrays,
                     NativeFunction for_typed_arrays) {
    return Method(name, length, flavor_ == ArrayFlavor::kArray ? for_arrays : for_typed_arrays);
  }
  // at, forEach, join, indexOf, sort, values and the rest.
  void SharedMethods();

 private:
  void CallbackMethods();
  void SearchMethods();
  void SortMethods();
  void IteratorMethods();

  ArrayFlavor flavor_;
};

}  // namespace tickvm::js
