// The operators that are too rare, or too slow in any case, to have an instruction.
#include "vm/heap/isolate.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/language.h"
#include "vm/runtime/operators.h"
#include "vm/runtime/properties.h"

namespace tickvm::js::runtime {
namespace {

Result<Value> DeleteKey(Isolate& vm, Arguments args, OnFailure on_failure) {
  const Root object(vm, TRY(ToObject(vm, *args[0])));
  const Root key(vm, TRY(ToPropertyKey(vm, args[1])));
  return Value::Boolean(TRY(DeleteProperty(vm, object, key, on_failure)));
}

}  // namespace

Result<Value> Power(Isolate& vm, Arguments args) {
  if (args[0]->IsNumber() && args[1]->IsNumber()) {
    return Value::Number(Exponentiate(args[0]->AsNumber(), args[1]->AsNumber()));
  }
  return ApplyOperator(vm, BinaryOperator::kExponent, args[0], args[1]);
}

Result<Value> TypeName(Isolate& vm, Arguments args) { return TypeOf(vm, *args[0]); }

Result<Value> HasKey(Isolate& vm, Arguments args) {
  if (!args[1]->IsObject()) {
    return ThrowTypeError(vm, "Cannot use 'in' operator to search for '", Describe(vm, *args[0]),
                          "' in ", Describe(vm, *args[1]));
  }
  const Root key(vm, TRY(ToPropertyKey(vm, args[0])));
  return Value::Boolean(TRY(HasProperty(vm, args[1].Cast<JSObject>(), key)));
}

Result<Value> DeleteSloppily(Isolate& vm, Arguments args) {
  return DeleteKey(vm, args, OnFailure::kReturnFalse);
}

Result<Value> DeleteStrictly(Isolate& vm, Arguments args) {
  return DeleteKey(vm, args, OnFailure::kThrow);
}

Result<Value> ConvertToObject(Isolate& vm, Arguments args) { return ToObject(vm, *args[0]); }

Result<Value> CreateError(Isolate& vm, Arguments args) {
  return NewError(vm, static_cast<ErrorType>(args[0]->AsInt32()), args[1]->As<String>()->ToUtf8());
}

}  // namespace tickvm::js::runtime
