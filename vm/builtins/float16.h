// IEEE 754's binary16, which C++20 lacks: a sign, five bits of exponent and ten of fraction.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

namespace tickvm::js {

class Float16 {
 public:
  Float16() = default;

  // Rounds once, to even. Going through float would round twice.
  explicit Float16(double number) : bits_(std::signbit(number) ? kSign : 0) {
    const double magnitude = std::abs(number);
    if (!(magnitude < kOverflow)) {
      bits_ |= std::isnan(number) ? kQuietNan : kInfinity;
      return;
    }
    const int exponent =
        magnitude == 0 ? kMinExponent : std::max(std::ilogb(magnitude), kMinExponent);
    // The leading bit of a normal significand, and any carry from rounding, add to the exponent.
    const auto significand = std::lrint(std::ldexp(magnitude, kFractionBits - exponent));
    bits_ |= ((exponent - kMinExponent) << kFractionBits) + significand;
  }

  explicit operator double() const {
    const int magnitude = bits_ & ~kSign;
    if (magnitude > kInfinity) return std::numeric_limits<double>::quiet_NaN();
    const int scale = std::max((magnitude >> kFractionBits) - 1, 0);
    const double value = magnitude == kInfinity ? std::numeric_limits<double>::infinity()
                                                : std::ldexp(magnitude - (scale << kFractionBits),
                                                             scale + kMinExponent - kFractionBits);
    return (bits_ & kSign) != 0 ? -value : value;
  }

  bool operator==(Float16 other) const {
    return static_cast<double>(*this) == static_cast<double>(other);
  }

 private:
  static constexpr int kFractionBits = 10;
  static constexpr int kMinExponent = -14;
  static constexpr double kOverflow = 65536;
  static constexpr uint16_t kSign = 0x8000;
  static constexpr uint16_t kInfinity = 0x7C00;
  static constexpr uint16_t kQuietNan = 0x7E00;

  uint16_t bits_;
};

}  // namespace tickvm::js
