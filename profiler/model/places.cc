#include "profiler/model/places.h"

#include <algorithm>

namespace tickvm {
namespace {

constexpr std::string_view kPathSeparators = "/\\";

std::string WithForwardSlashes(std::string_view path) {
  std::string text(path);
  std::replace(text.begin(), text.end(), '\\', '/');
  return text;
}

size_t SharedEnding(std::string_view a, std::string_view b) {
  return std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin();
}

std::string PackageOfUrl(std::string_view raw_url) {
  constexpr std::string_view kModules = "/node_modules/";
  const std::string url = "/" + WithForwardSlashes(raw_url);
  if (const size_t modules = url.rfind(kModules); modules != url.npos) {
    const size_t start = modules + kModules.size();
    const size_t scope_end = url[start] == '@' ? url.find('/', start) : start;
    if (scope_end < url.size()) return url.substr(start, url.find('/', scope_end + 1) - start);
  }
  if (raw_url.starts_with("node:")) return "(node)";
  for (const std::string_view scheme : {"http://", "https://", "chrome-extension://"}) {
    if (!raw_url.starts_with(scheme)) continue;
    raw_url.remove_prefix(scheme.size());
    return std::string(raw_url.substr(0, raw_url.find('/')));
  }
  return "(application)";
}

}  // namespace

std::string_view FileNameOf(std::string_view url) {
  // A page's URL may end in a slash, and then its last folder is its name.
  const size_t last = url.find_last_not_of(kPathSeparators);
  return url.substr(url.find_last_of(kPathSeparators, last) + 1);
}

std::vector<std::string> ShortFileNames(const Profile& profile) {
  std::vector<std::string> paths;
  for (const Profile::Script& script : profile.scripts()) {
    paths.push_back("/" + WithForwardSlashes(script.url));
  }
  // In the order of their endings, the path that shares the most with another is next to it.
  const auto by_ending = [](std::string_view a, std::string_view b) {
    return std::lexicographical_compare(a.rbegin(), a.rend(), b.rbegin(), b.rend());
  };
  std::vector<std::string_view> sorted(paths.begin(), paths.end());
  std::sort(sorted.begin(), sorted.end(), by_ending);
  sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());

  std::vector<std::string> names;
  for (const std::string& path : paths) {
    const std::string& url = profile.scripts()[names.size()].url;
    const auto at = std::lower_bound(sorted.begin(), sorted.end(), path, by_ending);
    size_t shared = FileNameOf(url).size();
    if (at != sorted.begin()) shared = std::max(shared, SharedEnding(path, at[-1]));
    if (at + 1 != sorted.end()) shared = std::max(shared, SharedEnding(path, at[1]));
    // Such a name as "realm" alone would not show that the file is Node's.
    const bool is_whole = shared >= url.size() || url.starts_with("node:");
    names.push_back(is_whole ? url : url.substr(path.rfind('/', url.size() - shared)));
  }
  return names;
}

bool IsBuiltIn(const Profile& profile, const Profile::Function& function) {
  return function.kind == FunctionKind::kBuiltin || function.kind == FunctionKind::kRegExp ||
         profile[function.script].url.starts_with("node:");
}

std::string PackageOf(const Profile& profile, const Profile::Function& function) {
  const std::string& url = profile[function.script].url;
  switch (function.kind) {
    case FunctionKind::kScript:
      return PackageOfUrl(url);
    case FunctionKind::kNative:
      if (!function.library.empty()) return function.library;
      return url.empty() ? "(native)" : std::string(FileNameOf(url));
    case FunctionKind::kBuiltin:
      return "(built-ins)";
    case FunctionKind::kRegExp:
      return "(regular expressions)";
    default:
      return function.name;
  }
}

}  // namespace tickvm
