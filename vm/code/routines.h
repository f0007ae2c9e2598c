// The C++ functions that generated code calls. It finds them in a table of the Isolate, because
// the interpreter is generated before they have addresses, and JIT code must hold none.
#pragma once

#include <cstdint>

#include "vm/code/opcodes.h"

namespace tickvm::js {

// clang-format off
#define VM_OPERATOR_ROUTINE(V, name) V(name, slow::Binary<BinaryOperator::k##name>)
#define VM_RELATION_ROUTINE(V, name) V(name, slow::Compare<Relation::k##name>)

#define VM_ROUTINES(V) \
  /* What bytecodes do when their machine code gives up: vm/runtime/slow_paths.h */ \
  VM_BINARY_OPERATORS(V, VM_OPERATOR_ROUTINE) \
  VM_RELATIONS(V, VM_RELATION_ROUTINE) \
  V(Increment, slow::Unary<UnaryOperator::kIncrement>) \
  V(Decrement, slow::Unary<UnaryOperator::kDecrement>) \
  V(Negate, slow::Unary<UnaryOperator::kNegate>) \
  V(BitNot, slow::Unary<UnaryOperator::kBitNot>) \
  V(ToNumber, slow::ToNumber) \
  V(ToNumeric, slow::ToNumeric) \
  V(ToKey, slow::ToKey) \
  V(NewContext, slow::NewContext) \
  V(NewClosure, slow::NewClosure) \
  V(NewObject, slow::NewObject) \
  V(NewEmptyObject, slow::NewEmptyObject) \
  V(NewArray, slow::NewArray) \
  V(NewThis, slow::NewThis) \
  V(LoadGlobal, slow::LoadGlobal) \
  V(StoreGlobal, slow::StoreGlobal) \
  V(GetNamed, slow::GetNamed) \
  V(GetSuper, slow::GetSuper) \
  V(SetNamed, slow::SetNamed) \
  V(GetPrivate, slow::GetPrivate) \
  V(SetPrivate, slow::SetPrivate) \
  V(GetKeyed, slow::GetKeyed) \
  V(GetIfPresent, slow::GetIfPresent) \
  V(SetKeyed, slow::SetKeyed) \
  V(InstanceOf, slow::InstanceOf) \
  V(IteratorStep, slow::IteratorStep) \
  V(Throw, slow::Throw) \
  V(ThrowUninitialized, slow::ThrowUninitialized) \
  V(ThrowStackOverflow, slow::ThrowStackOverflow) \
  V(CallNonFunction, slow::CallNonFunction) \
  /* What they call with their registers still live: vm/runtime/leaf_functions.h */ \
  V(DoubleRemainder, leaf::Remainder) \
  V(ToBoolean, leaf::ToBoolean) \
  V(ReceiverAsObject, leaf::ReceiverAsObject) \
  V(StringsEqual, leaf::StringsEqual) \
  V(CompareStrings, leaf::CompareStrings) \
  V(Flatten, leaf::Flatten) \
  V(StringOfCodeUnit, leaf::StringOfCodeUnit) \
  V(ReserveNextSlot, leaf::ReserveNextSlot) \
  V(GrowElements, leaf::GrowElements) \
  V(OnRememberedSlotsFull, leaf::OnRememberedSlotsFull) \
  V(SampleCell, leaf::SampleCell) \
  V(SampleArray, leaf::SampleArray) \
  V(SaveRegisters, leaf::SaveRegisters) \
  V(RestoreRegisters, leaf::RestoreRegisters) \
  /* What stubs call */ \
  V(PrepareCall, PrepareCall) \
  V(AttendToLoop, AttendToLoop) \
  V(LeaveJitCode, LeaveJitCode) \
  V(HandleInterrupts, HandleInterrupts) \
  V(FindCatchingFrame, FindCatchingFrame) \
  /* Never called: an F operand is a distance from it */ \
  V(RuntimeFunctionOrigin, RuntimeFunctionOrigin)

enum class Routine : uint8_t {
#define VM_ROUTINE(name, function) k##name,
  VM_ROUTINES(VM_ROUTINE)
#undef VM_ROUTINE
  kCount
};
// clang-format on

}  // namespace tickvm::js
