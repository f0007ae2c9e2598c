// What machine instructions work on, described without naming a CPU.
#pragma once

#include <cstdint>
#include <optional>
#include <type_traits>

namespace tickvm::js {

// The value is the base 2 logarithm of the size in bytes.
enum class Width : uint8_t { k8, k16, k32, k64 };

constexpr Width WidthOfBytes(int bytes) {
  return bytes == 1 ? Width::k8 : bytes == 2 ? Width::k16 : bytes == 4 ? Width::k32 : Width::k64;
}
constexpr int BytesOf(Width width) { return 1 << static_cast<int>(width); }

// An integer register, or its low part. Writing the low 32 bits clears the others.
struct Reg {
  constexpr Reg As(Width part) const { return {id, part}; }
  constexpr Reg low32() const { return As(Width::k32); }
  constexpr Reg whole() const { return As(Width::k64); }
  constexpr bool IsSame(Reg other) const { return id == other.id; }
  bool operator==(const Reg&) const = default;

  uint8_t id = 0;
  Width width = Width::k64;
};

// Holds a double, or 16 bytes.
struct DoubleReg {
  bool operator==(const DoubleReg&) const = default;

  uint8_t id = 0;
};

class Source;

// The `width` at base + (index << shift) + offset. All 64 bits of the index count.
struct Memory {
  constexpr Memory As(Width new_width) const { return {base, index, shift, new_width, offset}; }
  constexpr Memory Plus(int32_t bytes) const { return {base, index, shift, width, offset + bytes}; }
  // `by` is a constant or a register.
  constexpr Memory Indexed(const Source& by, int by_shift) const;
  bool operator==(const Memory&) const = default;

  Reg base;
  std::optional<Reg> index{};
  uint8_t shift = 0;
  Width width = Width::k64;
  int32_t offset = 0;
};

constexpr Memory At(Reg base, int32_t offset = 0, Width width = Width::k64) {
  return {base.whole(), std::nullopt, 0, width, offset};
}

// An integer that an instruction reads: a register, a constant or memory.
class Source {
 public:
  constexpr Source(Reg reg) : kind_(Kind::kRegister), place_{.base = reg, .width = reg.width} {}
  constexpr Source(const Memory& memory) : kind_(Kind::kMemory), place_(memory) {}
  template <typename T>
  requires(std::is_integral_v<T> || std::is_enum_v<T>) constexpr Source(T value)
      : kind_(Kind::kConstant), value_(static_cast<int64_t>(value)) {}

  constexpr bool is_register() const { return kind_ == Kind::kRegister; }
  constexpr bool is_memory() const { return kind_ == Kind::kMemory; }
  constexpr bool is_constant() const { return kind_ == Kind::kConstant; }
  constexpr Reg reg() const { return place_.base; }
  constexpr const Memory& memory() const { return place_; }
  constexpr int64_t value() const { return value_; }
  constexpr Width width() const { return place_.width; }

  constexpr bool Is(Reg other) const { return is_register() && reg().IsSame(other); }
  constexpr bool IsConstant(int64_t other) const { return is_constant() && value_ == other; }
  constexpr bool IsPositiveConstant() const { return is_constant() && value_ > 0; }
  bool operator==(const Source&) const = default;

 private:
  enum class Kind : uint8_t { kRegister, kConstant, kMemory };

  Kind kind_;
  Memory place_{};
  int64_t value_ = 0;
};

constexpr Memory Memory::Indexed(const Source& by, int by_shift) const {
  if (by.is_constant()) return Plus(static_cast<int32_t>(by.value() * (1 << by_shift)));
  return {base, by.reg().whole(), static_cast<uint8_t>(by_shift), width, offset};
}

// A place in the code, which may be jumped to before it is bound.
struct CodeLabel {
  uint32_t id = 0;
  // It will be bound within a few instructions of each jump to it, which allows shorter jumps.
  bool is_near = false;
};

}  // namespace tickvm::js
