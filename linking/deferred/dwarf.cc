// Only profiles with C++ frames that have debug information need libdw.
#include <elfutils/libdw.h>

#include "linking/deferred/deferred_library.h"

// libdw marks parameters as never null, which has no bearing on their types.
#pragma GCC diagnostic ignored "-Wignored-attributes"

namespace tickvm::linking {

constexpr char kDwarf[] = "libdw.so.1";

DEFER(kDwarf, dwarf_attr_integrate, 3)
DEFER(kDwarf, dwarf_begin_elf, 3)
DEFER(kDwarf, dwarf_child, 2)
DEFER(kDwarf, dwarf_end, 1)
DEFER(kDwarf, dwarf_filesrc, 4)
DEFER(kDwarf, dwarf_formstring, 1)
DEFER(kDwarf, dwarf_formudata, 2)
DEFER(kDwarf, dwarf_get_units, 7)
DEFER(kDwarf, dwarf_getsrc_die, 2)
DEFER(kDwarf, dwarf_getsrcfiles, 3)
DEFER(kDwarf, dwarf_haschildren, 1)
DEFER(kDwarf, dwarf_haspc, 2)
DEFER(kDwarf, dwarf_lineno, 2)
DEFER(kDwarf, dwarf_linesrc, 3)
DEFER(kDwarf, dwarf_ranges, 5)
DEFER(kDwarf, dwarf_siblingof, 2)
DEFER(kDwarf, dwarf_tag, 1)

}  // namespace tickvm::linking
