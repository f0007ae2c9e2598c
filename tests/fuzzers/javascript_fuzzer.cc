// The input is JavaScript, parsed as a script, as a module and as the code of an eval.

#include <algorithm>

#include "tests/fuzzers/fuzzer.h"
#include "vm/parser/parser.h"
#include "vm/parser/scope.h"

namespace tickvm::parser {
namespace {

uintptr_t StackLimit() {
  constexpr uintptr_t kStackSize = 1 << 20;
  static const uintptr_t limit =
      reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - kStackSize;
  return limit;
}

// Parses the functions declared in `function` again, as their first calls would.
void ParseDeclaredFunctions(Text source, SyntaxTree& tree, const Function& function) {
  for (const Scope* scope : {function.scope, function.body_scope}) {
    if (scope == nullptr) continue;
    for (const FunctionDeclaration* declaration : scope->functions) {
      const Function& inner = *declaration->function;
      Require(inner.info->start < inner.info->end && inner.info->end <= source.size(),
              "a function lies in the source");
      if (inner.has_tree()) {
        ParseDeclaredFunctions(source, tree, inner);
        continue;
      }
      SyntaxTree again = Parse(source, tree.Defer(&inner), StackLimit());
      if (again.error()) {
        Require(again.error()->kind == ParseError::Kind::kStackOverflow,
                "a function that parsed once parses again");
      } else {
        ParseDeclaredFunctions(source, again, *again.root());
      }
    }
  }
}

// Empty if there is none.
std::string SyntaxErrorOf(Text source, Goal goal) {
  ParseOptions options;
  options.goal = goal;
  options.stack_limit = StackLimit();
  SyntaxTree tree = Parse(source, options);
  if (const std::optional<ParseError>& error = tree.error()) {
    Require(!error->message.empty(), "an error has a message");
    Require(error->start <= error->end && error->end <= source.size(),
            "an error lies in the source");
    return error->message;
  }
  ParseDeclaredFunctions(source, tree, *tree.root());
  return "";
}

void ParseEachWay(std::string_view input) {
  const std::u16string wide = WidenWithOddUnits(input);
  const std::string error = SyntaxErrorOf(Text(wide), Goal::kScript);
  if (std::equal(wide.begin(), wide.end(), input.begin(),
                 [](char16_t unit, uint8_t byte) { return unit == byte; })) {
    Require(SyntaxErrorOf(Text(input), Goal::kScript) == error, "both encodings parse alike");
  }
  SyntaxErrorOf(Text(input), Goal::kModule);
  SyntaxErrorOf(Text(input), Goal::kDirectEval);
}

}  // namespace
}  // namespace tickvm::parser

void tickvm::Fuzz(std::string_view input) { parser::ParseEachWay(input); }
