#include "vm/builtins/english_locale.h"

#include <absl/strings/ascii.h>
#include <unicode/ucol.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string>
#include <string_view>

#include "vm/builtins/array_elements.h"
#include "vm/builtins/date.h"
#include "vm/builtins/date_text.h"
#include "vm/builtins/installer.h"
#include "vm/builtins/receiver.h"
#include "vm/builtins/string_case.h"
#include "vm/builtins/string_receiver.h"
#include "vm/objects/bigint.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {
namespace {

// `args` is the locales and the options. Of a list of locales, the first is the one to honour.
Result<void> RequirePlainEnglish(Isolate& vm, HandleSpan args) {
  constexpr std::string_view kReason = "This build of tickvm has no Intl, so it cannot honour the ";
  const Root locale(
      vm, args[0]->IsObject() ? TRY(GetElement(vm, args[0].Cast<JSObject>(), 0)) : *args[0]);
  if (!locale->IsUndefined()) {
    const std::string tag = TRY(ToString(vm, locale))->ToUtf8();
    const std::string lower = absl::AsciiStrToLower(tag);
    if (lower != "en" && lower != "en-us") return ThrowRangeError(vm, kReason, "locale ", tag);
  }
  if (args[1]->IsUndefined()) return {};
  const Root options(vm, TRY(ToObject(vm, *args[1])));
  RootedVector keys(vm);
  TRY(EnumerableOwnKeys(vm, options, keys));
  return keys.empty() ? Result<void>()
                      : ThrowRangeError(vm, kReason, "option ", Describe(vm, keys[0]));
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

// `integer` is decimal digits, perhaps after a minus sign.
std::string GroupThousands(std::string_view integer) {
  std::string grouped;
  for (size_t i = 0; i < integer.size(); ++i) {
    if (i > 0 && integer[i - 1] != '-' && (integer.size() - i) % 3 == 0) grouped += ',';
    grouped += integer[i];
  }
  return grouped;
}

Result<Value> NumberToEnglish(Isolate& vm, Arguments args) {
  constexpr size_t kPlaces = 3;
  const Value value = Unwrap(*args.receiver(), CellType::kNumberWrapper);
  if (!value.IsNumber()) return ThrowIncompatibleReceiver(vm, args);
  const double number = value.AsNumber();
  TRY(RequirePlainEnglish(vm, args));
  if (std::isnan(number)) return String::FromLatin1(vm, "NaN");
  if (std::isinf(number)) return String::FromUtf16(vm, number < 0 ? u"-∞" : u"∞");

  const std::string digits = RoundedDigits(std::abs(number), kPlaces);
  std::string fraction = digits.substr(digits.size() - kPlaces);
  fraction.resize(fraction.find_last_not_of('0') + 1);
  std::string text = std::signbit(number) ? "-" : "";
  text += GroupThousands(digits.substr(0, digits.size() - kPlaces));
  return String::FromLatin1(vm, fraction.empty() ? text : text + '.' + fraction);
}

Result<Value> BigIntToEnglish(Isolate& vm, Arguments args) {
  const Root integer(vm, Unwrap(*args.receiver(), CellType::kBigIntWrapper));
  if (!integer->IsBigInt()) return ThrowIncompatibleReceiver(vm, args);
  TRY(RequirePlainEnglish(vm, args));
  return String::FromLatin1(vm, GroupThousands(TRY(ToString(vm, integer))->ToUtf8()));
}

template <DateLayout layout>
Result<Value> DateToEnglish(Isolate& vm, Arguments args) {
  const double time = TRY(ReceiverAs<JSDate>(vm, args))->time();
  TRY(RequirePlainEnglish(vm, args));
  return String::FromUtf8(vm, FormatDate(vm, time, layout));
}

template <LetterCase wanted>
Result<Value> StringToEnglishCase(Isolate& vm, Arguments args) {
  const Root string(vm, TRY(ReceiverToString(vm, args)));
  TRY(RequirePlainEnglish(vm, {args[0].slot(), 1}));
  return ConvertCase(vm, *string, wanted, kNoLanguage);
}

struct EnglishCollator : Extension {
  explicit EnglishCollator(Isolate&) {
    UErrorCode status = U_ZERO_ERROR;
    collator.adoptInstead(ucol_open("en", &status));
    ucol_setAttribute(collator.getAlias(), UCOL_NORMALIZATION_MODE, UCOL_ON, &status);
    VM_CHECK(U_SUCCESS(status));
  }
  icu::LocalUCollatorPointer collator;
};

Result<Value> CompareInEnglish(Isolate& vm, Arguments args) {
  const std::u16string left = TRY(ReceiverToString(vm, args))->ToUtf16();
  const std::u16string right = TRY(ToString(vm, args[0]))->ToUtf16();
  TRY(RequirePlainEnglish(vm, args.From(1)));
  return Value::Int32(ucol_strcoll(vm.extension<EnglishCollator>().collator.getAlias(), left.data(),
                                   left.size(), right.data(), right.size()));
}

}  // namespace

void InstallEnglishLocale(Isolate& vm) {
  Installer(vm, Intrinsic::kNumberPrototype, "Number.prototype")
      .Method("toLocaleString", 0, NumberToEnglish);
  Installer(vm, Intrinsic::kBigIntPrototype, "BigInt.prototype")
      .Method("toLocaleString", 0, BigIntToEnglish);
  Installer dates(vm, Intrinsic::kDatePrototype, "Date.prototype");
  dates.Method("toLocaleString", 0, DateToEnglish<DateLayout::kLocaleDateAndTime>);
  dates.Method("toLocaleDateString", 0, DateToEnglish<DateLayout::kLocaleDate>);
  dates.Method("toLocaleTimeString", 0, DateToEnglish<DateLayout::kLocaleTime>);
  Installer strings(vm, Intrinsic::kStringPrototype, "String.prototype");
  strings.Method("localeCompare", 1, CompareInEnglish);
  strings.Method("toLocaleLowerCase", 0, StringToEnglishCase<LetterCase::kLower>);
  strings.Method("toLocaleUpperCase", 0, StringToEnglishCase<LetterCase::kUpper>);
}

}  // namespace tickvm::js
