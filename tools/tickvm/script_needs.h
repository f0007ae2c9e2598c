// Which of CommonJS's globals a classic script should have.
//
// Portable scripts ask `typeof require` or `typeof module` to learn where they run, and the shell
// is neither Node nor a bare engine. So it gives the answer under which the script can work. These
// functions read the text, comments and strings included.
#pragma once

#include <string_view>

namespace tickvm::shell {

// It tests `typeof require`, and requires a Node built-in module by name.
bool TakesRequireForNode(std::string_view source);

// It uses `module.exports` or `require.main`, and tests neither `typeof module` nor `typeof
// exports`.
bool UsesCommonJsModule(std::string_view source);

}  // namespace tickvm::shell
