#include "tools/tickvm/text/base64_blocks.h"

#include <cstdint>
#include <cstring>

#if defined(__x86_64__)
#include <sys/platform/x86.h>
#endif

namespace shell {
namespace {

// The compiler's portable vectors. A comparison of two gives -1 where it holds, and 0 elsewhere.
using Chars = int8_t __attribute__((vector_size(32)));
using Pairs = uint16_t __attribute__((vector_size(32)));
using Groups = uint32_t __attribute__((vector_size(32)));
using Quarters = uint64_t __attribute__((vector_size(32)));

constexpr size_t kBlockDigits = sizeof(Chars);
constexpr size_t kBlockGroups = kBlockDigits / 4;

[[gnu::always_inline]] inline size_t EncodeVectors(std::string_view bytes, char digit_62,
                                                   char digit_63, char* out) {
  const auto to_62 = static_cast<int8_t>(digit_62 - ('0' + 10));
  const auto to_63 = static_cast<int8_t>(digit_63 - digit_62 - 1);
  size_t done = 0;
  for (; 3 * done + sizeof(Chars) <= bytes.size(); done += kBlockGroups) {
    Chars in;
    std::memcpy(&in, &bytes[3 * done], sizeof(in));
    // Each 32-bit lane gets the 24 bits of one group.
    const auto bits = reinterpret_cast<Groups>(
        __builtin_shufflevector(in, in, 2, 1, 0, 0, 5, 4, 3, 3, 8, 7, 6, 6, 11, 10, 9, 9, 14, 13,
                                12, 12, 17, 16, 15, 15, 20, 19, 18, 18, 23, 22, 21, 21));
    const auto values =
        reinterpret_cast<Chars>((bits >> 18 & 0x3F) | (bits >> 4 & 0x3F00) |
                                (bits << 10 & 0x3F0000) | (bits << 24 & 0x3F000000));
    const Chars offsets = 'A' + ((values > 25) & ('a' - 26 - 'A')) +
                          ((values > 51) & ('0' - 52 - ('a' - 26))) + ((values > 61) & to_62) +
                          ((values > 62) & to_63);
    const Chars digits = values + offsets;
    std::memcpy(out + 4 * done, &digits, sizeof(digits));
  }
  return done;
}

// A byte in every lane. It is hidden from the compiler, which would otherwise make a constant
// vector anew in each turn of a loop.
struct Repeated {
  [[gnu::always_inline]] explicit Repeated(int8_t byte) : lanes(Chars{} + byte) {
    asm("" : "+m"(lanes));
  }
  Chars lanes;
};

// A run of characters that stand for consecutive values.
struct DigitRun {
  [[gnu::always_inline]] DigitRun(char first, char last, int first_value)
      : before(static_cast<int8_t>(first - 1)),
        after(static_cast<int8_t>(last + 1)),
        to_value(static_cast<int8_t>(first_value - first)) {}
  Repeated before, after, to_value;
};

[[gnu::always_inline]] inline size_t DecodeVectors(std::string_view digits, std::span<char> out) {
  const DigitRun uppers('A', 'Z', 0), lowers('a', 'z', 26), numbers('0', '9', 52);
  const Repeated plus('+'), minus('-'), slash('/'), underscore('_'), value_62(62), value_63(63);
  size_t done = 0;
  for (; 4 * done + kBlockDigits <= digits.size() && 3 * (done + kBlockGroups) <= out.size();
       done += kBlockGroups) {
    Chars in;
    std::memcpy(&in, &digits[4 * done], sizeof(in));
    const Chars upper = (in > uppers.before.lanes) & (in < uppers.after.lanes);
    const Chars lower = (in > lowers.before.lanes) & (in < lowers.after.lanes);
    const Chars number = (in > numbers.before.lanes) & (in < numbers.after.lanes);
    const Chars in_run = upper | lower | number;
    const Chars is_62 = (in == plus.lanes) | (in == minus.lanes);
    const Chars is_63 = (in == slash.lanes) | (in == underscore.lanes);
    const auto valid = reinterpret_cast<Quarters>(in_run | is_62 | is_63);
    const auto halves =
        __builtin_shufflevector(valid, valid, 0, 1) & __builtin_shufflevector(valid, valid, 2, 3);
    if ((halves[0] & halves[1]) != UINT64_MAX) break;
    const Chars to_value = (upper & uppers.to_value.lanes) | (lower & lowers.to_value.lanes) |
                           (number & numbers.to_value.lanes);
    const auto values = reinterpret_cast<Pairs>(
        ((in & in_run) + to_value) | (is_62 & value_62.lanes) | (is_63 & value_63.lanes));
    // Neighbours join: values of 6 bits into 12, and those into a group's 24.
    const auto twelves = reinterpret_cast<Groups>(values << 8 >> 2 | values >> 8);
    const auto bits = reinterpret_cast<Chars>(twelves << 16 >> 4 | twelves >> 16);
    // Two stores that overlap write the 24 bytes and no more, straight from registers.
    const auto first =
        __builtin_shufflevector(bits, bits, 2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, 18, 17, 16, 22);
    const auto last = __builtin_shufflevector(bits, bits, 8, 14, 13, 12, 18, 17, 16, 22, 21, 20, 26,
                                              25, 24, 30, 29, 28);
    std::memcpy(&out[3 * done], &first, sizeof(first));
    std::memcpy(&out[3 * (done + kBlockGroups) - sizeof(last)], &last, sizeof(last));
  }
  return done;
}

// On x86-64 these vectors are quick only with AVX2. glibc already knows whether the CPU has it,
// whereas the compiler's own dispatch would ask the CPU at every start, which is slow in a virtual
// machine.
#if defined(__x86_64__)
template <auto kWork, typename... Arguments>
[[gnu::target("avx2")]] size_t RunWithAvx2(Arguments... arguments) {
  return kWork(arguments...);
}
#endif

template <auto kWork, typename... Arguments>
size_t RunVectorized(Arguments... arguments) {
#if defined(__x86_64__)
  static const bool has_avx2 = CPU_FEATURE_ACTIVE(AVX2);
  if (has_avx2) return RunWithAvx2<kWork>(arguments...);
#endif
  return kWork(arguments...);
}

}  // namespace

size_t EncodeBase64Blocks(std::string_view bytes, char digit_62, char digit_63, char* out) {
  return RunVectorized<EncodeVectors>(bytes, digit_62, digit_63, out);
}

size_t DecodeBase64Blocks(std::string_view digits, std::span<char> out) {
  return RunVectorized<DecodeVectors>(digits, out);
}

}  // namespace shell
