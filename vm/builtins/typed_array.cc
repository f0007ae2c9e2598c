#include "vm/builtins/typed_array.h"

#include <array>
#include <optional>
#include <string>

#include "vm/builtins/array_elements.h"
#include "vm/builtins/installer.h"
#include "vm/builtins/receiver.h"
#include "vm/builtins/typed_array_elements.h"
#include "vm/objects/names.h"
#include "vm/runtime/call.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/iteration.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {
namespace {

// In the order of their CellTypes.
constexpr std::array<std::string_view, 12> kTypedArrayNames{
    "Int8Array",    "Uint8Array",   "Uint8ClampedArray", "Int16Array",
    "Uint16Array",  "Int32Array",   "Uint32Array",       "Float32Array",
    "Float64Array", "Float16Array", "BigInt64Array",     "BigUint64Array"};

size_t TypedArrayOrdinal(CellType type) {
  return static_cast<size_t>(type) - static_cast<size_t>(CellType::kFirstTypedArray);
}

Intrinsic PrototypeOfTypedArrays(CellType type) {
  return static_cast<Intrinsic>(static_cast<size_t>(Intrinsic::kInt8ArrayPrototype) +
                                TypedArrayOrdinal(type));
}

// Each holds the CellType of its instances as its context.
struct TypedArrayConstructors : Extension {
  explicit TypedArrayConstructors(Isolate&) {}
  void Trace(Tracer& tracer) override {
    for (Value& constructor : by_ordinal) tracer.Visit(constructor);
  }
  Handle<JSObject> operator[](CellType type) const {
    return Handle<JSObject>(&by_ordinal[TypedArrayOrdinal(type)]);
  }

  std::array<Value, kTypedArrayNames.size()> by_ordinal;
};

JSTypedArray* NewTypedView(Isolate& vm, CellType type, JSObject* prototype, JSArrayBuffer* buffer,
                           uint64_t byte_offset, uint64_t length) {
  if (prototype == nullptr) prototype = *vm.intrinsic(PrototypeOfTypedArrays(type));
  auto* const array = NewObject<JSTypedArray>(vm, prototype, type);
  array->data = buffer->data + byte_offset;
  array->length = length;
  array->byte_offset = byte_offset;
  array->buffer = buffer;
  array->fixed_length = length;
  if (length == JSTypedArray::kTracksBuffer) FitViewToBuffer(array);
  buffer->AddView(array);
  return array;
}

// With no length, it reaches to the buffer's end.
Result<JSTypedArray*> NewCheckedView(Isolate& vm, CellType type, JSObject* prototype,
                                     JSArrayBuffer* buffer, uint64_t offset,
                                     std::optional<uint64_t> length) {
  TRY(RequireAttached(vm, buffer));
  if (offset > buffer->byte_length) {
    return ThrowRangeError(vm, "Start offset ", std::to_string(offset),
                           " is outside the bounds of the buffer");
  }
  const uint64_t room = buffer->byte_length - offset;
  if (!length) {
    length = buffer->is_resizable ? JSTypedArray::kTracksBuffer : room / ElementSize(type);
  } else if (*length * ElementSize(type) > room) {
    return ThrowRangeError(vm, "Invalid typed array length: ", std::to_string(*length));
  }
  return NewTypedView(vm, type, prototype, buffer, offset, *length);
}

// `args` is the buffer, the offset and the length.
Result<Value> TypedArrayOverBuffer(Isolate& vm, CellType type, Handle<JSObject> prototype,
                                   HandleSpan args) {
  const size_t size = ElementSize(type);
  const auto misaligned = [&](std::string_view what) {
    return ThrowRangeError(vm, what, " of ", TypedArrayName(type), " should be a multiple of ",
                           std::to_string(size));
  };
  const uint64_t offset = TRY(ToIndex(vm, args[1]));
  if (offset % size != 0) return misaligned("start offset");
  const bool to_end = args[2]->IsUndefined();
  const auto length = to_end ? std::nullopt : std::optional(TRY(ToIndex(vm, args[2])));
  auto* const buffer = args[0]->As<JSArrayBuffer>();
  if (to_end && !buffer->is_resizable && buffer->byte_length % size != 0) {
    return misaligned("byte length");
  }
  return NewCheckedView(vm, type, *prototype, buffer, offset, length);
}

// What iterating `source` gives, as an array; or `source` as an object if it has no iterator. If
// `source` is an array of numbers, reading it late cannot be told from reading it now.
Result<JSObject*> ToElementSource(Isolate& vm, Handle<> source, bool runs_callbacks) {
  if (const JSArray* const array = AsReadableArray(*source);
      array != nullptr && IteratesAsPlainArray(vm, array) && !runs_callbacks &&
      std::ranges::all_of(DenseValues(array), &Value::IsNumber)) {
    return source->As<JSObject>();
  }
  const Root method(vm, TRY(GetMethod(vm, source, Name<"@@iterator">(vm))));
  if (method->IsUndefined()) return ToObject(vm, *source);
  const Root list(vm, JSArray::New(vm));
  TRY(ForEachIterated(vm, source, method,
                      [&](Handle<> item) { return CreateElement(vm, list, list->length, *item); }));
  return *list;
}

Result<Value> TypedArrayConstructor(Isolate& vm, Arguments args) {
  TRY(RequireNew(vm, args));
  const auto type = static_cast<CellType>(args.callee()->context->AsInt32());
  uint64_t length = args[0]->IsObject() ? 0 : TRY(ToIndex(vm, args[0]));
  const Intrinsic usual = PrototypeOfTypedArrays(type);
  const Root prototype(vm, *args.new_target() == Value(*args.callee())
                               ? *vm.intrinsic(usual)
                               : TRY(GetPrototypeFromConstructor(vm, args.new_target(), usual)));
  if (!args[0]->IsObject()) return NewTypedArray(vm, type, length, *prototype);
  if (args[0]->Is<JSArrayBuffer>()) return TypedArrayOverBuffer(vm, type, prototype, args);
  if (const auto* const source = args[0]->TryAs<JSTypedArray>()) {
    TRY(RequireInBounds(vm, source));
    TRY(RequireSameContent(vm, type, source->type));
    JSTypedArray* const copy = TRY(NewTypedArray(vm, type, source->length, *prototype));
    CopyTypedElements(copy, 0, source);
    return copy;
  }
  const Root source(vm, TRY(ToElementSource(vm, args[0], false)));
  length = TRY(LengthOfArrayLike(vm, source));
  const Root result(vm, TRY(NewTypedArray(vm, type, length, *prototype)));
  TRY(CopyIntoTypedArray(vm, result, 0, source, length));
  return *result;
}

Result<Value> AbstractTypedArrayConstructor(Isolate& vm, Arguments) {
  return ThrowTypeError(vm, "Abstract class TypedArray not directly constructable");
}

Result<JSTypedArray*> ConstructTypedArray(Isolate& vm, Handle<> constructor,
                                          std::span<const Value> arguments, uint64_t least_length) {
  const Value result = TRY(Construct(vm, constructor, arguments, constructor));
  auto* const array = result.TryAs<JSTypedArray>();
  if (array == nullptr) return ThrowTypeError(vm, Describe(vm, result), " is not a typed array");
  TRY(RequireInBounds(vm, array));
  if (array->length < least_length) {
    return ThrowTypeError(vm, "The constructor made a typed array that is too small");
  }
  return array;
}

Result<JSTypedArray*> ConstructOfLength(Isolate& vm, Handle<> constructor, uint64_t length) {
  const Value argument = Value::Integer(length);
  return ConstructTypedArray(vm, constructor, {&argument, 1}, length);
}

// Undefined where it is the built-in constructor of the array's own type.
Result<Value> TypedArraySpecies(Isolate& vm, Handle<JSTypedArray> array) {
  const Handle<JSObject> usual = vm.extension<TypedArrayConstructors>()[array->type];
  if (HasDefaultSpecies(vm, *array, *usual)) return Value::Undefined();
  const Root constructor(vm, TRY(Get(vm, array, Name<"constructor">(vm))));
  if (constructor->IsUndefined()) return Value::Undefined();
  if (!constructor->IsObject()) {
    return ThrowTypeError(vm, "The .constructor property is not an object");
  }
  const Value species = TRY(Get(vm, constructor, Name<"@@species">(vm)));
  return species.IsNull() ? Value::Undefined() : species;
}

Result<Value> TypedArrayOf(Isolate& vm, Arguments args) {
  const Root result(vm, TRY(ConstructOfLength(vm, args.receiver(), args.size())));
  for (size_t i = 0; i < args.size(); ++i) TRY(SetTypedElement(vm, result, i, args[i]));
  return *result;
}

Result<Value> TypedArrayFrom(Isolate& vm, Arguments args) {
  TRY(RequireConstructor(vm, *args.receiver()));
  const bool maps = !args[1]->IsUndefined();
  if (maps) TRY(RequireCallable(vm, *args[1]));
  const auto* const constructor = args.receiver()->TryAs<JSFunction>();
  const bool built_in =
      constructor != nullptr && constructor->info->native == TypedArrayConstructor;
  const Root source(vm, TRY(ToElementSource(vm, args[0], maps || !built_in)));
  const uint64_t length = TRY(LengthOfArrayLike(vm, source));
  const Root result(vm, TRY(ConstructOfLength(vm, args.receiver(), length)));
  if (!maps) TRY(CopyIntoTypedArray(vm, result, 0, source, length));
  for (uint64_t i = 0; maps && i < length; ++i) {
    const Value item = TRY(GetElement(vm, source, i));
    TRY(SetElement(vm, result, i, TRY(Call(vm, args[1], *args[2], {item, Value::Integer(i)}))));
  }
  return *result;
}

}  // namespace

bool IsOutOfBounds(const JSTypedArray* array) {
  const uint64_t least_length =
      array->fixed_length == JSTypedArray::kTracksBuffer ? 0 : array->fixed_length;
  return BufferOf(array)->detached() ||
         array->byte_offset + least_length * ElementSize(array->type) >
             BufferOf(array)->byte_length;
}

void FitViewToBuffer(JSTypedArray* array) {
  if (IsOutOfBounds(array)) {
    array->length = 0;
  } else if (array->fixed_length == JSTypedArray::kTracksBuffer) {
    array->length = (BufferOf(array)->byte_length - array->byte_offset) / ElementSize(array->type);
  } else {
    array->length = array->fixed_length;
  }
}

Thrown ThrowOutOfBounds(Isolate& vm, const JSArrayBuffer* buffer) {
  TRY(RequireAttached(vm, buffer));
  return ThrowTypeError(vm, "The view is out of the bounds of its ArrayBuffer");
}

Result<Handle<JSTypedArray>> TypedArrayReceiver(Isolate& vm, Arguments args) {
  const Handle<JSTypedArray> array = TRY(ReceiverAs<JSTypedArray>(vm, args));
  TRY(RequireInBounds(vm, *array));
  return array;
}

std::string_view TypedArrayName(CellType type) { return kTypedArrayNames[TypedArrayOrdinal(type)]; }

Result<void> RequireSameContent(Isolate& vm, CellType first, CellType second) {
  if (HoldsBigInts(first) == HoldsBigInts(second)) return {};
  return ThrowTypeError(vm, "Cannot mix BigInt and other types, use explicit conversions");
}

JSTypedArray* NewByteArrayOver(Isolate& vm, JSArrayBuffer* buffer) {
  return NewTypedView(vm, CellType::kUint8Array, nullptr, buffer, 0, buffer->byte_length);
}

Result<JSTypedArray*> NewTypedArray(Isolate& vm, CellType type, uint64_t length,
                                    JSObject* prototype) {
  JSArrayBuffer* const buffer = TRY(JSArrayBuffer::New(vm, length * ElementSize(type)));
  return NewTypedView(vm, type, prototype, buffer, 0, length);
}

Result<JSTypedArray*> TypedArraySpeciesCreate(Isolate& vm, Handle<JSTypedArray> original,
                                              uint64_t length) {
  const Root species(vm, TRY(TypedArraySpecies(vm, original)));
  if (species->IsUndefined()) return NewTypedArray(vm, original->type, length);
  JSTypedArray* const result = TRY(ConstructOfLength(vm, species, length));
  TRY(RequireSameContent(vm, result->type, original->type));
  return result;
}

Result<JSTypedArray*> NewViewOfSpecies(Isolate& vm, Handle<JSTypedArray> original,
                                       uint64_t byte_offset, std::optional<uint64_t> length) {
  const Root species(vm, TRY(TypedArraySpecies(vm, original)));
  JSArrayBuffer* const buffer = BufferOf(*original);
  if (species->IsUndefined()) {
    return NewCheckedView(vm, original->type, nullptr, buffer, byte_offset, length);
  }
  const Value arguments[] = {buffer, Value::Integer(byte_offset),
                             Value::Integer(length.value_or(0))};
  JSTypedArray* const result =
      TRY(ConstructTypedArray(vm, species, std::span(arguments, length ? 3 : 2), 0));
  TRY(RequireSameContent(vm, result->type, original->type));
  return result;
}

void InstallTypedArrays(Isolate& vm) {
  Installer base(vm,
                 NewConstructor(vm, "TypedArray", 0, AbstractTypedArrayConstructor,
                                Intrinsic::kTypedArrayPrototype),
                 "TypedArray");
  base.Method("from", 1, TypedArrayFrom);
  base.Method("of", 0, TypedArrayOf);
  base.Species();

  for (size_t i = 0; i < kTypedArrayNames.size(); ++i) {
    const auto type = static_cast<CellType>(static_cast<size_t>(CellType::kFirstTypedArray) + i);
    Installer constructor = InstallConstructor(vm, kTypedArrayNames[i], 3, TypedArrayConstructor,
                                               PrototypeOfTypedArrays(type));
    static_cast<JSFunction*>(constructor.target())->context = Value::Int32(static_cast<int>(type));
    vm.extension<TypedArrayConstructors>().by_ordinal[i] = constructor.target();
    constructor.InheritFrom(base.target());
    const auto size = static_cast<double>(ElementSize(type));
    constructor.Constant("BYTES_PER_ELEMENT", size);
    Installer(vm, PrototypeOfTypedArrays(type), "").Constant("BYTES_PER_ELEMENT", size);
  }
}

}  // namespace tickvm::js
