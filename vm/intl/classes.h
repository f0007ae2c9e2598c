// What each class's file offers to intl.cc, which puts them together.
#pragma once

#include "vm/builtins/installer.h"

namespace tickvm::js::intl {

// `intl` installs on the Intl object.
void InstallCollator(Isolate& vm, Installer& intl);
void InstallDateTimeFormat(Isolate& vm, Installer& intl);
void InstallDisplayNames(Isolate& vm, Installer& intl);
void InstallListFormat(Isolate& vm, Installer& intl);
void InstallLocale(Isolate& vm, Installer& intl);
void InstallNumberFormat(Isolate& vm, Installer& intl);
void InstallPluralRules(Isolate& vm, Installer& intl);
void InstallRelativeTimeFormat(Isolate& vm, Installer& intl);
void InstallSegmenter(Isolate& vm, Installer& intl);

// The methods of String, Number, BigInt and Date that take locales.
void InstallLocaleCompare(Isolate& vm);
void InstallNumberLocaleMethods(Isolate& vm);
void InstallDateLocaleMethods(Isolate& vm);

}  // namespace tickvm::js::intl
