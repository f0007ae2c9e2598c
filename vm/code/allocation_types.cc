// Says what a sampled cell is, in the words of the program that made it.

#include <string>
#include <string_view>

#include "vm/code/constructors.h"
#include "vm/heap/allocation.h"
#include "vm/heap/isolate.h"
#include "vm/heap/upcalls.h"
#include "vm/objects/names.h"
#include "vm/objects/object.h"

namespace tickvm::js {
namespace {

std::string ConstructorNameOf(const JSObject* object) {
  const SharedFunction* const constructor =
      NamedConstructorOn(object->shape()->prototype.get(), Name<"constructor">(object->isolate()));
  const std::string_view name = constructor != nullptr ? constructor->profile_name() : "";
  return std::string(name.empty() ? "Object" : name);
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
