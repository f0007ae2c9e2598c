// Constant property keys: Name<"length">(vm), and Name<"@@iterator">(vm) for Symbol.iterator.
// Each is made once per VM and lives as long as it does.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <string_view>

#include "vm/heap/isolate.h"
#include "vm/objects/string.h"

namespace tickvm::js {

template <size_t size>
struct NameLiteral {
  constexpr NameLiteral(const char (&literal)[size]) { std::copy_n(literal, size, text); }
  char text[size];
};

// Never zero.
size_t NextNameIndex();
// The same key for the same text; "@@x" is the well-known symbol Symbol.x.
PropertyKey PermanentKey(Isolate& vm, std::string_view text);

// Zero, where no VM has a name, until some VM has made this one.
template <NameLiteral literal>
inline std::atomic<size_t> name_index = 0;

template <NameLiteral literal>
[[gnu::noinline, gnu::cold]] PropertyKey MakeName(Isolate& vm) {
  static const size_t index = NextNameIndex();
  name_index<literal>.store(index, std::memory_order_relaxed);
  return vm.names[index] = PermanentKey(vm, literal.text);
}

template <NameLiteral literal>
inline PropertyKey Name(Isolate& vm) {
  const PropertyKey key = vm.names[name_index<literal>.load(std::memory_order_relaxed)];
  return key.IsEmpty() ? MakeName<literal>(vm) : key;
}

// The same text as a string value.
template <NameLiteral literal>
String* Atom(Isolate& vm) {
  return static_cast<String*>(Name<literal>(vm).word().AsCell());
}

}  // namespace tickvm::js
