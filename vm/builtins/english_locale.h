// The `toLocale` methods and `localeCompare` of a build without Intl. They know American English
// and no options, and throw a RangeError for anything else rather than give a wrong answer.
#pragma once

namespace tickvm::js {

class Isolate;

void InstallEnglishLocale(Isolate& vm);

}  // namespace tickvm::js
