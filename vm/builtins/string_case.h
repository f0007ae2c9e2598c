// Unicode's full mappings of a string to lower and upper case.
#pragma once

#include "vm/objects/string.h"

namespace tickvm::js {

enum class LetterCase : bool { kLower, kUpper };

inline constexpr const char* kNoLanguage = "";

// `language` is such as "tr". Does not collect.
Result<String*> ConvertCase(Isolate& vm, String* string, LetterCase wanted, const char* language);

}  // namespace tickvm::js
