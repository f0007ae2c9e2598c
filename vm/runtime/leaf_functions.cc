#include "vm/runtime/leaf_functions.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "vm/code/frames.h"
#include "vm/heap/heap.h"
#include "vm/heap/isolate.h"
#include "vm/heap/spaces.h"
#include "vm/objects/array.h"
#include "vm/objects/deleted_elements.h"
#include "vm/runtime/conversions.h"

namespace tickvm::js::leaf {
namespace {

// The last register first.
std::span<Value> RegistersOf(std::byte* frame) {
  const auto* const function = *reinterpret_cast<JSFunction**>(frame + FrameLayout::kCallee);
  Value* const end = reinterpret_cast<Value*>(frame + FrameLayout::kFirstRegister) + 1;
  return {end - function->info->register_count, end};
}

}  // namespace

double Remainder(double dividend, double divisor) {
  // Hashes and random number generators use whole numbers, for which fmod is many times slower.
  if (dividend > 0 && dividend < 0x1p63 && divisor >= 1 && divisor < 0x1p63) {
    const auto whole_dividend = static_cast<int64_t>(dividend);
    const auto whole_divisor = static_cast<int64_t>(divisor);
    if (whole_dividend == dividend && whole_divisor == divisor) {
      return static_cast<double>(whole_dividend % whole_divisor);
    }
  }
  return std::fmod(dividend, divisor);
}

bool ToBoolean(Isolate&, Value value) { return js::ToBoolean(value); }

JSObject* ReceiverAsObject(Isolate& vm, Value receiver) {
  return receiver.IsNull() ? *vm.global() : WrapPrimitive(vm, receiver);
}

bool StringsEqual(Isolate&, String* left, String* right) { return left->Equals(right); }

int CompareStrings(Isolate&, String* left, String* right) { return left->Compare(right); }

void Flatten(Isolate&, String* rope) { rope->View(); }

String* StringOfCodeUnit(Isolate& vm, uint32_t unit) { return String::FromCodeUnit(vm, unit); }

void ReserveNextSlot(Isolate&, JSObject* object) {
  object->ReserveSlots(object->shape()->slot_count + 1);
}

bool GrowElements(Isolate& vm, JSObject* object, uint32_t index) {
  constexpr uint32_t kMaxGap = 64;
  if (index > object->elements->length + kMaxGap || index >= FixedArray::kMaxLength ||
      !vm.heap().CanGrowContainer(FixedArray::SizeFor(index)) ||
      AreThinnedByDeletions(object->elements)) {
    return false;
  }
  object->ReserveElements(index + 1);
  return true;
}

void OnRememberedSlotsFull(Isolate& vm) { vm.heap().OnRememberedSlotsFull(); }

bool SampleCell(Isolate& vm, std::byte* end) {
  Spaces& spaces = vm.heap().spaces();
  const auto bytes = static_cast<size_t>(end - vm.allocation_top);
  if (!spaces.nursery.HasRoomFor(bytes)) return false;
  spaces.sampler.OnYoungCell(vm.allocation_top, bytes);
  return true;
}

bool SampleArray(Isolate& vm, std::byte* end) {
  Spaces& spaces = vm.heap().spaces();
  const auto bytes = static_cast<size_t>(end - vm.allocation_top);
  if (!spaces.nursery.HasRoomFor(bytes)) return false;
  spaces.sampler.OnYoungCell(vm.allocation_top, sizeof(JSArray));
  spaces.sampler.OnYoungCell(vm.allocation_top + sizeof(JSArray), bytes - sizeof(JSArray));
  return true;
}

void SaveRegisters(Isolate&, std::byte* frame, FixedArray* saved) {
  const std::span<Value> registers = RegistersOf(frame);
  // Few registers change between two suspensions, and the others need no write barrier.
  Field<Value>* slot = &saved->at(0);
#pragma GCC unroll 4
  for (auto value = registers.rbegin(); value != registers.rend(); ++value, ++slot) {
    if (**slot != *value) [[unlikely]] {
      *slot = *value;
    }
  }
}

void RestoreRegisters(Isolate&, std::byte* frame, FixedArray* saved) {
  const std::span<Value> registers = RegistersOf(frame);
  const Value* slot = saved->values().data();
#pragma GCC unroll 4
  for (auto value = registers.rbegin(); value != registers.rend(); ++value) *value = *slot++;
}

}  // namespace tickvm::js::leaf
