// Loads a shared library when one of its functions is first called, and not when the program
// starts.
//
// DEFER defines a function that has the symbol of the library's own, and forwards to it. Once all
// that a program calls are defined so, the linker drops the library (--as-needed). A function that
// is left out still works, but brings the library back into every start.
#pragma once

#include <cstddef>
#include <tuple>

namespace tickvm::linking {

// If the library or the symbol is missing, ends the program as the dynamic loader would have.
void* LoadSymbol(const char* soname, const char* symbol);

template <typename Result, typename... Parameters>
std::tuple<Result, Parameters...> PartsOfSignature(Result (*)(Parameters...));

// Part 0 of `Function` is its result, and the rest are its parameters.
template <typename Function, size_t kIndex>
using Part = std::tuple_element_t<kIndex, decltype(PartsOfSignature(Function{}))>;

}  // namespace tickvm::linking

#define DEFER_PART(name, index) ::tickvm::linking::Part<decltype(&(name)), index>
#define DEFER_PARAMETERS_1(name) DEFER_PART(name, 1) a
#define DEFER_PARAMETERS_2(name) DEFER_PARAMETERS_1(name), DEFER_PART(name, 2) b
#define DEFER_PARAMETERS_3(name) DEFER_PARAMETERS_2(name), DEFER_PART(name, 3) c
#define DEFER_PARAMETERS_4(name) DEFER_PARAMETERS_3(name), DEFER_PART(name, 4) d
#define DEFER_PARAMETERS_5(name) DEFER_PARAMETERS_4(name), DEFER_PART(name, 5) e
#define DEFER_PARAMETERS_7(name) \
  DEFER_PARAMETERS_5(name), DEFER_PART(name, 6) f, DEFER_PART(name, 7) g
#define DEFER_ARGUMENTS_1 a
#define DEFER_ARGUMENTS_2 a, b
#define DEFER_ARGUMENTS_3 a, b, c
#define DEFER_ARGUMENTS_4 a, b, c, d
#define DEFER_ARGUMENTS_5 a, b, c, d, e
#define DEFER_ARGUMENTS_7 a, b, c, d, e, f, g

#define DEFER_SYMBOL(soname, name, arity)                                                  \
  DEFER_PART(name, 0) Deferred##name(DEFER_PARAMETERS_##arity(name)) __asm__(#name);       \
  DEFER_PART(name, 0) Deferred##name(DEFER_PARAMETERS_##arity(name)) {                     \
    static const auto real =                                                               \
        reinterpret_cast<decltype(&(name))>(::tickvm::linking::LoadSymbol(soname, #name)); \
    return real(DEFER_ARGUMENTS_##arity);                                                  \
  }

// `name`, which may be a macro for the true name, takes `arity` parameters.
#define DEFER(soname, name, arity) DEFER_SYMBOL(soname, name, arity)
