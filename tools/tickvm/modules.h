// `require`, `import`, and each one's view of the other's files. A file's URL is its real path.
#pragma once

#include <string>
#include <string_view>

#include "tickvm/vm.h"
#include "tools/tickvm/resolver.h"

namespace tickvm::shell {

class Modules : public ModuleLoader {
 public:
  // Defines the globals `__filename` and `__dirname`, and those that `source` has a use for.
  absl::Status Install(Vm& vm, const Path& script, std::string_view source);
  // Runs the main script: a module, a .cjs file or else a classic script. Gives a module's promise.
  absl::StatusOr<Value> RunMain(Vm& vm, const std::string& url, std::string source, bool is_module);

  absl::StatusOr<std::string> Resolve(Vm& vm, const std::string& specifier,
                                      const std::string& referrer) override;
  absl::StatusOr<std::string> Load(Vm& vm, const std::string& url) override;
  absl::Status InitializeImportMeta(Vm& vm, const std::string& url, const Value& meta) override;

 private:
  absl::StatusOr<Value> NewRequire(Vm& vm, const Path& directory);
  absl::StatusOr<Value> NewModule(Vm& vm, const Path& file);
  // As an Error with Node's `code`, if it fails.
  absl::StatusOr<Path> ResolveForRequire(const HostCall& call, const Path& directory);
  absl::StatusOr<Value> Require(Vm& vm, const Path& file);
  absl::Status Evaluate(Vm& vm, const Path& file, const Value& module);
  absl::Status RunCommonJs(Vm& vm, const Path& file, const Value& body, const Value& module);
  absl::StatusOr<Value> ParseJson(Vm& vm, const Path& file);
  absl::StatusOr<bool> IsModule(Vm& vm, const Path& file, const std::string& source);

  Resolver resolver_;
  Path main_directory_;
  // `require.cache` and `require.main`.
  Value cache_;
  Value main_;
  // From before a script could replace them.
  Value error_constructor_;
  Value json_parse_;
};

}  // namespace tickvm::shell
