#include "vm/builtins/array_buffer.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "vm/builtins/array_like.h"
#include "vm/builtins/receiver.h"
#include "vm/builtins/typed_array.h"
#include "vm/heap/cell_size.h"
#include "vm/heap/heap.h"
#include "vm/heap/spaces.h"
#include "vm/objects/names.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {
namespace {

struct BufferMemory : Native<BufferMemory> {
  explicit BufferMemory(void* allocation) : bytes(allocation) {}
  ~BufferMemory() { Free(); }
  void Trace(Tracer&) {}
  size_t OwnedBytes() const { return size; }

  // How much of the allocation is in use, which is what counts towards the heap's limit.
  void SetSize(size_t byte_count) {
    ResizeExternalMemory(isolate(), this, "(buffer data)", std::exchange(size, byte_count),
                         byte_count);
  }
  void Free() {
    if (!shared) std::free(bytes);
    bytes = nullptr;
    shared.reset();
    SetSize(0);
  }

  void* bytes;
  // Set if the host uses the bytes too. It then stands for whoever frees them.
  std::optional<std::shared_ptr<void>> shared;
  size_t size = 0;
};

struct BufferPolicy : Extension {
  explicit BufferPolicy(Isolate&) {}

  bool detachable = false;
};

Thrown ThrowBufferAllocationFailed(Isolate& vm) {
  return ThrowRangeError(vm, "Array buffer allocation failed");
}

BufferMemory* MemoryOf(const JSArrayBuffer* buffer) {
  return static_cast<BufferMemory*>(buffer->owner.get());
}

void FreeMemoryOfDeadBuffer(Cell* buffer) {
  if (BufferMemory* const memory = MemoryOf(static_cast<JSArrayBuffer*>(buffer))) memory->Free();
}

JSArrayBuffer* NewBufferOver(Isolate& vm, BufferMemory* memory, uint64_t byte_length,
                             uint64_t capacity, JSObject* prototype) {
  auto* const buffer = NewObject<JSArrayBuffer>(
      vm, prototype != nullptr ? prototype : *vm.intrinsic(Intrinsic::kArrayBufferPrototype));
  buffer->data = static_cast<std::byte*>(memory->bytes);
  buffer->byte_length = byte_length;
  buffer->max_byte_length = capacity;
  buffer->owner = memory;
  vm.heap().AddYoungOwner(buffer, byte_length - std::min<uint64_t>(byte_length, memory->size),
                          FreeMemoryOfDeadBuffer);
  memory->SetSize(byte_length);
  return buffer;
}

Result<JSArrayBuffer*> AllocateBuffer(Isolate& vm, uint64_t byte_length, uint64_t capacity,
                                      JSObject* prototype) {
  void* const bytes =
      capacity <= JSArrayBuffer::kMaxByteLength && vm.heap().CanAllocate(byte_length)
          ? std::calloc(std::max<size_t>(capacity, 1), 1)
          : nullptr;
  if (bytes == nullptr) return ThrowBufferAllocationFailed(vm);
  return NewBufferOver(vm, NewNative<BufferMemory>(vm, bytes), byte_length, capacity, prototype);
}

void SetBufferLength(JSArrayBuffer* buffer, uint64_t byte_length) {
  buffer->byte_length = byte_length;
  if (buffer->views) buffer->views->ForEach<JSTypedArray>(FitViewToBuffer);
}

// Leaves the memory to whoever has taken it.
void DisownMemory(JSArrayBuffer* buffer) {
  buffer->data = nullptr;
  buffer->owner = nullptr;
  buffer->max_byte_length = 0;
  SetBufferLength(buffer, 0);
  buffer->views = nullptr;
}

Result<void> RequireWithinMaximum(Isolate& vm, uint64_t byte_length, uint64_t max_byte_length) {
  if (byte_length <= max_byte_length) return {};
  return ThrowRangeError(vm, "Invalid array buffer length: it exceeds maxByteLength");
}

Result<Value> ArrayBufferConstructor(Isolate& vm, Arguments args) {
  TRY(RequireNew(vm, args));
  const uint64_t byte_length = TRY(ToIndex(vm, args[0]));
  const Root maximum(
      vm, args[1]->IsObject() ? TRY(Get(vm, args[1], Name<"maxByteLength">(vm))) : Value());
  const uint64_t capacity = maximum->IsUndefined() ? byte_length : TRY(ToIndex(vm, maximum));
  TRY(RequireWithinMaximum(vm, byte_length, capacity));
  JSObject* const prototype =
      TRY(GetPrototypeFromConstructor(vm, args.new_target(), Intrinsic::kArrayBufferPrototype));
  return maximum->IsUndefined() ? JSArrayBuffer::New(vm, byte_length, prototype)
                                : JSArrayBuffer::NewResizable(vm, byte_length, capacity, prototype);
}

Result<Value> ArrayBufferResize(Isolate& vm, Arguments args) {
  const Handle<JSArrayBuffer> self = TRY(ReceiverAs<JSArrayBuffer>(vm, args));
  if (!self->is_resizable) return ThrowIncompatibleReceiver(vm, args);
  const uint64_t length = TRY(ToIndex(vm, args[0]));
  TRY(RequireAttached(vm, *self));
  TRY(RequireWithinMaximum(vm, length, self->max_byte_length));
  if (!vm.heap().CanAllocate(length)) return ThrowBufferAllocationFailed(vm);
  // The bytes past the end are kept zero, so that growing touches no page.
  if (length < self->byte_length) std::memset(self->data + length, 0, self->byte_length - length);
  MemoryOf(*self)->SetSize(length);
  SetBufferLength(*self, length);
  return Value::Undefined();
}

template <bool keeps_resizability>
Result<Value> ArrayBufferTransfer(Isolate& vm, Arguments args) {
  const Handle<JSArrayBuffer> self = TRY(ReceiverAs<JSArrayBuffer>(vm, args));
  const uint64_t length = args[0]->IsUndefined() ? self->byte_length : TRY(ToIndex(vm, args[0]));
  TRY(RequireAttached(vm, *self));
  const bool is_resizable = keeps_resizability && self->is_resizable;
  const uint64_t capacity = is_resizable ? self->max_byte_length : length;
  TRY(RequireWithinMaximum(vm, length, capacity));
  AllowDetachingBuffers(vm);

  JSArrayBuffer* result = nullptr;
  // Shared memory stays with the buffer that the host knows, so that the host can take it back.
  if (length == self->byte_length && capacity == self->max_byte_length &&
      !MemoryOf(*self)->shared) {
    result = NewBufferOver(vm, MemoryOf(*self), length, capacity, nullptr);
    DisownMemory(*self);
  } else {
    result = TRY(AllocateBuffer(vm, length, capacity, nullptr));
    std::memcpy(result->data, self->data, std::min(length, self->byte_length));
    self->Detach();
  }
  result->is_resizable = is_resizable;
  return result;
}

Result<Value> ArrayBufferMaxByteLength(Isolate& vm, Arguments args) {
  return Value::Integer(TRY(ReceiverAs<JSArrayBuffer>(vm, args))->max_byte_length);
}

Result<Value> ArrayBufferResizable(Isolate& vm, Arguments args) {
  return Value::Boolean(TRY(ReceiverAs<JSArrayBuffer>(vm, args))->is_resizable);
}

Result<Value> ArrayBufferDetached(Isolate& vm, Arguments args) {
  return Value::Boolean(TRY(ReceiverAs<JSArrayBuffer>(vm, args))->detached());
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
  const IndexRange kept = range.Below(self->byte_length);
  std::memcpy(result->data, self->data + kept.begin, kept.size());
  return result;
}

}  // namespace

Result<JSArrayBuffer*> JSArrayBuffer::New(Isolate& vm, uint64_t byte_length, JSObject* prototype) {
  return AllocateBuffer(vm, byte_length, byte_length, prototype);
}

Result<JSArrayBuffer*> JSArrayBuffer::NewResizable(Isolate& vm, uint64_t byte_length,
                                                   uint64_t max_byte_length, JSObject* prototype) {
  JSArrayBuffer* const buffer = TRY(AllocateBuffer(vm, byte_length, max_byte_length, prototype));
  buffer->is_resizable = true;
  return buffer;
}

Result<JSArrayBuffer*> JSArrayBuffer::NewOver(Isolate& vm, std::span<std::byte> bytes,
                                              std::shared_ptr<void> owner) {
  if (bytes.size() > kMaxByteLength) return ThrowRangeError(vm, "Invalid array buffer length");
  if (bytes.empty()) return New(vm, 0);
  auto* const memory = NewNative<BufferMemory>(vm, bytes.data());
  // The size is not the script's doing. Enough of it counts that dead buffers bring on a
  // collection.
  const size_t counted = owner ? std::min(bytes.size(), vm.heap().max_bytes() / 64) : 0;
  memory->shared = std::move(owner);
  JSArrayBuffer* const buffer = NewBufferOver(vm, memory, 0, bytes.size(), nullptr);
  buffer->byte_length = bytes.size();
  memory->SetSize(counted);
  return buffer;
}

std::shared_ptr<void> JSArrayBuffer::ShareMemory() {
  if (detached()) return nullptr;
  BufferMemory* const memory = MemoryOf(this);
  if (!memory->shared) memory->shared.emplace(memory->bytes, std::free);
  return *memory->shared;
}

void JSArrayBuffer::AddView(JSTypedArray* view) {
  if (!is_resizable && !isolate().extension<BufferPolicy>().detachable) return;
  if (!views) views = WeakList::New(isolate());
  views->Add(view);
}

void JSArrayBuffer::Detach() {
  VM_CHECK(isolate().extension<BufferPolicy>().detachable);
  if (detached()) return;
  MemoryOf(this)->Free();
  DisownMemory(this);
}

void AllowDetachingBuffers(Isolate& vm) {
  if (std::exchange(vm.extension<BufferPolicy>().detachable, true)) return;
  // Just after a full collection, all that can move is one run of live cells.
  vm.heap().CollectAll();
  const MemoryRange cells = vm.heap().spaces().old.used();
  for (std::byte* next = cells.start; next < cells.end();) {
    auto* const cell = reinterpret_cast<Cell*>(next);
    next += SizeOfCell(*cell);
    auto* const view = Value(cell).TryAs<JSTypedArray>();
    if (view != nullptr && !BufferOf(view)->is_resizable) BufferOf(view)->AddView(view);
  }
}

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
  prototype.Accessor("maxByteLength", ArrayBufferMaxByteLength);
  prototype.Accessor("resizable", ArrayBufferResizable);
  prototype.Accessor("detached", ArrayBufferDetached);
  prototype.Method("slice", 2, ArrayBufferSlice);
  prototype.Method("resize", 1, ArrayBufferResize);
  prototype.Method("transfer", 0, ArrayBufferTransfer<true>);
  prototype.Method("transferToFixedLength", 0, ArrayBufferTransfer<false>);
  prototype.ToStringTag("ArrayBuffer");
}

}  // namespace tickvm::js
