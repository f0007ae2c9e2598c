// Runs the tests of a test262 checkout that scope.txt leaves in, and lists those that fail.
//
// Worker processes take tests from a table in shared memory. One that crashes or hangs is replaced,
// and its test is charged with that.
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <iostream>
#include <span>
#include <thread>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "tests/test262/host.h"

namespace tickvm::test262 {
namespace {

constexpr char kUsage[] = R"(Usage: test262 CHECKOUT [options] [PATH...]

Each PATH is a file or directory under CHECKOUT/test; the default is language, built-ins and intl402.
  --no-jit, --always-jit, --eager-jit, --gc-stress
                                        As for tickvm
  --every=N                             Run only every Nth test
  --jobs=N                              Worker processes (default: one for each core)
  --timeout=SECONDS                     CPU time for one test (default 60)

Exits 1 if any test fails.
)";

struct Settings {
  Path checkout;
  std::vector<Path> paths;
  VmOptions vm;
  unsigned every = 1;
  unsigned jobs = std::thread::hardware_concurrency();
  unsigned timeout = 60;
};

enum class Verdict : uint8_t { kWaiting, kRunning, kOutOfScope, kPassed, kFailed, kCrashed };

struct Outcome {
  std::atomic<Verdict> verdict;
  pid_t worker;
  char reason[240];
};

bool ParseCount(absl::string_view argument, absl::string_view prefix, unsigned& count) {
  return absl::ConsumePrefix(&argument, prefix) && absl::SimpleAtoi(argument, &count) && count > 0;
}

std::optional<Settings> ParseSettings(const std::vector<std::string>& arguments) {
  Settings settings;
  for (const std::string& argument : arguments) {
    if (argument == "--no-jit") {
      settings.vm.jit = JitMode::kNever;
    } else if (argument == "--always-jit") {
      settings.vm.jit = JitMode::kAlways;
    } else if (argument == "--eager-jit") {
      settings.vm.jit = JitMode::kEager;
    } else if (argument == "--gc-stress") {
      settings.vm.gc_stress = true;
    } else if (!argument.starts_with('-') && settings.checkout.empty()) {
      settings.checkout = std::filesystem::canonical(argument);
    } else if (!argument.starts_with('-')) {
      settings.paths.emplace_back(argument);
    } else if (!ParseCount(argument, "--every=", settings.every) &&
               !ParseCount(argument, "--jobs=", settings.jobs) &&
               !ParseCount(argument, "--timeout=", settings.timeout)) {
      return std::nullopt;
    }
  }
  if (settings.paths.empty()) settings.paths = {"language", "built-ins", "intl402"};
  return settings.checkout.empty() ? std::nullopt : std::optional(settings);
}

std::vector<std::string> FindTests(const Settings& settings) {
  std::vector<std::string> files;
  for (const Path& path : settings.paths) {
    const Path root = settings.checkout / "test" / path;
    if (is_regular_file(root)) {
      files.push_back(root);
      continue;
    }
    for (const auto& entry : std::filesystem::recursive_directory_iterator(root)) {
      const std::string& name = entry.path().native();
      if (name.ends_with(".js") && name.find("_FIXTURE") == name.npos) files.push_back(name);
    }
  }
  std::ranges::sort(files);
  std::vector<std::string> chosen;
  for (size_t i = 0; i < files.size(); i += settings.every) chosen.push_back(files[i]);
  return chosen;
}

void Work(const Settings& settings, std::span<const std::string> files,
          std::span<Outcome> outcomes) {
  const std::set<std::string> excluded = absl::StrSplit(ReadText(SCOPE_FILE), '\n');
  Host host(settings.checkout, settings.vm);
  for (size_t i = 0; i < files.size(); ++i) {
    Outcome& outcome = outcomes[i];
    Verdict unclaimed = Verdict::kWaiting;
    if (!outcome.verdict.compare_exchange_strong(unclaimed, Verdict::kRunning)) continue;
    outcome.worker = getpid();
    const TestCase test(files[i]);
    if (std::ranges::any_of(test.features, [&](auto& name) { return excluded.contains(name); })) {
      outcome.verdict = Verdict::kOutOfScope;
      continue;
    }
    const itimerval cpu_time = {.it_interval = {}, .it_value = {settings.timeout, 0}};
    setitimer(ITIMER_VIRTUAL, &cpu_time, nullptr);
    const absl::Status status = host.Run(test);
    std::string reason(status.message());
    reason = reason.substr(0, reason.find("\n    at "));
    if (absl::IsInvalidArgument(status)) reason = reason.substr(reason.rfind('\n') + 1);
    std::ranges::replace(reason, '\n', ' ');
    reason.copy(outcome.reason, sizeof(outcome.reason) - 1);
    outcome.verdict = status.ok() ? Verdict::kPassed : Verdict::kFailed;
  }
}

void RunWorkers(const Settings& settings, std::span<const std::string> files,
                std::span<Outcome> outcomes) {
  const auto start_worker = [&] {
    if (fork() != 0) return;
    Work(settings, files, outcomes);
    _exit(0);
  };
  for (unsigned i = 0; i < settings.jobs; ++i) start_worker();
  int status = 0;
  for (pid_t worker = wait(&status); worker > 0; worker = wait(&status)) {
    for (Outcome& outcome : outcomes) {
      if (outcome.verdict != Verdict::kRunning || outcome.worker != worker) continue;
      outcome.verdict = Verdict::kCrashed;
      std::snprintf(outcome.reason, sizeof(outcome.reason), "CRASH: %s",
                    WTERMSIG(status) == SIGVTALRM ? "timed out" : strsignal(WTERMSIG(status)));
      start_worker();
    }
  }
}

int Run(const Settings& settings) {
  const std::vector<std::string> files = FindTests(settings);
  void* const memory = mmap(nullptr, (files.size() + 1) * sizeof(Outcome), PROT_READ | PROT_WRITE,
                            MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  const std::span outcomes(static_cast<Outcome*>(memory), files.size());
  RunWorkers(settings, files, outcomes);

  std::map<Verdict, size_t> counts;
  for (size_t i = 0; i < files.size(); ++i) {
    const Verdict verdict = outcomes[i].verdict;
    ++counts[verdict];
    if (verdict == Verdict::kPassed || verdict == Verdict::kOutOfScope) continue;
    std::printf("%s: %s\n", Path(files[i]).lexically_relative(settings.checkout / "test").c_str(),
                outcomes[i].reason);
  }
  const size_t passed = counts[Verdict::kPassed];
  const size_t in_scope = files.size() - counts[Verdict::kOutOfScope];
  std::printf("%zu of %zu passed (%.2f%%); %zu crashed or hung; %zu out of scope\n", passed,
              in_scope, 100.0 * static_cast<double>(passed) / static_cast<double>(in_scope),
              counts[Verdict::kCrashed], counts[Verdict::kOutOfScope]);
  return passed == in_scope ? 0 : 1;
}

}  // namespace
}  // namespace tickvm::test262

int main(int argc, char** argv) try {
  const auto settings = tickvm::test262::ParseSettings({argv + 1, argv + argc});
  if (settings) return tickvm::test262::Run(*settings);
  std::cerr << tickvm::test262::kUsage;
  return 2;
} catch (const std::exception& error) {
  std::cerr << "test262: " << error.what() << "\n";
  return 2;
}
