#include "platform/loaded_images.h"

#include <link.h>
#include <sys/auxv.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <memory>
#include <string_view>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"

// The linker's name for the ELF header of the binary that this code is in.
extern "C" [[gnu::visibility("hidden")]] const ElfW(Ehdr) kOwnElfHeader asm("__ehdr_start");

namespace tickvm::platform {
namespace {

#if defined(__arm__)
constexpr ElfW(Word) kUnwindIndexType = PT_ARM_EXIDX;
#else
constexpr ElfW(Word) kUnwindIndexType = PT_GNU_EH_FRAME;
#endif

constexpr char kExecutableLink[] = "/proc/self/exe";

std::string BuildIdInNotes(const ImageSegment& segment, size_t alignment) {
  std::string notes(segment.size, '\0');
  if (!CopyFromMemory(segment.start, std::as_writable_bytes(std::span(notes)))) return {};
  const auto align = [&](uint64_t offset) {
    return (offset + alignment - 1) / alignment * alignment;
  };
  ElfW(Nhdr) note;
  for (uint64_t next = 0; next + sizeof note <= notes.size();) {
    std::memcpy(&note, &notes[next], sizeof note);
    const uint64_t content = align(next + sizeof note + note.n_namesz);
    if (content + note.n_descsz > notes.size()) break;
    if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof "GNU") {
      return absl::BytesToHexString(notes.substr(content, note.n_descsz));
    }
    next = align(content + note.n_descsz);
  }
  return {};
}

// Fails for an image whose file has been truncated.
std::optional<LoadedImage> ReadProgramHeaders(const dl_phdr_info& loaded) {
  std::vector<ElfW(Phdr)> headers(loaded.dlpi_phnum);
  const std::span bytes = std::as_writable_bytes(std::span(headers));
  if (!CopyFromMemory(reinterpret_cast<uintptr_t>(loaded.dlpi_phdr), bytes)) return std::nullopt;

  LoadedImage image;
  image.bias = loaded.dlpi_addr;
  size_t header_size = sizeof(ElfW(Ehdr)) + bytes.size();
  constexpr size_t kLargestHeader = 16 << 10;
  for (const ElfW(Phdr) & header : headers) {
    const ImageSegment segment{image.bias + header.p_vaddr, header.p_filesz, header.p_offset,
                               (header.p_flags & PF_X) != 0, (header.p_flags & PF_W) != 0};
    if (header.p_type == PT_LOAD) image.segments.push_back(segment);
    if (header.p_type == PT_DYNAMIC) image.dynamic = segment;
    if (header.p_type == kUnwindIndexType) image.unwind_index = segment;
    if (header.p_type == PT_NOTE && image.build_id.empty() && segment.size <= kLargestHeader) {
      image.build_id = BuildIdInNotes(segment, std::max<size_t>(header.p_align, 4));
      if (!image.build_id.empty()) header_size = segment.file_offset + segment.size;
    }
  }
  if (image.segments.empty()) return std::nullopt;
  image.header = image.segments[0];
  image.header.size = std::min({image.header.size, header_size, kLargestHeader});
  return image;
}

struct FileMapping {
  uintptr_t start = 0;
  uintptr_t end = 0;
  uint64_t inode = 0;
  std::string path;
  bool is_deleted = false;
};

// The kernel follows a mapped file through renames, and needs no working directory to name it.
// Empty without /proc.
std::vector<FileMapping> ListFileMappings() {
  std::vector<FileMapping> mappings;
  const std::unique_ptr<FILE, int (*)(FILE*)> maps(std::fopen("/proc/self/maps", "re"),
                                                   std::fclose);
  if (!maps) return mappings;
  char* line = nullptr;
  size_t capacity = 0;
  for (ssize_t size; (size = getline(&line, &capacity, maps.get())) > 0;) {
    FileMapping mapping;
    int path_offset = 0;
    if (std::sscanf(line, "%" SCNxPTR "-%" SCNxPTR " %*s %*s %*s %" SCNu64 " %n", &mapping.start,
                    &mapping.end, &mapping.inode, &path_offset) != 3 ||
        line[path_offset] != '/') {
      continue;
    }
    constexpr std::string_view kDeleted = " (deleted)";
    std::string_view path(line + path_offset, line + size - 1);
    mapping.is_deleted = path.ends_with(kDeleted);
    if (mapping.is_deleted) path.remove_suffix(kDeleted.size());
    mapping.path = path;
    mappings.push_back(std::move(mapping));
  }
  std::free(line);
  return mappings;
}

// Fills in `path` and `possible_files`. `name` is what the image was asked for by.
void LocateFile(const std::string& name, std::span<const FileMapping> mappings,
                LoadedImage& image) {
  std::vector<std::string>& files = image.possible_files;
  files = {name};
  if (image.is_program) files.insert(files.end(), {kExecutableLink, program_invocation_name});

  const uintptr_t start = image.segments[0].start;
  const auto mapping = std::ranges::find_if(
      mappings, [&](const FileMapping& m) { return m.start <= start && start < m.end; });
  if (mapping == mappings.end()) {
    std::error_code error;
    image.path = std::filesystem::canonical(name, error);
    if (error) image.path = name;
    return;
  }
  image.path = mapping->path;
  files.insert(files.begin(), mapping->path);
  if (!mapping->is_deleted) return;

  // A file that took its place may have the same code and build id, and yet other symbols.
  std::erase_if(files, [&](const std::string& file) {
    struct stat status;
    return stat(file.c_str(), &status) != 0 || status.st_ino != mapping->inode;
  });
  // A privileged process can still open it.
  files.push_back(absl::StrCat("/proc/self/map_files/", absl::Hex(mapping->start), "-",
                               absl::Hex(mapping->end)));
}

// Calls `visit` with the images until it returns false.
void IterateImages(absl::FunctionRef<bool(const dl_phdr_info&)> visit) {
  dl_iterate_phdr(
      [](dl_phdr_info* loaded, size_t, void* data) {
        return (*static_cast<decltype(visit)*>(data))(*loaded) ? 0 : 1;
      },
      &visit);
}

std::vector<LoadedImage> ListImages() {
  const std::vector<FileMapping> mappings = ListFileMappings();
  const auto* const program_name = reinterpret_cast<const char*>(getauxval(AT_EXECFN));
  std::vector<LoadedImage> images;
  bool is_first = true;
  size_t permanent_count = 1;
  IterateImages([&](const dl_phdr_info& loaded) {
    const bool is_program = std::exchange(is_first, false);
    std::optional<LoadedImage> image = ReadProgramHeaders(loaded);
    if (!image) return true;
    image->is_program = is_program;
    if (image->header.start == getauxval(AT_SYSINFO_EHDR)) {
      image->path = "[vdso]";
    } else {
      LocateFile(is_program && program_name ? program_name : loaded.dlpi_name, mappings, *image);
    }
    images.push_back(*std::move(image));
    // The loader lists itself among the libraries that the program started with, which stay.
    if (loaded.dlpi_addr == _r_debug.r_ldbase) permanent_count = images.size();
    return true;
  });
  for (size_t i = permanent_count; i < images.size(); ++i) images[i].may_unload = true;
  return images;
}

}  // namespace

LoaderCounts CountLoadedImages() {
  LoaderCounts counts;
  IterateImages([&](const dl_phdr_info& loaded) {
    counts = {loaded.dlpi_adds, loaded.dlpi_subs};
    return false;
  });
  return counts;
}

void WithLoadedImages(absl::FunctionRef<void(LoaderCounts, std::vector<LoadedImage>)> visit) {
  // The outer iteration is only there to hold the loader's lock, which is recursive.
  IterateImages([&](const dl_phdr_info&) {
    visit(CountLoadedImages(), ListImages());
    return false;
  });
}

uint16_t ElfMachineOfThisProcess() { return kOwnElfHeader.e_machine; }

std::optional<HeldFile> HeldFile::OpenExecutable() { return Open(kExecutableLink); }

}  // namespace tickvm::platform
