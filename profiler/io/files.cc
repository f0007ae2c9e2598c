#include "profiler/io/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "platform/descriptors.h"
#include "tickvm/export.h"

namespace tickvm::exporter {
namespace {

constexpr std::string_view kFileScheme = "file://";
constexpr uintmax_t kMaxFileSize = 512 << 20;

absl::Status WriteError(const std::string& path, int error) {
  return absl::ErrnoToStatus(error, absl::StrCat("cannot write ", path));
}

// These two return 0 or an errno.
int ProduceInto(int fd, const Producer& contents) {
  int error = 0;
  Output out([&](std::string_view bytes) {
    if (error == 0) error = platform::WriteAll(fd, bytes);
  });
  contents(out);
  out.Flush();
  return error;
}

int OpenAndWrite(int directory, const std::string& path, int flags, mode_t mode,
                 const Producer& contents) {
  const int fd = openat(directory, path.c_str(), O_WRONLY | O_CLOEXEC | flags, mode);
  if (fd < 0) return errno;
  const int error = ProduceInto(fd, contents);
  return close(fd) != 0 && error == 0 ? errno : error;
}

// Where the bytes for a path go.
struct Destination {
  std::string path;       // With symbolic links resolved, so that they survive.
  std::string temporary;  // Beside `path`; empty to write in place.
  mode_t mode = 0666;
  int error = 0;
};

Destination FindDestination(int directory, const std::string& path) {
  static std::atomic<unsigned> sequence;
  Destination destination{.path = path, .temporary = ""};
  struct stat status;
  if (fstatat(directory, path.c_str(), &status, 0) == 0) {
    if (S_ISDIR(status.st_mode)) destination.error = EISDIR;
    if (faccessat(directory, path.c_str(), W_OK, 0) != 0) destination.error = errno;
    if (!S_ISREG(status.st_mode)) return destination;
    destination.mode = status.st_mode & 0777;
    std::error_code error;
    if (directory == AT_FDCWD) destination.path = std::filesystem::canonical(path, error);
    if (error) destination.error = error.value();
  } else if (errno != ENOENT || path.empty()) {
    destination.error = errno;
  }
  destination.temporary =
      std::filesystem::path(destination.path)
          .replace_filename(absl::StrCat(".tickvm-", getpid(), "-", ++sequence));
  return destination;
}

}  // namespace

std::string UrlOfPath(std::string_view path) {
  if (!path.starts_with('/')) return std::string(path);
  std::string url(kFileScheme);
  for (const char c : path) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte <= ' ' || byte >= 0x7f || std::string_view("\"#%<>?\\`{}").find(c) != path.npos) {
      absl::StrAppendFormat(&url, "%%%02X", byte);
    } else {
      url += c;
    }
  }
  return url;
}

std::string PathOfUrl(std::string_view url) {
  return url.starts_with(kFileScheme) ? PercentDecode(url.substr(kFileScheme.size()))
                                      : std::string(url);
}

std::string PercentDecode(std::string_view text) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    unsigned char byte = 0;
    const bool escaped =
        text[i] == '%' && i + 2 < text.size() &&
        std::from_chars(&text[i + 1], &text[i + 2] + 1, byte, 16).ptr == &text[i + 2] + 1;
    decoded += escaped ? static_cast<char>(byte) : text[i];
    if (escaped) i += 2;
  }
  return decoded;
}

std::optional<std::string> ReadRegularFile(const std::string& path) {
  std::error_code error;
  const uintmax_t size = std::filesystem::file_size(path, error);
  if (error || size > kMaxFileSize) return std::nullopt;
  std::string contents(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(contents.data(), size)) return std::nullopt;
  return contents;
}

std::shared_ptr<const std::string> SourceOf(const Profile::Script& script) {
  if (script.source) return script.source;
  constexpr std::string_view kExtensions[] = {".js",  ".mjs", ".cjs", ".jsx", ".ts",
                                              ".mts", ".cts", ".tsx", ".vue", ".svelte"};
  const std::string path = PathOfUrl(script.url);
  if (std::none_of(std::begin(kExtensions), std::end(kExtensions),
                   [&](std::string_view extension) { return path.ends_with(extension); })) {
    return nullptr;
  }
  std::optional<std::string> source = ReadRegularFile(path);
  return source ? std::make_shared<const std::string>(*std::move(source)) : nullptr;
}

absl::Status WriteWholeFile(const std::string& path, std::string_view contents) {
  return WriteWholeFile(path, [&](Output& out) { out.Write(contents); });
}

absl::Status WriteWholeFile(const std::string& path, const Producer& contents) {
  return WriteWholeFile(FilePlace{AT_FDCWD, path, path}, contents);
}

absl::Status WritePrivateFile(const std::string& path, const Producer& contents) {
  return WriteWholeFile(FilePlace{AT_FDCWD, path, path, /*is_private=*/true}, contents);
}

absl::Status WriteWholeFile(const FilePlace& place, const Producer& contents) {
  const auto& [at, path, name, is_private] = place;
  if (name == "-") {
    std::fflush(stdout);
    return WriteError("standard output", ProduceInto(STDOUT_FILENO, contents));
  }
  const Destination to = FindDestination(at, path);
  if (to.error != 0) return WriteError(name, to.error);
  if (to.temporary.empty())
    return WriteError(name, OpenAndWrite(at, to.path, 0, to.mode, contents));

  const mode_t mode = is_private ? S_IRUSR | S_IWUSR : to.mode;
  int error = OpenAndWrite(at, to.temporary, O_CREAT | O_EXCL, mode, contents);
  if (error == 0 && renameat(at, to.temporary.c_str(), at, to.path.c_str()) != 0) error = errno;
  if (error != 0) unlinkat(at, to.temporary.c_str(), 0);
  return WriteError(name, error);
}

}  // namespace tickvm::exporter

absl::Status tickvm::CheckWritable(const std::string& path) {
  if (path == "-") return absl::OkStatus();
  exporter::Destination to = exporter::FindDestination(AT_FDCWD, path);
  if (to.error == 0 && !to.temporary.empty()) {
    to.error = exporter::OpenAndWrite(AT_FDCWD, to.temporary, O_CREAT | O_EXCL, to.mode,
                                      [](exporter::Output&) {});
    if (to.error == 0) unlink(to.temporary.c_str());
  }
  return exporter::WriteError(path, to.error);
}
