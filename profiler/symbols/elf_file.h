// The symbol tables of an ELF file for any CPU. It holds a copy of them, and if asked of its
// DWARF, so what later happens to the file does not matter.

#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <deque>
#include <memory>
#include <optional>
#include <string>

#include "profiler/symbols/file_contents.h"
#include "profiler/symbols/symbol_table.h"

struct Elf;

namespace tickvm {

class ElfFile {
 public:
  enum class Table { kStatic, kDynamic };
  enum class Parts : bool { kSymbols, kSymbolsAndDwarf };

  // Names the file that the symbols and DWARF were split off into.
  struct DebugLink {
    std::string name;
    uint32_t crc;
  };

  // Null unless the contents are in ELF format.
  static std::unique_ptr<ElfFile> Read(const FileContents& contents, Parts parts = Parts::kSymbols);
  // Null unless `path` is also a regular file. "[vdso]" is this process's own.
  static std::unique_ptr<ElfFile> Open(const std::string& path, Parts parts = Parts::kSymbols);

  ElfFile(const ElfFile&) = delete;
  ElfFile& operator=(const ElfFile&) = delete;
  ~ElfFile();

  // Lower-case hex, or empty if the file has none.
  std::string BuildId() const;

  std::optional<DebugLink> ReadDebugLink() const;
  // Whether it was read with its DWARF, and had any.
  bool HasDwarf() const { return has_dwarf_; }
  Elf* elf() { return elf_; }

  // What to add to an address in the file's code to get its file offset.
  Address OffsetBias() const;

  // The code symbols of a table in the order of `nm -n`, with `bias` added. Their names live as
  // long as this object.
  SymbolListing Symbols(Table table, Address bias);

 private:
  ElfFile() = default;

  // As long as the file, but only the parts that were copied take up memory.
  std::unique_ptr<std::byte, void (*)(void*)> bytes_{nullptr, std::free};
  Elf* elf_ = nullptr;
  bool has_dwarf_ = false;
  std::deque<std::string> versioned_names_;
};

// The address of the code that a function's symbol stands for, in a file for that ELF machine.
Address StartOfFunction(Address symbol_value, uint16_t machine);

}  // namespace tickvm
