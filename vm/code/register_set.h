// A set of a frame's registers. Those past the first kTracked are in every set.
#pragma once

#include <bitset>
#include <cstdint>

#include "vm/code/opcodes.h"

namespace tickvm::js {

class RegisterSet {
 public:
  static constexpr uint32_t kTracked = 128;

  static RegisterSet All() { return RegisterSet(std::bitset<kTracked>().set()); }
  RegisterSet() = default;

  bool Contains(Register reg) const { return IndexOf(reg) >= kTracked || bits_[IndexOf(reg)]; }
  void Set(Register reg, bool member) {
    if (IndexOf(reg) < kTracked) bits_[IndexOf(reg)] = member;
  }
  RegisterSet operator|(const RegisterSet& other) const { return RegisterSet(bits_ | other.bits_); }
  bool operator==(const RegisterSet&) const = default;

 private:
  explicit RegisterSet(std::bitset<kTracked> bits) : bits_(bits) {}
  static uint32_t IndexOf(Register reg) { return static_cast<uint32_t>(reg); }

  std::bitset<kTracked> bits_;
};

}  // namespace tickvm::js
