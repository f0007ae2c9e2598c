// Only profiles with C++ frames need libelf.
#include <gelf.h>

#include "linking/deferred/deferred_library.h"

namespace tickvm::linking {

constexpr char kElf[] = "libelf.so.1";

DEFER(kElf, elf_end, 1)
DEFER(kElf, elf_getdata, 2)
DEFER(kElf, elf_getshdrstrndx, 2)
DEFER(kElf, elf_memory, 2)
DEFER(kElf, elf_nextscn, 2)
DEFER(kElf, elf_strptr, 3)
DEFER(kElf, elf_version, 1)
DEFER(kElf, gelf_getehdr, 2)
DEFER(kElf, gelf_getnote, 5)
DEFER(kElf, gelf_getphdr, 3)
DEFER(kElf, gelf_getshdr, 2)
DEFER(kElf, gelf_getsym, 3)
DEFER(kElf, gelf_getverdaux, 3)
DEFER(kElf, gelf_getverdef, 3)
DEFER(kElf, gelf_getversym, 3)

}  // namespace tickvm::linking
