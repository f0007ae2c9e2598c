// Rewrites long alternations so that a match need not try their ways one by one: /for|if|function/
// becomes /f(?:or|unction)|if/. A list of keywords turns into a trie.
#pragma once

#include "vm/regexp/regexp_ast.h"

namespace tickvm::regexp {

// Before Analyze(). The pattern matches as it did, with the same preferences.
void FactorCommonPrefixes(Node& root);

}  // namespace tickvm::regexp
