#include "linking/deferred/deferred_library.h"

#include <dlfcn.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <thread>

namespace tickvm::linking {
namespace {

[[noreturn]] void ExitForLoadError() {
  constexpr int kLoadersExitCode = 127;
  std::fprintf(stderr, "error while loading shared libraries: %s\n", dlerror());
  std::exit(kLoadersExitCode);
}

// By now the program may have used up its descriptors, and the loader needs one. So this thread
// takes a copy of the table, and makes room in that.
void* LoadWithOwnDescriptors(const char* soname) {
  void* library = nullptr;
  std::thread([&] {
    close_range(STDIN_FILENO, STDIN_FILENO, CLOSE_RANGE_UNSHARE);
    library = dlopen(soname, RTLD_LAZY);
    if (library == nullptr) ExitForLoadError();
  }).join();
  return library;
}

}  // namespace

void* LoadSymbol(const char* soname, const char* symbol) {
  void* library = dlopen(soname, RTLD_LAZY);
  if (library == nullptr) library = LoadWithOwnDescriptors(soname);
  void* const address = dlsym(library, symbol);
  if (address == nullptr) ExitForLoadError();
  return address;
}

}  // namespace tickvm::linking
