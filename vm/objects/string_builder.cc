#include <unicode/utf16.h>

#include "vm/objects/string.h"
#include "vm/objects/string_units.h"
#include "vm/runtime/errors.h"

namespace tickvm::js {

void StringBuilder::Append(StringView text) {
  const size_t start = length();
  overflowed_ = overflowed_ || start + text.length > String::kMaxLength;
  if (overflowed_) return;
  if (!two_byte_) {
    if (!text.two_byte) {
      latin1_.append(static_cast<const char*>(text.data), text.length);
      return;
    }
    if (FitsLatin1(text)) {
      latin1_.append(text.utf16().begin(), text.utf16().end());
      return;
    }
    utf16_.resize(start);
    CopyUnits(ViewOf(latin1_), utf16_.data());
    latin1_ = std::string();
    two_byte_ = true;
  }
  utf16_.resize(start + text.length);
  CopyUnits(text, utf16_.data() + start);
}

void StringBuilder::Append(std::string_view latin1) { Append(ViewOf(latin1)); }

void StringBuilder::AppendCodeUnit(char16_t unit) {
  if (length() >= String::kMaxLength || (!two_byte_ && unit > 0xFF)) {
    Append(StringView{&unit, 1, true});
  } else if (two_byte_) {
    utf16_.push_back(unit);
  } else {
    latin1_.push_back(static_cast<char>(unit));
  }
}

void StringBuilder::AppendCodePoint(char32_t code_point) {
  if (U_IS_BMP(code_point)) return AppendCodeUnit(static_cast<char16_t>(code_point));
  AppendCodeUnit(U16_LEAD(code_point));
  AppendCodeUnit(U16_TRAIL(code_point));
}

Result<String*> StringBuilder::Finish(Isolate& vm) {
  if (overflowed_) return ThrowRangeError(vm, "Invalid string length");
  return two_byte_ ? String::FromUtf16(vm, utf16_) : String::FromLatin1(vm, latin1_);
}

}  // namespace tickvm::js
