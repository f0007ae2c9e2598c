// The binaries that are, or lately were, mapped into this process.
//
// A library that has been unloaded stays until another takes its place, because samples taken in
// it may still be waiting. Not thread-safe.

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "profiler/stream/stream.h"

namespace tickvm {

struct LoadedLibrary {
  SharedLibrary info;
  AddressRange code;     // Spans its executable segments.
  Address bias = 0;      // An address in the process minus the same in the file's tables.
  std::string file;      // What to open.
  AddressRange image{};  // For the vDSO, which has no file.
};

class LoadedLibraries {
 public:
  // Catches up with the loader, and returns the libraries that are new. Cheap if there are none.
  std::vector<SharedLibrary> Refresh();

  const LoadedLibrary* Find(Address pc) const;
  const std::vector<LoadedLibrary>& all() const { return libraries_; }

 private:
  std::vector<LoadedLibrary> libraries_;
  uint64_t loads_seen_ = 0;
};

}  // namespace tickvm
