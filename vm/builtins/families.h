// The installers of the families of built-ins that offer the rest of the VM nothing else.
#pragma once

namespace tickvm::js {

class Isolate;

void InstallArray(Isolate& vm);
void InstallArrayIterator(Isolate& vm);
void InstallArrayMutators(Isolate& vm);
void InstallBoolean(Isolate& vm);
void InstallDataView(Isolate& vm);
void InstallErrors(Isolate& vm);
void InstallMath(Isolate& vm);
void InstallNumber(Isolate& vm);
void InstallProxy(Isolate& vm);
void InstallReflect(Isolate& vm);

}  // namespace tickvm::js
