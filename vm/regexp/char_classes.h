// What ECMAScript and Unicode say about characters: the named classes and case equivalence.
// ICU's tables are touched only by patterns that need more than ASCII.

#pragma once

#include <optional>
#include <string_view>

#include "vm/regexp/char_set.h"
#include "vm/regexp/class_set.h"
#include "vm/regexp/flags.h"

namespace tickvm::regexp {

CharSet Digits();
CharSet LineTerminators();
CharSet WhiteSpace();
CharSet WordCharacters(Flags flags);

// The set that \p{expression} names. Names must be spelled exactly as Unicode spells them.
std::optional<CharSet> UnicodeProperty(std::string_view expression);

// The same for a property of strings, such as RGI_Emoji.
std::optional<ClassSet> UnicodeStringProperty(std::string_view name);

// The specification's Canonicalize: two characters match under the i flag if it maps them alike.
char32_t Canonicalize(char32_t c, bool unicode);

// Canonicalize as a table over all code units. Lives as long as the process.
const char16_t* CanonicalUnits(bool unicode);

// Every character that matches a member of `set` under the i flag.
CharSet CloseOverCase(const CharSet& set, bool unicode);

}  // namespace tickvm::regexp
