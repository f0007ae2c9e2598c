// Facts about a pattern's tree that let the compiler skip work at match time.

#pragma once

#include <vector>

#include "vm/regexp/program.h"
#include "vm/regexp/regexp_ast.h"

namespace tickvm::regexp {

// Narrows the sets to what a subject of this encoding can hold, and fills in every node's facts.
void Analyze(Node& node, Encoding encoding, bool unicode);

// The units that `next` allows, its kEndOfInput aside.
CharSet ToCharSet(const NextUnits& next, Encoding encoding);

// Whether every match of `node` begins with kInputStart, or ends with kInputEnd.
bool IsAnchored(const Node& node, NodeKind anchor);

// The node that is matched first whichever way the match goes, looking through groups.
const Node& LeadingNode(const Node& node);

// For the first few units of any match, what each can be.
std::vector<CharSet> PrefixSets(const Node& root);

}  // namespace tickvm::regexp
