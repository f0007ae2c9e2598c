// An ELF file, mapped so that only the pages of its symbol tables are ever read.

#pragma once

#include <deque>
#include <memory>
#include <string>

#include "profiler/symbols/symbol_table.h"

struct Elf;

namespace tickvm {

class ElfFile {
 public:
  enum class Table { kStatic, kDynamic };

  // Null unless `path` is a regular file in ELF format. "[vdso]" is this process's own.
  static std::unique_ptr<ElfFile> Open(const std::string& path);

  ElfFile(const ElfFile&) = delete;
  ElfFile& operator=(const ElfFile&) = delete;
  ~ElfFile();

  // Lower-case hex, or empty if the file has none.
  std::string BuildId() const;

  // What to add to an address in the file's code to get its file offset.
  Address OffsetBias() const;

  // The code symbols of a table in the order of `nm -n`, with `bias` added. Their names live as
  // long as this object.
  SymbolListing Symbols(Table table, Address bias);

 private:
  explicit ElfFile(Elf* elf) : elf_(elf) {}

  Elf* elf_;
  std::deque<std::string> versioned_names_;
};

}  // namespace tickvm
