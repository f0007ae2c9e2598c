// The installers of the families of built-ins that offer the rest of the VM nothing else.
#pragma once

namespace tickvm::js {

class Isolate;

void InstallArray(Isolate& vm);
void InstallArrayFromAsync(Isolate& vm);
void InstallArrayIterator(Isolate& vm);
void InstallArrayMutators(Isolate& vm);
void InstallBigInt(Isolate& vm);
void InstallBoolean(Isolate& vm);
void InstallCollections(Isolate& vm);
void InstallDataView(Isolate& vm);
void InstallDate(Isolate& vm);
void InstallErrors(Isolate& vm);
void InstallFinalizationRegistry(Isolate& vm);
void InstallJson(Isolate& vm);
void InstallMath(Isolate& vm);
void InstallNumber(Isolate& vm);
void InstallPromise(Isolate& vm);
void InstallPromiseCombinators(Isolate& vm);
void InstallProxy(Isolate& vm);
void InstallReflect(Isolate& vm);
void InstallWeakRef(Isolate& vm);
void InstallRegExp(Isolate& vm);
void InstallRegExpEscape(Isolate& vm);
void InstallRegExpStatics(Isolate& vm);
void InstallRegExpStringIterator(Isolate& vm);
void InstallSetAlgebra(Isolate& vm);
void InstallString(Isolate& vm);
void InstallStringHtml(Isolate& vm);
void InstallStringIterator(Isolate& vm);
void InstallStringPatterns(Isolate& vm);
void InstallStringUnicode(Isolate& vm);
void InstallUri(Isolate& vm);

}  // namespace tickvm::js
