// The code symbols of one binary, by address.
//
// Where symbols share an address or lack a size, the choice is the one that V8's tick processor
// makes from the output of `nm -n`, so that both tools name a tick alike.

#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tickvm/profiler_types.h"

namespace tickvm {

struct Symbol {
  AddressRange range;     // Empty, in a listing, if the size is not known.
  std::string_view name;  // As in the file, so usually mangled.
  bool sized = true;      // If not, the range is a guess: it reaches to the next symbol.
};

// The symbols of one source, such as an ELF section, in order of address.
using SymbolListing = std::vector<Symbol>;

// By address, and then by name.
void SortAsNmDoes(SymbolListing& listing);

class SymbolTable {
 public:
  SymbolTable() = default;

  // Earlier listings win at a shared address. `storage` keeps the names alive.
  SymbolTable(const std::vector<SymbolListing>& listings, std::shared_ptr<const void> storage);

  const Symbol* Find(Address address) const;

  // Listing by listing, so a symbol that is in two comes twice.
  std::span<const Symbol> listed() const { return listed_; }

 private:
  std::shared_ptr<const void> storage_;
  std::vector<Symbol> listed_;
  std::vector<uint32_t> by_address_;  // Indexes into `listed_`, one per start address.
};

// Reads listings that are each the output of `nm` (with or without -S and -C) or a perf map, and
// adds `bias` to each address. Lines of any other form are skipped.
SymbolTable ParseSymbolMaps(std::vector<std::string> texts, Address bias = 0);

inline std::string_view WithoutSymbolVersion(std::string_view name) {
  return name.substr(0, name.find('@'));
}

// Keeps a version suffix such as "@@GLIBC_2.2.5". A name that is not mangled stays as it is.
std::string Demangle(std::string_view name);

}  // namespace tickvm
