// Says what a sampled cell is, in the words of the program that made it.

#include <optional>
#include <string>
#include <string_view>

#include "vm/code/function.h"
#include "vm/heap/allocation.h"
#include "vm/heap/isolate.h"
#include "vm/heap/upcalls.h"
#include "vm/objects/names.h"
#include "vm/objects/object.h"

namespace tickvm::js {
namespace {

// The name of the nearest constructor on the prototype chain. It runs no getter.
std::string ConstructorNameOf(const JSObject* object) {
  const PropertyKey key = Name<"constructor">(object->isolate());
  for (JSObject* holder = object->shape()->prototype.get(); holder != nullptr;
       holder = holder->shape()->prototype.get()) {
    const std::optional<PropertyInfo> found = holder->shape()->Find(key);
    if (!found || (found->attributes & kVirtual) != 0) continue;
    const JSFunction* const constructor = holder->SlotAt(found->slot)->TryAs<JSFunction>();
    if (constructor != nullptr && !constructor->info->profile_name().empty()) {
      return std::string(constructor->info->profile_name());
    }
  }
  return "Object";
}

}  // namespace

std::string AllocationTypeOf(const Cell* cell) {
  switch (cell->type) {
    case CellType::kString:
      return "(string)";
    case CellType::kSymbol:
      return "(symbol)";
    case CellType::kBigInt:
      return "(bigint)";
    case CellType::kFixedArray:
      return "(storage)";
    case CellType::kAccessorPair:
    case CellType::kNative:
      return std::string(kInternalMemory);
    case CellType::kProxy:
      return "Proxy";
    default:
      return ConstructorNameOf(static_cast<const JSObject*>(cell));
  }
}

}  // namespace tickvm::js
