#include "tools/tickvm/resolver.h"

#include <rapidjson/document.h>
#include <rapidjson/error/en.h>

#include <algorithm>
#include <optional>
#include <string_view>
#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "tickvm/status_macros.h"
#include "tools/tickvm/io.h"

namespace tickvm::shell {
namespace {

using Json = rapidjson::Value;

constexpr std::string_view kFileScheme = "file://";

bool IsFile(const Path& path) {
  std::error_code missing;
  return std::filesystem::is_regular_file(path, missing);
}

Path FindWithExtension(const Path& path) {
  for (const char* extension : {"", ".js", ".json"}) {
    if (Path file = path.native() + extension; IsFile(file)) return file;
  }
  return {};
}

std::string DecodePercents(std::string_view text) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '%' && i + 2 < text.size() && absl::ascii_isxdigit(text[i + 1]) &&
        absl::ascii_isxdigit(text[i + 2])) {
      decoded += absl::HexStringToBytes({&text[i + 1], 2});
      i += 2;
    } else {
      decoded += text[i];
    }
  }
  return decoded;
}

std::string TextOf(const Json& string) { return {string.GetString(), string.GetStringLength()}; }

// Chooses among the conditions and fallbacks of one entry of "exports" or "imports".
std::optional<std::string> ChooseTarget(const Json& target,
                                        std::initializer_list<std::string_view> conditions,
                                        int depth_left = 32) {
  if (target.IsString()) return TextOf(target);
  if (target.IsNull() || depth_left == 0) return "";
  if (target.IsArray()) {
    for (const Json& choice : target.GetArray()) {
      if (auto chosen = ChooseTarget(choice, conditions, depth_left - 1)) return chosen;
    }
  } else if (target.IsObject()) {
    for (const auto& member : target.GetObject()) {
      if (std::ranges::count(conditions, TextOf(member.name)) == 0) continue;
      if (auto chosen = ChooseTarget(member.value, conditions, depth_left - 1)) return chosen;
    }
  }
  return std::nullopt;
}

// A package's build for Node tends to need Node's modules, so it is the last resort.
std::string ChooseTarget(const Json& target, Request request) {
  const std::string_view kind = request == Request::kRequire ? "require" : "import";
  if (auto chosen = ChooseTarget(target, {kind, "default"})) return *chosen;
  return ChooseTarget(target, {kind, "node", "default"}).value_or("");
}

// What `map` has for `key`: its own entry, or that of the most specific pattern. Empty if nothing.
std::string LookUp(const Json& map, const std::string& key, Request request) {
  std::string target;
  std::pair<size_t, size_t> best_specificity;
  for (const auto& member : map.GetObject()) {
    const std::string pattern = TextOf(member.name);
    if (pattern == key) return ChooseTarget(member.value, request);
    const size_t star = pattern.find('*');
    const std::pair specificity(star, pattern.size());
    if (star == std::string::npos || key.size() < pattern.size() ||
        specificity < best_specificity || !key.starts_with(pattern.substr(0, star)) ||
        !key.ends_with(pattern.substr(star + 1))) {
      continue;
    }
    best_specificity = specificity;
    const std::string match = key.substr(star, key.size() - pattern.size() + 1);
    target = absl::StrReplaceAll(ChooseTarget(member.value, request), {{"*", match}});
  }
  return target;
}

}  // namespace

bool IsBuiltIntoNode(std::string_view specifier) {
  constexpr std::string_view kNames =
      " assert async_hooks buffer child_process cluster console constants crypto dgram"
      " diagnostics_channel dns domain events fs http http2 https inspector module net os path"
      " perf_hooks process punycode querystring readline repl stream string_decoder sys timers tls"
      " trace_events tty url util v8 vm wasi worker_threads zlib ";
  const std::string name(specifier.substr(0, specifier.find('/')));
  return name.starts_with("node:") || kNames.find(' ' + name + ' ') != kNames.npos;
}

std::string FileUrlOf(const Path& path) {
  std::string url(kFileScheme);
  for (const char byte : path.native()) {
    if (absl::ascii_isgraph(byte) && std::string_view("\"#%<>?\\^`{|}").find(byte) == url.npos) {
      url += byte;
    } else {
      absl::StrAppendFormat(&url, "%%%02X", static_cast<uint8_t>(byte));
    }
  }
  return url;
}

// A package.json.
class Resolver::Package {
 public:
  explicit Package(Path directory) : directory_(std::move(directory)) {}

  absl::Status Read() {
    const std::string text = TICKVM_TRY(ReadJsonFile(manifest()));
    json_.Parse<rapidjson::kParseIterativeFlag>(text.data(), text.size());
    if (!json_.HasParseError()) return absl::OkStatus();
    return absl::FailedPreconditionError(
        absl::StrCat("Invalid JSON in ", manifest().native(), " at byte ", json_.GetErrorOffset(),
                     ": ", rapidjson::GetParseError_En(json_.GetParseError())));
  }

  const Path& directory() const { return directory_; }
  Path manifest() const { return directory_ / "package.json"; }
  bool has_exports() const { return !Field("exports").IsNull(); }
  std::string Text(const char* name) const {
    return Field(name).IsString() ? TextOf(Field(name)) : "";
  }

  // `subpath` is "." or begins with "./".
  absl::StatusOr<Path> Export(const std::string& subpath, Request request) const {
    const Json& exports = Field("exports");
    std::string target;
    if (exports.IsObject() && !exports.ObjectEmpty() &&
        TextOf(exports.MemberBegin()->name).starts_with('.')) {
      target = LookUp(exports, subpath, request);
    } else if (subpath == ".") {
      target = ChooseTarget(exports, request);
    }
    if (target.empty()) {
      return absl::NotFoundError(absl::StrCat("Package subpath '", subpath,
                                              "' is not defined by \"exports\" in ",
                                              manifest().native()));
    }
    return FindWithExtension(directory_ / target);
  }

  // The specifier that "#name" stands for, or nothing.
  std::string Import(const std::string& name, Request request) const {
    return Field("imports").IsObject() ? LookUp(Field("imports"), name, request) : "";
  }

  // What the "browser" field puts in place of a module: a specifier, or false for an empty module.
  std::optional<std::string> StandIn(const std::string& name) const {
    const Json& browser = Field("browser");
    if (!browser.IsObject() || !browser.HasMember(name.c_str())) return std::nullopt;
    const Json& stand_in = browser[name.c_str()];
    return stand_in.IsString() ? TextOf(stand_in) : "";
  }

 private:
  const Json& Field(const char* name) const {
    return json_.IsObject() && json_.HasMember(name) ? json_[name] : absent_;
  }

  Path directory_;
  rapidjson::Document json_;
  Json absent_;
};

Resolver::Resolver() = default;
Resolver::~Resolver() = default;

absl::StatusOr<const Resolver::Package*> Resolver::PackageAt(const Path& directory) {
  if (const auto known = packages_.find(directory); known != packages_.end()) {
    return known->second.get();
  }
  auto package = std::make_unique<Package>(directory);
  if (IsFile(package->manifest())) {
    TICKVM_TRY(package->Read());
  } else {
    package.reset();
  }
  return (packages_[directory] = std::move(package)).get();
}

absl::StatusOr<const Resolver::Package*> Resolver::PackageAround(Path directory) {
  for (; directory.filename() != "node_modules"; directory = directory.parent_path()) {
    const Package* const package = TICKVM_TRY(PackageAt(directory));
    if (package != nullptr || !directory.has_relative_path()) return package;
  }
  return nullptr;
}

absl::StatusOr<Path> Resolver::FindFileOrDirectory(const Path& path) {
  if (path.has_filename()) {
    if (Path file = FindWithExtension(path); !file.empty()) return file;
  }
  const Package* const package = TICKVM_TRY(PackageAt(path));
  if (package != nullptr && !package->Text("main").empty()) {
    const Path main = path / package->Text("main");
    for (const Path& candidate : {main, main / "index"}) {
      if (Path file = FindWithExtension(candidate); !file.empty()) return file;
    }
  }
  return FindWithExtension(path / "index");
}

absl::StatusOr<Path> Resolver::FindInNodeModules(const std::string& specifier,
                                                 const Path& directory, Request request) {
  const size_t scope_end = specifier.starts_with('@') ? specifier.find('/') + 1 : 0;
  const std::string name = specifier.substr(0, specifier.find('/', scope_end));
  const std::string subpath = "." + specifier.substr(name.size());

  const Package* const own = TICKVM_TRY(PackageAround(directory));
  if (own != nullptr && own->has_exports() && own->Text("name") == name) {
    return own->Export(subpath, request);
  }
  for (Path outer = directory;; outer = outer.parent_path()) {
    const Path modules = outer / "node_modules";
    const Package* const package = TICKVM_TRY(PackageAt(modules / name));
    if (package != nullptr && package->has_exports()) return package->Export(subpath, request);
    Path file = TICKVM_TRY(FindFileOrDirectory(modules / specifier));
    if (!file.empty() || !outer.has_relative_path()) return file;
  }
}

absl::StatusOr<Path> Resolver::Find(const std::string& specifier, const Path& directory,
                                    Request request) {
  if (specifier.empty() || specifier.find('\0') != std::string::npos) return Path();
  if (specifier.starts_with(kFileScheme)) {
    return FindFileOrDirectory(DecodePercents(specifier.substr(kFileScheme.size())));
  }
  const Path first = *Path(specifier).begin();
  if (first == "/" || first == "." || first == "..") {
    const std::string path = request == Request::kImport ? DecodePercents(specifier) : specifier;
    return FindFileOrDirectory((directory / path).lexically_normal());
  }
  if (!specifier.starts_with('#')) return FindInNodeModules(specifier, directory, request);
  const Package* const package = TICKVM_TRY(PackageAround(directory));
  const std::string target = package != nullptr ? package->Import(specifier, request) : "";
  if (target.empty() || target.starts_with('#')) return Path();
  return Find(target, package->directory(), request);
}

absl::StatusOr<Path> Resolver::FindStandIn(const std::string& specifier, const Path& directory,
                                           Request request) {
  const Package* const package = TICKVM_TRY(PackageAround(directory));
  const auto stand_in = package != nullptr ? package->StandIn(specifier) : std::nullopt;
  if (!stand_in) return Path();
  return stand_in->empty() ? Path("/dev/null") : Find(*stand_in, package->directory(), request);
}

absl::StatusOr<Path> Resolver::Resolve(const std::string& specifier, const Path& directory,
                                       Request request) {
  Path file = TICKVM_TRY(Find(specifier, directory, request));
  if (file.empty() && IsBuiltIntoNode(specifier)) {
    file = TICKVM_TRY(FindStandIn(specifier, directory, request));
  }
  std::error_code missing;
  if (Path real = std::filesystem::canonical(file, missing); !missing) return real;
  if (IsBuiltIntoNode(specifier)) {
    return absl::NotFoundError(
        absl::StrCat("Cannot load '", specifier,
                     "': it is a Node built-in module, and tickvm has none of those"));
  }
  return absl::NotFoundError(
      absl::StrCat("Cannot find module '", specifier, "' from ", directory.native()));
}

absl::StatusOr<FileType> Resolver::TypeOf(const Path& file) {
  const Path extension = file.extension();
  if (extension == ".mjs") return FileType::kModule;
  if (extension == ".cjs") return FileType::kCommonJs;
  if (extension == ".json") return FileType::kJson;
  if (extension == ".node") {
    return absl::UnimplementedError("Cannot load " + file.native() + ": it is a native addon");
  }
  const Package* const package = TICKVM_TRY(PackageAround(file.parent_path()));
  const std::string type = package != nullptr ? package->Text("type") : "";
  if (type == "module") return FileType::kModule;
  return type == "commonjs" ? FileType::kCommonJs : FileType::kUndeclared;
}

}  // namespace tickvm::shell
