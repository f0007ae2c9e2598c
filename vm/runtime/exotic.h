// Which objects have internal methods of their own, and for which keys.
#pragma once

#include "vm/objects/symbol.h"
#include "vm/runtime/properties.h"
#include "vm/runtime/upcalls.h"

namespace tickvm::js {

inline constexpr ExoticMethods kOrdinaryMethods;

inline const ExoticMethods& MethodsOf(const JSObject* object) {
  if (object->type < CellType::kFirstExotic) return kOrdinaryMethods;
  switch (object->type) {
    case CellType::kMappedArguments:
      return kMappedArgumentsMethods;
    case CellType::kStringWrapper:
      return kStringWrapperMethods;
    case CellType::kModuleNamespace:
      return kModuleNamespaceMethods;
    case CellType::kProxy:
      return kProxyMethods;
    default:
      return kTypedArrayMethods;
  }
}

// Appends the keys of an exotic object's elements. A RangeError if the heap could not hold them.
Result<void> ListIndexKeys(Isolate& vm, uint64_t count, RootedVector& keys);

// Whether the key could be a number's canonical spelling, such as "-0", "1.5" or "NaN".
inline bool MaySpellNumber(PropertyKey key) {
  if (!key.IsAtom() || key.word().As<String>()->length == 0) return false;
  const char16_t first = key.word().As<String>()->View()[0];
  return (first >= '0' && first <= '9') || first == '-' || first == 'I' || first == 'N';
}

// If not, what the object stores under `key` is all there is to know.
inline bool IsExoticFor(const JSObject* object, PropertyKey key) {
  if (object->type < CellType::kFirstExotic) [[likely]] {
    return false;
  }
  if (object->type >= CellType::kFirstFullyExotic) return !IsPrivate(key);
  return key.IsIndex() || (object->type >= CellType::kFirstTypedArray && MaySpellNumber(key));
}

}  // namespace tickvm::js
