// How C++ holds heap objects across a collection.
//
// Allocation never collects; only running JavaScript or CheckInterrupts() does. A function that
// may do either takes its heap arguments as Handles, and one that takes raw pointers and Values
// never does. Results come back raw: put one in a Root before the next call that can collect.
#pragma once

#include <span>
#include <type_traits>
#include <vector>

#include "vm/base/property_key.h"
#include "vm/base/value.h"
#include "vm/heap/isolate_data.h"

namespace tickvm::js {

// Refers to a word that the collector updates: a Root, an argument or an intrinsic.
template <typename T = Value>
class Handle {
 public:
  using Type = typename Unboxed<T>::Type;

  explicit constexpr Handle(const Value* slot) : slot_(slot) {}
  template <typename U>
  requires(std::is_same_v<T, Value> || std::is_base_of_v<T, U>) Handle(const Handle<U>& other)
      : slot_(other.slot()) {}

  Type get() const { return Unboxed<T>::From(*slot_); }
  Type operator*() const { return get(); }
  auto operator->() const {
    if constexpr (std::is_same_v<T, Value>) {
      return slot_;
    } else {
      return get();
    }
  }
  template <typename U>
  Handle<U> Cast() const {
    VM_DCHECK(slot_->Is<U>());
    return Handle<U>(slot_);
  }
  const Value* slot() const { return slot_; }

 private:
  const Value* slot_;
};

inline constexpr Value kUndefinedWord = Value::Undefined();
inline constexpr Handle<Value> kUndefined{&kUndefinedWord};

// A run of rooted values. Reading past its end gives undefined.
class HandleSpan {
 public:
  HandleSpan() = default;
  HandleSpan(const Value* values, size_t size) : values_(values), size_(size) {}

  size_t size() const { return size_; }
  Handle<Value> operator[](size_t i) const {
    return i < size_ ? Handle<Value>(values_ + i) : kUndefined;
  }
  HandleSpan From(size_t first) const {
    return first < size_ ? HandleSpan(values_ + first, size_ - first) : HandleSpan();
  }
  std::span<const Value> values() const { return {values_, size_}; }

 private:
  const Value* values_ = nullptr;
  size_t size_ = 0;
};

// A local variable that the collector knows of, and a Handle to itself.
// Roots must die in the reverse order of their birth, so they live only on the C++ stack.
template <typename T = Value>
class Root : private RootLink, public Handle<T> {
 public:
  using Type = typename Unboxed<T>::Type;

  explicit Root(IsolateData& vm, Type initial = {})
      : RootLink{Unboxed<T>::Box(initial), vm.roots}, Handle<T>(&word), vm_(vm) {
    vm.roots = this;
  }
  ~Root() { vm_.roots = previous; }
  Root(const Root&) = delete;
  Root& operator=(const Root&) = delete;

  Root& operator=(Type value) {
    word = Unboxed<T>::Box(value);
    return *this;
  }
  operator PropertyKey() const requires std::is_same_v<T, PropertyKey> { return this->get(); }

 private:
  IsolateData& vm_;
};
template <typename T>
Root(IsolateData&, T*) -> Root<T>;
Root(IsolateData&, Value)->Root<Value>;
Root(IsolateData&, PropertyKey)->Root<PropertyKey>;

// A growable list of rooted values, on the C++ stack like a Root. Growth invalidates its handles.
class RootedVector : public std::vector<Value> {
 public:
  explicit RootedVector(IsolateData& vm) : vm_(vm), previous_(vm.rooted_vectors) {
    vm.rooted_vectors = this;
  }
  ~RootedVector() { vm_.rooted_vectors = previous_; }
  RootedVector(const RootedVector&) = delete;
  RootedVector& operator=(const RootedVector&) = delete;

  HandleSpan handles() const { return {data(), size()}; }
  RootedVector* previous() const { return previous_; }

 private:
  IsolateData& vm_;
  RootedVector* previous_;
};

}  // namespace tickvm::js
