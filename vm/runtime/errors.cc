#include "vm/runtime/errors.h"

#include "vm/code/function.h"
#include "vm/objects/bigint.h"
#include "vm/objects/names.h"
#include "vm/objects/symbol.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/error_stack.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {
namespace {

// Keeps a message readable, and far below the longest string.
std::string Abridged(String* text) {
  constexpr uint32_t kMaxDescribedLength = 200;
  if (text->length <= kMaxDescribedLength) return text->ToUtf8();
  return text->Substring(0, kMaxDescribedLength)->ToUtf8() + "...";
}

std::string DescribeObject(Isolate& vm, JSObject* object) {
  if (IsCallable(object)) {
    const auto* const function = Value(object).TryAs<JSFunction>();
    const bool named = function != nullptr && function->info->name->length != 0;
    return named ? "function " + Abridged(function->info->name) : "function";
  }
  const auto* const constructor =
      PeekProperty(vm, object, Name<"constructor">(vm)).TryAs<JSFunction>();
  if (constructor == nullptr || constructor->info->name->length == 0) return "#<Object>";
  return "#<" + Abridged(constructor->info->name) + ">";
}

}  // namespace

std::string Describe(Isolate& vm, Value value) {
  if (value.IsString()) return Abridged(value.As<String>());
  if (value.IsNumber()) return NumberToString(vm, value)->ToUtf8();
  if (value.IsBoolean()) return value.IsTrue() ? "true" : "false";
  if (value.IsObject()) return DescribeObject(vm, value.As<JSObject>());
  if (const BigInt* const integer = value.TryAs<BigInt>()) {
    constexpr uint32_t kMostDigitsShown = 64;
    return integer->digit_count > kMostDigitsShown ? "a long BigInt"
                                                   : Abridged(integer->ToString());
  }
  if (value.IsSymbol()) {
    const Symbol* const symbol = value.As<Symbol>();
    const std::string description = symbol->description ? Abridged(symbol->description) : "";
    return IsPrivate(symbol->key()) ? description : "Symbol(" + description + ")";
  }
  return value.IsNull() ? "null" : "undefined";
}

std::string Describe(Isolate& vm, PropertyKey key) { return Describe(vm, KeyToValue(vm, key)); }

JSObject* NewError(Isolate& vm, ErrorType type, std::string_view message) {
  JSError* const error = JSError::New(vm, *vm.intrinsic(PrototypeOfError(type)));
  error->frames = CaptureStack(vm, Value::Undefined());
  error->Put(Name<"message">(vm), String::FromUtf8(vm, message), kMethodAttributes);
  return error;
}

Thrown ThrowError(Isolate& vm, ErrorType type, std::initializer_list<std::string_view> parts) {
  std::string message;
  for (const std::string_view part : parts) message += part;
  return vm.Throw(NewError(vm, type, message));
}

Thrown ThrowStackOverflow(Isolate& vm) {
  return ThrowRangeError(vm, "Maximum call stack size exceeded");
}

}  // namespace tickvm::js
