#include "profiler/symbols/exported_symbols.h"

#include <link.h>

#include <algorithm>
#include <span>
#include <vector>

namespace tickvm {
namespace {

// Empty if they cannot all be read.
template <typename T>
std::vector<T> ReadImageArray(const LibraryImage& image, uintptr_t address, size_t count) {
  const platform::ImageSegment* const segment = image.SegmentAt(address);
  if (!segment || count > segment->size / sizeof(T)) return {};
  std::vector<T> items(count);
  if (!image.Read(address, std::as_writable_bytes(std::span(items)))) return {};
  return items;
}

// Only the hash table knows where the symbols end: with the chain that starts last.
size_t CountSymbolsInGnuHash(const LibraryImage& image, uintptr_t table) {
  struct Header {
    uint32_t bucket_count;
    uint32_t first_hashed_symbol;
    uint32_t filter_words;
    uint32_t filter_shift;
  };
  const std::vector<Header> header = ReadImageArray<Header>(image, table, 1);
  if (header.empty()) return 0;
  const uintptr_t buckets = table + sizeof(Header) + header[0].filter_words * sizeof(uintptr_t);
  const std::vector<uint32_t> starts =
      ReadImageArray<uint32_t>(image, buckets, header[0].bucket_count);
  if (starts.empty()) return 0;
  const uintptr_t hashes = buckets + starts.size() * sizeof(uint32_t);
  for (size_t symbol = std::ranges::max(starts); symbol >= header[0].first_hashed_symbol;
       ++symbol) {
    const std::vector<uint32_t> hash = ReadImageArray<uint32_t>(
        image, hashes + (symbol - header[0].first_hashed_symbol) * sizeof(uint32_t), 1);
    if (hash.empty()) break;
    if (hash[0] & 1) return symbol + 1;  // The low bit ends a chain.
  }
  return 0;
}

size_t CountSymbolsInSysvHash(const LibraryImage& image, uintptr_t table) {
  const std::vector<uint32_t> buckets_and_chains = ReadImageArray<uint32_t>(image, table, 2);
  return buckets_and_chains.empty() ? 0 : buckets_and_chains[1];
}

}  // namespace

SymbolListing ListExportedSymbols(const LibraryImage& image, Address bias, std::string& names) {
  const platform::LoadedImage& layout = image.layout();
  uintptr_t symbols = 0;
  uintptr_t strings = 0;
  size_t strings_size = 0;
  size_t count = 0;
  for (const ElfW(Dyn) & entry : ReadImageArray<ElfW(Dyn)>(
           image, layout.dynamic.start, layout.dynamic.size / sizeof(ElfW(Dyn)))) {
    // The loader has added the bias already, unless the section is read-only.
    const uintptr_t value = entry.d_un.d_ptr;
    const uintptr_t address = image.SegmentAt(value) ? value : value + layout.bias;
    if (entry.d_tag == DT_SYMTAB) symbols = address;
    if (entry.d_tag == DT_STRTAB) strings = address;
    if (entry.d_tag == DT_STRSZ) strings_size = value;
    if (entry.d_tag == DT_GNU_HASH) count = CountSymbolsInGnuHash(image, address);
    if (entry.d_tag == DT_HASH) count = CountSymbolsInSysvHash(image, address);
  }

  const std::vector<char> text = ReadImageArray<char>(image, strings, strings_size);
  names.assign(text.begin(), text.end());
  const uint16_t machine = platform::ElfMachineOfThisProcess();
  SymbolListing listing;
  for (const ElfW(Sym) & symbol : ReadImageArray<ElfW(Sym)>(image, symbols, count)) {
    if (ELF32_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_shndx == SHN_UNDEF) continue;
    if (symbol.st_name >= names.size()) continue;
    const Address start = StartOfFunction(symbol.st_value, machine) + bias;
    listing.push_back({{start, start + symbol.st_size}, &names[symbol.st_name]});
  }
  SortAsNmDoes(listing);
  return listing;
}

}  // namespace tickvm
