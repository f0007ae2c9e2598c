// JavaScript's operators on any values. Generated code comes here when its inline cases miss.
#pragma once

#include <cstdint>

#include "vm/base/result.h"
#include "vm/heap/handles.h"
#include "vm/objects/binary_operator.h"
#include "vm/objects/equality.h"

namespace tickvm::js {

enum class UnaryOperator : uint8_t { kNegate, kBitNot, kIncrement, kDecrement };
enum class Relation : uint8_t {
  kLess,
  kLessOrEqual,
  kGreater,
  kGreaterOrEqual,
  kLooseEqual,
  kStrictEqual,
};

Result<Value> ApplyOperator(Isolate& vm, BinaryOperator op, Handle<> left, Handle<> right);
Result<Value> ApplyOperator(Isolate& vm, UnaryOperator op, Handle<> operand);
Result<bool> Compare(Isolate& vm, Relation relation, Handle<> left, Handle<> right);
Result<bool> InstanceOf(Isolate& vm, Handle<> value, Handle<> target);
Result<bool> OrdinaryHasInstance(Isolate& vm, Handle<> constructor, Handle<> value);

String* TypeOf(Isolate& vm, Value value);
Value ApplyToNumbers(BinaryOperator op, double left, double right);
double Exponentiate(double base, double exponent);

}  // namespace tickvm::js
