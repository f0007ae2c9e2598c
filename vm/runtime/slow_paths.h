// What a bytecode does when its machine code gives up. Each takes the operands that the bytecode
// reads, in order, with a cache as its PinnedOffset.
#pragma once

#include <cstdint>

#include "vm/code/function.h"
#include "vm/runtime/operators.h"

namespace tickvm::js::slow {

// `[]` is usually about to grow.
inline constexpr int32_t kEmptyArrayCapacity = 4;

template <BinaryOperator op>
Result<Value> Binary(Isolate& vm, Arguments args) {
  return ApplyOperator(vm, op, args[0], args[1]);
}
template <UnaryOperator op>
Result<Value> Unary(Isolate& vm, Arguments args) {
  return ApplyOperator(vm, op, args[0]);
}
template <Relation relation>
Result<Value> Compare(Isolate& vm, Arguments args) {
  return Value::Boolean(TRY(js::Compare(vm, relation, args[0], args[1])));
}

Result<Value> ToNumber(Isolate& vm, Arguments args);
Result<Value> ToNumeric(Isolate& vm, Arguments args);
Result<Value> ToKey(Isolate& vm, Arguments args);

Result<Value> NewContext(Isolate& vm, Arguments args);
Result<Value> NewClosure(Isolate& vm, Arguments args);
Result<Value> NewObject(Isolate& vm, Arguments args);
Result<Value> NewEmptyObject(Isolate& vm, Arguments args);
Result<Value> NewArray(Isolate& vm, Arguments args);
Result<Value> NewThis(Isolate& vm, Arguments args);

Result<Value> LoadGlobal(Isolate& vm, Arguments args);
Result<Value> StoreGlobal(Isolate& vm, Arguments args);
Result<Value> GetNamed(Isolate& vm, Arguments args);
Result<Value> GetSuper(Isolate& vm, Arguments args);
Result<Value> SetNamed(Isolate& vm, Arguments args);
Result<Value> GetPrivate(Isolate& vm, Arguments args);
Result<Value> SetPrivate(Isolate& vm, Arguments args);
Result<Value> GetKeyed(Isolate& vm, Arguments args);
Result<Value> GetIfPresent(Isolate& vm, Arguments args);
Result<Value> SetKeyed(Isolate& vm, Arguments args);
Result<Value> InstanceOf(Isolate& vm, Arguments args);
Result<Value> IteratorStep(Isolate& vm, Arguments args);

Result<Value> Throw(Isolate& vm, Arguments args);
Result<Value> ThrowUninitialized(Isolate& vm, Arguments args);
Result<Value> ThrowStackOverflow(Isolate& vm, Arguments args);

// Stands in for the callee when that is a proxy, or cannot be called at all.
Result<Value> CallNonFunction(Isolate& vm, Arguments args);

}  // namespace tickvm::js::slow
