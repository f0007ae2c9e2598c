// The accessors of typed arrays, and the methods that they do not share with arrays.

#include <algorithm>
#include <cstring>
#include <optional>

#include "vm/builtins/array_like.h"
#include "vm/builtins/receiver.h"
#include "vm/builtins/typed_array.h"
#include "vm/builtins/typed_array_elements.h"
#include "vm/objects/names.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/properties.h"
#include "vm/runtime/upcalls.h"

namespace tickvm::js {
namespace {

Result<Value> TypedArrayBuffer(Isolate& vm, Arguments args) {
  return TRY(ReceiverAs<JSTypedArray>(vm, args))->buffer.get();
}

Result<Value> TypedArrayByteLength(Isolate& vm, Arguments args) {
  const Handle<JSTypedArray> array = TRY(ReceiverAs<JSTypedArray>(vm, args));
  return Value::Integer(array->length * ElementSize(array->type));
}

Result<Value> TypedArrayByteOffset(Isolate& vm, Arguments args) {
  const Handle<JSTypedArray> array = TRY(ReceiverAs<JSTypedArray>(vm, args));
  return Value::Integer(IsOutOfBounds(*array) ? 0 : array->byte_offset);
}

Result<Value> TypedArrayToStringTag(Isolate& vm, Arguments args) {
  const auto* const array = args.receiver()->TryAs<JSTypedArray>();
  if (array == nullptr) return Value::Undefined();
  return String::FromLatin1(vm, TypedArrayName(array->type));
}

Result<Value> TypedArrayCopyWithin(Isolate& vm, const ArrayLike& self, Arguments args) {
  const auto [to, from] = TRY(ToCopyWithinRanges(vm, args, self.length()));
  JSTypedArray* const array = *self.typed_array();
  if (from.size() == 0) return array;
  TRY(RequireInBounds(vm, array));
  const size_t size = ElementSize(array->type);
  const uint64_t count = std::min(from.Below(array->length).size(),
                                  IndexRange{to, to + from.size()}.Below(array->length).size());
  std::memmove(array->data + to * size, array->data + from.begin * size, count * size);
  return array;
}

Result<Value> TypedArrayFill(Isolate& vm, const ArrayLike& self, Arguments args) {
  const Root value(vm, TRY(ToElementValue(vm, self.object()->type, args[0])));
  const IndexRange wanted = TRY(ToIndexRange(vm, args.From(1), self.length()));
  JSTypedArray* const array = *self.typed_array();
  const IndexRange range = wanted.Below(array->length);
  TRY(RequireInBounds(vm, array));
  VisitElementType(array->type, [&]<typename T>(T) {
    std::fill_n(TypedElements<T>(array).data() + range.begin, range.size(),
                ElementFromValue<T>(*value));
  });
  return array;
}

Result<Value> TypedArrayReverse(Isolate&, const ArrayLike& self, Arguments) {
  JSTypedArray* const array = *self.typed_array();
  VisitElementType(array->type, [&]<typename T>(T) {
    const std::span<T> elements = TypedElements<T>(array);
    std::reverse(elements.begin(), elements.end());
  });
  return array;
}

Result<Value> TypedArraySet(Isolate& vm, Arguments args) {
  const Handle<JSTypedArray> target = TRY(ReceiverAs<JSTypedArray>(vm, args));
  const double offset = TRY(ToIntegerOrInfinity(vm, args[1]));
  const auto require_room = [&](uint64_t count, uint64_t capacity) -> Result<void> {
    if (offset >= 0 && offset + static_cast<double>(count) <= static_cast<double>(capacity)) {
      return {};
    }
    return ThrowRangeError(vm, "offset is out of bounds");
  };
  if (offset < 0) TRY(require_room(0, 0));
  TRY(RequireInBounds(vm, *target));
  const uint64_t capacity = target->length;
  if (const auto* const typed = args[0]->TryAs<JSTypedArray>()) {
    TRY(RequireInBounds(vm, typed));
    TRY(RequireSameContent(vm, target->type, typed->type));
    TRY(require_room(typed->length, capacity));
    CopyTypedElements(*target, static_cast<uint64_t>(offset), typed);
    return Value::Undefined();
  }
  const Root source(vm, TRY(ToObject(vm, *args[0])));
  const uint64_t count = TRY(LengthOfArrayLike(vm, source));
  TRY(require_room(count, capacity));
  TRY(CopyIntoTypedArray(vm, target, static_cast<uint64_t>(offset), source, count));
  return Value::Undefined();
}

Result<Value> TypedArraySlice(Isolate& vm, const ArrayLike& self, Arguments args) {
  IndexRange range = TRY(ToIndexRange(vm, args, self.length()));
  const Handle<JSTypedArray> source = self.typed_array();
  const Root result(vm, TRY(TypedArraySpeciesCreate(vm, source, range.size())));
  if (range.size() == 0) return *result;
  TRY(RequireInBounds(vm, *source));
  range = range.Below(source->length);
  // A species may put the result over the same bytes, and then sees them copied in order.
  if (result->type == source->type && *result->buffer != *source->buffer) {
    const size_t size = ElementSize(source->type);
    std::memcpy(result->data, source->data + range.begin * size, range.size() * size);
    return *result;
  }
  for (uint64_t i = 0; i < range.size(); ++i) {
    TRY(SetElement(vm, result, i, TRY(GetElement(vm, source, range.begin + i))));
  }
  return *result;
}

Result<Value> TypedArraySubarray(Isolate& vm, Arguments args) {
  const Handle<JSTypedArray> self = TRY(ReceiverAs<JSTypedArray>(vm, args));
  const IndexRange range = TRY(ToIndexRange(vm, args, self->length));
  const bool tracks = self->fixed_length == JSTypedArray::kTracksBuffer && args[1]->IsUndefined();
  return NewViewOfSpecies(vm, self, self->byte_offset + range.begin * ElementSize(self->type),
                          tracks ? std::nullopt : std::optional(range.size()));
}

}  // namespace

Result<Value> TypedArrayLength(Isolate& vm, Arguments args) {
  return Value::Integer(TRY(ReceiverAs<JSTypedArray>(vm, args))->length);
}

void InstallTypedArrayPrototype(Isolate& vm) {
  ArrayLikeInstaller prototype(vm, ArrayFlavor::kTypedArray);
  prototype.SharedMethods();
  prototype.Accessor("buffer", TypedArrayBuffer);
  prototype.Accessor("byteLength", TypedArrayByteLength);
  prototype.Accessor("byteOffset", TypedArrayByteOffset);
  prototype.Accessor("length", TypedArrayLength);
  prototype.Accessor("@@toStringTag", TypedArrayToStringTag);
  prototype.Method("copyWithin", 2, OnTypedArray<TypedArrayCopyWithin>);
  prototype.Method("fill", 1, OnTypedArray<TypedArrayFill>);
  prototype.Method("reverse", 0, OnTypedArray<TypedArrayReverse>);
  prototype.Method("set", 1, TypedArraySet);
  prototype.Method("slice", 2, OnTypedArray<TypedArraySlice>);
  prototype.Method("subarray", 2, TypedArraySubarray);
  prototype.Property("toString", PeekProperty(vm, *vm.intrinsic(Intrinsic::kArrayPrototype),
                                              Name<"toString">(vm)));
}

}  // namespace tickvm::js
