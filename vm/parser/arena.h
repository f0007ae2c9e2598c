// Bump allocation for objects without destructors, which are freed together or rolled back.
#pragma once

#include <absl/base/config.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <span>
#include <type_traits>
#include <vector>

#ifdef ABSL_HAVE_ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size)
#define ASAN_UNPOISON_MEMORY_REGION(address, size)
#endif

namespace tickvm::parser {

// Under AddressSanitizer, memory that is not allocated is poisoned.
class Arena {
 public:
  struct Mark {
    size_t chunks_in_use = 0;
    std::byte* next = nullptr;
    std::byte* end = nullptr;
  };

  template <typename T>
  T* New() {
    return new (Allocate<T>(1)) T();
  }

  // Uninitialized.
  template <typename T>
  T* Allocate(size_t count) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= kAlignment);
    const size_t size = (count * sizeof(T) + kAlignment - 1) & ~(kAlignment - 1);
    if (size > static_cast<size_t>(top_.end - top_.next)) Grow(size);
    T* result = reinterpret_cast<T*>(top_.next);
    top_.next += size;
    ASAN_UNPOISON_MEMORY_REGION(result, size);
    return result;
  }

  template <typename T>
  T* Copy(const T* values, size_t count) {
    T* copy = Allocate<T>(count);
    std::uninitialized_copy_n(values, count, copy);
    return copy;
  }

  Mark mark() const { return top_; }
  // Frees, for reuse, all that was allocated after `mark`.
  void Rewind(const Mark& mark);

 private:
  static constexpr size_t kAlignment = 8;

  struct Chunk {
    std::unique_ptr<std::byte[]> memory;
    size_t size = 0;
  };

  void Grow(size_t size);

  std::vector<Chunk> chunks_;
  Mark top_;
};

// A list that grows in an arena.
template <typename T>
class ArenaList {
 public:
  void Add(Arena& arena, const T& value) {
    if (size_ == capacity_) {
      capacity_ = std::max(2 * capacity_, 2u);
      T* larger = arena.Allocate<T>(capacity_);
      std::uninitialized_copy_n(data_, size_, larger);
      data_ = larger;
    }
    new (data_ + size_++) T(value);
  }

  uint32_t size() const { return size_; }
  std::span<T> span() const { return {data_, size_}; }

 private:
  T* data_ = nullptr;
  uint32_t size_ = 0;
  uint32_t capacity_ = 0;
};

}  // namespace tickvm::parser
