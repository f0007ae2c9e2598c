#include "tools/tickproc/symbol_sources.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "profiler/io/input_file.h"

namespace tickvm {
namespace {

// Runs a program without a shell and returns its standard output.
absl::StatusOr<std::string> OutputOfProgram(std::vector<std::string> command) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return absl::ErrnoToStatus(errno, "cannot create a pipe");
  std::vector<char*> argv;
  for (std::string& word : command) argv.push_back(word.data());
  argv.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  const int error = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);

  std::string output;
  char chunk[1 << 16];
  for (ssize_t size; (size = read(ends[0], chunk, sizeof chunk)) > 0;) output.append(chunk, size);
  close(ends[0]);
  if (error != 0) return absl::ErrnoToStatus(error, absl::StrCat("cannot run ", command[0]));
  // POSIX lets a system report a failed start in this way instead, and qemu does.
  constexpr int kCouldNotStart = 127;
  int status = 0;
  waitpid(child, &status, 0);
  if (WIFEXITED(status) && WEXITSTATUS(status) == kCouldNotStart) {
    return absl::NotFoundError(absl::StrCat("cannot run ", command[0]));
  }
  return output;
}

absl::StatusOr<ImportedSymbols> ImportSymbolMap(const std::string& argument) {
  const size_t equals = access(argument.c_str(), F_OK) == 0 ? argument.npos : argument.find('=');
  ImportedSymbols symbols;
  if (equals != argument.npos) symbols.library = argument.substr(0, equals);
  symbols.origin = argument.substr(equals + 1);
  absl::StatusOr<InputFile> input = InputFile::Open(symbols.origin);
  if (!input.ok()) return input.status();
  symbols.table = std::make_shared<SymbolTable>(ParseSymbolMaps({std::string(input->ReadRest())}));
  if (!input->status().ok()) return input->status();
  if (symbols.table->listed().empty()) {
    return absl::InvalidArgumentError(absl::StrCat(
        symbols.origin, " has no code symbols; expected the output of `nm -S` or a perf map"));
  }
  return symbols;
}

}  // namespace

absl::StatusOr<SymbolizerOptions> LoadSymbolSources(const TickprocOptions& options) {
  SymbolizerOptions symbols = options.symbols;
  for (const std::string& argument : options.symbol_maps) {
    absl::StatusOr<ImportedSymbols> imported = ImportSymbolMap(argument);
    if (!imported.ok()) return imported.status();
    symbols.imports.push_back(*std::move(imported));
  }
  if (options.nm.empty()) return symbols;
  symbols.list_symbols = [nm = options.nm, warn = symbols.warn](const std::string& path,
                                                                ElfFile::Table table) {
    // The path comes from the log, and nm must not take it for an option or an @file.
    std::vector<std::string> command = {nm, "-C", "-n", "-S",
                                        path.starts_with('/') ? path : "./" + path};
    if (table == ElfFile::Table::kDynamic) command.insert(command.end() - 1, "-D");
    absl::StatusOr<std::string> listing = OutputOfProgram(std::move(command));
    if (!listing.ok() && table == ElfFile::Table::kStatic)
      warn(std::string(listing.status().message()));
    return std::move(listing).value_or("");
  };
  return symbols;
}

}  // namespace tickvm
