// Finds the file that `require` or `import` means, by Node's rules for files and node_modules.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace tickvm::shell {

using Path = std::filesystem::path;

enum class Request : bool { kRequire, kImport };
enum class FileType : uint8_t { kCommonJs, kModule, kJson, kUndeclared };

bool IsBuiltIntoNode(std::string_view specifier);
// With what a URL may not hold percent-encoded.
std::string FileUrlOf(const Path& path);

class Resolver {
 public:
  Resolver();
  ~Resolver();

  // A real, absolute path. NotFound if there is no such file or it is a module built into Node.
  absl::StatusOr<Path> Resolve(const std::string& specifier, const Path& directory,
                               Request request);
  // What the name of `file`, or else its package.json, says it is.
  absl::StatusOr<FileType> TypeOf(const Path& file);

 private:
  class Package;

  // These give an empty path for nothing found.
  absl::StatusOr<Path> Find(const std::string& specifier, const Path& directory, Request request);
  absl::StatusOr<Path> FindFileOrDirectory(const Path& path);
  absl::StatusOr<Path> FindInNodeModules(const std::string& specifier, const Path& directory,
                                         Request request);
  absl::StatusOr<Path> FindStandIn(const std::string& specifier, const Path& directory,
                                   Request request);
  // These give null if there is no package.json.
  absl::StatusOr<const Package*> PackageAt(const Path& directory);
  absl::StatusOr<const Package*> PackageAround(Path directory);

  std::map<Path, std::unique_ptr<Package>> packages_;
};

}  // namespace tickvm::shell
