#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string>

#include "vm/builtins/families.h"
#include "vm/builtins/installer.h"
#include "vm/builtins/receiver.h"
#include "vm/builtins/typed_array.h"
#include "vm/builtins/typed_array_elements.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {
namespace {

Result<uint64_t> ViewedLength(Isolate& vm, const JSDataView* view) {
  if (const std::optional<uint64_t> length = view->Length()) return *length;
  return ThrowOutOfBounds(vm, view->buffer);
}

Result<Value> DataViewConstructor(Isolate& vm, Arguments args) {
  TRY(RequireNew(vm, args));
  if (!args[0]->Is<JSArrayBuffer>()) {
    return ThrowTypeError(vm, "First argument to DataView constructor must be an ArrayBuffer");
  }
  const Handle<JSArrayBuffer> buffer = args[0].Cast<JSArrayBuffer>();
  const uint64_t offset = TRY(ToIndex(vm, args[1]));
  TRY(RequireAttached(vm, *buffer));
  if (offset > buffer->byte_length) {
    return ThrowRangeError(vm, "Start offset ", std::to_string(offset),
                           " is outside the bounds of the buffer");
  }
  const uint64_t room = buffer->byte_length - offset;
  const uint64_t length = args[2]->IsUndefined() ? room : TRY(ToIndex(vm, args[2]));
  if (length > room) return ThrowRangeError(vm, "Invalid DataView length ", std::to_string(length));
  auto* const view = NewObject<JSDataView>(
      vm, TRY(GetPrototypeFromConstructor(vm, args.new_target(), Intrinsic::kDataViewPrototype)));
  TRY(RequireAttached(vm, *buffer));
  view->buffer = *buffer;
  view->byte_offset = offset;
  view->fixed_length =
      args[2]->IsUndefined() && buffer->is_resizable ? JSTypedArray::kTracksBuffer : length;
  if (offset + (args[2]->IsUndefined() ? 0 : length) > buffer->byte_length) {
    return ThrowRangeError(vm, "The buffer has shrunk from under the new DataView");
  }
  return view;
}

Result<Value> DataViewBuffer(Isolate& vm, Arguments args) {
  return TRY(ReceiverAs<JSDataView>(vm, args))->buffer.get();
}

Result<Value> DataViewByteLength(Isolate& vm, Arguments args) {
  return Value::Integer(TRY(ViewedLength(vm, *TRY(ReceiverAs<JSDataView>(vm, args)))));
}

Result<Value> DataViewByteOffset(Isolate& vm, Arguments args) {
  const JSDataView* const view = *TRY(ReceiverAs<JSDataView>(vm, args));
  TRY(ViewedLength(vm, view));
  return Value::Integer(view->byte_offset);
}

Result<std::byte*> ViewedBytes(Isolate& vm, const JSDataView* view, uint64_t offset, size_t size) {
  if (offset + size > TRY(ViewedLength(vm, view))) {
    return ThrowRangeError(vm, "Offset is outside the bounds of the DataView");
  }
  return view->buffer->data + view->byte_offset + offset;
}

// Converts either way between this machine's byte order and the one asked for.
template <typename T>
T InByteOrder(T element, Value little_endian) {
  const bool little =
      !little_endian.IsUndefined() && (little_endian.IsTrue() || ToBoolean(little_endian));
  static_assert(std::endian::native == std::endian::little);
  if (little) return element;
  uint64_t bits = 0;
  std::memcpy(&bits, &element, sizeof(T));
  bits = __builtin_bswap64(bits) >> 8 * (sizeof(bits) - sizeof(T));
  std::memcpy(static_cast<void*>(&element), &bits, sizeof(T));
  return element;
}

template <typename T>
Result<Value> DataViewGet(Isolate& vm, Arguments args) {
  const Handle<JSDataView> view = TRY(ReceiverAs<JSDataView>(vm, args));
  const uint64_t offset = TRY(ToIndex(vm, args[0]));
  T element;
  std::memcpy(&element, TRY(ViewedBytes(vm, *view, offset, sizeof(T))), sizeof(T));
  return ElementToValue(vm, InByteOrder(element, *args[1]));
}

template <typename T>
Result<Value> DataViewSet(Isolate& vm, Arguments args) {
  const Handle<JSDataView> view = TRY(ReceiverAs<JSDataView>(vm, args));
  const uint64_t offset = TRY(ToIndex(vm, args[0]));
  const CellType content = kIsBigIntElement<T> ? CellType::kBigInt64Array : CellType::kFloat64Array;
  const Value value = TRY(ToElementValue(vm, content, args[1]));
  const T element = InByteOrder(ElementFromValue<T>(value), *args[2]);
  std::memcpy(TRY(ViewedBytes(vm, *view, offset, sizeof(T))), &element, sizeof(T));
  return Value::Undefined();
}

template <typename T>
void InstallViewAccess(Installer& prototype, const std::string& type_name, CellType like) {
  const auto inline_form = [like](InlineBuiltin first) {
    if (like > CellType::kFloat64Array) return InlineBuiltin::kNone;
    return static_cast<InlineBuiltin>(static_cast<int>(first) + static_cast<int>(like) -
                                      static_cast<int>(CellType::kInt8Array));
  };
  prototype.Method("get" + type_name, 1, DataViewGet<T>, inline_form(InlineBuiltin::kDataViewGet));
  prototype.Method("set" + type_name, 2, DataViewSet<T>, inline_form(InlineBuiltin::kDataViewSet));
}

}  // namespace

void InstallDataView(Isolate& vm) {
  InstallConstructor(vm, "DataView", 1, DataViewConstructor, Intrinsic::kDataViewPrototype);
  Installer prototype(vm, Intrinsic::kDataViewPrototype, "DataView.prototype");
  prototype.Accessor("buffer", DataViewBuffer);
  prototype.Accessor("byteLength", DataViewByteLength);
  prototype.Accessor("byteOffset", DataViewByteOffset);
  InstallViewAccess<int8_t>(prototype, "Int8", CellType::kInt8Array);
  InstallViewAccess<uint8_t>(prototype, "Uint8", CellType::kUint8Array);
  InstallViewAccess<int16_t>(prototype, "Int16", CellType::kInt16Array);
  InstallViewAccess<uint16_t>(prototype, "Uint16", CellType::kUint16Array);
  InstallViewAccess<int32_t>(prototype, "Int32", CellType::kInt32Array);
  InstallViewAccess<uint32_t>(prototype, "Uint32", CellType::kUint32Array);
  InstallViewAccess<Float16>(prototype, "Float16", CellType::kFloat16Array);
  InstallViewAccess<float>(prototype, "Float32", CellType::kFloat32Array);
  InstallViewAccess<double>(prototype, "Float64", CellType::kFloat64Array);
  InstallViewAccess<int64_t>(prototype, "BigInt64", CellType::kBigInt64Array);
  InstallViewAccess<uint64_t>(prototype, "BigUint64", CellType::kBigUint64Array);
  prototype.ToStringTag("DataView");
}

}  // namespace tickvm::js
