// Parses ECMAScript 2025 patterns, with the syntax of Annex B unless the u or v flag is set.
// Errors are InvalidArgument statuses whose message is fit for a SyntaxError.

#pragma once

#include <absl/status/statusor.h>

#include <cstddef>
#include <string>
#include <string_view>

#include "vm/regexp/flags.h"

namespace tickvm::regexp {

struct Tree;

inline constexpr size_t kMaxPatternLength = 1 << 20;
// Every pass over a tree recurses, so this bounds their use of the native stack.
inline constexpr int kMaxGroupNesting = 256;

// The early errors of the literal /pattern/flags.
absl::Status CheckSyntax(std::u16string_view pattern, std::u16string_view flags);

absl::StatusOr<Tree> Parse(std::u16string_view pattern, Flags flags);

// The start of `pattern` as UTF-8 on one line, for messages and profiles.
std::string Abbreviate(std::u16string_view pattern);

}  // namespace tickvm::regexp
