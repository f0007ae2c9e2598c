// The system calls behind node:fs.
#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include <climits>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "platform/descriptors.h"
#include "tools/tickvm/bindings/binding.h"
#include "tools/tickvm/common/io.h"
#include "tools/tickvm/text/encodings.h"

namespace shell {
namespace {

using FilePath = const std::string&;

// A file by its descriptor or by its path, as the calls that end in "at" take it.
struct FileTarget {
  FileTarget(const Value& file, bool follows_links) {
    if (const std::optional<double> number = file.AsNumber()) {
      descriptor = static_cast<int>(*number);
      flags = AT_EMPTY_PATH;
    } else {
      std::string storage;
      path = Utf8OrBytesOf(file, storage);
      flags = follows_links ? 0 : AT_SYMLINK_NOFOLLOW;
    }
  }

  int descriptor = AT_FDCWD;
  std::string path;
  int flags = 0;
};

// `out` is a Float64Array, in the order that js/internal/fs/stats.js reads.
int64_t StatFile(const Value& file, bool follows_links, Bytes out) {
  const FileTarget target(file, follows_links);
  struct statx s {};
  if (statx(target.descriptor, target.path.c_str(), target.flags, STATX_BASIC_STATS | STATX_BTIME,
            &s) != 0) {
    return -errno;
  }
  const auto real = [](auto number) { return static_cast<double>(number); };
  const double fields[] = {real(makedev(s.stx_dev_major, s.stx_dev_minor)),
                           real(s.stx_mode),
                           real(s.stx_nlink),
                           real(s.stx_uid),
                           real(s.stx_gid),
                           real(makedev(s.stx_rdev_major, s.stx_rdev_minor)),
                           real(s.stx_blksize),
                           real(s.stx_ino),
                           real(s.stx_size),
                           real(s.stx_blocks),
                           real(s.stx_atime.tv_sec),
                           real(s.stx_atime.tv_nsec),
                           real(s.stx_mtime.tv_sec),
                           real(s.stx_mtime.tv_nsec),
                           real(s.stx_ctime.tv_sec),
                           real(s.stx_ctime.tv_nsec),
                           real(s.stx_btime.tv_sec),
                           real(s.stx_btime.tv_nsec)};
  std::memcpy(out.data(), fields, std::min(out.size(), sizeof(fields)));
  return 0;
}

absl::StatusOr<Value> StatFileSystem(Vm& vm, FilePath path) {
  struct statfs s {};
  if (statfs(path.c_str(), &s) != 0) return Value(-errno);
  return NewRecord(vm, {{"type", Value(s.f_type)},
                        {"bsize", Value(s.f_bsize)},
                        {"frsize", Value(s.f_frsize)},
                        {"blocks", Value(s.f_blocks)},
                        {"bfree", Value(s.f_bfree)},
                        {"bavail", Value(s.f_bavail)},
                        {"files", Value(s.f_files)},
                        {"ffree", Value(s.f_ffree)}});
}

// As a string, or without an encoding as a Uint8Array.
absl::StatusOr<Value> ReadRest(Vm& vm, int descriptor, const Value& encoding) {
  struct stat file {};
  if (fstat(descriptor, &file) != 0) return Value(-errno);
  std::string text;
  if (encoding.IsUndefined() && S_ISREG(file.st_mode) && file.st_size > 0) {
    // Straight into the result, if the file turns out to be as long as it says.
    Value array = TICKVM_TRY(NewZeroedBytes(vm, file.st_size));
    const Bytes bytes = BytesOf(array).value_or(Bytes());
    size_t size = 0;
    for (ssize_t count = 1; count != 0 && size < bytes.size(); size += count) {
      count = TEMP_FAILURE_RETRY(read(descriptor, &bytes[size], bytes.size() - size));
      if (count < 0) return Value(-errno);
    }
    if (size == bytes.size()) return array;
    return vm.NewBytes(TextOf(bytes.first(size)));
  }
  if (const int error = ReadToEnd(descriptor, text); error != 0) return Value(-error);
  if (encoding.IsUndefined()) return vm.NewBytes(text);
  return NewDecodedString(vm, text, static_cast<Encoding>(encoding.AsNumber().value_or(0)));
}

// Each name and then its d_type, sorted by name as in Node.
absl::StatusOr<Value> ListDirectory(Vm& vm, FilePath path, Encoding encoding, bool with_types) {
  DIR* const directory = opendir(path.c_str());
  if (directory == nullptr) return Value(-errno);
  const absl::Cleanup closer = [directory] { closedir(directory); };
  std::vector<std::pair<std::string, uint8_t>> entries;
  errno = 0;
  while (const dirent* const entry = readdir(directory)) {
    const std::string_view name = entry->d_name;
    if (name != "." && name != "..") entries.emplace_back(name, entry->d_type);
    errno = 0;
  }
  if (errno != 0) return Value(-errno);
  std::sort(entries.begin(), entries.end());
  std::vector<Value> list;
  list.reserve(2 * entries.size());
  for (const auto& [name, type] : entries) {
    list.push_back(TICKVM_TRY(NewDecodedString(vm, name, encoding)));
    if (with_types) list.emplace_back(type);
  }
  return vm.NewArray(list);
}

int64_t SetFileTimes(const Value& file, bool follows_links, double accessed, double modified) {
  const auto time_of = [](double seconds) {
    const double whole = std::floor(seconds);
    const auto microseconds =
        static_cast<int64_t>(std::min(std::round((seconds - whole) * 1e6), 999999.0));
    return timespec{static_cast<time_t>(std::clamp(whole, -0x1p62, 0x1p62)), microseconds * 1000};
  };
  const timespec times[] = {time_of(accessed), time_of(modified)};
  const FileTarget target(file, follows_links);
  return OrErrno(target.descriptor != AT_FDCWD
                     ? futimens(target.descriptor, times)
                     : utimensat(AT_FDCWD, target.path.c_str(), times, target.flags));
}

// A negative position stands for the descriptor's own.
void BindDescriptors(Binding& binding) {
  binding.Add("open", [](FilePath path, int flags, mode_t mode) {
    return OrErrno(TEMP_FAILURE_RETRY(open(path.c_str(), flags | O_CLOEXEC, mode)));
  });
  binding.Add("close", [](int descriptor) { return OrErrno(close(descriptor)); });
  binding.Add("read", [](int descriptor, Bytes bytes, size_t start, size_t size, off_t position) {
    bytes = Clamp(bytes, start, start + size);
    return OrErrno(
        TEMP_FAILURE_RETRY(position < 0 ? read(descriptor, bytes.data(), bytes.size())
                                        : pread(descriptor, bytes.data(), bytes.size(), position)));
  });
  binding.Add("write", [](int descriptor, Bytes bytes, size_t start, size_t size, off_t position) {
    bytes = Clamp(bytes, start, start + size);
    return OrErrno(TEMP_FAILURE_RETRY(
        position < 0 ? write(descriptor, bytes.data(), bytes.size())
                     : pwrite(descriptor, bytes.data(), bytes.size(), position)));
  });
  binding.Add("readRest", ReadRest);
  binding.Add("writeAll", [](int descriptor, const Value& data) {
    std::string storage;
    return -platform::WriteAll(descriptor, Utf8OrBytesOf(data, storage));
  });
  binding.Add("truncate",
              [](int descriptor, off_t size) { return OrErrno(ftruncate(descriptor, size)); });
  binding.Add("sync", [](int descriptor, bool only_data) {
    return OrErrno(only_data ? fdatasync(descriptor) : fsync(descriptor));
  });
  binding.Add("openFlags", [](Vm& vm) {
    return NewRecord(vm, {{"O_RDONLY", Value(O_RDONLY)},
                          {"O_WRONLY", Value(O_WRONLY)},
                          {"O_RDWR", Value(O_RDWR)},
                          {"O_CREAT", Value(O_CREAT)},
                          {"O_EXCL", Value(O_EXCL)},
                          {"O_NOCTTY", Value(O_NOCTTY)},
                          {"O_TRUNC", Value(O_TRUNC)},
                          {"O_APPEND", Value(O_APPEND)},
                          {"O_DIRECTORY", Value(O_DIRECTORY)},
                          {"O_NOATIME", Value(O_NOATIME)},
                          {"O_NOFOLLOW", Value(O_NOFOLLOW)},
                          {"O_SYNC", Value(O_SYNC)},
                          {"O_DSYNC", Value(O_DSYNC)},
                          {"O_DIRECT", Value(O_DIRECT)},
                          {"O_NONBLOCK", Value(O_NONBLOCK)}});
  });
}

void BindDirectories(Binding& binding) {
  binding.Add("mkdir",
              [](FilePath path, mode_t mode) { return OrErrno(mkdir(path.c_str(), mode)); });
  binding.Add("rmdir", [](FilePath path) { return OrErrno(rmdir(path.c_str())); });
  binding.Add("unlink", [](FilePath path) { return OrErrno(unlink(path.c_str())); });
  binding.Add("rename",
              [](FilePath from, FilePath to) { return OrErrno(rename(from.c_str(), to.c_str())); });
  binding.Add("link",
              [](FilePath from, FilePath to) { return OrErrno(link(from.c_str(), to.c_str())); });
  binding.Add("symlink", [](FilePath from, FilePath to) {
    return OrErrno(symlink(from.c_str(), to.c_str()));
  });
  binding.Add("list", ListDirectory);
  binding.Add("mkdtemp", [](Vm& vm, std::string path, Encoding encoding) {
    path += "XXXXXX";
    return mkdtemp(path.data()) == nullptr ? Value(-errno) : NewDecodedString(vm, path, encoding);
  });
  binding.Add("readlink", [](Vm& vm, FilePath path, Encoding encoding) {
    char target[PATH_MAX];
    const ssize_t size = readlink(path.c_str(), target, sizeof(target));
    return size < 0 ? Value(-errno) : NewDecodedString(vm, {target, target + size}, encoding);
  });
  binding.Add("realpath", [](Vm& vm, FilePath path, Encoding encoding) {
    char real[PATH_MAX];
    return realpath(path.c_str(), real) == nullptr ? Value(-errno)
                                                   : NewDecodedString(vm, real, encoding);
  });
}

}  // namespace

void BindFs(Binding& binding) {
  BindDescriptors(binding);
  BindDirectories(binding);
  binding.Add("stat", StatFile);
  binding.Add("statfs", StatFileSystem);
  binding.Add("utimes", SetFileTimes);
  binding.Add("access",
              [](FilePath path, int mode) { return OrErrno(access(path.c_str(), mode)); });
  binding.Add("chmod", [](const Value& file, mode_t mode) {
    const FileTarget target(file, /*follows_links=*/true);
    return OrErrno(target.descriptor != AT_FDCWD ? fchmod(target.descriptor, mode)
                                                 : chmod(target.path.c_str(), mode));
  });
  binding.Add("chown", [](const Value& file, bool follows_links, uid_t user, gid_t group) {
    const FileTarget target(file, follows_links);
    return OrErrno(fchownat(target.descriptor, target.path.c_str(), user, group, target.flags));
  });
}

}  // namespace shell
