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

}  // namespace tickvm
