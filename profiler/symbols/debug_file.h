// Finds the file into which a binary's symbols and DWARF were split off, where gdb would find it.

#pragma once

#include <memory>
#include <optional>
#include <string>

#include "profiler/symbols/elf_file.h"

namespace tickvm {

struct DebugFileQuery {
  std::string debug_directory;  // Such as /usr/lib/debug.
  std::string binary_path;
  std::string build_id;                    // May be empty.
  std::optional<ElfFile::DebugLink> link;  // From the binary, if that is at hand.
};

struct DebugFile {
  std::string path;
  std::unique_ptr<ElfFile> contents;  // Null if none was found.
};

// Takes only a file with the binary's build id or, if there is none, with the link's checksum.
DebugFile FindDebugFile(const DebugFileQuery& query, ElfFile::Parts parts);

}  // namespace tickvm
