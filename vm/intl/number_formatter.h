// ICU's formatter of numbers for one locale and one skeleton, and the numbers that it takes.
#pragma once

#include <unicode/unumberformatter.h>
#include <unicode/unumberrangeformatter.h>

#include <memory>
#include <string>
#include <string_view>

#include "vm/intl/icu_calls.h"
#include "vm/intl/language_tag.h"

namespace tickvm::js::intl {

// A BigInt or a numeric string keeps digits that a double would lose.
struct ExactNumber {
  static Result<ExactNumber> From(Isolate& vm, Handle<> value);

  // The nearest double, which for a BigInt is finite.
  double number;
  // Empty if `number` says all.
  std::string decimal{};
};

// The `type` of a part, for one of ICU's fields. The field is of `number`.
std::string_view NumberPartType(int32_t field, double number);

class NumberFormatter {
 public:
  static Result<std::shared_ptr<NumberFormatter>> For(Isolate& vm, const LanguageTag& locale,
                                                      const std::string& skeleton);

  // Each result is valid until the next call of its method.
  Result<const UFormattedNumber*> Format(Isolate& vm, const ExactNumber& value);
  // A RangeError if either is NaN.
  Result<const UFormattedNumberRange*> FormatRange(Isolate& vm, const ExactNumber& start,
                                                   const ExactNumber& end);

  const std::string& locale_id() const { return locale_id_; }

 private:
  std::string locale_id_;
  std::u16string skeleton_;
  IcuHandle<UNumberFormatter, unumf_close> single_;
  IcuHandle<UFormattedNumber, unumf_closeResult> single_result_;
  // Made on first use.
  IcuHandle<UNumberRangeFormatter, unumrf_close> range_;
  IcuHandle<UFormattedNumberRange, unumrf_closeResult> range_result_;
};

}  // namespace tickvm::js::intl
