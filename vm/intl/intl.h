// ECMA-402 on ICU: the global `Intl`, and the `toLocale` methods of the language's own classes.
// Nothing of ICU is touched, and `Intl` is not made, until a script uses one of them.
#pragma once

namespace tickvm::js {

class Isolate;

// Needs the built-ins.
void InstallIntl(Isolate& vm);

}  // namespace tickvm::js
