// How a parse gives up. The first error ends it, by throwing a ParseError that `Parse` catches;
// no exception leaves this library.
#pragma once

#include <string_view>

#include "vm/parser/text.h"

namespace tickvm::parser {

struct Range {
  Position start = 0;
  Position end = 0;
};

inline Range RangeOf(const Atom* name, Position start) {
  return {start, start + name->text.size()};
}

[[noreturn]] void Fail(Range range, std::string_view message);
// `message` has a "%s" for the name that stands at `start`.
[[noreturn]] void Fail(Position start, std::string_view message, const Atom* name);
[[noreturn]] void FailForLackOfStack(Range range);

}  // namespace tickvm::parser
