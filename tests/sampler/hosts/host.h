// A host is a small program that does something awkward to its process. It is run with the profiler
// and without, each time in a process and a folder of its own.

#pragma once

#include <functional>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "tests/sampler/support/toy_vm.h"
#include "tickvm/cpu_profiler.h"

namespace toy {

// Without a source, Start and Stop do nothing.
class HostRun {
 public:
  static constexpr int kWorkMilliseconds = 40;
  static constexpr int kUnsupportedStatus = 77;

  explicit HostRun(std::optional<tickvm::SignalSource> source) : source_(source) {}

  // The files are "profile" and "log", in the folder that is current.
  void Start();
  void Stop();
  // Spins in the script function "work".
  void Work();
  // Returns once the profiler has had the chance to notice what the host has done.
  void LetProfilerLook();
  // Calls `change` while the profiler's thread is held at a point where it is using no descriptor.
  void WhileProfilerRests(const std::function<void()>& change);
  // Spins in another script function, whose time the profile need not hold.
  void WorkAside();

 private:
  const std::optional<tickvm::SignalSource> source_;
  Vm vm_;
  const Vm::Function work_ = vm_.Compile("work");
  const Vm::Function aside_ = vm_.Compile("aside");
  tickvm::CpuProfiler profiler_;
  tickvm::ProfileId id_{};
  int works_done_ = 0;
};

struct Host {
  std::string name;
  // What it does without the profiler: its output, then "exit N" or "signal N".
  std::string behaviour;
  int works_in_profile;  // How many calls of Work its profile must hold.
  std::function<void(HostRun&)> main;
  bool restricts_sources = false;  // It makes the profiler fall back to another source.
};

inline void PrintTo(const Host& host, std::ostream* out) { *out << host.name; }

std::vector<Host> HostsThatEnd();
std::vector<Host> HostsWithHandlers();
std::vector<Host> HostsThatChangeTheirProcess();

// Writes to standard output, also from a signal handler.
void Say(std::string_view text);
// Skips the host if this machine does not let it do what it needs to.
void Require(bool allowed);
std::string DeathBy(int signal);

// Each of these has the kernel send SIGSEGV.
void TouchForbiddenPage();
int OverflowStack(int depth = 0);

}  // namespace toy
