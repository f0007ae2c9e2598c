#include "profiler/symbols/callable_name.h"

namespace tickvm {

std::string_view NameOfCallable(std::string_view name) {
  constexpr std::string_view kThunk = "std::_Function_handler<";
  const size_t end = name.rfind(">::_M_invoke(");
  if (!name.starts_with(kThunk) || end == std::string_view::npos) return name;
  int depth = 0;
  for (size_t i = kThunk.size(); i < end; ++i) {
    depth += (name[i] == '<' || name[i] == '(') - (name[i] == '>' || name[i] == ')');
    if (depth != 0 || name[i] != ',') continue;
    const std::string_view callee = name.substr(i + 2, end - i - 2);
    return callee.starts_with("std::") || callee.ends_with(')') ? "" : callee;
  }
  return name;
}

bool OnlyForwardsCalls(std::string_view name, std::string_view source_file) {
  return source_file.ends_with("/bits/invoke.h") || source_file.ends_with("/bits/std_function.h") ||
         (source_file.ends_with("/tuple") && name.find("apply") != name.npos);
}

bool IsCallOperator(std::string_view name) { return name.find("operator()") != name.npos; }

std::string ShortenedName(std::string_view name) {
  constexpr size_t kLongestWhole = 120;
  if (name.size() <= kLongestWhole) return std::string(name);
  std::string shortened;
  int depth = 0;
  bool in_operator = false;  // The angles in such a name as operator<< are no brackets.
  for (size_t i = 0; i < name.size(); ++i) {
    const char c = name[i];
    in_operator = (in_operator || name.substr(0, i).ends_with("operator")) &&
                  std::string_view("<>=-").find(c) != name.npos;
    if (!in_operator && c == '>' && --depth < 0) break;
    if (depth == 0) shortened += c;
    if (!in_operator && c == '<' && ++depth == 1) shortened += "…";
  }
  return depth == 0 ? shortened : std::string(name);
}

}  // namespace tickvm
