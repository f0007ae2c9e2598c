#include "profiler/symbols/symbolizer.h"

#include <algorithm>
#include <filesystem>
#include <new>

#include "absl/strings/str_cat.h"
#include "platform/loaded_images.h"
#include "profiler/symbols/exported_symbols.h"
#include "profiler/symbols/library_image.h"

namespace tickvm {
namespace {

std::string LibraryFileName(const std::string& path) { return path.substr(path.rfind('/') + 1); }

constexpr ElfFile::Table kSymbolTables[] = {ElfFile::Table::kStatic, ElfFile::Table::kDynamic};

std::optional<FileChecksum> ChecksumOfPath(const std::string& path) {
  const std::optional<platform::HeldFile> file = platform::HeldFile::Open(path);
  if (!file) return std::nullopt;
  const auto read = [&](uint64_t offset, std::span<std::byte> to) {
    return file->Read(offset, to);
  };
  return ChecksumOf({file->size(), read});
}

// All that a table's names point into.
struct SymbolSources {
  std::unique_ptr<ElfFile> file;
  std::unique_ptr<ElfFile> debug_file;
  std::string exported_names{};
};

SymbolTable TableOfSources(std::shared_ptr<SymbolSources> sources, Address bias,
                           std::vector<SymbolListing> listings = {}) {
  for (ElfFile* const file : {sources->file.get(), sources->debug_file.get()}) {
    if (!file) continue;
    for (const ElfFile::Table table : kSymbolTables) listings.push_back(file->Symbols(table, bias));
  }
  return SymbolTable(listings, std::move(sources));
}

}  // namespace

void Symbolizer::AddLibrary(const SharedLibrary& library) {
  Binary& binary = binaries_[{library.path, library.build_id, library.checksum}];
  if (binary.path.empty()) {
    binary.path = library.path;
    binary.build_id = library.build_id;
    binary.file = library.symbol_file.value_or(library.path);
    binary.checksum = library.checksum;
  }
  binary.image = library.image;
  AddressRange range = library.range;
  if (const Library* known = libraries_.FindStart(range.start); known && known->code == &binary) {
    range.end = std::max(range.end, known->range.end);
  }
  libraries_.Add(range, &binary);
}

Symbolizer::Match Symbolizer::Find(Address address) {
  for (const ImportedSymbols& import : options_.imports) {
    if (!import.library.empty()) continue;
    if (const Symbol* symbol = import.table->Find(address)) {
      *import.used = true;
      return {Intern(import.origin, symbol), address - symbol->range.start};
    }
  }
  const Library* library = libraries_.Find(address);
  if (library == nullptr) return {};
  const Address offset = address - PrepareTable(*library);
  const Symbol* symbol = library->code->table->Find(offset);
  if (symbol && library->code->import) *library->code->import->used = true;
  return {Intern(library->code->path, symbol),
          symbol ? offset - symbol->range.start : address - library->range.start};
}

std::optional<CodePositions> Symbolizer::FindSource(Address address) {
  const Library* library = libraries_.Find(address);
  if (library == nullptr) return std::nullopt;
  const Address offset = address - PrepareTable(*library);
  Binary& binary = *library->code;
  try {
    if (!binary.debug_info) binary.debug_info = ReadDebugInfo(binary);
    if (*binary.debug_info) return (*binary.debug_info)->Describe(offset - binary.bias);
  } catch (const std::bad_alloc&) {
    binary.debug_info = nullptr;  // Lines are not worth the program's life.
  }
  return std::nullopt;
}

std::unique_ptr<DebugInfo> Symbolizer::ReadDebugInfo(const Binary& binary) {
  constexpr ElfFile::Parts kParts = ElfFile::Parts::kSymbolsAndDwarf;
  if (!binary.debug_query) return nullptr;
  std::unique_ptr<ElfFile> file;
  if (const std::shared_ptr<const LibraryImage> image = binary.image.lock()) {
    file = image->ReadElfFile(kParts);
  } else if (binary.is_file_unchanged) {
    file = ElfFile::Open(binary.debug_query->binary_path, kParts);
  }
  if (!file || !file->HasDwarf()) file = FindDebugFile(*binary.debug_query, kParts).contents;
  return DebugInfo::Open(std::move(file));
}

void Symbolizer::ForEachSymbol(Address start,
                               const std::function<void(const Symbol&, AddressRange)>& visit) {
  const Library* library = libraries_.FindStart(start);
  if (library == nullptr) return;
  const Address base = PrepareTable(*library);
  for (const Symbol& symbol : library->code->table->listed()) {
    const AddressRange range = {base + symbol.range.start, base + symbol.range.end};
    if (range.start >= start && range.end <= library->range.end) visit(symbol, range);
  }
}

Address Symbolizer::PrepareTable(const Library& library) {
  Binary& binary = *library.code;
  if (binary.table == nullptr) {
    for (const ImportedSymbols& import : options_.imports) {
      if (import.library.empty()) continue;
      if (import.library != binary.path && import.library != LibraryFileName(binary.path)) continue;
      binary.import = &import;
      binary.table = import.table;
      // The symbols of an executable that is not position-independent lie where it was loaded.
      const std::span<const Symbol> symbols = import.table->listed();
      binary.table_is_absolute = !symbols.empty() && library.range.Contains(symbols[0].range.start);
    }
  }
  if (binary.table == nullptr) {
    const std::shared_ptr<const LibraryImage> image = binary.image.lock();
    try {
      binary.table = std::make_shared<SymbolTable>(image ? ReadTableOfImage(*image, binary)
                                                         : ReadTableOfFile(binary));
    } catch (const std::bad_alloc&) {
      // Names are not worth the program's life. Its frames bear the library's name instead.
      binary.table = std::make_shared<SymbolTable>();
      if (options_.warn) options_.warn(absl::StrCat("no memory for the symbols of ", binary.path));
    }
  }
  return binary.table_is_absolute ? 0 : library.range.start;
}

SymbolTable Symbolizer::ReadTableOfImage(const LibraryImage& image, Binary& binary) const {
  const platform::LoadedImage& layout = image.layout();
  const auto code = std::ranges::find_if(layout.segments, &platform::ImageSegment::is_executable);
  const Address bias = Address{code->file_offset} - (code->start - layout.bias);
  std::unique_ptr<ElfFile> file = image.ReadElfFile();
  binary.bias = bias;
  binary.debug_query = {options_.debug_directory, binary.file, layout.build_id,
                        file ? file->ReadDebugLink() : std::nullopt};
  auto sources = std::make_shared<SymbolSources>(SymbolSources{
      std::move(file), FindDebugFile(*binary.debug_query, ElfFile::Parts::kSymbols).contents});
  std::vector<SymbolListing> exported;
  if (!sources->file) exported.push_back(ListExportedSymbols(image, bias, sources->exported_names));
  return TableOfSources(std::move(sources), bias, std::move(exported));
}

SymbolTable Symbolizer::ReadTableOfFile(Binary& binary) const {
  // Without a build id, nothing says that the log's vDSO was this kernel's.
  if (binary.path == "[vdso]" && binary.build_id.empty()) return {};
  if (binary.file.empty()) return {};
  const std::string path = FindFile(binary.file);
  std::unique_ptr<ElfFile> file = ElfFile::Open(path);
  const std::string found_id = file ? file->BuildId() : "";
  std::string change;
  if (file && !binary.build_id.empty() && found_id != binary.build_id) {
    change = absl::StrCat("its build id is ", found_id.empty() ? "missing" : found_id, ", not ",
                          binary.build_id);
  } else if (file && binary.checksum && ChecksumOfPath(path) != binary.checksum) {
    change = "it had no build id, and its checksum differs";
  }
  if (!change.empty()) {
    file = nullptr;
    if (options_.warn) {
      options_.warn(absl::StrCat(path, " has changed since it was profiled: ", change,
                                 ". Its symbols are not used."));
    }
  }

  binary.is_file_unchanged = file != nullptr;
  binary.debug_query = {options_.debug_directory, path, file ? found_id : binary.build_id,
                        file ? file->ReadDebugLink() : std::nullopt};
  auto [debug_path, debug_file] = FindDebugFile(*binary.debug_query, ElfFile::Parts::kSymbols);
  const Address bias = file ? file->OffsetBias() : debug_file ? debug_file->OffsetBias() : 0;
  binary.bias = bias;

  if (options_.list_symbols) {
    std::vector<std::string> texts;
    const auto list = [&](const std::string& source) {
      for (const ElfFile::Table table : kSymbolTables)
        texts.push_back(options_.list_symbols(source, table));
    };
    if (change.empty()) list(path);
    if (debug_file) list(debug_path);
    return ParseSymbolMaps(std::move(texts), bias);
  }
  return TableOfSources(
      std::make_shared<SymbolSources>(SymbolSources{std::move(file), std::move(debug_file)}), bias);
}

std::string Symbolizer::FindFile(const std::string& recorded_path) const {
  if (options_.target_prefix.empty()) return recorded_path;
  // The target may be a copy of the other machine's whole file system.
  std::string in_tree = options_.target_prefix + recorded_path;
  std::error_code error;
  if (std::filesystem::is_regular_file(in_tree, error)) return in_tree;
  return options_.target_prefix + LibraryFileName(recorded_path);
}

const NativeCode* Symbolizer::Intern(std::string_view library, const Symbol* symbol) {
  const NativeCode*& code = interned_[symbol ? static_cast<const void*>(symbol)
                                             : static_cast<const void*>(library.data())];
  if (code == nullptr) {
    code = &codes_.emplace_back(NativeCode{static_cast<uint32_t>(codes_.size()), library, symbol});
  }
  return code;
}

}  // namespace tickvm
