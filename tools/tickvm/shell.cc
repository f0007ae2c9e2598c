#include "tools/tickvm/shell.h"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "tickvm/top_level_variables.h"
#include "tools/tickvm/common/io.h"
#include "tools/tickvm/event_loop.h"
#include "tools/tickvm/globals.h"
#include "tools/tickvm/library.h"
#include "tools/tickvm/library_loader.h"
#include "tools/tickvm/main_script.h"
#include "tools/tickvm/profiling.h"
#include "tools/tickvm/snapshots.h"
#include "tools/tickvm/text/encodings.h"

namespace shell {
namespace {

// Node's: an 'uncaughtException' listener threw; a module's top-level await never ended.
constexpr int kListenerFailedExitStatus = 7;
constexpr int kUnsettledExitStatus = 13;

class Shell {
 public:
  Shell(const Options& options, Library& library)
      : options_(options),
        vm_(library.vm()),
        library_(library),
        snapshots_(vm_, options.snapshots),
        profiling_(options.profiling),
        event_loop_(library) {}

  [[noreturn]] void Run(MainScript script) {
    if (const absl::Status status = Prepare(script); !status.ok()) {
      Report(status);
      Exit(EXIT_FAILURE);
    }
    const absl::StatusOr<int> exit_status = RunToCompletion(std::move(script));
    // Describing a failure allocates, and so may collect.
    HoldTopLevelVariables(vm_);
    Exit(exit_status.ok() ? *exit_status : Fail(exit_status.status()));
  }

 private:
  absl::Status Prepare(const MainScript& script) {
    if (script.is_file()) script_argument_ = script.path;
    if (options_.exposes_gc) TICKVM_TRY(InstallGc(vm_));
    library_.AddBinding("loop", std::bind_front(&EventLoop::Bind, &event_loop_));
    library_.AddBinding("snapshots", std::bind_front(&Snapshots::Bind, &snapshots_));
    if (options_.snapshots.is_served) {
      profiling_.ServeSnapshots([this] { return snapshots_.TakeForClient(); });
    }
    // Starting makes a `console` with `profile` and `profileEnd`, which js/console.js completes.
    TICKVM_TRY(profiling_.Start(vm_, script.name));
    console_ = TICKVM_TRY(vm_.Get(vm_.global(), "console"));
    TICKVM_TRY(vm_.Delete(vm_.global(), "console"));
    library_.AddBinding("shell", std::bind_front(&Shell::Bind, this));
    return InstallGlobals(library_);
  }

  void Bind(Binding& binding) {
    std::vector<std::string> arguments = options_.script_arguments;
    if (!options_.code) arguments.insert(arguments.begin(), script_argument_);
    binding.Set("arguments", NewStrings(vm_, arguments));
    binding.Set("options", NewStrings(vm_, options_.own_arguments));
    binding.Set("command", vm_.NewString(program_invocation_name));
    binding.Set("version", vm_.NewString(TICKVM_VERSION));
    binding.Set("console", console_);
    binding.Set("hidesWarnings", Value(options_.hides_warnings));
    binding.Add("exit", [this](int status) { Exit(status); });
    binding.Add("write",
                [this](int descriptor, const Value& data) { return Print(descriptor, data); });
    binding.Add("mayHaveColors", [](int descriptor) {
      return isatty(descriptor) != 0 || std::getenv("FORCE_COLOR") != nullptr;
    });
    binding.Add("readFile", ReadFile);
  }

  absl::StatusOr<int> RunToCompletion(MainScript script) {
    const std::string name = script.name;
    const absl::StatusOr<MainOutcome> main = RunMainScript(library_, options_, std::move(script));
    TICKVM_TRY(event_loop_.OfferUncaught(main.status()));
    const MainOutcome outcome = main.value_or(MainOutcome());
    TICKVM_TRY(event_loop_.Run(outcome.module_finished));
    if (options_.prints_result) TICKVM_TRY(library_.Call("console", "log", {outcome.completion}));
    if (outcome.module_finished.promise_state() != PromiseState::kPending) {
      return EmitExit(EXIT_SUCCESS);
    }
    Report("a top-level await in " + name + " or its imports never settled");
    return EmitExit(kUnsettledExitStatus);
  }

  // Gives the status that the script has chosen, or else `status`.
  absl::StatusOr<int> EmitExit(int status) {
    if (!library_.HasLoaded("process")) return status;
    const Value chosen = TICKVM_TRY(library_.Call("internal/process/ending", "emitExit", {status}));
    return static_cast<int>(static_cast<int64_t>(chosen.AsNumber().value_or(status)) & 0xFF);
  }

  // Reports what ended the run, and gives the status to exit with.
  int Fail(const absl::Status& failure) {
    std::string text(failure.message());
    const std::optional<Value> thrown = vm_.Thrown(failure);
    if (thrown && absl::IsUnknown(failure)) {
      // This adds an error's cause and properties. It runs the script's getters, so it can fail.
      const auto account = library_.Call("internal/process/failure", "describeUncaught", {*thrown});
      if (account.ok()) text = account->AsString().value_or(text);
    }
    WriteStream(Stream::kError, text + "\n").IgnoreError();
    if (event_loop_.listener_failed()) return kListenerFailedExitStatus;
    return thrown ? EmitExit(EXIT_FAILURE).value_or(EXIT_FAILURE) : EXIT_FAILURE;
  }

  absl::Status Print(int descriptor, const Value& data) {
    std::string storage;
    absl::Status status = WriteDescriptor(descriptor, Utf8OrBytesOf(data, storage));
    if (absl::IsUnavailable(status)) {
      // End as `tickvm app.js | head` is expected to, but with the profile written.
      FinishProfiling();
      std::signal(SIGPIPE, SIG_DFL);
      std::raise(SIGPIPE);
    }
    return status;
  }

  bool FinishProfiling() {
    snapshots_.RefuseClients();
    return profiling_.Finish();
  }

  // May be called with the script on the stack. Freeing the heap would only take time.
  [[noreturn]] void Exit(int status) {
    const bool is_saved = FinishProfiling();
    std::_Exit(is_saved || status != EXIT_SUCCESS ? status : EXIT_FAILURE);
  }

  const Options& options_;
  Vm& vm_;
  Library& library_;
  Snapshots snapshots_;
  Profiling profiling_;
  EventLoop event_loop_;
  std::string script_argument_ = "-";
  Value console_;
};

void ExitOnFailure(const absl::Status& status) {
  if (status.ok()) return;
  Report(status);
  std::_Exit(EXIT_FAILURE);
}

template <typename T>
T ValueOrExit(absl::StatusOr<T> result) {
  ExitOnFailure(result.status());
  return *std::move(result);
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
  Library library;
  library.AddBinding("conditions", [&options](Binding& binding) {
    binding.Set("given", NewStrings(binding.vm(), options.conditions));
  });
  VmOptions vm_options = options.vm;
  vm_options.module_loader = std::make_shared<LibraryLoader>(library);
  const std::unique_ptr<Vm> vm = ValueOrExit(Vm::Create(std::move(vm_options)));
  ExitOnFailure(library.Attach(*vm));
  Shell(options, library).Run(ValueOrExit(ReadMainScript(library, options)));
}

}  // namespace shell
