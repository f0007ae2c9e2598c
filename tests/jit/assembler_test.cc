// Runs what the assembler writes and compares it with C++, at the edges of each CPU's encodings.

#include "vm/assembler/assembler.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <vector>

#include "platform/memory.h"
#include "vm/assembler/code_writing.h"

namespace tickvm::js {
namespace {

constexpr Reg kFirst = kCppArguments[0], kSecond = kCppArguments[1];
constexpr std::array<int32_t, 14> kEdgeIntegers{
    0, 1, -1, 7, 255, 256, 4095, 4096, -4097, 0x12345, 1 << 24, -(1 << 24), INT32_MAX, INT32_MIN};
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr std::array kEdgeDoubles{0.0,   -0.0,   0.5,     -1.5,   2.5,   254.5,
                                  300.0, 0x1p31, -0x1p31, 0x1p63, -1e30, kNan};

// A function of two words, whose body leaves its result in kResult.
class Compiled {
 public:
  explicit Compiled(absl::FunctionRef<void(Assembler&)> body) {
    Assembler a;
    body(a);
    a.Move(kCppResults[0], kResult);
    a.Return();
    const std::span<const std::byte> code = a.Finish();
    EXPECT_EQ(a.error(), "");
    memory_ = platform::MappedMemory::Map(code.size(), platform::Access::kNone).value();
    EXPECT_TRUE(
        WriteCode(memory_.bytes(), [&] { std::ranges::copy(code, memory_.bytes().data()); }));
  }

  int64_t operator()(int64_t first, int64_t second = 0) const {
    return reinterpret_cast<int64_t (*)(int64_t, int64_t)>(memory_.bytes().data())(first, second);
  }

 private:
  platform::MappedMemory memory_;
};

// Gives 1 if `emit` jumps to its label, and otherwise what it leaves in kResult.
Compiled OneIfItJumps(absl::FunctionRef<void(Assembler&, CodeLabel)> emit) {
  return Compiled([&](Assembler& a) {
    const CodeLabel jumped = a.NewLabel();
    const CodeLabel done = a.NewLabel();
    a.Move(kResult, 0);
    emit(a, jumped);
    a.Jump(done);
    a.Bind(jumped);
    a.Move(kResult, 1);
    a.Bind(done);
  });
}

uint32_t Expected(IntOp op, uint32_t a, uint32_t b) {
  const std::array results{
      a + b,         a - b,
      a * b,         a & b,
      a | b,         a ^ b,
      a << (b & 31), static_cast<uint32_t>(static_cast<int32_t>(a) >> (b & 31)),
      a >> (b & 31)};
  return results[static_cast<size_t>(op)];
}

bool Expected(js::Test test, int32_t a, int32_t b) {
  const auto x = static_cast<uint32_t>(a), y = static_cast<uint32_t>(b);
  const std::array results{a == b,  a != b, (a < b), a >= b,  a <= b,       (a > b),
                           (x < y), x >= y, x <= y,  (x > y), (a & b) != 0, (a & b) == 0};
  return results[static_cast<size_t>(test)];
}

int64_t BitsOf(double number) { return std::bit_cast<int64_t>(number); }

TEST(AssemblerTest, ArithmeticOn32BitsClearsTheUpperHalf) {
  for (int i = 0; i <= static_cast<int>(IntOp::kShiftRightUnsigned); ++i) {
    const auto op = static_cast<IntOp>(i);
    const Compiled by_register([&](Assembler& a) { a.Compute(op, kResult32, kFirst, kSecond); });
    for (const int32_t right : kEdgeIntegers) {
      const int32_t constant = op >= IntOp::kShiftLeft ? right & 31 : right;
      const Compiled by_constant([&](Assembler& a) { a.Compute(op, kResult32, kFirst, constant); });
      for (const int32_t left : kEdgeIntegers) {
        ASSERT_EQ(by_register(left, right), Expected(op, left, right)) << i << " " << right;
        ASSERT_EQ(by_constant(left), Expected(op, left, right)) << i << " " << right;
      }
    }
  }
}

TEST(AssemblerTest, CheckedArithmeticJumpsExactlyWhenTheResultIsNoInt32) {
  for (const IntOp op : {IntOp::kAdd, IntOp::kSubtract, IntOp::kMultiply}) {
    for (const int64_t right : kEdgeIntegers) {
      for (const Source& source : {Source(right), Source(kSecond)}) {
        const Compiled overflows = OneIfItJumps([&](Assembler& a, CodeLabel overflow) {
          a.ComputeOrJump(op, kExtra32, kFirst, source, overflow);
        });
        for (const int64_t left : kEdgeIntegers) {
          const int64_t exact = op == IntOp::kAdd        ? left + right
                                : op == IntOp::kSubtract ? left - right
                                                         : left * right;
          ASSERT_EQ(overflows(left, right), exact != static_cast<int32_t>(exact))
              << left << " " << right;
        }
      }
    }
  }
}

TEST(AssemblerTest, EachTestHoldsAsInCppAlsoRightAfterArithmetic) {
  for (int i = 0; i <= static_cast<int>(js::Test::kNoBits); ++i) {
    const auto test = static_cast<js::Test>(i);
    for (const int32_t right : kEdgeIntegers) {
      // The addition overflows for some, which must not sway a signed comparison with zero.
      const Compiled holds = OneIfItJumps([&](Assembler& a, CodeLabel target) {
        a.Add(kFirst.low32(), kFirst, 1);
        a.JumpIf(Condition{kFirst.low32(), test, right}, target);
      });
      for (const int32_t left : kEdgeIntegers) {
        ASSERT_EQ(holds(int64_t{left} - 1), Expected(test, left, right)) << i << " " << right;
      }
    }
  }
}

TEST(AssemblerTest, MemoryIsReachedAtAnyOffsetAndWidth) {
  constexpr int64_t kPattern = 0x7172'7374'F5F6'F7F8;
  constexpr int kIndexValue = 3;
  for (const Width width : {Width::k8, Width::k16, Width::k32, Width::k64}) {
    for (const int32_t offset : kEdgeIntegers) {
      for (const int shift : {0, 1, 3}) {
        const Memory place = At(kFirst, offset, width).Indexed(kSecond, shift);
        const Compiled stores_and_loads([&](Assembler& a) {
          a.Move(kExtra, kPattern);
          a.Store(place, kExtra);
          a.Move(kResult, place);
        });
        int64_t word = 0, expected = 0;
        std::memcpy(&expected, &kPattern, BytesOf(width));
        const int64_t base = reinterpret_cast<int64_t>(&word) - offset - (kIndexValue << shift);
        ASSERT_EQ(stores_and_loads(base, kIndexValue), expected) << offset;
        ASSERT_EQ(word, expected) << offset;
      }
    }
  }
}

TEST(AssemblerTest, NanFailsEveryComparisonAndPassesItsNegation) {
  for (int i = 0; i <= static_cast<int>(DoubleTest::kEitherIsNan); ++i) {
    for (const bool negated : {false, true}) {
      const Compiled holds = OneIfItJumps([&](Assembler& a, CodeLabel target) {
        a.MoveBits(kDoubleResult, kFirst);
        a.MoveBits(kDoubleExtra, kSecond);
        a.JumpIf({kDoubleResult, static_cast<DoubleTest>(i), kDoubleExtra, negated}, target);
      });
      for (const double x : kEdgeDoubles) {
        for (const double y : kEdgeDoubles) {
          const std::array results{x == y, x > y, x >= y, std::isunordered(x, y)};
          ASSERT_EQ(holds(BitsOf(x), BitsOf(y)), results[i] != negated) << x << " " << y;
        }
      }
    }
  }
}

TEST(AssemblerTest, ConversionsJumpWhereACpuWouldSaturateOrWrap) {
  const auto of_double = [](auto convert) {
    return OneIfItJumps([&](Assembler& a, CodeLabel failed) {
      a.MoveBits(DoubleRegister(0), kFirst);
      convert(a, DoubleRegister(0), failed);
    });
  };
  const Compiled is_no_int32 = of_double(
      [](Assembler& a, DoubleReg x, CodeLabel failed) { a.ConvertToInt32(kExtra, x, failed); });
  const Compiled is_too_large = of_double(
      [](Assembler& a, DoubleReg x, CodeLabel failed) { a.TruncateToInt64(kExtra, x, failed); });
  const Compiled clamped =
      of_double([](Assembler& a, DoubleReg x, CodeLabel) { a.ClampToByte(kResult, x); });
  for (const double x : kEdgeDoubles) {
    EXPECT_EQ(is_no_int32(BitsOf(x)), !(x == std::trunc(x) && x >= INT32_MIN && x <= INT32_MAX));
    EXPECT_EQ(clamped(BitsOf(x)), std::isnan(x) ? 0 : std::nearbyint(std::clamp(x, 0.0, 255.0)));
    if (std::isnan(x)) continue;
    EXPECT_EQ(is_too_large(BitsOf(x)), std::abs(x) >= 0x1p63) << x;
  }
}

TEST(AssemblerTest, PushesOfAnyCountLandInOrderAndLeaveTheStackAsItWas) {
  for (int count = 0; count < 4; ++count) {
    for (const Source& source : {Source(count), Source(kFirst)}) {
      // Gives the pushed words as decimal digits, the top of the stack first.
      const Compiled digits([&](Assembler& a) {
        a.LinkFrame();
        a.BeginPushes(source, 1);
        for (int digit = 1; digit <= count + 1; ++digit) a.Push(digit);
        a.Move(kResult, 0);
        for (int i = 0; i <= count; ++i) {
          a.Multiply(kResult, kResult, 10);
          a.Add(kResult, kResult, At(kStack, i * 8));
        }
        a.DropPushes(source, 1);
        a.Subtract(kExtra, kStack, kFrame);
        a.Add(kResult, kResult, kExtra);
        a.UnlinkFrame();
      });
      EXPECT_EQ(digits(count), (std::array{1, 21, 321, 4321}[count]));
    }
  }
}

}  // namespace
}  // namespace tickvm::js
