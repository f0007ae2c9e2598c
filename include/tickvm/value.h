// A JavaScript value, held from C++.
//
// One type serves as both the local and the persistent handle, because making one costs only a few
// stores. Keep it in a variable, a member or a container for as long as you like: it keeps its
// object alive, follows it when the collector moves it, and becomes undefined if its VM dies first.
//
// A string, symbol, BigInt or object belongs to one VM. Use, copy and destroy its Values only on
// the thread that is using that VM at the time. Other Values belong to none.
#pragma once

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <typeinfo>

namespace tickvm {

namespace internal {
class Engine;
struct CHandles;
}  // namespace internal

enum class PromiseState : uint8_t { kPending, kFulfilled, kRejected };

// Memory that the host and a script both use, with no copy. It stays valid while `owner` does.
struct SharedBytes {
  std::span<std::byte> bytes;
  std::shared_ptr<void> owner{};
};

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
      : word_(NumberWord(number)) {}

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
  std::optional<double> AsNumber() const {
    if (word_ >= kNumberTag) return static_cast<int32_t>(word_);
    if ((word_ & kNumberTag) == 0) return std::nullopt;
    return std::bit_cast<double>(word_ + kNumberTag);
  }
  // A whole number or a BigInt, if it is in the type's range.
  std::optional<int64_t> AsInt64() const;
  std::optional<uint64_t> AsUint64() const;
  std::optional<std::string> AsString() const;  // UTF-8. A lone surrogate becomes U+FFFD.
  // The bytes of an ArrayBuffer, a typed array or a DataView. The first gives a copy. The span is
  // good while this Value is, until a script runs. The shared bytes are good on any thread, even if
  // a script detaches the buffer or the VM is destroyed.
  std::optional<std::string> AsBytes() const;
  std::optional<std::span<std::byte>> AsSpan() const;
  std::optional<SharedBytes> ShareBytes() const;
  std::optional<PromiseState> promise_state() const;
  // What a settled promise was fulfilled or rejected with; otherwise undefined.
  Value promise_result() const;

  // The C++ object inside, or null unless this is a host object made from a T or from a class
  // that has T as a public base.
  template <typename T>
  std::shared_ptr<T> AsHostObject() const {
    return std::static_pointer_cast<T>(HostObject(typeid(T)));
  }

  // JavaScript's `===`.
  bool operator==(const Value& other) const;

 private:
  friend class HostCall;
  friend struct internal::CHandles;
  friend class internal::Engine;

  // The engine's own encoding, so that numbers cross with no call.
  static constexpr uint64_t kUndefinedWord = 0xA;
  static constexpr uint64_t kNumberTag = 0xFFFE'0000'0000'0000;
  static constexpr uint64_t kNotInHeapMask = kNumberTag | 0x2;

  static uint64_t BooleanWord(bool boolean);
  template <typename Number>
  static uint64_t NumberWord(Number number) {
    const auto real = static_cast<double>(number);
    if (!(real >= INT32_MIN && real <= INT32_MAX)) return WideNumberWord(real);
    const auto whole = static_cast<int32_t>(number);
    // Comparing bits tells -0 from 0.
    const auto bits = std::bit_cast<uint64_t>(real);
    if (std::is_integral_v<Number> || std::bit_cast<uint64_t>(static_cast<double>(whole)) == bits) {
      return kNumberTag | static_cast<uint32_t>(whole);
    }
    return bits - kNumberTag;
  }
  static uint64_t WideNumberWord(double number);
  void LinkAfter(const Value& other);
  void Unlink();
  std::shared_ptr<void> HostObject(const std::type_info& type) const;

  uint64_t word_ = kUndefinedWord;
  // The Values that refer into one VM's heap form a ring.
  mutable Value* previous_ = nullptr;
  mutable Value* next_ = nullptr;
};

}  // namespace tickvm
