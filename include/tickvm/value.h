// A JavaScript value, held from C++.
//
// One type serves as both the local and the persistent handle, because making one costs only a few
// stores. Keep it in a variable, a member or a container for as long as you like: it keeps its
// object alive, follows it when the collector moves it, and becomes undefined if its VM dies first.
//
// A string, symbol, BigInt or object belongs to one VM. Use, copy and destroy its Values only on
// the thread that is using that VM at the time. Other Values belong to none.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <typeinfo>

namespace tickvm {

namespace internal {
class Engine;
}

enum class PromiseState : uint8_t { kPending, kFulfilled, kRejected };

class Value {
 public:
  enum class Type : uint8_t {
    kUndefined,
    kNull,
    kBoolean,
    kNumber,
    kString,
    kSymbol,
    kBigInt,
    // The rest are objects.
    kObject,
    kArray,
    kFunction,
    kError,
    kPromise,
    kHostObject,
  };

  Value() = default;  // undefined
  Value(std::nullptr_t);
  template <std::same_as<bool> Boolean>
  Value(Boolean boolean) : word_(BooleanWord(boolean)) {}
  template <typename Number>
  requires(std::is_arithmetic_v<Number> && !std::same_as<Number, bool>) Value(Number number)
      : word_(NumberWord(static_cast<double>(number))) {}

  // Not noexcept: std::vector would then relocate through restrict pointers, which the links alias.
  Value(const Value& other) : word_(other.word_) {
    if (other.next_ != nullptr) LinkAfter(other);
  }
  Value& operator=(const Value& other) noexcept;
  ~Value() {
    if (next_ != nullptr) Unlink();
  }

  Type type() const;
  bool IsUndefined() const { return word_ == kUndefinedWord; }
  bool IsObject() const { return type() >= Type::kObject; }
  bool IsFunction() const { return type() == Type::kFunction; }
  // What `if` would make of it.
  bool IsTruthy() const;

  // These convert nothing and run no script: a value of any other type gives nothing.
  std::optional<bool> AsBoolean() const;
  std::optional<double> AsNumber() const;
  std::optional<std::string> AsString() const;  // UTF-8. A lone surrogate becomes U+FFFD.
  std::optional<std::string> AsBytes() const;   // A copy of a typed array or an ArrayBuffer.
  std::optional<PromiseState> promise_state() const;
  // What a settled promise was fulfilled or rejected with; otherwise undefined.
  Value promise_result() const;

  // The C++ object inside, or null unless this is a host object made from exactly a T.
  template <typename T>
  std::shared_ptr<T> AsHostObject() const {
    return std::static_pointer_cast<T>(HostObject(typeid(T)));
  }

  // JavaScript's `===`.
  bool operator==(const Value& other) const;

 private:
  friend class internal::Engine;

  static constexpr uint64_t kUndefinedWord = 0xA;

  static uint64_t BooleanWord(bool boolean);
  static uint64_t NumberWord(double number);
  void LinkAfter(const Value& other);
  void Unlink();
  std::shared_ptr<void> HostObject(const std::type_info& type) const;

  uint64_t word_ = kUndefinedWord;
  // The Values that refer into one VM's heap form a ring.
  mutable Value* previous_ = nullptr;
  mutable Value* next_ = nullptr;
};

}  // namespace tickvm
