// RegExp.escape: text that matches itself wherever it is put in a pattern.
#include <absl/strings/ascii.h>
#include <absl/strings/str_format.h>
#include <unicode/utf16.h>

#include <cstdint>
#include <string_view>

#include "vm/builtins/families.h"
#include "vm/builtins/installer.h"
#include "vm/objects/string_units.h"
#include "vm/runtime/errors.h"

namespace tickvm::js {
namespace {

bool IsLoneSurrogateAt(StringView text, uint32_t i) {
  if (U16_IS_LEAD(text[i])) return i + 1 == text.length || !U16_IS_TRAIL(text[i + 1]);
  return U16_IS_TRAIL(text[i]) && (i == 0 || !U16_IS_LEAD(text[i - 1]));
}

Result<Value> RegExpEscape(Isolate& vm, Arguments args) {
  constexpr std::u16string_view kSyntaxCharacters = u"^$\\.*+?()[]{}|/";
  constexpr std::u16string_view kOtherPunctuators = u",-=<>#&!%:;@~'`\"";
  if (!args[0]->IsString()) return ThrowTypeError(vm, Describe(vm, *args[0]), " is not a string");
  const StringView text = args[0]->As<String>()->View();
  StringBuilder escaped;
  for (uint32_t i = 0; i < text.length; ++i) {
    const char16_t unit = text[i];
    // It could be taken for the rest of an escape that comes before it, such as \c or \1.
    const bool is_leading_word = i == 0 && unit < 0x80 && absl::ascii_isalnum(unit);
    if (kSyntaxCharacters.find(unit) != kSyntaxCharacters.npos) {
      escaped.AppendCodeUnit('\\');
      escaped.AppendCodeUnit(unit);
    } else if (unit >= '\t' && unit <= '\r') {
      escaped.AppendCodeUnit('\\');
      escaped.AppendCodeUnit("tnvfr"[unit - '\t']);
    } else if (is_leading_word || kOtherPunctuators.find(unit) != kOtherPunctuators.npos ||
               IsWhiteSpace(unit) || IsLoneSurrogateAt(text, i)) {
      escaped.Append(unit <= UINT8_MAX ? absl::StrFormat("\\x%02x", uint32_t{unit})
                                       : absl::StrFormat("\\u%04x", uint32_t{unit}));
    } else {
      escaped.AppendCodeUnit(unit);
    }
  }
  return escaped.Finish(vm);
}

}  // namespace

void InstallRegExpEscape(Isolate& vm) {
  Installer(vm, Intrinsic::kRegExpConstructor, "RegExp").Method("escape", 1, RegExpEscape);
}

}  // namespace tickvm::js
