// Iterator, and what the two files of its prototype's methods share.
#pragma once

#include "vm/builtins/installer.h"

namespace tickvm::js {

// `this`, which must be an object. It is closed unless the first argument is a function.
Result<Handle<JSObject>> IteratorWithCallback(Isolate& vm, Arguments args);
// The iterator of an iterable, or else `value` itself.
Result<JSObject*> ToFlattenedIterator(Isolate& vm, Handle<> value);

void InstallIteratorHelpers(Installer& prototype);
void InstallIterator(Isolate& vm);

}  // namespace tickvm::js
