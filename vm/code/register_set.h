// A set of a frame's registers. Those past the first kTracked are in every set.
#pragma once

#include <algorithm>
#include <bitset>
#include <cstdint>

#include "vm/code/opcodes.h"

namespace tickvm::js {

class RegisterSet {
 public:
  static constexpr uint32_t kTracked = 256;

  static RegisterSet All() { return RegisterSet(std::bitset<kTracked>().set()); }
  static RegisterSet First(uint32_t count) {
    return RegisterSet(All().bits_ >> (kTracked - std::min(count, kTracked)));
  }
  RegisterSet() = default;

  bool Contains(Register reg) const { return IndexOf(reg) >= kTracked || bits_[IndexOf(reg)]; }
  void Set(Register reg, bool member) {
    if (IndexOf(reg) < kTracked) bits_[IndexOf(reg)] = member;
  }
  RegisterSet operator|(const RegisterSet& other) const { return RegisterSet(bits_ | other.bits_); }
  // The same registers, as numbered in a frame in which their own frame begins at `first`.
  RegisterSet From(Register first) const { return RegisterSet(bits_ << IndexOf(first)); }
  bool operator==(const RegisterSet&) const = default;

 private:
  explicit RegisterSet(std::bitset<kTracked> bits) : bits_(bits) {}
  static uint32_t IndexOf(Register reg) { return static_cast<uint32_t>(reg); }

  std::bitset<kTracked> bits_;
};

}  // namespace tickvm::js
