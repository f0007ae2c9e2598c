#include "vm/builtins/number_locale.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "vm/objects/names.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {
namespace {

template <NameLiteral name>
Result<size_t> ReadFractionDigits(Isolate& vm, Handle<> options, size_t if_absent) {
  if (options->IsUndefined()) return if_absent;
  const Root value(vm, TRY(Get(vm, options, Name<name>(vm))));
  if (value->IsUndefined()) return if_absent;
  const double count = TRY(ToNumber(vm, value));
  if (count >= 0 && count <= 100) return static_cast<size_t>(count);
  return ThrowRangeError(vm, name.text, " value is out of range.");
}

// The shortest text of `magnitude`, rounded half up to that many places, without its point.
std::string RoundedDigits(double magnitude, size_t places) {
  std::array<char, 400> buffer;
  char* const end =
      std::to_chars(buffer.begin(), buffer.end(), magnitude, std::chars_format::fixed).ptr;
  std::string digits(buffer.begin(), end);
  const size_t point = std::min(digits.find('.'), digits.size());
  digits.erase(point, 1).resize(point + places + 1, '0');
  bool carries = digits.back() >= '5';
  digits.pop_back();
  for (auto digit = digits.rbegin(); carries && digit != digits.rend(); ++digit) {
    carries = *digit == '9';
    *digit = carries ? '0' : static_cast<char>(*digit + 1);
  }
  return carries ? '1' + digits : digits;
}

}  // namespace

std::string GroupThousands(std::string_view integer) {
  std::string grouped;
  for (size_t i = 0; i < integer.size(); ++i) {
    if (i > 0 && integer[i - 1] != '-' && (integer.size() - i) % 3 == 0) grouped += ',';
    grouped += integer[i];
  }
  return grouped;
}

Result<String*> NumberToLocaleText(Isolate& vm, double number, Handle<> options) {
  constexpr size_t kUsualPlaces = 3;
  const size_t least = TRY(ReadFractionDigits<"minimumFractionDigits">(vm, options, 0));
  const size_t most =
      TRY(ReadFractionDigits<"maximumFractionDigits">(vm, options, std::max(least, kUsualPlaces)));
  if (most < least) return ThrowRangeError(vm, "maximumFractionDigits value is out of range.");
  if (std::isnan(number)) return String::FromLatin1(vm, "NaN");
  if (std::isinf(number)) return String::FromUtf16(vm, number < 0 ? u"-∞" : u"∞");

  const std::string digits = RoundedDigits(std::abs(number), most);
  std::string fraction = digits.substr(digits.size() - most);
  fraction.resize(std::max(fraction.find_last_not_of('0') + 1, least));
  std::string text = std::signbit(number) ? "-" : "";
  text += GroupThousands(digits.substr(0, digits.size() - most));
  return String::FromLatin1(vm, fraction.empty() ? text : text + '.' + fraction);
}

}  // namespace tickvm::js
