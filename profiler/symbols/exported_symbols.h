// The names that a loaded image carries in itself, for a library whose file is gone.

#pragma once

#include <string>

#include "profiler/symbols/library_image.h"
#include "profiler/symbols/symbol_table.h"

namespace tickvm {

// Lists the functions of the image's dynamic symbol table, with `bias` added to their values. Their
// names are put in `names`.
SymbolListing ListExportedSymbols(const LibraryImage& image, Address bias, std::string& names);

}  // namespace tickvm
