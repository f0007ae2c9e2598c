#include "profiler/symbols/elf_file.h"

#include <gelf.h>
#include <link.h>
#include <sys/auxv.h>

#include <algorithm>
#include <cstring>
#include <optional>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "platform/loaded_images.h"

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

bool IsNeededForSymbols(GElf_Word section_type) {
  constexpr GElf_Word kNeeded[] = {SHT_SYMTAB,     SHT_DYNSYM,     SHT_STRTAB,
                                   SHT_GNU_versym, SHT_GNU_verdef, SHT_NOTE};
  return std::ranges::find(kNeeded, section_type) != std::end(kNeeded);
}

std::string_view NameOfSection(Elf* elf, const GElf_Shdr& header) {
  size_t names = 0;
  if (elf_getshdrstrndx(elf, &names) != 0) return "";
  const char* const name = elf_strptr(elf, names, header.sh_name);
  return name ? name : "";
}

constexpr std::string_view kDebugLinkSection = ".gnu_debuglink";

// Not the locations of variables, which are most of the rest.
bool IsNeededForLines(std::string_view section) {
  constexpr std::string_view kNeeded[] = {
      ".debug_abbrev", ".debug_addr",     ".debug_info", ".debug_line",        ".debug_line_str",
      ".debug_ranges", ".debug_rnglists", ".debug_str",  ".debug_str_offsets", ".gnu_debugaltlink"};
  return std::ranges::find(kNeeded, section) != std::end(kNeeded);
}

// On ARM, symbols such as $t, $x and $d.1 only mark where an instruction set or data begins.
bool IsMappingSymbol(std::string_view name, uint16_t machine) {
  return (machine == EM_ARM || machine == EM_AARCH64) && name.starts_with('$');
}

std::unique_ptr<ElfFile> ReadOwnVdso() {
  const uintptr_t start = getauxval(AT_SYSINFO_EHDR);
  if (start == 0) return nullptr;
  const auto& header = *reinterpret_cast<const ElfW(Ehdr)*>(start);
  const auto read = [start](uint64_t offset, std::span<std::byte> to) {
    return platform::CopyFromMemory(start + offset, to);
  };
  // The section headers end the image.
  return ElfFile::Read({header.e_shoff + uint64_t{header.e_shnum} * header.e_shentsize, read});
}

}  // namespace

std::unique_ptr<ElfFile> ElfFile::Read(const FileContents& contents, Parts parts) {
  [[maybe_unused]] static const unsigned version = elf_version(EV_CURRENT);
  std::unique_ptr<ElfFile> file(new ElfFile);
  file->bytes_.reset(static_cast<std::byte*>(std::calloc(contents.size, 1)));
  std::byte* const bytes = file->bytes_.get();
  // What lies past the end of a damaged file is left for libelf to refuse.
  const auto copy = [&](uint64_t offset, uint64_t size) {
    if (offset >= contents.size) return true;
    return contents.read(offset, std::span(bytes + offset, std::min(size, contents.size - offset)));
  };
  const auto parse = [&] {
    elf_end(file->elf_);
    file->elf_ = elf_memory(reinterpret_cast<char*>(bytes), contents.size);
  };

  // Each step tells where the next one's bytes are.
  if (!bytes || !copy(0, sizeof(Elf64_Ehdr))) return nullptr;
  parse();
  GElf_Ehdr header;
  if (!gelf_getehdr(file->elf_, &header) ||
      !copy(header.e_phoff, uint64_t{header.e_phnum} * header.e_phentsize) ||
      !copy(header.e_shoff, uint64_t{header.e_shnum} * header.e_shentsize)) {
    return nullptr;
  }
  parse();
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(file->elf_, section)) != nullptr;) {
    GElf_Shdr place;
    if (!gelf_getshdr(section, &place) || !IsNeededForSymbols(place.sh_type)) continue;
    if (!copy(place.sh_offset, place.sh_size)) return nullptr;
  }
  // The sections' names have now been copied.
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(file->elf_, section)) != nullptr;) {
    GElf_Shdr place;
    if (!gelf_getshdr(section, &place) || place.sh_type == SHT_NOBITS) continue;
    const std::string_view name = NameOfSection(file->elf_, place);
    const bool is_dwarf = parts == Parts::kSymbolsAndDwarf && IsNeededForLines(name);
    if (!is_dwarf && name != kDebugLinkSection) continue;
    if (!copy(place.sh_offset, place.sh_size)) return nullptr;
    file->has_dwarf_ |= name == ".debug_info";
  }
  return file;
}

std::unique_ptr<ElfFile> ElfFile::Open(const std::string& path, Parts parts) {
  if (path == "[vdso]") return ReadOwnVdso();
  const std::optional<platform::HeldFile> file = platform::HeldFile::Open(path);
  if (!file) return nullptr;
  const auto read = [&](uint64_t offset, std::span<std::byte> to) {
    return file->Read(offset, to);
  };
  return Read({file->size(), read}, parts);
}

ElfFile::~ElfFile() { elf_end(elf_); }

std::string ElfFile::BuildId() const {
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf_, section)) != nullptr;) {
    GElf_Shdr header;
    if (!gelf_getshdr(section, &header) || header.sh_type != SHT_NOTE) continue;
    Elf_Data* const data = elf_getdata(section, nullptr);
    GElf_Nhdr note;
    size_t name = 0;
    size_t content = 0;
    for (size_t next = 0; data && (next = gelf_getnote(data, next, &note, &name, &content)) != 0;) {
      if (note.n_type != NT_GNU_BUILD_ID || note.n_namesz != sizeof "GNU") continue;
      return absl::BytesToHexString(
          {static_cast<const char*>(data->d_buf) + content, note.n_descsz});
    }
  }
  return "";
}

std::optional<ElfFile::DebugLink> ElfFile::ReadDebugLink() const {
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf_, section)) != nullptr;) {
    GElf_Shdr header;
    if (!gelf_getshdr(section, &header) || NameOfSection(elf_, header) != kDebugLinkSection)
      continue;
    // A name, zeroes, and the checksum.
    const Elf_Data* const data = elf_getdata(section, nullptr);
    DebugLink link{};
    if (!data || !data->d_buf || data->d_size <= sizeof link.crc) break;
    const std::string_view text(static_cast<const char*>(data->d_buf),
                                data->d_size - sizeof link.crc);
    link.name = text.substr(0, text.find('\0'));
    std::memcpy(&link.crc, text.data() + text.size(), sizeof link.crc);
    return link;
  }
  return std::nullopt;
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
  GElf_Ehdr header{};
  gelf_getehdr(elf_, &header);

  SymbolListing listing;
  GElf_Sym symbol;
  for (int i = 0; gelf_getsym(section->data, i, &symbol) != nullptr; ++i) {
    // An indirect function's symbol covers only its resolver, and nm does not call it code.
    const int type = GELF_ST_TYPE(symbol.st_info);
    if (type == STT_SECTION || type == STT_GNU_IFUNC) continue;
    if (symbol.st_shndx >= executable.size() || !executable[symbol.st_shndx]) continue;
    const char* name = elf_strptr(elf_, section->header.sh_link, symbol.st_name);
    if (name == nullptr || *name == '\0' || IsMappingSymbol(name, header.e_machine)) continue;
    const std::string suffix = table == Table::kDynamic ? versions.Suffix(i) : "";
    if (!suffix.empty()) name = versioned_names_.emplace_back(name + suffix).c_str();
    const Address start = StartOfFunction(symbol.st_value, header.e_machine) + bias;
    listing.push_back({{start, start + symbol.st_size}, name});
  }
  SortAsNmDoes(listing);
  return listing;
}

Address StartOfFunction(Address symbol_value, uint16_t machine) {
  // On 32-bit ARM the low bit says that the code is Thumb.
  return machine == EM_ARM ? symbol_value & ~Address{1} : symbol_value;
}

}  // namespace tickvm
