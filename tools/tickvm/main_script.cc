#include "tools/tickvm/main_script.h"

#include <unistd.h>

#include <filesystem>
#include <string_view>
#include <system_error>
#include <utility>

#include "tickvm/top_level_variables.h"
#include "tools/tickvm/common/io.h"

namespace shell {
namespace {

constexpr std::string_view kOtherStarts = "internal/modules/starts";

std::string AbsolutePathOf(const std::string& name) {
  std::error_code no_directory;
  return std::filesystem::absolute(name, no_directory);
}

// As Node does, this lets an ending or a directory's index be left out.
absl::StatusOr<std::string> FindMainFile(Library& library, const std::string& name) {
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(name, error);
  if (std::filesystem::exists(status) && !std::filesystem::is_directory(status)) return name;
  const Value path = TICKVM_TRY(library.vm().NewString(AbsolutePathOf(name)));
  return TICKVM_TRY(library.Call(kOtherStarts, "findMain", {path})).AsString().value_or(name);
}

absl::StatusOr<MainOutcome> RunCommonJs(Vm& vm, const Value& plan) {
  const Value module = TICKVM_TRY(vm.Get(plan, "module"));
  const Value exports = TICKVM_TRY(vm.Get(module, "exports"));
  const Value require = TICKVM_TRY(vm.Get(plan, "require"));
  const Value filename = TICKVM_TRY(vm.Get(module, "filename"));
  const Value directory = TICKVM_TRY(vm.Get(module, "path"));
  const Value body = TICKVM_TRY(vm.Get(plan, "body"));
  TICKVM_TRY(vm.Call(body, {exports, require, module, filename, directory}, exports));
  TICKVM_TRY(vm.Set(module, "loaded", true));
  return MainOutcome();
}

absl::Status Preload(Library& library, const std::vector<std::string>& requests) {
  Vm& vm = library.vm();
  const Value directory = TICKVM_TRY(vm.NewString(AbsolutePathOf(".")));
  const Value names = TICKVM_TRY(NewStrings(vm, requests));
  return library.Call(kOtherStarts, "preload", {directory, names}).status();
}

bool IsUnderPackageFile(std::string_view path) {
  for (size_t slash = path.find('/'); slash != path.npos; slash = path.find('/', slash + 1)) {
    const std::string file = std::string(path.substr(0, slash)) + "/package.json";
    if (access(file.c_str(), F_OK) == 0) return true;
  }
  return false;
}

// Whether the file's name and package leave it to be CommonJS if it parses as that.
absl::StatusOr<bool> IsNamedAsCommonJs(Library& library, const std::string& path) {
  if (!path.ends_with(".js")) return path.ends_with(".cjs");
  if (!IsUnderPackageFile(path)) return true;
  Vm& vm = library.vm();
  const Value scope = TICKVM_TRY(
      library.Call("internal/modules/packages", "scopeOf", {TICKVM_TRY(vm.NewString(path))}));
  return scope.IsUndefined() || TICKVM_TRY(vm.Get(scope, "type")).AsString() != "module";
}

// The usual start, which spares a short run the parsing of the loader. Undefined if the loader must
// decide, as it does about every file that fails to compile.
absl::StatusOr<Value> PlanPlainCommonJs(Library& library, const std::string& path,
                                        const std::string& source) {
  constexpr std::string_view kParameters[] = {"exports", "require", "module", "__filename",
                                              "__dirname"};
  if (!TICKVM_TRY(IsNamedAsCommonJs(library, path))) return Value();
  Vm& vm = library.vm();
  const absl::StatusOr<Value> body = vm.CompileFunction(source, path, kParameters);
  if (!body.ok()) return Value();
  const Value filename = TICKVM_TRY(vm.NewString(path));
  const Value directory =
      TICKVM_TRY(vm.NewString(std::filesystem::path(path).parent_path().native()));
  return library.Call("internal/modules/seed", "planMain", {*body, filename, directory});
}

// See js/internal/modules/main.js. Undefined stands for a classic script.
absl::StatusOr<Value> Plan(Library& library, const Options& options, const MainScript& script) {
  Vm& vm = library.vm();
  const Value path = TICKVM_TRY(vm.NewString(script.path));
  if (options.is_classic_script) return library.Call(kOtherStarts, "prepareScript", {path});
  if (script.is_file() && !options.is_module && options.preloads.empty()) {
    const Value plan = TICKVM_TRY(PlanPlainCommonJs(library, script.path, script.source));
    if (!plan.IsUndefined()) return plan;
  }
  const Value source = TICKVM_TRY(vm.NewString(script.source));
  if (script.is_file())
    return library.Call("internal/modules/main", "planFile", {source, path, options.is_module});
  const Value name = TICKVM_TRY(vm.NewString(script.name));
  return library.Call(kOtherStarts, "planText", {source, path, name, options.is_module});
}

}  // namespace

absl::StatusOr<MainScript> ReadMainScript(Library& library, const Options& options) {
  if (options.code) return MainScript{"[eval]", AbsolutePathOf("[eval]"), *options.code};
  if (options.script == "-") {
    return MainScript{"[stdin]", AbsolutePathOf("[stdin]"), TICKVM_TRY(ReadStandardInput())};
  }
  const std::string name = TICKVM_TRY(FindMainFile(library, options.script));
  std::string source = TICKVM_TRY(ReadFile(name));
  if (source.starts_with("\xFF\xFE") || source.starts_with("\xFE\xFF")) {
    return absl::InvalidArgumentError(name + " is UTF-16: save it as UTF-8");
  }
  std::error_code error;
  std::string path = std::filesystem::canonical(name, error);
  // A pipe, such as /dev/fd/63, has no real path.
  if (error) path = AbsolutePathOf(name);
  return MainScript{path, path, std::move(source)};
}

absl::StatusOr<MainOutcome> RunMainScript(Library& library, const Options& options,
                                          MainScript script) {
  Vm& vm = library.vm();
  if (!options.preloads.empty()) TICKVM_TRY(Preload(library, options.preloads));
  if (options.profiling.heap_profile) WatchTopLevelVariables(vm, script.name);
  const Value plan = TICKVM_TRY(Plan(library, options, script));
  if (plan.IsUndefined()) {
    return MainOutcome{{}, TICKVM_TRY(vm.RunScript(std::move(script.source), script.name))};
  }
  if (const std::optional<std::string> url = TICKVM_TRY(vm.Get(plan, "url")).AsString()) {
    if (options.profiling.heap_profile) WatchTopLevelVariables(vm, *url);
    return MainOutcome{TICKVM_TRY(vm.RunModule(std::move(script.source), *url)), {}};
  }
  if (TICKVM_TRY(vm.Get(plan, "body")).IsFunction()) return RunCommonJs(vm, plan);
  return MainOutcome();
}

}  // namespace shell
