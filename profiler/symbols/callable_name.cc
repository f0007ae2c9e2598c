#include "profiler/symbols/callable_name.h"

namespace tickvm {

std::string_view NameOfCallable(std::string_view demangled) {
  constexpr std::string_view kStart = "std::_Function_handler<";
  if (!demangled.starts_with(kStart)) return demangled;
  const size_t end = demangled.rfind(">::_M_invoke(");
  if (end == demangled.npos) return demangled;

  // The template's arguments are the signature and the callable's type.
  const std::string_view arguments = demangled.substr(kStart.size(), end - kStart.size());
  int depth = 0;
  for (size_t at = 0; at < arguments.size(); ++at) {
    if (arguments[at] == '<' || arguments[at] == '(') ++depth;
    if (arguments[at] == '>' || arguments[at] == ')') --depth;
    if (depth != 0 || !arguments.substr(at).starts_with(", ")) continue;
    const std::string_view callable = arguments.substr(at + 2);
    return callable.ends_with('}') ? callable : "std::function";
  }
  return demangled;
}

}  // namespace tickvm
