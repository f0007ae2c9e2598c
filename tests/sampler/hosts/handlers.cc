// Hosts that have signal handlers of their own, from before the profile starts or after.

#include <setjmp.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>

#include "tests/sampler/hosts/host.h"

namespace toy {
namespace {

// Returns the action that was there.
struct sigaction Handle(int signal, void (*handler)(int), int flags = 0, int also_block = 0) {
  struct sigaction action {};
  struct sigaction previous {};
  action.sa_handler = handler;
  action.sa_flags = flags;
  if (also_block != 0) sigaddset(&action.sa_mask, also_block);
  sigaction(signal, &action, &previous);
  return previous;
}

void SayHandled(int) { Say("handled "); }

void SayMask(int signal) {
  sigset_t mask;
  pthread_sigmask(SIG_BLOCK, nullptr, &mask);
  Say(sigismember(&mask, signal) ? "deferred " : "not-deferred ");
  Say(sigismember(&mask, SIGUSR2) ? "masked " : "not-masked ");
}

// Blocks for ever, unless SIGINT makes the call fail.
void ReadThroughInterrupt() {
  int ends[2];
  Require(pipe(ends) == 0);
  // The timer repeats, so it does not matter when the read begins. It does so faster than a profile
  // can be saved.
  sigevent event{};
  event.sigev_notify = SIGEV_SIGNAL;
  event.sigev_signo = SIGINT;
  timer_t timer;
  const itimerspec often = {{0, 200'000}, {0, 200'000}};
  Require(timer_create(CLOCK_MONOTONIC, &event, &timer) == 0);
  timer_settime(timer, 0, &often, nullptr);
  char byte;
  if (read(ends[0], &byte, 1) < 0 && errno == EINTR) Say("interrupted ");
  timer_delete(timer);
}

struct HandlerCase {
  std::string name;
  std::string behaviour;
  std::function<void()> install;
  std::function<void(HostRun&)> after_work;
  int works_in_profile = 1;
};

std::atomic<int> handled_count;
jmp_buf recovery;
struct sigaction earlier_action;

std::vector<HandlerCase> HandlerCases() {
  return {
      {"one_shot_crash_handler", "handled " + DeathBy(SIGSEGV),
       [] { Handle(SIGSEGV, SayHandled, SA_RESETHAND); }, [](HostRun&) { TouchForbiddenPage(); }},
      {"second_interrupt_kills", "handled " + DeathBy(SIGINT),
       [] { Handle(SIGINT, SayHandled, SA_RESETHAND); },
       [](HostRun& run) { raise(SIGINT), run.Work(), raise(SIGINT); }, 2},
      {"handler_raises_again", DeathBy(SIGTERM),
       [] {
         Handle(
             SIGTERM, [](int signal) { raise(signal), Say("survived "); },
             SA_RESETHAND | SA_NODEFER);
       },
       [](HostRun&) { raise(SIGTERM); }},
      {"handler_restores_the_default", DeathBy(SIGTERM),
       [] { Handle(SIGTERM, [](int signal) { Handle(signal, SIG_DFL), raise(signal); }); },
       [](HostRun&) { raise(SIGTERM); }},
      {"handler_exits", "exit 7", [] { Handle(SIGINT, [](int) { _exit(7); }); },
       [](HostRun&) { raise(SIGINT); }},
      {"handler_masks", "deferred masked not-deferred not-masked exit 0",
       [] { Handle(SIGINT, SayMask, 0, SIGUSR2), Handle(SIGTERM, SayMask, SA_NODEFER); },
       [](HostRun&) { raise(SIGINT), raise(SIGTERM); }},
      {"handler_interrupts_a_call", "interrupted exit 0", [] { Handle(SIGINT, [](int) {}); },
       [](HostRun&) { ReadThroughInterrupt(); }},
      {"handler_jumps_out_of_many_faults", "exit 0",
       [] {
         Handle(
             SIGSEGV, [](int) { _longjmp(recovery, 1); }, SA_NODEFER);
       },
       [](HostRun& run) {
         _setjmp(recovery);
         if (++handled_count < 5000) TouchForbiddenPage();
         run.Work();
       },
       2},
      {"overflow_leaves_no_room_for_the_handler", DeathBy(SIGSEGV),
       [] { Handle(SIGSEGV, [](int) { _exit(7); }); }, [](HostRun&) { OverflowStack(); }},
      {"overflow_is_handled_on_another_stack", "exit 7",
       [] {
         static char memory[64 * 1024];
         const stack_t stack = {.ss_sp = memory, .ss_flags = 0, .ss_size = sizeof memory};
         sigaltstack(&stack, nullptr);
         Handle(
             SIGSEGV, [](int) { _exit(7); }, SA_ONSTACK);
       },
       [](HostRun&) { OverflowStack(); }},
      {"handler_calls_the_one_before", "handled exit 0",
       [] {
         earlier_action = Handle(SIGTERM, [](int signal) {
           if (earlier_action.sa_handler != SIG_DFL) earlier_action.sa_handler(signal);
           SayHandled(signal);
         });
       },
       [](HostRun& run) { raise(SIGTERM), run.Work(); }, 2},
      {"handler_is_taken_away_again", DeathBy(SIGINT),
       [] { earlier_action = Handle(SIGINT, SayHandled); },
       [](HostRun& run) {
         sigaction(SIGINT, &earlier_action, nullptr);
         run.LetProfilerLook();
         raise(SIGINT);
       }},
      {"signal_is_ignored", "exit 0", [] { Handle(SIGINT, SIG_IGN); },
       [](HostRun&) { raise(SIGINT); }},
      {"all_signals_are_reset", DeathBy(SIGTERM),
       [] {
         for (int signal = 1; signal < NSIG; ++signal) Handle(signal, SIG_DFL);
         Burn(10);
       },
       [](HostRun&) { raise(SIGTERM); }},
      {"own_sigprof_handler", "1 exit 0", [] { Handle(SIGPROF, [](int) { ++handled_count; }); },
       [](HostRun&) { raise(SIGPROF), Say(std::to_string(handled_count) + " "); }},
      {"own_sigurg_handler", "handled exit 0", [] { Handle(SIGURG, [](int) { ++handled_count; }); },
       [](HostRun& run) {
         handled_count = 0;  // Until the profiler has noticed a later handler, that gets ticks.
         run.Work();
         raise(SIGURG);
         if (handled_count == 1) SayHandled(SIGURG);
       },
       2},
  };
}

}  // namespace

std::vector<Host> HostsWithHandlers() {
  std::vector<Host> hosts;
  for (const HandlerCase& each : HandlerCases()) {
    for (const bool before : {true, false}) {
      hosts.push_back({each.name + (before ? "_before_start" : "_after_start"), each.behaviour,
                       each.works_in_profile, [each, before](HostRun& run) {
                         if (before) each.install();
                         run.Start();
                         if (!before) each.install();
                         run.LetProfilerLook();
                         run.Work();
                         each.after_work(run);
                         run.Stop();
                       }});
    }
  }
  hosts.push_back({"ticks_are_discarded_for_a_while", "exit 0", 2, [](HostRun& run) {
                     run.Start();
                     run.Work();
                     run.WhileProfilerRests([&] { Handle(SIGURG, SIG_DFL), run.WorkAside(); });
                     run.LetProfilerLook();
                     run.Work();
                     run.Stop();
                   }});
  return hosts;
}

}  // namespace toy
