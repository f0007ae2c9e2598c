// The memory behind one space. Only what is in use is mapped, so a VM runs under a limit on its
// address space; the rest of its range is kept free by lying far from where the kernel maps.
#pragma once

#include <cstddef>

namespace tickvm::js {

inline constexpr size_t kMiB = size_t{1} << 20;

// Maps the first `bytes` at a free boundary for an Isolate (see layout.h), which claims the whole
// range around it. Null on failure.
std::byte* MapIsolate(size_t bytes);

class Mapping {
 public:
  enum class Growth : bool { kUpwards, kDownwards };

  Mapping(std::byte* origin, size_t max_size, Growth growth = Growth::kUpwards)
      : origin_(origin), max_size_(max_size), growth_(growth) {}
  ~Mapping() { Trim(0); }
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;

  std::byte* origin() const { return origin_; }
  // Makes this many bytes from the origin usable. New ones are zero.
  void Ensure(size_t bytes) {
    if (bytes > size_) [[unlikely]] {
      Grow(bytes);
    }
  }
  // Gives the system back what lies well beyond this many bytes.
  void Trim(size_t bytes);

 private:
  void Grow(size_t bytes);
  size_t RoundedSize(size_t bytes) const;
  // The lowest address of the stretch between two distances from the origin.
  std::byte* StartOf(size_t near, size_t far) const {
    return growth_ == Growth::kUpwards ? origin_ + near : origin_ - far;
  }

  std::byte* const origin_;
  const size_t max_size_;
  const Growth growth_;
  size_t size_ = 0;
};

}  // namespace tickvm::js
