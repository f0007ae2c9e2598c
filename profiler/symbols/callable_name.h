// Readable frames for C++ templates, above all std::function, through which most host functions
// are called.
#pragma once

#include <string>
#include <string_view>

namespace tickvm {

// A std::function calls through a thunk whose demangled name runs to hundreds of characters.
// Returns the lambda or class that was inlined into it, or nothing if the thunk only passes the
// call on. Other names are returned whole.
std::string_view NameOfCallable(std::string_view name);

// Whether a function is one of the standard library's that only pass a call on, like std::invoke.
// `name` may be mangled.
bool OnlyForwardsCalls(std::string_view name, std::string_view source_file);

bool IsCallOperator(std::string_view name);

// A demangled name that is too long for a row has "…" for its templates' arguments.
std::string ShortenedName(std::string_view name);

}  // namespace tickvm
