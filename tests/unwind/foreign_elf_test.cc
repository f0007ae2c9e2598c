// Every CPU reads the symbols of every other's binaries.

#include <elf.h>

#include <cstddef>
#include <cstring>

#include "gtest/gtest.h"
#include "profiler/symbols/elf_file.h"

namespace unwind_test {
namespace {

// A file whose code has the function `Work` at `work`, and the symbol `$t` beside it and at 0x1010.
template <typename Header, typename Section, typename Symbol>
tickvm::SymbolListing SymbolsOfMadeFile(uint16_t machine, uint32_t work,
                                        std::unique_ptr<tickvm::ElfFile>& elf) {
  struct File {
    Header header;
    Section sections[4];
    Symbol symbols[4];
    char names[16] = "\0Work\0$t";
  } file{};
  std::memcpy(file.header.e_ident, ELFMAG, SELFMAG);
  file.header.e_ident[EI_CLASS] = sizeof(Header) == sizeof(Elf32_Ehdr) ? ELFCLASS32 : ELFCLASS64;
  file.header.e_ident[EI_DATA] = ELFDATA2LSB;
  file.header.e_ident[EI_VERSION] = file.header.e_version = EV_CURRENT;
  file.header.e_machine = machine;
  file.header.e_shoff = offsetof(File, sections);
  file.header.e_shnum = std::size(file.sections);
  file.header.e_shentsize = sizeof(Section);

  auto& [none, code, symbols, names] = file.sections;
  code.sh_type = SHT_PROGBITS;
  code.sh_flags = SHF_EXECINSTR;
  symbols.sh_type = SHT_SYMTAB;
  symbols.sh_offset = offsetof(File, symbols);
  symbols.sh_size = sizeof file.symbols;
  symbols.sh_link = &names - &none;
  names.sh_type = SHT_STRTAB;
  names.sh_offset = offsetof(File, names);
  names.sh_size = sizeof file.names;
  const auto define = [](Symbol& symbol, uint32_t name, uint32_t value, uint32_t size) {
    symbol.st_name = name;
    symbol.st_value = value;
    symbol.st_size = size;
    symbol.st_shndx = 1;
  };
  define(file.symbols[1], 6, 0x1000, 0);
  define(file.symbols[2], 6, 0x1010, 0);
  define(file.symbols[3], 1, work, 0x20);

  const auto read = [&](uint64_t offset, std::span<std::byte> to) {
    std::memcpy(to.data(), reinterpret_cast<const std::byte*>(&file) + offset, to.size());
    return true;
  };
  elf = tickvm::ElfFile::Read({sizeof file, read});
  return elf->Symbols(tickvm::ElfFile::Table::kStatic, 0);
}

TEST(ForeignElfTest, ArmsMappingSymbolsAndThumbBitAreNoPartOfANameOrPlace) {
  std::unique_ptr<tickvm::ElfFile> files[2];
  for (const tickvm::SymbolListing& listing :
       {SymbolsOfMadeFile<Elf32_Ehdr, Elf32_Shdr, Elf32_Sym>(EM_ARM, 0x1001, files[0]),
        SymbolsOfMadeFile<Elf64_Ehdr, Elf64_Shdr, Elf64_Sym>(EM_AARCH64, 0x1000, files[1])}) {
    ASSERT_EQ(listing.size(), 1u);
    EXPECT_EQ(listing[0].name, "Work");
    EXPECT_EQ(listing[0].range, (tickvm::AddressRange{0x1000, 0x1020}));
  }
}

TEST(ForeignElfTest, OnX64TheyAreOrdinary) {
  std::unique_ptr<tickvm::ElfFile> file;
  const tickvm::SymbolListing listing =
      SymbolsOfMadeFile<Elf64_Ehdr, Elf64_Shdr, Elf64_Sym>(EM_X86_64, 0x1001, file);
  ASSERT_EQ(listing.size(), 3u);
  EXPECT_EQ(listing[1].range.start, 0x1001u);
}

}  // namespace
}  // namespace unwind_test
