// Readable names for the frames of std::function, through which most host functions are called.
#pragma once

#include <string_view>

namespace tickvm {

// A std::function calls through a thunk whose demangled name runs to hundreds of characters.
// Returns the lambda or class that was inlined into it, or nothing if the thunk only passes the
// call on. Other names are returned whole.
std::string_view NameOfCallable(std::string_view name);

}  // namespace tickvm
