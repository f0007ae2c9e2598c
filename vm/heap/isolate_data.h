// The part of an Isolate that generated code and inline functions reach at fixed offsets.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "tickvm/profiled_vm.h"
#include "vm/base/intrinsics.h"
#include "vm/base/property_key.h"
#include "vm/base/value.h"

namespace tickvm::js {

class RootedVector;
struct FixedArray;
struct SharedCacheEntry;
struct String;

struct RootLink {
  Value word;
  RootLink* previous;
};

// Work that waits for a safepoint: a function's entry, a loop's header, the return from a runtime
// call, or CheckInterrupts().
enum Interrupt : uint32_t {
  kCollectNursery = 1 << 0,
  kCollectAll = 1 << 1,
  kTerminate = 1 << 2,
  kRefreshSampler = 1 << 3,  // An allocation profile has started or stopped.
};

struct IsolateData {
  // What a zero PinnedOffset refers to, so that an empty cache needs no test of its own.
  const Value always_hole = Value::Hole();
  std::byte* allocation_top = nullptr;
  std::byte* allocation_limit = nullptr;
  // Generated code compares the stack pointer with this. It is `real_stack_limit`, or the highest
  // address while an interrupt is pending.
  std::atomic<uintptr_t> stack_limit = 0;
  uintptr_t real_stack_limit = 0;
  std::atomic<uint32_t> interrupts = 0;
  // Set for good once any prototype has an index key or is exotic (an empty String wrapper aside).
  // Until then a hole reads as undefined, and filling one runs no setter.
  bool prototypes_have_elements = false;

  const uint64_t not_cell_mask = Value::kNotCellMask;
  // Unboxing any value but a double gives these bits or more.
  const uint64_t end_of_doubles = Value::kNumberTag * 2;

  // The addresses of slots outside the nursery that may refer into it. At the limit, the writer
  // calls Heap::OnRememberedSlotsFull().
  Value** remembered_top = nullptr;
  Value** remembered_limit = nullptr;

  RootLink* roots = nullptr;
  RootedVector* rooted_vectors = nullptr;
  Value pending_exception = Value::Hole();

  // Pinned, and alive as long as the Isolate.
  FixedArray* empty_fixed_array = nullptr;
  String* empty_string = nullptr;
  std::array<String*, 256> latin1_strings{};
  ShapeId string_shape{};
  ShapeId symbol_shape{};
  ShapeId bigint_shape{};
  Shape* plain_object_shape = nullptr;
  Shape* array_shape = nullptr;

  ExecutionState execution_state;
  // A table for each AccessMode.
  std::array<SharedCacheEntry*, 6> shared_caches{};

  std::array<Value, kIntrinsicCount> intrinsics{};
  // Calling through these keeps JIT code free of addresses, so that moving it is a plain copy.
  std::array<const std::byte*, 16> stubs{};
  std::array<const std::byte*, 96> routines{};
  // By opcode: the interpreter's handlers, and the subroutines that JIT code calls.
  std::array<const std::byte*, 128> handlers{};
  std::array<const std::byte*, 128> subroutines{};
  // What the value registers and the double registers held when a frame last left JIT code.
  std::array<uint64_t, 16> words_at_exit{};
  std::array<double, 16> doubles_at_exit{};
};

}  // namespace tickvm::js
