// Hosts that end without stopping their profile.

#include <linux/seccomp.h>
#include <sched.h>
#include <signal.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <latch>
#include <thread>
#include <utility>

#include "tests/sampler/hosts/host.h"
#include "tests/sampler/support/sources.h"

namespace toy {
namespace {

Host EndingBy(std::string name, std::string behaviour, std::function<void()> end) {
  return {std::move(name), std::move(behaviour), 1, [end = std::move(end)](HostRun& run) {
            run.Start();
            run.Work();
            end();
            Say("survived ");
          }};
}

// Goes on in a child that is PID 1, and ends as that does.
void BecomeInit() {
  Require(unshare(CLONE_NEWPID) == 0 || unshare(CLONE_NEWUSER | CLONE_NEWPID) == 0);
  const pid_t child = fork();
  if (child == 0) return;
  int status = 0;
  waitpid(child, &status, 0);
  if (WIFSIGNALED(status)) raise(WTERMSIG(status));
  _exit(WEXITSTATUS(status));
}

}  // namespace

std::vector<Host> HostsThatEnd() {
  std::vector<Host> hosts = {
      EndingBy("exit", "exit 3", [] { std::exit(3); }),
      EndingBy("abort", DeathBy(SIGABRT), std::abort),
      EndingBy("bad_access", DeathBy(SIGSEGV), TouchForbiddenPage),
      EndingBy("stack_overflow", DeathBy(SIGSEGV), [] { OverflowStack(); }),
      EndingBy(
          "new_worker_overflows", DeathBy(SIGSEGV),
          [] { std::thread([] { tickvm::RegisterThread("worker"), OverflowStack(); }).join(); }),
      EndingBy("trapped_system_call", DeathBy(SIGSYS),
               [] {
                 Require(FilterSystemCall(SYS_getsid, SECCOMP_RET_TRAP));
                 getsid(0);
               }),
      EndingBy("broken_pipe", DeathBy(SIGPIPE),
               [] {
                 int ends[2];
                 Require(pipe(ends) == 0 && close(ends[0]) == 0 && write(ends[1], "x", 1) < 0);
               }),
      {"old_worker_overflows", DeathBy(SIGSEGV), 1,
       [](HostRun& run) {
         std::latch registered(1), started(1);
         std::thread worker([&] {
           tickvm::RegisterThread("worker");
           registered.count_down();
           started.wait();
           run.Work();
           OverflowStack();
         });
         registered.wait();
         run.Start();
         started.count_down();
         worker.join();
       }},
      {"init_outlives_sigterm", "exit 0", 2,
       [](HostRun& run) {
         BecomeInit();
         run.Start();
         run.Work();
         kill(getpid(), SIGTERM);
         run.Work();
         run.Stop();
       }},
      {"init_is_killed_after_sigterm", "exit 0", 1,
       [](HostRun& run) {
         BecomeInit();
         run.Start();
         run.Work();
         kill(getpid(), SIGTERM);
         _exit(0);
       }},
      {"init_crashes", DeathBy(SIGSEGV), 1,
       [](HostRun& run) {
         BecomeInit();
         run.Start();
         run.Work();
         TouchForbiddenPage();
       }},
  };
  for (const auto& [name, signal] :
       {std::pair("sigint", SIGINT), std::pair("sigquit", SIGQUIT), std::pair("sigtrap", SIGTRAP),
        std::pair("sigvtalrm", SIGVTALRM), std::pair("sigprof", SIGPROF),
        std::pair("real_time_signal", SIGRTMIN + 3)}) {
    hosts.push_back(EndingBy(name, DeathBy(signal), [signal = signal] { kill(getpid(), signal); }));
  }
  return hosts;
}

}  // namespace toy
