#include "vm/heap/fixed_array.h"

#include <cstring>

#include "vm/heap/allocation.h"
#include "vm/heap/cell_size.h"
#include "vm/heap/isolate.h"
#include "vm/heap/spaces.h"
#include "vm/heap/words.h"

namespace tickvm::js {
namespace {

FixedArray* FormatFixedArray(void* memory, uint32_t length) {
  auto* const array = static_cast<FixedArray*>(memory);
  static_cast<Cell&>(*array) =
      MakeHeader(ShapeId{}, CellType::kFixedArray, 0, FixedArray::SizeFor(length));
  array->length = length;
  return array;
}

Value* RawValues(FixedArray* array) { return reinterpret_cast<Value*>(array + 1); }

void FillWithHoles(FixedArray* array, size_t from) {
  js::FillWithHoles(RawValues(array) + from, array->length - from);
}

}  // namespace

FixedArray* FixedArray::New(Isolate& vm, uint32_t length) {
  FixedArray* const array = FormatFixedArray(Allocate(vm, SizeFor(length)), length);
  FillWithHoles(array, 0);
  return array;
}

FixedArray* FixedArray::NewPinned(Isolate& vm, uint32_t length) {
  FixedArray* const array = FormatFixedArray(AllocatePinnedCell(vm, SizeFor(length)), length);
  FillWithHoles(array, 0);
  return array;
}

FixedArray* FixedArray::New(Isolate& vm, std::span<const Value> values, uint32_t length) {
  FixedArray* const array = FormatFixedArray(Allocate(vm, SizeFor(length)), length);
  if (IsYoung(array)) {
    CopyWords(RawValues(array), values.data(), values.size());
  } else {
    array->CopyIn(0, values);
  }
  if (values.size() < length) FillWithHoles(array, values.size());
  return array;
}

void FixedArray::CopyIn(size_t to, std::span<const Value> source) {
  VM_DCHECK(to + source.size() <= length);
  if (source.empty()) return;
  Value* const target = RawValues(this) + to;
  std::memmove(target, source.data(), source.size_bytes());
  if (IsYoung(this)) return;
  for (Value& value : std::span(target, source.size())) {
    if (value.IsCell() && IsYoung(value.AsCell())) RememberSlot(&value);
  }
}

// No space is ever walked cell by cell, so the words left behind need no filler. A remembered
// slot under the new header is harmless, as neither of its words looks like a reference.
FixedArray* FixedArray::DropFront(uint32_t count) {
  VM_DCHECK(count <= length);
  if (count == 0) return this;
  return MoveHeader(reinterpret_cast<Value*>(this) + count, length - count);
}

FixedArray* FixedArray::TakeFront(uint32_t count) {
  return MoveHeader(reinterpret_cast<Value*>(this) - count, length + count);
}

FixedArray* FixedArray::MoveHeader(Value* to, uint32_t new_length) {
  AllocationSampler& sampler = isolate().heap().spaces().sampler;
  if (sampler.is_on()) [[unlikely]] {
    sampler.OnHeaderMoved(this, reinterpret_cast<Cell*>(to));
  }
  return FormatFixedArray(to, new_length);
}

}  // namespace tickvm::js
