// What the module loaders need: a few questions about files, and the compiler.
#include <sys/stat.h>

#include <climits>
#include <cstdlib>
#include <optional>
#include <string>
#include <vector>

#include "tickvm/preflight.h"
#include "tools/tickvm/bindings/binding.h"
#include "tools/tickvm/common/io.h"

namespace shell {
namespace {

std::optional<bool> NamesDirectory(const std::string& path) {
  struct stat file {};
  if (path.find('\0') != std::string::npos || stat(path.c_str(), &file) != 0) return std::nullopt;
  return S_ISDIR(file.st_mode);
}

// Calls `use` with the strings of an array.
template <typename Use>
auto WithNames(Vm& vm, const Value& array, const Use& use) -> decltype(use({})) {
  std::vector<std::string> names;
  for (const Value& name : TICKVM_TRY(vm.ToVector(array))) {
    names.push_back(TICKVM_TRY(vm.ToString(name)));
  }
  return use(std::vector<std::string_view>(names.begin(), names.end()));
}

void BindFileQuestions(Binding& binding) {
  binding.Add("isFile",
              [](const std::string& path) { return !NamesDirectory(path).value_or(true); });
  binding.Add("isDirectory",
              [](const std::string& path) { return NamesDirectory(path).value_or(false); });
  binding.Add("realPath", [](const std::string& path) {
    char real[PATH_MAX];
    return realpath(path.c_str(), real) != nullptr ? real : path;
  });
  binding.Add("readText", [](const std::string& path) {
    absl::StatusOr<std::string> text = ReadFile(path);
    return text.ok() ? std::optional(*std::move(text)) : std::nullopt;
  });
  binding.Add("environmentVariable", [](const std::string& name) {
    const char* const value = std::getenv(name.c_str());
    return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
  });
}

}  // namespace

void BindModules(Binding& binding) {
  using Names = absl::Span<const std::string_view>;
  BindFileQuestions(binding);
  binding.Add("compile", [](Vm& vm, std::string source, std::string url, const Value& parameters) {
    return WithNames(vm, parameters, [&](Names names) {
      return vm.CompileFunction(std::move(source), std::move(url), names);
    });
  });
  binding.Add("findBodyError", [](Vm& vm, std::string source, const Value& parameters) {
    return WithNames(vm, parameters, [&](Names names) {
      return FindSyntaxError(vm, std::move(source), SourceKind::kFunctionBody, names);
    });
  });
  binding.Add("findScriptError", [](Vm& vm, std::string source) {
    return FindSyntaxError(vm, std::move(source), SourceKind::kScript);
  });
  binding.Add("findModuleError", [](Vm& vm, std::string source) {
    return FindSyntaxError(vm, std::move(source), SourceKind::kModule);
  });
  binding.Add("runScript", [](Vm& vm, std::string source, std::string url) {
    return vm.RunScript(std::move(source), std::move(url));
  });
  binding.Add(
      "linkModule", [](Vm& vm, std::string source, std::string url) -> absl::StatusOr<Value> {
        const LinkedModule linked = TICKVM_TRY(LinkModule(vm, std::move(source), std::move(url)));
        return NewRecord(vm, {{"exports", linked.exports},
                              {"awaits", Value(linked.awaits)},
                              {"isRunning", Value(linked.is_running)}});
      });
  // For a linked module that awaits nothing. It throws what the module throws.
  binding.Add("runModule", [](Vm& vm, std::string url) -> absl::StatusOr<Value> {
    return vm.Await(TICKVM_TRY(vm.RunModule("", std::move(url))));
  });
}

}  // namespace shell
