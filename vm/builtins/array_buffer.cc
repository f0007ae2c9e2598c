#include "vm/builtins/array_buffer.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "vm/builtins/array_like.h"
#include "vm/builtins/receiver.h"
#include "vm/heap/heap.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {
namespace {

struct BufferMemory : Native<BufferMemory> {
  BufferMemory(Isolate& vm, void* allocation, size_t byte_count)
      : bytes(allocation), size(static_cast<ptrdiff_t>(byte_count)) {
    AdjustExternalMemory(vm, size);
  }
  ~BufferMemory() {
    std::free(bytes);
    AdjustExternalMemory(isolate(), -size);
  }
  void Trace(Tracer&) {}

  void* const bytes;
  const ptrdiff_t size;
};

struct BufferPolicy : Extension {
  explicit BufferPolicy(Isolate&) {}

  bool detachable = false;
};

Result<Value> ArrayBufferConstructor(Isolate& vm, Arguments args) {
  TRY(RequireNew(vm, args));
  const uint64_t byte_length = TRY(ToIndex(vm, args[0]));
  return JSArrayBuffer::New(
      vm, byte_length,
      TRY(GetPrototypeFromConstructor(vm, args.new_target(), Intrinsic::kArrayBufferPrototype)));
}

Result<Value> ArrayBufferIsView(Isolate&, Arguments args) {
  return Value::Boolean(args[0]->Is<JSTypedArray>() || args[0]->HasType(CellType::kDataView));
}

Result<Value> ArrayBufferByteLength(Isolate& vm, Arguments args) {
  return Value::Integer(TRY(ReceiverAs<JSArrayBuffer>(vm, args))->byte_length);
}

Result<JSArrayBuffer*> NewBufferOfSpecies(Isolate& vm, Handle<JSArrayBuffer> original,
                                          uint64_t byte_length) {
  if (HasDefaultSpecies(vm, *original, Intrinsic::kArrayBufferConstructor)) {
    return JSArrayBuffer::New(vm, byte_length);
  }
  const Root species(vm, TRY(SpeciesConstructor(vm, original, Intrinsic::kArrayBufferConstructor)));
  auto* const buffer =
      TRY(Construct(vm, species, {Value::Integer(byte_length)})).TryAs<JSArrayBuffer>();
  if (buffer == nullptr || buffer == *original || buffer->byte_length < byte_length) {
    return ThrowTypeError(vm, "The species constructor made no new ArrayBuffer of enough length");
  }
  TRY(RequireAttached(vm, buffer));
  return buffer;
}

Result<Value> ArrayBufferSlice(Isolate& vm, Arguments args) {
  const Handle<JSArrayBuffer> self = TRY(ReceiverAs<JSArrayBuffer>(vm, args));
  TRY(RequireAttached(vm, *self));
  const IndexRange range = TRY(ToIndexRange(vm, args, self->byte_length));
  JSArrayBuffer* const result = TRY(NewBufferOfSpecies(vm, self, range.size()));
  TRY(RequireAttached(vm, *self));
  std::memcpy(result->data, self->data + range.begin, range.size());
  return result;
}

}  // namespace

Result<JSArrayBuffer*> JSArrayBuffer::New(Isolate& vm, uint64_t byte_length, JSObject* prototype) {
  void* const bytes = byte_length <= kMaxByteLength && vm.heap().CanAllocate(byte_length)
                          ? std::calloc(std::max<size_t>(byte_length, 1), 1)
                          : nullptr;
  if (bytes == nullptr) return ThrowRangeError(vm, "Array buffer allocation failed");
  auto* const buffer = NewObject<JSArrayBuffer>(
      vm, prototype != nullptr ? prototype : *vm.intrinsic(Intrinsic::kArrayBufferPrototype));
  buffer->data = static_cast<std::byte*>(bytes);
  buffer->byte_length = byte_length;
  buffer->owner = NewNative<BufferMemory>(vm, vm, bytes, byte_length);
  if (vm.extension<BufferPolicy>().detachable) buffer->views = JSArray::New(vm);
  return buffer;
}

void JSArrayBuffer::AddView(JSTypedArray* view) {
  if (views) views->Append(view);
}

void JSArrayBuffer::Detach() {
  VM_CHECK(views);
  for (const Value view : DenseValues(views)) view.As<JSTypedArray>()->length = 0;
  data = nullptr;
  byte_length = 0;
}

void AllowDetachingBuffers(Isolate& vm) { vm.extension<BufferPolicy>().detachable = true; }

Result<void> RequireAttached(Isolate& vm, const JSArrayBuffer* buffer) {
  if (buffer->detached()) return ThrowTypeError(vm, "The ArrayBuffer is detached");
  return {};
}

void InstallArrayBuffer(Isolate& vm) {
  Installer constructor = InstallConstructor(vm, "ArrayBuffer", 1, ArrayBufferConstructor,
                                             Intrinsic::kArrayBufferPrototype);
  vm.SetIntrinsic(Intrinsic::kArrayBufferConstructor, constructor.target());
  constructor.Method("isView", 1, ArrayBufferIsView);
  constructor.Species();

  Installer prototype(vm, Intrinsic::kArrayBufferPrototype, "ArrayBuffer.prototype");
  prototype.Accessor("byteLength", ArrayBufferByteLength);
  prototype.Method("slice", 2, ArrayBufferSlice);
  prototype.ToStringTag("ArrayBuffer");
}

}  // namespace tickvm::js
