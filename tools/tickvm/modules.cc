#include "tools/tickvm/modules.h"

#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "tickvm/status_macros.h"
#include "tools/tickvm/io.h"
#include "tools/tickvm/script_needs.h"

namespace tickvm::shell {
namespace {

absl::StatusOr<Value> CompileCommonJs(Vm& vm, const Path& file, std::string source) {
  return vm.CompileFunction(std::move(source), file,
                            {"exports", "require", "module", "__filename", "__dirname"});
}

// Whether a file failed to compile as CommonJS because it has `import` or `export`.
bool HasModuleSyntax(Vm& vm, const absl::Status& failure) {
  const std::optional<Value> error = vm.Thrown(failure);
  if (!error || !absl::IsInvalidArgument(failure)) return false;
  const std::string message = vm.Get(*error, "message").value_or(Value()).AsString().value_or("");
  return message.ends_with("outside a module") || message == "Unexpected token 'export'";
}

std::string StringLiteral(std::string_view text) {
  std::string literal = "\"";
  for (const char byte : text) {
    if (static_cast<uint8_t>(byte) < ' ' || byte == '"' || byte == '\\') {
      absl::StrAppendFormat(&literal, "\\x%02x", byte);
    } else {
      literal += byte;
    }
  }
  return literal + '"';
}

// A module whose default export is what `require` gives for `file`, with `names` taken from that.
std::string FacadeModule(const Path& file, const std::vector<std::string>& names) {
  std::string source = absl::StrCat("const all = import.meta.require(",
                                    StringLiteral(file.native()), "); export default all;\n");
  for (size_t i = 0; i < names.size(); ++i) {
    if (names[i] == "default") continue;
    absl::StrAppendFormat(&source, "const e%1$d = all[%2$s]; export { e%1$d as %2$s };\n", i,
                          StringLiteral(names[i]));
  }
  return source;
}

absl::StatusOr<Value> RequireModule(Vm& vm, const Path& file, std::string source) {
  if (std::optional<Value> exports = vm.FindModule(file)) return *exports;
  const Value finished = TICKVM_TRY(vm.RunModule(std::move(source), file));
  if (finished.promise_state() == PromiseState::kPending) {
    return absl::FailedPreconditionError("Cannot require " + file.native() +
                                         ", which has a top-level await: use import()");
  }
  TICKVM_TRY(vm.Await(finished));
  return vm.FindModule(file).value_or(Value());
}

}  // namespace

absl::Status Modules::Install(Vm& vm, const Path& script, std::string_view source) {
  const Value global = vm.global();
  main_directory_ = script.parent_path();
  cache_ = vm.NewObject();
  error_constructor_ = TICKVM_TRY(vm.Get(global, "Error"));
  json_parse_ = TICKVM_TRY(vm.Get(TICKVM_TRY(vm.Get(global, "JSON")), "parse"));
  TICKVM_TRY(vm.Set(global, "__filename", vm.NewString(script.native())));
  TICKVM_TRY(vm.Set(global, "__dirname", vm.NewString(main_directory_.native())));
  if (script.extension() != ".cjs" && UsesCommonJsModule(source)) {
    main_ = TICKVM_TRY(NewModule(vm, script));
    TICKVM_TRY(vm.Set(global, "module", main_));
    TICKVM_TRY(vm.Set(global, "exports", vm.Get(main_, "exports")));
  }
  if (TakesRequireForNode(source)) return absl::OkStatus();
  return vm.Set(global, "require", NewRequire(vm, main_directory_));
}

absl::StatusOr<Value> Modules::RunMain(Vm& vm, const std::string& url, std::string source,
                                       bool is_module) {
  if (is_module || url.ends_with(".mjs")) return vm.RunModule(std::move(source), url);
  if (url.ends_with(".cjs")) {
    main_ = TICKVM_TRY(NewModule(vm, url));
    TICKVM_TRY(
        RunCommonJs(vm, url, TICKVM_TRY(CompileCommonJs(vm, url, std::move(source))), main_));
    return Value();
  }
  const absl::Status status = vm.RunScript(source, url).status();
  // Nothing has run if the syntax error is the script's own.
  if (absl::IsInvalidArgument(status) && absl::StartsWith(status.message(), url + ":") &&
      (HasModuleSyntax(vm, status) || TICKVM_TRY(resolver_.TypeOf(url)) == FileType::kModule)) {
    return vm.RunModule(std::move(source), url);
  }
  TICKVM_TRY(status);
  return Value();
}

absl::StatusOr<Path> Modules::ResolveForRequire(const HostCall& call, const Path& directory) {
  Vm& vm = call.vm();
  const std::optional<std::string> specifier = call[0].AsString();
  if (!specifier) return absl::InvalidArgumentError("The module's name must be a string");
  absl::StatusOr<Path> file = resolver_.Resolve(*specifier, directory, Request::kRequire);
  if (!absl::IsNotFound(file.status())) return file;
  const Value message = TICKVM_TRY(vm.NewString(std::string(file.status().message())));
  const Value error = TICKVM_TRY(vm.Construct(error_constructor_, {message}));
  TICKVM_TRY(vm.Set(error, "code", vm.NewString("MODULE_NOT_FOUND")));
  return vm.Throw(error);
}

absl::StatusOr<Value> Modules::NewRequire(Vm& vm, const Path& directory) {
  const Value require =
      vm.NewFunction("require", [this, directory](const HostCall& call) -> absl::StatusOr<Value> {
        return Require(call.vm(), TICKVM_TRY(ResolveForRequire(call, directory)));
      });
  const Value resolve = vm.NewFunction(
      "require.resolve", [this, directory](const HostCall& call) -> absl::StatusOr<Value> {
        return call.vm().NewString(TICKVM_TRY(ResolveForRequire(call, directory)).native());
      });
  TICKVM_TRY(vm.Set(require, "resolve", resolve));
  TICKVM_TRY(vm.Set(require, "cache", cache_));
  TICKVM_TRY(vm.Set(require, "main", main_));
  return require;
}

// It enters the cache at once, so that a cycle sees the exports so far.
absl::StatusOr<Value> Modules::NewModule(Vm& vm, const Path& file) {
  const Value module = vm.NewObject();
  const Value name = TICKVM_TRY(vm.NewString(file.native()));
  TICKVM_TRY(vm.Set(module, "id", name));
  TICKVM_TRY(vm.Set(module, "filename", name));
  TICKVM_TRY(vm.Set(module, "exports", vm.NewObject()));
  TICKVM_TRY(vm.Set(module, "loaded", false));
  TICKVM_TRY(vm.Set(cache_, name, module));
  return module;
}

absl::StatusOr<Value> Modules::Require(Vm& vm, const Path& file) {
  Value module = TICKVM_TRY(vm.Get(cache_, file.native()));
  if (module.IsUndefined()) {
    module = TICKVM_TRY(NewModule(vm, file));
    if (const absl::Status status = Evaluate(vm, file, module); !status.ok()) {
      TICKVM_TRY(vm.Delete(cache_, file.native()));
      return status;
    }
    TICKVM_TRY(vm.Set(module, "loaded", true));
  }
  return vm.Get(module, "exports");
}

absl::Status Modules::Evaluate(Vm& vm, const Path& file, const Value& module) {
  const FileType type = TICKVM_TRY(resolver_.TypeOf(file));
  if (type == FileType::kJson) return vm.Set(module, "exports", ParseJson(vm, file));
  std::string source = TICKVM_TRY(ReadFile(file));
  if (type != FileType::kModule) {
    const absl::StatusOr<Value> body = CompileCommonJs(vm, file, std::move(source));
    if (body.ok()) return RunCommonJs(vm, file, *body, module);
    if (type == FileType::kCommonJs || !HasModuleSyntax(vm, body.status())) return body.status();
    source = TICKVM_TRY(ReadFile(file));
  }
  return vm.Set(module, "exports", RequireModule(vm, file, std::move(source)));
}

absl::Status Modules::RunCommonJs(Vm& vm, const Path& file, const Value& body,
                                  const Value& module) {
  const Value exports = TICKVM_TRY(vm.Get(module, "exports"));
  const Value require = TICKVM_TRY(NewRequire(vm, file.parent_path()));
  TICKVM_TRY(vm.Set(module, "require", require));
  const Value filename = TICKVM_TRY(vm.NewString(file.native()));
  const Value dirname = TICKVM_TRY(vm.NewString(file.parent_path().native()));
  return vm.Call(body, {exports, require, module, filename, dirname}, exports).status();
}

absl::StatusOr<Value> Modules::ParseJson(Vm& vm, const Path& file) {
  const std::string text = TICKVM_TRY(ReadJsonFile(file));
  absl::StatusOr<Value> parsed = vm.Call(json_parse_, {TICKVM_TRY(vm.NewString(text))});
  if (const std::optional<Value> error = vm.Thrown(parsed.status())) {
    for (const char* key : {"message", "stack"}) {
      std::string account = TICKVM_TRY(vm.ToString(TICKVM_TRY(vm.Get(*error, key))));
      const size_t name_end = account.starts_with("SyntaxError: ") ? account.find(' ') + 1 : 0;
      TICKVM_TRY(vm.Set(*error, key, vm.NewString(account.insert(name_end, file.native() + ": "))));
    }
  }
  return parsed;
}

absl::StatusOr<std::string> Modules::Resolve(Vm&, const std::string& specifier,
                                             const std::string& referrer) {
  // Standard input and `eval` have no directory of their own.
  const Path directory = referrer.starts_with('/') ? Path(referrer).parent_path() : main_directory_;
  return TICKVM_TRY(resolver_.Resolve(specifier, directory, Request::kImport)).native();
}

absl::StatusOr<bool> Modules::IsModule(Vm& vm, const Path& file, const std::string& source) {
  const FileType type = TICKVM_TRY(resolver_.TypeOf(file));
  if (type != FileType::kUndeclared) return type == FileType::kModule;
  return HasModuleSyntax(vm, CompileCommonJs(vm, file, source).status());
}

// A CommonJS file runs now, ahead of the modules, because only that tells the names it exports.
absl::StatusOr<std::string> Modules::Load(Vm& vm, const std::string& url) {
  std::string source = TICKVM_TRY(ReadFile(url));
  if (TICKVM_TRY(IsModule(vm, url, source))) return source;
  const Value exports = TICKVM_TRY(Require(vm, url));
  if (!exports.IsObject() || url.ends_with(".json")) return FacadeModule(url, {});
  return FacadeModule(url, TICKVM_TRY(vm.Keys(exports)));
}

absl::Status Modules::InitializeImportMeta(Vm& vm, const std::string& url, const Value& meta) {
  const Path file = main_directory_ / url;
  TICKVM_TRY(vm.Set(meta, "dirname", vm.NewString(file.parent_path().native())));
  TICKVM_TRY(vm.Set(meta, "filename", vm.NewString(file.native())));
  TICKVM_TRY(vm.Set(meta, "require", NewRequire(vm, file.parent_path())));
  return vm.Set(meta, "url", vm.NewString(FileUrlOf(file)));
}

}  // namespace tickvm::shell
