// Gives anonymous functions and classes the names that the language assigns, and the longer ones
// that profiles show.
#pragma once

#include "vm/parser/ast.h"
#include "vm/parser/script_summary.h"

namespace tickvm::parser {

// `value` initializes or is assigned to `target`.
void NameAfterTarget(Expression* value, const Expression* target, AtomTable& atoms);
void NameAfterKey(Expression* value, const PropertyKey& key);
void NameValue(Expression* value, const Atom* name);

// Makes `owner` the prefix of the profile names of a class's or object literal's functions.
void SetOwnerOfMembers(Expression* value, const Atom* owner);

}  // namespace tickvm::parser
