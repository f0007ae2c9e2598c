#include "profiler/unwind/loaded_libraries.h"

#include <algorithm>
#include <utility>

namespace tickvm {
namespace {

constexpr int kLooksKeptAfterUnloading = 4;
constexpr int kEagerLooksAfterUnloading = 100;
// Plugins that are reloaded are mostly small, and the latest to be loaded. A 32-bit device has
// little memory to spare.
constexpr size_t kBytesCopiedPerLook = sizeof(void*) == 8 ? 2 << 20 : 32 << 10;

// Without an image as yet.
LoadedLibrary DescribeLibrary(const platform::LoadedImage& layout) {
  LoadedLibrary library;
  library.info.path = layout.path;
  library.info.build_id = layout.build_id;
  for (const platform::ImageSegment& segment : layout.segments) {
    if (!segment.is_executable) continue;
    if (library.code.start == 0) {
      library.code.start = segment.start;
      library.info.range.start = segment.start - segment.file_offset;
    }
    library.info.range.end = library.code.end = segment.start + segment.size;
  }
  return library;
}

LoadedLibrary UnknownLibraryInPlaceOf(const LoadedLibrary& library) {
  return {{kUnknownLibrary, library.info.range, ""}, library.code, nullptr};
}

bool RangesOverlap(AddressRange a, AddressRange b) { return a.start < b.end && b.start < a.end; }

}  // namespace

std::vector<SharedLibrary> LoadedLibraries::Refresh() {
  if (eager_looks_left_ > 0) --eager_looks_left_;
  bool changed = false;
  for (Tracked& tracked : tracked_) {
    if (tracked.looks_since_unloaded) ++*tracked.looks_since_unloaded;
    changed |= std::exchange(tracked.is_in_doubt, false) || tracked.looks_since_unloaded;
  }
  if (platform::CountLoadedImages() != counts_) {
    platform::WithLoadedImages(
        [this](auto counts, auto images) { CatchUp(counts, std::move(images)); });
    changed = true;
  }
  if (!changed) return {};

  const auto is_over = [](const Tracked& tracked) {
    return tracked.looks_since_unloaded.value_or(0) >= kLooksKeptAfterUnloading;
  };
  std::vector<SharedLibrary> news;
  std::vector<LoadedLibrary> now;
  for (const Tracked& tracked : tracked_) {
    LoadedLibrary library = tracked.is_in_doubt || is_over(tracked)
                                ? UnknownLibraryInPlaceOf(tracked.library)
                                : tracked.library;
    const LoadedLibrary* const before = Find(library.code.start);
    if (!before || before->image != library.image || before->code != library.code) {
      news.push_back(library.info);
    }
    if (!is_over(tracked)) now.push_back(std::move(library));
  }
  std::erase_if(tracked_, is_over);
  libraries_ = std::move(now);
  return news;
}

void LoadedLibraries::CatchUp(platform::LoaderCounts counts,
                              std::vector<platform::LoadedImage> images) {
  const std::optional<platform::LoaderCounts> before = std::exchange(counts_, counts);
  const bool any_unloaded = before && before->unloads != counts.unloads;
  if (any_unloaded) eager_looks_left_ = kEagerLooksAfterUnloading;

  std::vector<bool> is_still_loaded(tracked_.size());
  std::vector<Tracked> added;
  for (platform::LoadedImage& layout : images) {
    LoadedLibrary library = DescribeLibrary(layout);
    if (library.code.size() == 0) continue;
    const auto known = std::ranges::find_if(tracked_, [&](const Tracked& tracked) {
      return tracked.library.code == library.code && !tracked.looks_since_unloaded;
    });
    const bool may_be_replaced = any_unloaded && layout.may_unload;
    if (known == tracked_.end() || may_be_replaced) {
      auto likely_file =
          layout.is_program ? std::exchange(executable_, std::nullopt) : std::nullopt;
      library.image = std::make_shared<LibraryImage>(std::move(layout), std::move(likely_file));
    }
    if (known != tracked_.end() &&
        (!may_be_replaced || known->library.image->IsSameBuild(*library.image))) {
      is_still_loaded[known - tracked_.begin()] = true;
      continue;
    }
    library.info.checksum = library.image->checksum();
    library.info.image = library.image;
    added.push_back({std::move(library)});
  }

  // A library that came and went between two looks may have been at any address that was free.
  const bool missed_some = any_unloaded && counts.loads - before->loads > added.size();
  for (size_t i = 0; i < tracked_.size(); ++i) {
    if (is_still_loaded[i]) continue;
    tracked_[i].library.image->NoteUnloaded();
    tracked_[i].looks_since_unloaded = tracked_[i].looks_since_unloaded.value_or(0);
    tracked_[i].is_in_doubt = missed_some;
  }

  size_t copy_budget = kBytesCopiedPerLook;
  for (size_t i = added.size(); i-- > 0;) {
    Tracked& newcomer = added[i];
    LibraryImage& image = *newcomer.library.image;
    if (image.layout().may_unload) copy_budget -= image.KeepCopy(copy_budget);
    newcomer.is_in_doubt = missed_some;
    std::erase_if(tracked_, [&](const Tracked& old) {
      if (!old.looks_since_unloaded) return false;
      if (!RangesOverlap(old.library.info.range, newcomer.library.info.range)) return false;
      newcomer.is_in_doubt |= *old.looks_since_unloaded == 0;
      return true;
    });
  }
  tracked_.insert(tracked_.end(), added.begin(), added.end());
}

const LoadedLibrary* LoadedLibraries::Find(Address pc) const {
  for (const LoadedLibrary& library : libraries_) {
    if (library.code.Contains(pc)) return &library;
  }
  return nullptr;
}

}  // namespace tickvm
