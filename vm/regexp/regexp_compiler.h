// Turns a pattern's tree into a Program.

#pragma once

#include "vm/regexp/program.h"
#include "vm/regexp/regexp_ast.h"

namespace tickvm::regexp {

// The program searches forward from its starting position, unless the y flag is set.
Program Compile(Tree tree, Flags flags, Encoding encoding);

}  // namespace tickvm::regexp
