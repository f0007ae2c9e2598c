// The memory behind one space, which grows and shrinks inside its VM's range (see vm_range.h).
#pragma once

#include <cstddef>
#include <span>

namespace tickvm::js {

inline constexpr size_t kMiB = size_t{1} << 20;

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
  // The same for every page beyond them.
  void Release(size_t bytes);

 private:
  void Grow(size_t bytes);
  size_t RoundedSize(size_t bytes) const;
  // The stretch between two distances from the origin.
  std::span<std::byte> Between(size_t near, size_t far) const {
    return {growth_ == Growth::kUpwards ? origin_ + near : origin_ - far, far - near};
  }

  std::byte* const origin_;
  const size_t max_size_;
  const Growth growth_;
  size_t size_ = 0;
};

}  // namespace tickvm::js
