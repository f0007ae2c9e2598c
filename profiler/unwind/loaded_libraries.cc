#include "profiler/unwind/loaded_libraries.h"

#include <link.h>
#include <sys/auxv.h>

#include <algorithm>
#include <filesystem>
#include <span>
#include <utility>

#include "absl/strings/escaping.h"

namespace tickvm {
namespace {

std::string BuildIdInNotes(AddressRange notes, size_t alignment) {
  const auto align = [&](Address address) { return (address + alignment - 1) & -alignment; };
  for (Address next = notes.start; next + sizeof(Elf64_Nhdr) <= notes.end;) {
    const auto& note = *reinterpret_cast<const Elf64_Nhdr*>(next);
    const Address content = align(next + sizeof note + note.n_namesz);
    next = align(content + note.n_descsz);
    if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof "GNU" && next <= notes.end) {
      return absl::BytesToHexString({reinterpret_cast<const char*>(content), note.n_descsz});
    }
  }
  return {};
}

LoadedLibrary DescribeLibrary(const dl_phdr_info& loaded) {
  LoadedLibrary library;
  library.bias = loaded.dlpi_addr;
  for (const Elf64_Phdr& segment : std::span(loaded.dlpi_phdr, loaded.dlpi_phnum)) {
    const Address start = loaded.dlpi_addr + segment.p_vaddr;
    if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X)) {
      if (library.code.start == 0) {
        library.code.start = start;
        library.info.range.start = start - segment.p_offset;
      }
      library.info.range.end = library.code.end = start + segment.p_memsz;
    } else if (segment.p_type == PT_NOTE && library.info.build_id.empty()) {
      library.info.build_id =
          BuildIdInNotes({start, start + segment.p_memsz}, std::max<size_t>(segment.p_align, 4));
    }
  }

  const Address vdso = getauxval(AT_SYSINFO_EHDR);
  if (vdso != 0 && library.info.range.start == vdso) {
    const auto& header = *reinterpret_cast<const Elf64_Ehdr*>(vdso);
    library.image = {vdso, vdso + header.e_shoff + size_t{header.e_shnum} * header.e_shentsize};
    library.info.path = "[vdso]";
  } else {
    library.file = *loaded.dlpi_name ? loaded.dlpi_name : "/proc/self/exe";
  }
  return library;
}

}  // namespace

std::vector<SharedLibrary> LoadedLibraries::Refresh() {
  struct Scan {
    uint64_t& loads_seen;
    std::vector<LoadedLibrary> found;
  } scan{loads_seen_, {}};
  dl_iterate_phdr(
      [](dl_phdr_info* loaded, size_t, void* data) {
        Scan& scan = *static_cast<Scan*>(data);
        const uint64_t before = std::exchange(scan.loads_seen, loaded->dlpi_adds);
        if (scan.found.empty() && before == loaded->dlpi_adds) return 1;
        scan.found.push_back(DescribeLibrary(*loaded));
        return 0;
      },
      &scan);

  std::vector<SharedLibrary> added;
  for (LoadedLibrary& library : scan.found) {
    if (library.code.size() == 0) continue;
    const LoadedLibrary* known = Find(library.code.start);
    if (known && known->code == library.code && known->file == library.file &&
        known->info.build_id == library.info.build_id) {
      continue;
    }
    if (!library.file.empty()) {
      std::error_code error;
      library.info.path = std::filesystem::canonical(library.file, error);
      if (error) library.info.path = library.file;
    }
    std::erase_if(libraries_, [&](const LoadedLibrary& old) {
      return old.code.start < library.code.end && library.code.start < old.code.end;
    });
    added.push_back(library.info);
    libraries_.push_back(std::move(library));
  }
  return added;
}

const LoadedLibrary* LoadedLibraries::Find(Address pc) const {
  for (const LoadedLibrary& library : libraries_) {
    if (library.code.Contains(pc)) return &library;
  }
  return nullptr;
}

}  // namespace tickvm
