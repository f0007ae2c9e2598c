// Which binary held which addresses while the latest batch of samples was taken.
//
// The loader does not announce its changes, so they are found by looking once for each batch:
//  - A library that has been unloaded stays for a few more looks, as samples may still be waiting.
//  - If two libraries may have held an address since the last look, nothing says which of them a
//    sample was in. For that batch the address is in kUnknownLibrary, which has no rules or names.
//
// Not thread-safe.

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "platform/loaded_images.h"
#include "profiler/stream/stream.h"
#include "profiler/symbols/library_image.h"

namespace tickvm {

inline constexpr char kUnknownLibrary[] = "(unloaded library)";

struct LoadedLibrary {
  SharedLibrary info;
  AddressRange code;                    // Spans its executable segments.
  std::shared_ptr<LibraryImage> image;  // Null for kUnknownLibrary.
};

class LoadedLibraries {
 public:
  // Catches up with the loader, and returns the libraries that are new, each of which evicts those
  // that it overlaps. Cheap if there are none.
  std::vector<SharedLibrary> Refresh();

  // Whether a library has been unloaded lately. If so, looking often leaves fewer samples in doubt.
  bool are_changing() const { return eager_looks_left_ > 0; }

  const LoadedLibrary* Find(Address pc) const;
  const std::vector<LoadedLibrary>& all() const { return libraries_; }

 private:
  struct Tracked {
    LoadedLibrary library;
    std::optional<int> looks_since_unloaded{};
    bool is_in_doubt = false;
  };

  void CatchUp(platform::LoaderCounts counts, std::vector<platform::LoadedImage> images);

  std::vector<Tracked> tracked_;
  std::vector<LoadedLibrary> libraries_;  // What `tracked_` means for the present batch.
  std::optional<platform::LoaderCounts> counts_;
  int eager_looks_left_ = 0;
  // Opened at once, since a daemon may change its root before the first look.
  std::optional<platform::HeldFile> executable_ = platform::HeldFile::OpenExecutable();
};

}  // namespace tickvm
