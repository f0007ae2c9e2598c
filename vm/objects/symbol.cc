#include "vm/objects/symbol.h"

#include "vm/heap/allocation.h"
#include "vm/heap/cell_size.h"
#include "vm/heap/isolate.h"
#include "vm/objects/string.h"

namespace tickvm::js {

Symbol* Symbol::New(Isolate& vm, String* description, uint8_t flags) {
  auto* const symbol = static_cast<Symbol*>(AllocatePinnedCell(vm, sizeof(Symbol)));
  static_cast<Cell&>(*symbol) =
      MakeHeader(vm.symbol_shape, CellType::kSymbol, flags, sizeof(Symbol));
  symbol->description = description;
  return symbol;
}

}  // namespace tickvm::js
