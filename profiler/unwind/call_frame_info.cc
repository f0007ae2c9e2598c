#include "profiler/unwind/call_frame_info.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "absl/strings/escaping.h"

namespace tickvm {
namespace {

constexpr Dwarf_Word kDwarfFp = 6;
constexpr Dwarf_Word kDwarfSp = 7;
constexpr Dwarf_Word kDwarfPc = 16;

using Expression = std::span<const Dwarf_Op>;

Elf* OpenLoadedFile(const LoadedLibrary& library) {
  if (library.image.size() != 0) {
    return elf_memory(reinterpret_cast<char*>(library.image.start), library.image.size());
  }
  const int fd = open(library.file.c_str(), O_RDONLY | O_CLOEXEC);
  if (fd < 0) return nullptr;
  Elf* elf = elf_begin(fd, ELF_C_READ_MMAP_PRIVATE, nullptr);
  elf_cntl(elf, ELF_C_FDREAD);  // It is mapped by now, so this only lets go of the descriptor.
  close(fd);
  return elf;
}

bool HasBuildId(Elf* elf, const std::string& expected) {
  const void* id = nullptr;
  const ssize_t size = dwelf_elf_gnu_build_id(elf, &id);
  if (size <= 0) return expected.empty();
  return absl::BytesToHexString({static_cast<const char*>(id), static_cast<size_t>(size)}) ==
         expected;
}

// libdw overlooks the index of .eh_frame if its section comes second, as with gold and mold, and
// then reads every entry. So the sections are hidden from it, and it goes by the program headers.
Dwarf_CFI* OpenIndexedCfi(Elf* privately_mapped) {
  Elf64_Ehdr* const header = elf64_getehdr(privately_mapped);
  if (!header) return nullptr;
  const Elf64_Half section_names = std::exchange(header->e_shstrndx, SHN_UNDEF);
  Dwarf_CFI* const cfi = dwarf_getcfi_elf(privately_mapped);
  header->e_shstrndx = section_names;
  return cfi;
}

// Linkers other than GNU's write no call frame information for these stubs.
bool IsInPlt(Elf* elf, Address address) {
  size_t names = 0;
  if (elf_getshdrstrndx(elf, &names) != 0) return false;
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section));) {
    GElf_Shdr header;
    if (!gelf_getshdr(section, &header) || !(header.sh_flags & SHF_EXECINSTR) ||
        address - header.sh_addr >= header.sh_size) {
      continue;
    }
    const char* const name = elf_strptr(elf, names, header.sh_name);
    return name && std::string_view(name).starts_with(".plt");
  }
  return false;
}

struct RegisterOffset {
  Dwarf_Word number;
  int64_t offset;
};

std::optional<RegisterOffset> AsRegisterOffset(const Dwarf_Op& op) {
  if (op.atom == DW_OP_bregx) return RegisterOffset{op.number, static_cast<int64_t>(op.number2)};
  if (op.atom < DW_OP_breg0 || op.atom > DW_OP_breg31) return std::nullopt;
  return RegisterOffset{Dwarf_Word{op.atom} - DW_OP_breg0, static_cast<int64_t>(op.number)};
}

// Linkers describe every PLT entry with: sp + 8 + (((pc & 15) >= threshold) << 3).
std::optional<int> PltPushedBytes(Expression cfa, Address pc) {
  if (cfa.size() != 9 || cfa[1].atom != DW_OP_breg0 + kDwarfPc || cfa[2].atom != DW_OP_lit15 ||
      cfa[5].atom != DW_OP_ge) {
    return std::nullopt;
  }
  return static_cast<int>(pc & 15) >= cfa[4].atom - DW_OP_lit0 ? 8 : 0;
}

UnwindRule RuleOfCfa(Expression cfa, Address pc) {
  const std::optional<RegisterOffset> base = cfa.empty() ? std::nullopt : AsRegisterOffset(cfa[0]);
  if (!base || !std::in_range<int32_t>(base->offset)) return {};
  const auto offset = static_cast<int32_t>(base->offset);
  if (base->number == kDwarfSp) {
    const std::optional<int> pushed = cfa.size() == 1 ? 0 : PltPushedBytes(cfa, pc);
    if (pushed && std::cmp_greater_equal(offset, sizeof(Address)))
      return {.cfa_offset = offset + *pushed, .kind = UnwindRule::Kind::kFromSp};
  } else if (base->number == kDwarfFp) {
    if (cfa.size() == 1) return {.cfa_offset = offset, .kind = UnwindRule::Kind::kFromFp};
    if (cfa.size() == 2 && cfa[1].atom == DW_OP_deref) {
      return {.cfa_offset = offset, .kind = UnwindRule::Kind::kRealigned};
    }
  }
  return {};
}

struct SavedRegister {
  bool untouched = false;  // Undefined, or the same as in the caller.
  std::optional<int64_t> cfa_offset;
};

SavedRegister FindSaved(Dwarf_Frame* frame, int number) {
  Dwarf_Op storage[3];
  Dwarf_Op* ops = nullptr;
  size_t count = 0;
  if (dwarf_frame_register(frame, number, storage, &ops, &count) != 0) return {};
  if (count == 0) return {true, std::nullopt};
  if (count == 2 && ops[0].atom == DW_OP_call_frame_cfa && ops[1].atom == DW_OP_plus_uconst) {
    return {false, static_cast<int64_t>(ops[1].number)};
  }
  return {};
}

UnwindRule RuleOfRow(Dwarf_Frame* frame, Address pc) {
  bool is_signal_frame = false;
  const int return_register = dwarf_frame_info(frame, nullptr, nullptr, &is_signal_frame);
  if (is_signal_frame) return {.kind = UnwindRule::Kind::kSignalFrame};

  const SavedRegister return_address = FindSaved(frame, return_register);
  if (return_address.untouched) return {.kind = UnwindRule::Kind::kOutermost};
  Dwarf_Op* ops = nullptr;
  size_t count = 0;
  if (return_address.cfa_offset != -8 || dwarf_frame_cfa(frame, &ops, &count) != 0) return {};

  UnwindRule rule = RuleOfCfa({ops, count}, pc);
  const SavedRegister fp = FindSaved(frame, kDwarfFp);
  if (fp.cfa_offset) {
    if (!std::in_range<int16_t>(*fp.cfa_offset)) return {};
    rule.fp_offset = static_cast<int16_t>(*fp.cfa_offset);
  }
  return rule;
}

// The operand of the first `sub rsp, n` in `code`.
size_t FirstStackReservation(std::string_view code) {
  const size_t byte_form = code.find("\x48\x83\xec");
  const size_t word_form = code.find("\x48\x81\xec");
  const size_t at = std::min(byte_form, word_form);
  if (at == std::string_view::npos) return 0;
  uint32_t size = 0;
  code.copy(reinterpret_cast<char*>(&size), at == byte_form ? 1 : sizeof size, at + 3);
  return size;
}

}  // namespace

CallFrameInfo::CallFrameInfo(const LoadedLibrary& library)
    : bias_(library.bias), file_start_(library.info.range.start) {
  [[maybe_unused]] static const unsigned version = elf_version(EV_CURRENT);
  elf_ = OpenLoadedFile(library);
  if (!elf_ || !HasBuildId(elf_, library.info.build_id)) return;
  if (library.image.size() == 0) cfi_ = OpenIndexedCfi(elf_);
  if (!cfi_) cfi_ = dwarf_getcfi_elf(elf_);
}

CallFrameInfo::~CallFrameInfo() {
  if (cfi_) dwarf_cfi_end(cfi_);
  elf_end(elf_);
}

UnwindRule CallFrameInfo::RuleAt(Address pc) const {
  Dwarf_Frame* frame = nullptr;
  if (!cfi_) return {};
  if (dwarf_cfi_addrframe(cfi_, pc - bias_, &frame) != 0) {
    if (!IsInPlt(elf_, pc - bias_)) return {};
    return {.cfa_offset = sizeof(Address), .kind = UnwindRule::Kind::kFromSp};
  }
  const UnwindRule rule = RuleOfRow(frame, pc);
  std::free(frame);
  return rule;
}

size_t CallFrameInfo::LocalsSize(Address pc) const {
  constexpr int kMaxRows = 64;
  constexpr size_t kMaxPrologueBytes = 64;
  // Goes back row by row to the one just after `push rbp`.
  Address row = pc + 1;
  for (int i = 0; i < kMaxRows; ++i) {
    Dwarf_Frame* frame = nullptr;
    if (dwarf_cfi_addrframe(cfi_, row - 1 - bias_, &frame) != 0) break;
    const UnwindRule rule = RuleOfRow(frame, row - 1);
    dwarf_frame_info(frame, &row, nullptr, nullptr);
    std::free(frame);
    row += bias_;
    if (rule.kind != UnwindRule::Kind::kFromSp || rule.cfa_offset != 2 * sizeof(Address)) continue;

    size_t file_size = 0;
    const char* const file = elf_rawfile(elf_, &file_size);
    if (pc - file_start_ > file_size) break;
    return FirstStackReservation(
        {file + (row - file_start_), std::min(pc - row, kMaxPrologueBytes)});
  }
  return 0;
}

}  // namespace tickvm
