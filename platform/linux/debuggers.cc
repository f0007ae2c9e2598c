// gdb and lldb read a list of ELF files in memory, as "JIT Interface" in gdb's manual lays down.
// Sanitizers use the C++ runtime's unwinder, which takes the same rule.

#include "platform/debuggers.h"

#include <elf.h>
#include <link.h>
#include <pthread.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <mutex>

namespace tickvm::platform {

struct DebuggerEntry {
  DebuggerEntry* next = nullptr;
  DebuggerEntry* previous = nullptr;
  const void* file = nullptr;
  uint64_t file_size = 0;
};

struct DebuggerList {
  enum class Action : uint32_t { kNone, kAdded, kRemoved };

  uint32_t version = 1;
  Action action = Action::kNone;
  DebuggerEntry* changed = nullptr;
  DebuggerEntry* first = nullptr;
};

// NOLINTBEGIN: others chose these names.
extern "C" {

// Weak, since a host may have another JIT. Protected, so that each library keeps its own list.
[[gnu::weak, gnu::visibility("protected")]] constinit DebuggerList __jit_debug_descriptor;
// The debugger has a breakpoint here.
[[gnu::weak, gnu::visibility("protected"), gnu::noinline]] void __jit_debug_register_code() {
  asm volatile("" ::: "memory");
}

// Null unless the process has a sanitizer.
[[gnu::weak, gnu::visibility("default")]] void __sanitizer_print_stack_trace();
// 32-bit ARM unwinds by other tables, and lacks these.
#if !defined(__arm__)
void __register_frame(void* eh_frame);
void __deregister_frame(void* eh_frame);
#endif
}
// NOLINTEND

struct DwarfCpu {
  uint16_t elf_machine;
  uint8_t frame_pointer;  // DWARF's numbers for the registers.
  uint8_t return_address;
};

#if defined(__x86_64__)
constexpr DwarfCpu kDwarfCpu{EM_X86_64, 6, 16};
#elif defined(__aarch64__)
constexpr DwarfCpu kDwarfCpu{EM_AARCH64, 29, 30};
#else
constexpr DwarfCpu kDwarfCpu{EM_ARM, 11, 14};
#endif

// An .eh_frame section with one rule for one range.
struct FramePointerRule {
  static constexpr uint8_t kDefineCfa = 0x0c, kSavedAt = 0x80;
  static constexpr uint8_t kWord = sizeof(uintptr_t);

  struct {
    uint32_t length = 20;
    uint32_t id = 0;
    uint8_t version = 1;
    uint8_t augmentation = 0;
    uint8_t code_alignment = 1;
    uint8_t data_alignment = 0x80 - kWord;  // Minus one word, as a signed LEB128.
    uint8_t return_address = kDwarfCpu.return_address;
    uint8_t define_cfa[3] = {kDefineCfa, kDwarfCpu.frame_pointer, 2 * kWord};
    uint8_t saved_return_address[2] = {kSavedAt | kDwarfCpu.return_address, 1};
    uint8_t saved_frame_pointer[2] = {kSavedAt | kDwarfCpu.frame_pointer, 2};
    uint8_t padding[4] = {};
  } cie;
  uint32_t fde_length = 4 + 2 * kWord;
  uint32_t distance_to_cie = sizeof cie + 4;
  uintptr_t code_start = 0;
  uintptr_t code_size = 0;
  uintptr_t terminator = 0;
};

struct CodeElfFile {
  enum Section : uint16_t { kNone, kText, kEhFrame, kSymbols, kNames, kSectionCount };
  static constexpr char kNameOf[][16] = {"",        ".text",   ".eh_frame",
                                         ".symtab", ".strtab", "tickvm_jit_code"};
  static constexpr uint32_t kSymbolName = kSectionCount * sizeof kNameOf[0];

  explicit CodeElfFile(AddressRange code) {
    std::memcpy(header.e_ident, ELFMAG, SELFMAG);
    header.e_ident[EI_CLASS] = sizeof(uintptr_t) == 8 ? ELFCLASS64 : ELFCLASS32;
    header.e_ident[EI_DATA] = ELFDATA2LSB;
    header.e_ident[EI_VERSION] = header.e_version = EV_CURRENT;
    header.e_type = ET_EXEC;
    header.e_machine = kDwarfCpu.elf_machine;
    header.e_ehsize = sizeof header;
    header.e_shoff = offsetof(CodeElfFile, sections);
    header.e_shentsize = sizeof sections[0];
    header.e_shnum = kSectionCount;
    header.e_shstrndx = kNames;

    std::memcpy(names, kNameOf, sizeof names);
    symbols[1].st_name = kSymbolName;
    symbols[1].st_info = ELF64_ST_INFO(STB_GLOBAL, STT_FUNC);
    symbols[1].st_shndx = kText;
    sections[kText].sh_addr = symbols[1].st_value = rule.code_start = code.start;
    symbols[1].st_size = rule.code_size = code.size();

    Place(kText, SHT_NOBITS, 0, code.size());
    Place(kEhFrame, SHT_PROGBITS, offsetof(CodeElfFile, rule), sizeof rule);
    Place(kSymbols, SHT_SYMTAB, offsetof(CodeElfFile, symbols), sizeof symbols);
    Place(kNames, SHT_STRTAB, offsetof(CodeElfFile, names), sizeof names);
    sections[kText].sh_flags = SHF_ALLOC | SHF_EXECINSTR;
    sections[kSymbols].sh_link = kNames;
    sections[kSymbols].sh_info = 1;  // The first symbol that is not local.
    sections[kSymbols].sh_entsize = sizeof symbols[0];
  }

  void Place(Section section, uint32_t type, size_t offset, size_t size) {
    sections[section].sh_name = section * sizeof kNameOf[0];
    sections[section].sh_type = type;
    sections[section].sh_offset = offset;
    sections[section].sh_size = size;
  }

  ElfW(Ehdr) header{};
  ElfW(Shdr) sections[kSectionCount]{};
  ElfW(Sym) symbols[2]{};
  FramePointerRule rule;
  char names[sizeof kNameOf]{};
};

namespace {

// Held across a fork, so that the child finds the list whole.
std::mutex& DebuggerListLock() {
  static constinit std::mutex lock;
  [[maybe_unused]] static const int registered =
      pthread_atfork([] { lock.lock(); }, [] { lock.unlock(); }, [] { lock.unlock(); });
  return lock;
}

void TellDebugger(DebuggerList::Action action, DebuggerEntry& entry) {
  __jit_debug_descriptor.action = action;
  __jit_debug_descriptor.changed = &entry;
  __jit_debug_register_code();
}

// Only for a sanitizer: once the runtime has such a rule, every C++ exception takes a global lock.
void TellUnwinder([[maybe_unused]] DebuggerList::Action action,
                  [[maybe_unused]] FramePointerRule& rule) {
#if !defined(__arm__)
  if (!__sanitizer_print_stack_trace) return;
  action == DebuggerList::Action::kAdded ? __register_frame(&rule) : __deregister_frame(&rule);
#endif
}

}  // namespace

struct FramePointerCode::Description {
  CodeElfFile file;
  DebuggerEntry entry{.file = &file, .file_size = sizeof file};
};

FramePointerCode::FramePointerCode(AddressRange range)
    : description_(new Description{CodeElfFile(range)}) {
  TellUnwinder(DebuggerList::Action::kAdded, description_->file.rule);
  DebuggerEntry& entry = description_->entry;
  const std::lock_guard lock(DebuggerListLock());
  entry.next = __jit_debug_descriptor.first;
  if (entry.next) entry.next->previous = &entry;
  __jit_debug_descriptor.first = &entry;
  TellDebugger(DebuggerList::Action::kAdded, entry);
}

FramePointerCode::~FramePointerCode() {
  TellUnwinder(DebuggerList::Action::kRemoved, description_->file.rule);
  DebuggerEntry& entry = description_->entry;
  const std::lock_guard lock(DebuggerListLock());
  (entry.previous ? entry.previous->next : __jit_debug_descriptor.first) = entry.next;
  if (entry.next) entry.next->previous = entry.previous;
  TellDebugger(DebuggerList::Action::kRemoved, entry);
}

}  // namespace tickvm::platform
