#include "tools/tickvm/system.h"

#include <unistd.h>

#include <chrono>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <string_view>
#include <system_error>

#include "tickvm/status_macros.h"
#include "tools/tickvm/io.h"

namespace tickvm::shell {
namespace {

absl::StatusOr<std::string> StringArgument(const HostCall& call, size_t index, const char* name) {
  if (std::optional<std::string> text = call[index].AsString()) return *std::move(text);
  return absl::InvalidArgumentError(std::string("The ") + name + " must be a string");
}

absl::StatusOr<Value> ReadTextFile(const HostCall& call) {
  const std::string path = TICKVM_TRY(StringArgument(call, 0, "path"));
  return call.vm().NewString(TICKVM_TRY(ReadFile(path)));
}

absl::StatusOr<Value> WriteTextFile(const HostCall& call) {
  const std::string path = TICKVM_TRY(StringArgument(call, 0, "path"));
  TICKVM_TRY(WriteFile(path, TICKVM_TRY(StringArgument(call, 1, "text"))));
  return Value();
}

absl::StatusOr<Value> WorkingDirectory(const HostCall& call) {
  return call.vm().NewString(std::filesystem::current_path().native());
}

absl::StatusOr<Value> NewEnvironment(Vm& vm) {
  const Value environment = vm.NewObject();
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const size_t equals = text.find('=');
    TICKVM_TRY(vm.Set(environment, text.substr(0, equals), vm.NewString(text.substr(equals + 1))));
  }
  return environment;
}

std::chrono::nanoseconds MonotonicTime() {
  return std::chrono::steady_clock::now().time_since_epoch();
}

// [seconds, nanoseconds], less an earlier such pair if one is given.
absl::StatusOr<Value> HighResolutionTime(const HostCall& call) {
  Vm& vm = call.vm();
  const std::lldiv_t now = std::lldiv(MonotonicTime().count(), std::nano::den);
  auto seconds = static_cast<double>(now.quot);
  auto nanoseconds = static_cast<double>(now.rem);
  if (!call[0].IsUndefined()) {
    seconds -= TICKVM_TRY(vm.ToNumber(TICKVM_TRY(vm.Get(call[0], 0))));
    nanoseconds -= TICKVM_TRY(vm.ToNumber(TICKVM_TRY(vm.Get(call[0], 1))));
  }
  if (nanoseconds < 0) return vm.NewArray({seconds - 1, nanoseconds + std::nano::den});
  return vm.NewArray({seconds, nanoseconds});
}

absl::StatusOr<Value> NewHighResolutionTime(Vm& vm) {
  const Value to_bigint = TICKVM_TRY(vm.Get(vm.global(), "BigInt"));
  const auto as_bigint = [to_bigint](const HostCall& call) -> absl::StatusOr<Value> {
    const std::string digits = std::to_string(MonotonicTime().count());
    return call.vm().Call(to_bigint, {TICKVM_TRY(call.vm().NewString(digits))});
  };
  const Value hrtime = vm.NewFunction("process.hrtime", HighResolutionTime);
  TICKVM_TRY(vm.Set(hrtime, "bigint", vm.NewFunction("process.hrtime.bigint", as_bigint)));
  return hrtime;
}

absl::StatusOr<Value> MemoryUsage(const HostCall& call) {
  Vm& vm = call.vm();
  // Its first two fields are the pages mapped and the pages resident.
  const std::string pages = TICKVM_TRY(ReadFile("/proc/self/statm"));
  const double resident_pages = std::strtod(&pages[pages.find(' ')], nullptr);
  const Value usage = vm.NewObject();
  TICKVM_TRY(vm.Set(usage, "rss", resident_pages * getpagesize()));
  TICKVM_TRY(vm.Set(usage, "heapUsed", vm.heap_bytes()));
  return usage;
}

absl::StatusOr<Value> NewPerformance(Vm& vm) {
  const auto now = [origin = std::chrono::steady_clock::now()](const HostCall&) {
    const auto elapsed = std::chrono::steady_clock::now() - origin;
    return Value(std::chrono::duration<double, std::milli>(elapsed).count());
  };
  const Value performance = vm.NewObject();
  TICKVM_TRY(vm.Set(performance, "now", vm.NewFunction("performance.now", now)));
  return performance;
}

}  // namespace

absl::Status System::Install(const std::string& script, const std::vector<std::string>& arguments) {
  std::error_code no_proc;
  std::vector<std::string> argv = {std::filesystem::read_symlink("/proc/self/exe", no_proc),
                                   script};
  argv.insert(argv.end(), arguments.begin(), arguments.end());
  TICKVM_TRY(InstallProcess(std::move(argv)));
  const Value global = vm_.global();
  TICKVM_TRY(vm_.Set(global, "global", global));
  TICKVM_TRY(vm_.Set(global, "performance", NewPerformance(vm_)));
  TICKVM_TRY(vm_.Set(global, "readFile", vm_.NewFunction("readFile", ReadTextFile)));
  return vm_.Set(global, "writeFile", vm_.NewFunction("writeFile", WriteTextFile));
}

// Libraries take `process.nextTick` or `process.versions` as a promise of Node's modules, so
// neither is here.
absl::Status System::InstallProcess(std::vector<std::string> argv) {
  process_ = vm_.NewObject();
  std::vector<Value> words;
  words.reserve(argv.size());
  for (const std::string& word : argv) words.push_back(TICKVM_TRY(vm_.NewString(word)));
  TICKVM_TRY(vm_.Set(process_, "argv", vm_.NewArray(words)));
  TICKVM_TRY(vm_.Set(process_, "env", NewEnvironment(vm_)));
  TICKVM_TRY(vm_.Set(process_, "pid", getpid()));
  TICKVM_TRY(vm_.Set(process_, "platform", vm_.NewString("linux")));
  TICKVM_TRY(vm_.Set(process_, "cwd", vm_.NewFunction("process.cwd", WorkingDirectory)));
  TICKVM_TRY(vm_.Set(process_, "exit",
                     vm_.NewFunction("process.exit", std::bind_front(&System::Exit, this))));
  TICKVM_TRY(vm_.Set(process_, "hrtime", NewHighResolutionTime(vm_)));
  TICKVM_TRY(vm_.Set(process_, "memoryUsage", vm_.NewFunction("process.memoryUsage", MemoryUsage)));
  TICKVM_TRY(InstallStream("stdout", Stream::kOutput));
  TICKVM_TRY(InstallStream("stderr", Stream::kError));
  return vm_.Set(vm_.global(), "process", process_);
}

absl::Status System::InstallStream(const std::string& name, Stream stream) {
  const auto write = [this, stream](const HostCall& call) -> absl::StatusOr<Value> {
    TICKVM_TRY(print_(stream, TICKVM_TRY(StringArgument(call, 0, "text"))));
    return true;
  };
  const Value object = vm_.NewObject();
  TICKVM_TRY(vm_.Set(object, "write", vm_.NewFunction("process." + name + ".write", write)));
  return vm_.Set(process_, name, object);
}

absl::StatusOr<int> System::ToExitStatus(const Value& code) {
  if (code.IsUndefined()) return 0;
  const double number = TICKVM_TRY(vm_.ToNumber(code));
  if (!std::isfinite(number)) return absl::InvalidArgumentError("The exit code must be a number");
  return static_cast<int>(std::fmod(number, 256));
}

absl::StatusOr<int> System::ExitCode() {
  return ToExitStatus(TICKVM_TRY(vm_.Get(process_, "exitCode")));
}

absl::StatusOr<Value> System::Exit(const HostCall& call) {
  exit_(TICKVM_TRY(call[0].IsUndefined() ? ExitCode() : ToExitStatus(call[0])));
  return Value();
}

}  // namespace tickvm::shell
