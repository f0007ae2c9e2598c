// Hands the engine's `import` to js/internal/modules/import.js.
#pragma once

#include <string>
#include <string_view>

#include "tools/tickvm/library.h"

namespace shell {

class LibraryLoader : public ModuleLoader {
 public:
  explicit LibraryLoader(Library& library) : library_(library) {}

  absl::StatusOr<std::string> Resolve(Vm& vm, const std::string& specifier,
                                      const std::string& referrer) override {
    const Value arguments[] = {TICKVM_TRY(vm.NewString(specifier)),
                               TICKVM_TRY(vm.NewString(referrer))};
    return vm.ToString(TICKVM_TRY(library_.Call(kFile, "resolve", arguments)));
  }

  absl::StatusOr<std::string> Load(Vm& vm, const std::string& url) override {
    const Value name = TICKVM_TRY(vm.NewString(url));
    return vm.ToString(TICKVM_TRY(library_.Call(kFile, "load", {name})));
  }

  absl::Status InitializeImportMeta(Vm& vm, const std::string& url, const Value& meta) override {
    const Value name = TICKVM_TRY(vm.NewString(url));
    return library_.Call(kFile, "initializeImportMeta", {name, meta}).status();
  }

 private:
  static constexpr std::string_view kFile = "internal/modules/import";

  Library& library_;
};

}  // namespace shell
