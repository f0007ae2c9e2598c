#include "profiler/symbols/elf_file.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <gelf.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"

namespace tickvm {
namespace {

struct ElfSection {
  GElf_Shdr header;
  Elf_Data* data;
};

std::optional<ElfSection> FindSection(Elf* elf, GElf_Word type) {
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;) {
    GElf_Shdr header;
    if (gelf_getshdr(section, &header) == nullptr || header.sh_type != type) continue;
    if (Elf_Data* data = elf_getdata(section, nullptr)) return ElfSection{header, data};
  }
  return std::nullopt;
}

// Indexed by section number.
std::vector<bool> ExecutableSections(Elf* elf) {
  std::vector<bool> executable(1);
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;) {
    GElf_Shdr header;
    executable.push_back(gelf_getshdr(section, &header) && (header.sh_flags & SHF_EXECINSTR));
  }
  return executable;
}

// The versions of a file's dynamic symbols, spelled as nm spells them.
class SymbolVersions {
 public:
  explicit SymbolVersions(Elf* elf) : indexes_(FindSection(elf, SHT_GNU_versym)) {
    const std::optional<ElfSection> section = FindSection(elf, SHT_GNU_verdef);
    if (!section) return;
    GElf_Verdef version;
    for (int offset = 0; offset >= 0 && gelf_getverdef(section->data, offset, &version);
         offset += version.vd_next) {
      GElf_Verdaux name;
      if (!(version.vd_flags & VER_FLG_BASE) &&
          gelf_getverdaux(section->data, offset + version.vd_aux, &name)) {
        names_[version.vd_ndx] = elf_strptr(elf, section->header.sh_link, name.vda_name);
      }
      if (static_cast<int>(version.vd_next) <= 0) break;
    }
  }

  std::string Suffix(int symbol) const {
    constexpr GElf_Versym kHidden = 0x8000;
    GElf_Versym index;
    if (!indexes_ || !gelf_getversym(indexes_->data, symbol, &index)) return "";
    const auto it = names_.find(index & ~kHidden);
    if (it == names_.end() || it->second == nullptr) return "";
    return absl::StrCat(index & kHidden ? "@" : "@@", it->second);
  }

 private:
  std::optional<ElfSection> indexes_;
  absl::flat_hash_map<int, const char*> names_;
};

Elf* OpenOwnVdso() {
  auto* header = reinterpret_cast<Elf64_Ehdr*>(getauxval(AT_SYSINFO_EHDR));
  if (header == nullptr) return nullptr;
  // The section headers end the image.
  return elf_memory(reinterpret_cast<char*>(header),
                    header->e_shoff + size_t{header->e_shnum} * header->e_shentsize);
}

Elf* OpenRegularElf(const std::string& path) {
  // The path comes from a log, and opening a device or a pipe could block or have effects.
  struct stat status;
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return nullptr;
  const int fd = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (fd < 0) return nullptr;
  Elf* elf = elf_begin(fd, ELF_C_READ_MMAP, nullptr);
  if (elf != nullptr) elf_cntl(elf, ELF_C_FDDONE);
  close(fd);
  return elf;
}

}  // namespace

std::unique_ptr<ElfFile> ElfFile::Open(const std::string& path) {
  [[maybe_unused]] static const unsigned version = elf_version(EV_CURRENT);
  std::unique_ptr<ElfFile> file(
      new ElfFile(path == "[vdso]" ? OpenOwnVdso() : OpenRegularElf(path)));
  if (elf_kind(file->elf_) != ELF_K_ELF) return nullptr;
  return file;
}

ElfFile::~ElfFile() { elf_end(elf_); }

std::string ElfFile::BuildId() const {
  const void* bytes = nullptr;
  const ssize_t size = dwelf_elf_gnu_build_id(elf_, &bytes);
  if (size <= 0) return "";
  return absl::BytesToHexString({static_cast<const char*>(bytes), static_cast<size_t>(size)});
}

Address ElfFile::OffsetBias() const {
  std::optional<Address> bias;
  GElf_Phdr segment;
  for (int i = 0; gelf_getphdr(elf_, i, &segment) != nullptr; ++i) {
    if (segment.p_type != PT_LOAD) continue;
    // A debug file has lost the offset of its code. Most linkers keep that of the first segment.
    if (!bias || ((segment.p_flags & PF_X) && segment.p_filesz > 0)) {
      bias = segment.p_offset - segment.p_vaddr;
    }
    if (segment.p_flags & PF_X) break;
  }
  return bias.value_or(0);
}

SymbolListing ElfFile::Symbols(Table table, Address bias) {
  const std::optional<ElfSection> section =
      FindSection(elf_, table == Table::kStatic ? SHT_SYMTAB : SHT_DYNSYM);
  if (!section) return {};
  const std::vector<bool> executable = ExecutableSections(elf_);
  const SymbolVersions versions(elf_);

  SymbolListing listing;
  GElf_Sym symbol;
  for (int i = 0; gelf_getsym(section->data, i, &symbol) != nullptr; ++i) {
    // An indirect function's symbol covers only its resolver, and nm does not call it code.
    const int type = GELF_ST_TYPE(symbol.st_info);
    if (type == STT_SECTION || type == STT_GNU_IFUNC) continue;
    if (symbol.st_shndx >= executable.size() || !executable[symbol.st_shndx]) continue;
    const char* name = elf_strptr(elf_, section->header.sh_link, symbol.st_name);
    if (name == nullptr || *name == '\0') continue;
    const std::string suffix = table == Table::kDynamic ? versions.Suffix(i) : "";
    if (!suffix.empty()) name = versioned_names_.emplace_back(name + suffix).c_str();
    const Address start = symbol.st_value + bias;
    listing.push_back({{start, start + symbol.st_size}, name});
  }
  std::stable_sort(listing.begin(), listing.end(), [](const Symbol& a, const Symbol& b) {
    if (a.range.start != b.range.start) return a.range.start < b.range.start;
    return WithoutSymbolVersion(a.name) < WithoutSymbolVersion(b.name);
  });
  return listing;
}

}  // namespace tickvm
