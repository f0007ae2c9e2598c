// The process and the machine, for node:process, node:os and node:tty.
#include <pwd.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <chrono>
#include <climits>
#include <csignal>
#include <cstdlib>
#include <string>
#include <string_view>

#include "tools/tickvm/bindings/binding.h"
#include "tools/tickvm/common/io.h"

namespace shell {
namespace {

#if defined(__aarch64__)
constexpr char kArchitecture[] = "arm64";
#else
constexpr char kArchitecture[] = "x64";
#endif

absl::StatusOr<Value> NewEnvironment(Vm& vm) {
  const Value variables = vm.NewObject();
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const size_t equals = text.find('=');
    TICKVM_TRY(vm.Set(variables, text.substr(0, equals), vm.NewString(text.substr(equals + 1))));
  }
  return variables;
}

// Only these are read again outside the script's own copy. Changing the real environment for
// every variable would race with the profiler's threads.
void SetVariable(Vm& vm, const std::string& name, const Value& value) {
  if (name != "TZ" && name != "NODE_PATH") return;
  if (const std::optional<std::string> text = value.AsString()) {
    setenv(name.c_str(), text->c_str(), /*replace=*/1);
  } else {
    unsetenv(name.c_str());
  }
  if (name == "TZ") vm.ReloadTimeZone();
}

absl::StatusOr<Value> ResourceUsage(Vm& vm) {
  rusage use{};
  getrusage(RUSAGE_SELF, &use);
  const auto microseconds = [](timeval time) {
    return Value(time.tv_sec * 1'000'000 + time.tv_usec);
  };
  return NewRecord(vm, {{"userCPUTime", microseconds(use.ru_utime)},
                        {"systemCPUTime", microseconds(use.ru_stime)},
                        {"maxRSS", Value(use.ru_maxrss)},
                        {"sharedMemorySize", Value(use.ru_ixrss)},
                        {"unsharedDataSize", Value(use.ru_idrss)},
                        {"unsharedStackSize", Value(use.ru_isrss)},
                        {"minorPageFault", Value(use.ru_minflt)},
                        {"majorPageFault", Value(use.ru_majflt)},
                        {"swappedOut", Value(use.ru_nswap)},
                        {"fsRead", Value(use.ru_inblock)},
                        {"fsWrite", Value(use.ru_oublock)},
                        {"ipcSent", Value(use.ru_msgsnd)},
                        {"ipcReceived", Value(use.ru_msgrcv)},
                        {"signalsCount", Value(use.ru_nsignals)},
                        {"voluntaryContextSwitches", Value(use.ru_nvcsw)},
                        {"involuntaryContextSwitches", Value(use.ru_nivcsw)}});
}

absl::StatusOr<double> ResidentBytes() {
  // Its first two fields are the pages mapped and the pages resident.
  const std::string pages = TICKVM_TRY(ReadFile("/proc/self/statm"));
  return std::strtod(&pages[pages.find(' ')], nullptr) * getpagesize();
}

absl::StatusOr<Value> DescribeMachine(Vm& vm) {
  utsname names{};
  uname(&names);
  struct sysinfo state {};
  sysinfo(&state);
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof(allowed), &allowed);
  const auto load = [&state](int i) {
    return Value(static_cast<double>(state.loads[i]) / (1 << SI_LOAD_SHIFT));
  };
  return NewRecord(vm, {{"type", vm.NewString(names.sysname)},
                        {"hostname", vm.NewString(names.nodename)},
                        {"release", vm.NewString(names.release)},
                        {"version", vm.NewString(names.version)},
                        {"machine", vm.NewString(names.machine)},
                        {"uptime", Value(state.uptime)},
                        {"totalmem", Value(state.totalram * state.mem_unit)},
                        {"loadavg", vm.NewArray({load(0), load(1), load(2)})},
                        {"availableParallelism", Value(CPU_COUNT(&allowed))}});
}

absl::StatusOr<Value> DescribeUser(Vm& vm) {
  const passwd* const user = getpwuid(geteuid());
  if (user == nullptr) return Value(-ENOENT);
  return NewRecord(vm, {{"uid", Value(user->pw_uid)},
                        {"gid", Value(user->pw_gid)},
                        {"username", vm.NewString(user->pw_name)},
                        {"homedir", vm.NewString(user->pw_dir)},
                        {"shell", vm.NewString(user->pw_shell)}});
}

void BindProcess(Binding& binding) {
  binding.Add("getpid", [] { return getpid(); });
  binding.Add("getppid", [] { return getppid(); });
  binding.Add("getuid", [] { return getuid(); });
  binding.Add("geteuid", [] { return geteuid(); });
  binding.Add("getgid", [] { return getgid(); });
  binding.Add("getegid", [] { return getegid(); });
  binding.Add("kill", [](pid_t process, int signal) { return OrErrno(kill(process, signal)); });
  binding.Add("chdir", [](const std::string& path) { return OrErrno(chdir(path.c_str())); });
  binding.Add("cwd", [](Vm& vm) {
    char path[PATH_MAX];
    return getcwd(path, sizeof(path)) == nullptr ? Value(-errno) : vm.NewString(path);
  });
  binding.Add("executablePath", [] {
    char path[PATH_MAX];
    const ssize_t size = readlink("/proc/self/exe", path, sizeof(path));
    return size < 0 ? std::string(program_invocation_name) : std::string(path, size);
  });
  binding.Add("umask", [](const Value& mask) {
    const mode_t earlier = umask(static_cast<int64_t>(mask.AsNumber().value_or(0)));
    if (!mask.AsNumber()) umask(earlier);
    return earlier;
  });
  binding.Add("variables", NewEnvironment);
  binding.Add("setVariable", SetVariable);
  binding.Add("resourceUsage", ResourceUsage);
  binding.Add("residentBytes", ResidentBytes);
  binding.Add("heapBytes", [](Vm& vm) { return vm.heap_bytes(); });
}

}  // namespace

void BindSystem(Binding& binding) {
  BindProcess(binding);
  binding.Set("architecture", binding.vm().NewString(kArchitecture));
  binding.Add("machine", DescribeMachine);
  binding.Add("user", DescribeUser);
  binding.Add("monotonicTime", [](Vm& vm) {
    const int64_t now =
        std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
    return vm.NewArray({now / std::nano::den, now % std::nano::den});
  });
  binding.Add("isTerminal", [](int descriptor) { return isatty(descriptor) != 0; });
  binding.Add("terminalSize", [](Vm& vm, int descriptor) {
    winsize size{};
    ioctl(descriptor, TIOCGWINSZ, &size);
    return vm.NewArray({size.ws_col, size.ws_row});
  });
}

}  // namespace shell
