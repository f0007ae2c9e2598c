#include "tickvm/value.h"

#include "vm/api/engine.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/operators.h"
#include "vm/runtime/promise.h"

namespace tickvm {

using internal::Engine;

Value::Value(std::nullptr_t) : word_(js::Value::Null().bits()) {}
uint64_t Value::BooleanWord(bool boolean) { return js::Value::Boolean(boolean).bits(); }
uint64_t Value::WideNumberWord(double number) { return js::Value::Double(number).bits(); }

Value& Value::operator=(const Value& other) noexcept {
  if (this == &other) return *this;
  if (next_ != nullptr) Unlink();
  word_ = other.word_;
  if (other.next_ != nullptr) LinkAfter(other);
  return *this;
}

void Value::LinkAfter(const Value& other) {
  next_ = other.next_;
  previous_ = next_->previous_;
  previous_->next_ = next_->previous_ = this;
}

void Value::Unlink() {
  previous_->next_ = next_;
  next_->previous_ = previous_;
  previous_ = next_ = nullptr;
}

Value::Type Value::type() const {
  const js::Value raw = Engine::Raw(*this);
  if (raw.IsNumber()) return Type::kNumber;
  if (raw.IsBoolean()) return Type::kBoolean;
  if (raw.IsNull()) return Type::kNull;
  if (raw.IsUndefined()) return Type::kUndefined;
  switch (raw.AsCell()->type) {
    case js::CellType::kString:
      return Type::kString;
    case js::CellType::kSymbol:
      return Type::kSymbol;
    case js::CellType::kBigInt:
      return Type::kBigInt;
    case js::CellType::kArray:
      return Type::kArray;
    case js::CellType::kError:
      return Type::kError;
    case js::CellType::kPromise:
      return Type::kPromise;
    case js::CellType::kHostObject:
      return Type::kHostObject;
    default:
      return js::IsCallable(raw) ? Type::kFunction : Type::kObject;
  }
}

bool Value::IsTruthy() const { return js::ToBoolean(Engine::Raw(*this)); }

std::optional<bool> Value::AsBoolean() const {
  const js::Value raw = Engine::Raw(*this);
  return raw.IsBoolean() ? std::optional(raw.IsTrue()) : std::nullopt;
}

std::optional<std::string> Value::AsString() const {
  const js::Value raw = Engine::Raw(*this);
  return raw.IsString() ? std::optional(raw.As<js::String>()->ToUtf8()) : std::nullopt;
}

std::optional<std::string> Value::AsBytes() const {
  const std::optional<std::span<std::byte>> bytes = AsSpan();
  if (!bytes) return std::nullopt;
  return std::string(std::string_view(reinterpret_cast<const char*>(bytes->data()), bytes->size()));
}

std::optional<PromiseState> Value::promise_state() const {
  const auto* promise = Engine::Raw(*this).TryAs<js::JSPromise>();
  if (promise == nullptr) return std::nullopt;
  if (promise->state == js::PromiseState::kPending) return PromiseState::kPending;
  return promise->state == js::PromiseState::kFulfilled ? PromiseState::kFulfilled
                                                        : PromiseState::kRejected;
}

Value Value::promise_result() const {
  if (promise_state().value_or(PromiseState::kPending) == PromiseState::kPending) return {};
  return Engine::WrapBeside(*this, Engine::Raw(*this).As<js::JSPromise>()->result);
}

bool Value::operator==(const Value& other) const {
  return js::StrictEquals(Engine::Raw(*this), Engine::Raw(other));
}

}  // namespace tickvm
