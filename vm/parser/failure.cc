#include "vm/parser/failure.h"

#include <string>

#include "vm/parser/parser.h"

namespace tickvm::parser {

void Fail(Range range, std::string_view message) {
  throw ParseError{ParseError::Kind::kSyntax, std::string(message), range.start, range.end};
}

void Fail(Position start, std::string_view message, const Atom* name) {
  Fail(RangeOf(name, start),
       std::string(message).replace(message.find("%s"), 2, name->text.ToUtf8()));
}

void FailForLackOfStack(Range range) {
  throw ParseError{ParseError::Kind::kStackOverflow, "Maximum call stack size exceeded",
                   range.start, range.end};
}

}  // namespace tickvm::parser
