// The frame of a generator or async function while it is suspended.
//
// To suspend, bytecode notes why and where in its CoroutineRegisters, saves all its registers in a
// FixedArray, and returns. To resume, C++ writes to those entries and calls the function again with
// the array as `new.target`; the function's first instructions then restore the registers and jump.
// The array holds no code address, so the code may move or change tier in between.
#pragma once

#include <cstddef>
#include <cstdint>

#include "vm/code/function.h"
#include "vm/runtime/call.h"

namespace tickvm::js {

// These follow the parameters.
enum class CoroutineRegister : uint32_t {
  kFrame,  // The FixedArray.
  kOwner,  // The generator, or an async function's promise.
  kResumePoint,
  kSignal,
  kSent,
};
inline constexpr uint32_t kCoroutineRegisterCount = 5;

enum class CoroutineSignal : int32_t {
  // How it is resumed.
  kNext,
  kThrow,
  kReturn,
  // Why it is suspended.
  kStart,
  kAwait,
  kYield,
  kYieldResult,  // What it gives is an inner iterator's result object.
};

// The registers, then the function. Where other cells have their shape, it has its parameter count.
struct CoroutineFrame : FixedArray {
  static CoroutineFrame* New(Isolate& vm, JSFunction* function) {
    FixedArray* const frame = FixedArray::New(vm, function->info->register_count + 1);
    frame->at(frame->length - 1) = function;
    frame->shape_id = static_cast<ShapeId>(function->info->parameter_count);
    return static_cast<CoroutineFrame*>(frame);
  }
  // Gives what the function yields or returns.
  static Result<Value> Resume(Isolate& vm, CoroutineFrame* frame, CoroutineSignal signal,
                              Value sent) {
    (*frame)[CoroutineRegister::kSignal] = Value::Int32(static_cast<int32_t>(signal));
    (*frame)[CoroutineRegister::kSent] = sent;
    return Enter(vm, frame->function(), frame);
  }

  JSFunction* function() const { return get(length - 1).As<JSFunction>(); }
  Field<Value>& operator[](CoroutineRegister which) {
    return at(static_cast<uint32_t>(shape_id) + static_cast<uint32_t>(which));
  }
  uint32_t resume_point() { return (*this)[CoroutineRegister::kResumePoint]->AsInt32(); }
  CoroutineSignal signal() {
    return static_cast<CoroutineSignal>((*this)[CoroutineRegister::kSignal]->AsInt32());
  }
  // After Resume(): it returned without suspending, so the signal is still the one it was sent.
  bool HasFinished() { return signal() <= CoroutineSignal::kReturn; }
};

// An address in the instruction that suspends the function at this resume point.
const std::byte* CodeOfResumePoint(const SharedFunction& function, uint32_t resume_point);

// The place of the `await` or `yield` that has this resume point.
uint32_t SourceOffsetOfResumePoint(const SharedFunction& function, uint32_t resume_point);

}  // namespace tickvm::js
