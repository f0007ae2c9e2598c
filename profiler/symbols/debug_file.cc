#include "profiler/symbols/debug_file.h"

#include <zlib.h>

#include <algorithm>
#include <filesystem>
#include <span>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "platform/loaded_images.h"

namespace tickvm {
namespace {

std::optional<uint32_t> CrcOfWholeFile(const std::string& path) {
  const std::optional<platform::HeldFile> file = platform::HeldFile::Open(path);
  if (!file) return std::nullopt;
  std::vector<std::byte> buffer(64 << 10);
  uLong sum = 0;
  for (uint64_t offset = 0; offset < file->size(); offset += buffer.size()) {
    const std::span part(buffer.data(), std::min<uint64_t>(buffer.size(), file->size() - offset));
    if (!file->Read(offset, part)) return std::nullopt;
    sum = crc32(sum, reinterpret_cast<const Bytef*>(part.data()), part.size());
  }
  return sum;
}

std::vector<std::string> PossibleDebugFiles(const DebugFileQuery& query) {
  std::vector<std::string> paths;
  if (const std::string& id = query.build_id; id.size() > 2) {
    paths.push_back(absl::StrCat(query.debug_directory, "/.build-id/", id.substr(0, 2), "/",
                                 id.substr(2), ".debug"));
  }
  if (!query.link) return paths;
  std::error_code error;
  const std::string folder =
      std::filesystem::weakly_canonical(query.binary_path, error).parent_path();
  for (const std::string& place : {folder, folder + "/.debug", query.debug_directory + folder}) {
    // The link may bear the binary's own name.
    std::string path = absl::StrCat(place, "/", query.link->name);
    if (!std::filesystem::equivalent(path, query.binary_path, error)) paths.push_back(path);
  }
  return paths;
}

}  // namespace

DebugFile FindDebugFile(const DebugFileQuery& query, ElfFile::Parts parts) {
  for (std::string& path : PossibleDebugFiles(query)) {
    if (query.build_id.empty() && CrcOfWholeFile(path) != query.link->crc) continue;
    std::unique_ptr<ElfFile> file = ElfFile::Open(path, parts);
    if (file && file->BuildId() == query.build_id) return {std::move(path), std::move(file)};
  }
  return {};
}

}  // namespace tickvm
