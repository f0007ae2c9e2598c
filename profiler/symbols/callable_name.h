// Readable names for the frames of std::function, through which most host functions are called.
#pragma once

#include <string_view>

namespace tickvm {

// A lambda is inlined into std::function's invoker, and has no symbol of its own. Given that
// invoker's demangled name, this returns the lambda's. Other names are returned whole.
std::string_view NameOfCallable(std::string_view demangled);

}  // namespace tickvm
