// 64-bit integers and BigInts, which cross between the host and a script exactly or not at all.
#include <cmath>
#include <cstdint>
#include <optional>
#include <string_view>

#include "tickvm/vm.h"
#include "vm/api/engine.h"
#include "vm/objects/bigint.h"
#include "vm/runtime/errors.h"

namespace tickvm {
namespace {

struct SignAndMagnitude {
  bool is_negative;
  uint64_t magnitude;
};

std::optional<SignAndMagnitude> WholeNumberIn(js::Value value) {
  if (value.IsNumber()) {
    const double number = value.AsNumber();
    if (number != std::trunc(number) || std::abs(number) >= 0x1p64) return std::nullopt;
    return SignAndMagnitude{number < 0, static_cast<uint64_t>(std::abs(number))};
  }
  const auto* const integer = value.TryAs<js::BigInt>();
  if (integer == nullptr || integer->digits().size() > 1) return std::nullopt;
  if (integer->IsZero()) return SignAndMagnitude{false, 0};
  return SignAndMagnitude{integer->negative != 0, integer->digits().front()};
}

}  // namespace

std::optional<int64_t> Value::AsInt64() const {
  const std::optional<SignAndMagnitude> whole = WholeNumberIn(internal::Engine::Raw(*this));
  if (!whole || whole->magnitude > uint64_t{INT64_MAX} + whole->is_negative) return std::nullopt;
  return static_cast<int64_t>(whole->is_negative ? -whole->magnitude : whole->magnitude);
}

std::optional<uint64_t> Value::AsUint64() const {
  const std::optional<SignAndMagnitude> whole = WholeNumberIn(internal::Engine::Raw(*this));
  if (!whole || whole->is_negative) return std::nullopt;
  return whole->magnitude;
}

Value Vm::NewBigInt(uint64_t magnitude, bool is_negative) {
  return engine_->Make([&](js::Isolate& vm) {
    return js::BigInt::New(vm, {&magnitude, 1}, is_negative);
  });
}

absl::StatusOr<Value> Vm::ParseBigInt(std::string_view text) {
  return engine_->Run([&](js::Isolate& vm) -> js::Result<js::Value> {
    js::String* const string = TRY(engine_->NewString(text));
    js::BigInt* const integer = TRY(js::BigInt::Parse(vm, string->View()));
    if (integer != nullptr) return integer;
    return js::ThrowSyntaxError(vm, "Cannot convert ", js::Describe(vm, string), " to a BigInt");
  });
}

}  // namespace tickvm
