// Constant property keys: Name<"length">(vm), and Name<"@@iterator">(vm) for Symbol.iterator.
// Each is made once per VM and lives as long as it does.
#pragma once

#include <algorithm>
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

size_t NextNameIndex();
// The same key for the same text; "@@x" is the well-known symbol Symbol.x.
PropertyKey PermanentKey(Isolate& vm, std::string_view text);

template <NameLiteral literal>
PropertyKey Name(Isolate& vm) {
  static const size_t index = NextNameIndex();
  PropertyKey& key = vm.names[index];
  if (key.IsEmpty()) [[unlikely]] {
    key = PermanentKey(vm, literal.text);
  }
  return key;
}

// The same text as a string value.
template <NameLiteral literal>
String* Atom(Isolate& vm) {
  return static_cast<String*>(Name<literal>(vm).word().AsCell());
}

}  // namespace tickvm::js
