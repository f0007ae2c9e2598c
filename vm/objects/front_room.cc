#include "vm/objects/front_room.h"

#include <algorithm>

#include "vm/heap/heap.h"
#include "vm/heap/isolate.h"

namespace tickvm::js {
namespace {

// Differs after any collection that could have moved the cell, and is never zero.
ShapeId PlacementOf(const FixedArray* elements) {
  if (IsYoung(elements)) return ShapeId{1};
  return static_cast<ShapeId>(2 * (elements->isolate().heap().full_collections() + 1));
}

Value* WordsOf(FixedArray* elements) { return reinterpret_cast<Value*>(elements); }

// The last word of the room holds its size, and the header says whether that is still so.
uint32_t RoomBefore(FixedArray* elements) {
  return elements->shape_id == PlacementOf(elements) ? WordsOf(elements)[-1].AsInt32() : 0;
}

void SetElementsWithRoom(JSArray* array, FixedArray* elements, uint32_t room) {
  if (room != 0) {
    WordsOf(elements)[-1] = Value::Integer(room);
    elements->shape_id = PlacementOf(elements);
  }
  array->elements = elements;
}

// Copies the elements, with room in proportion to their number.
bool TryMakeRoomBefore(JSArray* array, uint32_t count) {
  Isolate& vm = array->isolate();
  const uint64_t room = count + array->length / 2;
  const uint64_t capacity = room + std::min(array->elements->length, 2 * array->length);
  if (capacity > FixedArray::kMaxLength ||
      !vm.heap().CanGrowContainer(FixedArray::SizeFor(capacity))) {
    return false;
  }
  FixedArray* const fresh = FixedArray::New(vm, capacity);
  fresh->CopyIn(room, array->elements->values().first(array->length));
  SetElementsWithRoom(array, fresh->DropFront(room), room);
  return true;
}

}  // namespace

void DropFrontElements(JSArray* array, uint32_t count) {
  const uint32_t room = RoomBefore(array->elements) + count;
  SetElementsWithRoom(array, array->elements->DropFront(count), room);
}

bool TryAddFrontElements(JSArray* array, uint32_t count) {
  if (RoomBefore(array->elements) < count && !TryMakeRoomBefore(array, count)) return false;
  const uint32_t room = RoomBefore(array->elements) - count;
  FixedArray* const elements = array->elements->TakeFront(count);
  std::fill_n(elements->at(0).slot(), count, Value::Hole());
  SetElementsWithRoom(array, elements, room);
  return true;
}

}  // namespace tickvm::js
