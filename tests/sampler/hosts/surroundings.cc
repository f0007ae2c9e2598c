// Hosts that change their directory, root, descriptors or limits, or that fork, exec or confine
// themselves.

#include <fcntl.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <thread>
#include <utility>

#include "tests/sampler/hosts/host.h"
#include "tests/sampler/support/sources.h"

namespace toy {
namespace {

constexpr int kDescriptorsToReuse = 64;

// Makes its change between two stretches of work.
Host Midway(std::string name, std::string behaviour, std::function<void()> change) {
  return {std::move(name), std::move(behaviour), 2, [change = std::move(change)](HostRun& run) {
            run.Start();
            run.Work();
            change();
            run.Work();
            run.Stop();
          }};
}

// Likewise, but not at an instant when the profiler is using a descriptor. The manual promises
// nothing for that.
Host MidwayWithDescriptors(
    std::string name, std::string behaviour, std::function<void()> change,
    std::function<void()> after_stop = [] {}) {
  return {std::move(name), std::move(behaviour), 2,
          [change = std::move(change), after_stop = std::move(after_stop)](HostRun& run) {
            run.Start();
            run.Work();
            run.WhileProfilerRests(change);
            run.LetProfilerLook();
            run.Work();
            run.Stop();
            after_stop();
          }};
}

// Makes its change before the profiler starts, and works on two threads.
Host Confined(std::string name, std::function<void()> confine) {
  return {std::move(name), "exit 0", 2,
          [confine = std::move(confine)](HostRun& run) {
            confine();
            run.Start();
            run.Work();
            std::thread([&] { run.Work(); }).join();
            run.Stop();
          },
          /*restricts_sources=*/true};
}

void KillOnUnusualCalls() {
  for (const int call : {SYS_perf_event_open, SYS_sched_setattr, SYS_sched_getattr}) {
    Require(FilterSystemCall(call, SECCOMP_RET_KILL_PROCESS));
  }
}

void ReuseAllDescriptors(const char* path) {
  closefrom(STDERR_FILENO + 1);
  for (int i = 0; i < kDescriptorsToReuse; ++i) Require(open(path, O_WRONLY | O_CREAT, 0600) >= 0);
}

void SayIfReusedDescriptorsAreUntouched() {
  for (int i = 1; i <= kDescriptorsToReuse; ++i) {
    struct stat status;
    if (fstat(STDERR_FILENO + i, &status) != 0 || status.st_size != 0) return;
  }
  Say("untouched ");
}

void SayHowChildEnds(const std::function<void()>& child_main) {
  const pid_t child = fork();
  if (child == 0) child_main();
  int status = 0;
  waitpid(child, &status, 0);
  Say(std::to_string(WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status)) + " ");
}

void SetLimit(int resource, rlim_t value) {
  const rlimit limit = {value, value};
  Require(setrlimit(resource, &limit) == 0);
}

}  // namespace

std::vector<Host> HostsThatChangeTheirProcess() {
  return {
      Midway("changes_directory", "exit 0",
             [] { Require(mkdir("other", 0700) == 0 && chdir("other") == 0); }),
      Midway("changes_root", "exit 0",
             [] { Require(mkdir("root", 0700) == 0 && chroot("root") == 0 && chdir("/") == 0); }),
      MidwayWithDescriptors(
          "reuses_descriptors_for_a_file", "untouched exit 0", [] { ReuseAllDescriptors("own"); },
          SayIfReusedDescriptorsAreUntouched),
      MidwayWithDescriptors(
          "reuses_descriptors_for_dev_null", "untouched exit 0",
          [] { ReuseAllDescriptors("/dev/null"); }, SayIfReusedDescriptorsAreUntouched),
      MidwayWithDescriptors("counts_on_the_lowest_descriptor", "3 exit 0",
                            [] { Say(std::to_string(dup(STDERR_FILENO)) + " "); }),
      Midway("forks", "5 15 0 exit 0",
             [] {
               SayHowChildEnds([] { Burn(10), std::exit(5); });
               SayHowChildEnds([] { raise(SIGTERM); });
               SayHowChildEnds([] { execl("/bin/sh", "sh", "-c", "exit 0", nullptr); });
             }),
      {"execs", "replaced exit 4", 0,
       [](HostRun& run) {
         run.Start();
         run.Work();
         execl("/bin/sh", "sh", "-c", "printf 'replaced '; exit 4", nullptr);
       }},
      {"confines_itself_midway", "exit 0", 2,
       [](HostRun& run) {
         run.Start();
         run.Work();
         KillOnUnusualCalls();
         std::thread([&] { run.Work(); }).join();
         run.Stop();
       },
       /*restricts_sources=*/true},
      Confined("is_killed_for_unusual_calls", KillOnUnusualCalls),
      Confined("may_queue_no_signal", [] { SetLimit(RLIMIT_SIGPENDING, 0); }),
      Confined("has_no_proc", [] { Require(chroot(".") == 0); }),
  };
}

}  // namespace toy
