#include "tools/tickvm/shell.h"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <system_error>
#include <utility>

#include "tickvm/status_macros.h"
#include "tools/tickvm/console.h"
#include "tools/tickvm/event_loop.h"
#include "tools/tickvm/io.h"
#include "tools/tickvm/modules.h"
#include "tools/tickvm/profiling.h"
#include "tools/tickvm/system.h"
#include "tools/tickvm/text_codecs.h"
#include "tools/tickvm/web_globals.h"

namespace tickvm::shell {
namespace {

// Node's, for a module whose top-level await never ends.
constexpr int kUnsettledExitStatus = 13;

struct MainScript {
  std::string url;
  Path path;  // Absolute, and made up for standard input.
  std::string source;
};

absl::StatusOr<MainScript> ReadMainScript(const std::string& name) {
  std::error_code error;
  if (name == "-") {
    return MainScript{"[stdin]", std::filesystem::absolute("[stdin]", error),
                      TICKVM_TRY(ReadStandardInput())};
  }
  std::string source = TICKVM_TRY(ReadFile(name));
  if (source.starts_with("\xFF\xFE") || source.starts_with("\xFE\xFF")) {
    return absl::InvalidArgumentError(name + " is UTF-16: save it as UTF-8");
  }
  Path path = std::filesystem::canonical(name, error);
  // A pipe, such as /dev/fd/63, has no real path.
  if (error) path = std::filesystem::absolute(name, error);
  return MainScript{path, path, std::move(source)};
}

class Shell {
 public:
  Shell(const Options& options, Vm& vm, Modules& modules)
      : options_(options),
        vm_(vm),
        modules_(modules),
        profiling_(options.profiling),
        console_(vm, std::bind_front(&Shell::Print, this)),
        system_(vm, std::bind_front(&Shell::Print, this), std::bind_front(&Shell::Exit, this)),
        event_loop_(vm),
        web_globals_(vm) {}

  [[noreturn]] void Run(MainScript script) {
    if (const absl::Status status = Prepare(script); !status.ok()) {
      Report(status);
      Exit(EXIT_FAILURE);
    }
    const absl::StatusOr<int> exit_status = RunToCompletion(std::move(script));
    if (!exit_status.ok()) ReportUncaught(exit_status.status());
    Exit(exit_status.value_or(EXIT_FAILURE));
  }

 private:
  absl::Status Prepare(const MainScript& script) {
    TICKVM_TRY(console_.Install());
    TICKVM_TRY(event_loop_.Install());
    TICKVM_TRY(InstallTextCodecs(vm_));
    TICKVM_TRY(web_globals_.Install());
    TICKVM_TRY(
        system_.Install(options_.script == "-" ? "-" : script.url, options_.script_arguments));
    TICKVM_TRY(modules_.Install(vm_, script.path, script.source));
    return profiling_.Start(vm_, script.url);
  }

  absl::StatusOr<int> RunToCompletion(MainScript script) {
    const bool is_module = options_.is_module || options_.script.ends_with(".mjs");
    const Value module_finished =
        TICKVM_TRY(options_.is_classic_script
                       ? RunClassicScript(script)
                       : modules_.RunMain(vm_, script.url, std::move(script.source), is_module));
    TICKVM_TRY(event_loop_.Run());
    if (module_finished.promise_state() == PromiseState::kPending) {
      Report("a top-level await in " + script.url + " or its imports never settled");
      return kUnsettledExitStatus;
    }
    TICKVM_TRY(vm_.Await(module_finished));
    return system_.ExitCode();
  }

  absl::StatusOr<Value> RunClassicScript(const MainScript& script) {
    TICKVM_TRY(vm_.RunScript(script.source, script.url));
    return Value();
  }

  void ReportUncaught(const absl::Status& failure) {
    std::string text(failure.message());
    const std::optional<Value> thrown = vm_.Thrown(failure);
    if (thrown && absl::IsUnknown(failure)) {
      // This adds an error's cause and properties. It runs the script's getters, so it can fail.
      const std::string prefix = thrown->type() == Value::Type::kError ? "" : "Uncaught ";
      if (const auto account = console_.Format({*thrown}); account.ok()) text = prefix + *account;
    }
    WriteStream(Stream::kError, text + "\n").IgnoreError();
  }

  absl::Status Print(Stream stream, std::string_view text) {
    absl::Status status = WriteStream(stream, text);
    if (absl::IsUnavailable(status)) {
      // End as `tickvm app.js | head` is expected to, but with the profile written.
      profiling_.Finish();
      std::signal(SIGPIPE, SIG_DFL);
      std::raise(SIGPIPE);
    }
    return status;
  }

  // May be called with the script on the stack. Freeing the heap would only take time.
  [[noreturn]] void Exit(int status) {
    const bool is_saved = profiling_.Finish();
    std::_Exit(is_saved || status != EXIT_SUCCESS ? status : EXIT_FAILURE);
  }

  const Options& options_;
  Vm& vm_;
  Modules& modules_;
  Profiling profiling_;
  Console console_;
  System system_;
  EventLoop event_loop_;
  WebGlobals web_globals_;
};

template <typename T>
T ValueOrExit(absl::StatusOr<T> result) {
  if (result.ok()) return *std::move(result);
  Report(result.status());
  std::_Exit(EXIT_FAILURE);
}

// A file that was opened later would take a closed stream's number, and the script's output with
// it.
void ReopenClosedStreams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDWR);
  }
}

}  // namespace

void RunAndExit(const Options& options) {
  ReopenClosedStreams();
  // A closed pipe or a file past its size limit is then an error that can be reported.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  MainScript script = ValueOrExit(ReadMainScript(options.script));
  const auto modules = std::make_shared<Modules>();
  VmOptions vm_options = options.vm;
  vm_options.module_loader = modules;
  const std::unique_ptr<Vm> vm = ValueOrExit(Vm::Create(std::move(vm_options)));
  Shell(options, *vm, *modules).Run(std::move(script));
}

}  // namespace tickvm::shell
