// Names addresses in native code.
//
// Invariants:
//  - A binary is opened when an address first falls in it, and a name is demangled when it is
//    first asked for.
//  - Names come from the image that this process loaded, where there is one. A file whose build id
//    or checksum differs from the recorded one lends none.
//  - A NativeCode lives as long as the symbolizer. Loading a library again yields the same ones.
//
// Not thread-safe.

#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "profiler/stream/code_map.h"
#include "profiler/stream/stream.h"
#include "profiler/symbols/debug_file.h"
#include "profiler/symbols/debug_info.h"
#include "profiler/symbols/elf_file.h"
#include "profiler/symbols/symbol_table.h"

namespace tickvm {

// Names from outside, for code whose binary is not at hand.
struct ImportedSymbols {
  // The path or file name of the library they describe. If empty, addresses are the process's.
  std::string library;
  std::string origin;  // The file they came from.
  std::shared_ptr<const SymbolTable> table;
  // Set once they have named an address. Copies share it.
  std::shared_ptr<bool> used = std::make_shared<bool>(false);
};

struct SymbolizerOptions {
  std::string target_prefix;  // If set, replaces each library's directory, or precedes it.
  std::string debug_directory = "/usr/lib/debug";
  std::vector<ImportedSymbols> imports;
  // If set, gives the output of `nm` for one of a file's tables, to be used in place of it.
  std::function<std::string(const std::string& path, ElfFile::Table)> list_symbols;
  std::function<void(std::string_view)> warn;
};

// A native function, or the parts of a library that no symbol covers.
struct NativeCode {
  uint32_t index;  // Counts from 0, for tables on the side.
  std::string_view library;
  const Symbol* symbol;  // Null for the library itself.

  // The demangled symbol, or the library's path.
  std::string Name() const { return symbol ? Demangle(symbol->name) : std::string(library); }
};

class Symbolizer {
 public:
  struct Match {
    const NativeCode* code = nullptr;  // Null outside all libraries.
    Address offset = 0;                // From the start of the symbol or library.
  };

  explicit Symbolizer(SymbolizerOptions options = {}) : options_(std::move(options)) {}

  // Mappings of one file with one start make one library, as long as the longest.
  void AddLibrary(const SharedLibrary& library);

  bool InLibrary(Address address) { return libraries_.Find(address) != nullptr; }
  Match Find(Address address);
  // As DebugInfo::Describe, for an address in the process. It is slow, so keep the answer.
  std::optional<CodePositions> FindSource(Address address);

  // Calls `visit` with each symbol that lies wholly in the library at `start`, and its addresses.
  void ForEachSymbol(Address start, const std::function<void(const Symbol&, AddressRange)>& visit);

 private:
  struct Binary {
    std::string path;
    std::string file;  // Where to read its symbols; mostly `path`.
    std::string build_id;
    std::optional<FileChecksum> checksum;
    std::weak_ptr<const LibraryImage> image;
    const ImportedSymbols* import = nullptr;   // Where the table came from, if not from the file.
    std::shared_ptr<const SymbolTable> table;  // By file offset; null until first needed.
    bool table_is_absolute = false;            // By address in the process instead.
    // These come with the table, unless that was imported.
    Address bias = 0;  // From an address in the file's code to its offset.
    std::optional<DebugFileQuery> debug_query;
    bool is_file_unchanged = false;
    std::optional<std::unique_ptr<DebugInfo>> debug_info;  // Set once it has been looked for.
  };
  using Library = CodeMap<Binary*>::Entry;

  // Loads the library's table if need be, and returns the address that its symbols count from.
  Address PrepareTable(const Library& library);
  SymbolTable ReadTableOfImage(const LibraryImage& image, Binary& binary) const;
  SymbolTable ReadTableOfFile(Binary& binary) const;
  static std::unique_ptr<DebugInfo> ReadDebugInfo(const Binary& binary);
  std::string FindFile(const std::string& recorded_path) const;
  const NativeCode* Intern(std::string_view library, const Symbol* symbol);

  SymbolizerOptions options_;
  // By path, build id and checksum.
  std::map<std::tuple<std::string, std::string, std::optional<FileChecksum>>, Binary> binaries_;
  CodeMap<Binary*> libraries_;
  std::deque<NativeCode> codes_;
  absl::flat_hash_map<const void*, const NativeCode*> interned_;  // By symbol, or library name.
};

}  // namespace tickvm
