#include "tools/tickvm/script_needs.h"

#include "tools/tickvm/resolver.h"

namespace tickvm::shell {
namespace {

// Whether `accepts(before, after)` holds for the text around some occurrence of `word`.
template <typename Predicate>
bool OccursBetween(std::string_view source, std::string_view word, Predicate accepts) {
  for (size_t at = source.find(word); at != source.npos; at = source.find(word, at + 1)) {
    if (accepts(source.substr(0, at), source.substr(at + word.size()))) return true;
  }
  return false;
}

constexpr std::string_view kBlanksAndParenthesis = " \t\r\n(";

bool TestsTypeOf(std::string_view source, std::string_view name) {
  return OccursBetween(source, name, [](std::string_view before, std::string_view) {
    return before.substr(0, before.find_last_not_of(kBlanksAndParenthesis) + 1).ends_with("typeof");
  });
}

bool RequiresNodeBuiltIn(std::string_view source) {
  return OccursBetween(source, "require", [](std::string_view, std::string_view after) {
    const size_t quote = after.find_first_not_of(kBlanksAndParenthesis);
    if (quote == after.npos || (after[quote] != '"' && after[quote] != '\'')) return false;
    const std::string_view rest = after.substr(quote + 1);
    return IsBuiltIntoNode(rest.substr(0, rest.find(after[quote])));
  });
}

}  // namespace

bool TakesRequireForNode(std::string_view source) {
  return TestsTypeOf(source, "require") && RequiresNodeBuiltIn(source);
}

bool UsesCommonJsModule(std::string_view source) {
  const auto mentions = [&](std::string_view text) { return source.find(text) != source.npos; };
  return (mentions("module.exports") || mentions("require.main")) &&
         !TestsTypeOf(source, "module") && !TestsTypeOf(source, "exports");
}

}  // namespace tickvm::shell
