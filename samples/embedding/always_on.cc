// A server that leaves the profiler on, and asks which kind of request took its time.
#include <chrono>
#include <iostream>
#include <map>
#include <string>
#include <thread>

#include "tickvm/annotations.h"
#include "tickvm/cpu_profiler.h"
#include "tickvm/vm.h"

namespace {

void Serve(const std::string& route, int work) {
  tickvm::RegisterThread("worker " + route);
  auto vm = tickvm::Vm::Create().value();
  auto handler = vm->RunScript("n => { let h = 0; while (n--) h = (h * 31 + n) | 0; }").value();
  for (int request = 0; request < 100; ++request) {
    const tickvm::ScopedLabel label("route", route);
    vm->Call(handler, {work}).value();
  }
}

}  // namespace

int main() {
  std::map<std::string, tickvm::Nanoseconds> time_of_route;
  const auto add_up = [&](const tickvm::Profile& period) {
    for (const tickvm::Profile::Sample& sample : period.samples()) {
      for (const tickvm::Label& label : period[sample.labels]) {
        time_of_route[label.value] += sample.weight;
      }
    }
  };
  tickvm::CpuProfiler profiler;
  auto id =
      profiler.Start({.rotation_period = std::chrono::milliseconds(100), .on_rotation = add_up});
  {
    const std::jthread health(Serve, "/health", 300'000);
    const std::jthread report(Serve, "/report", 3'000'000);
  }
  add_up(*profiler.Stop(id.value()).value());

  for (const auto& [route, time] : time_of_route) {
    std::cout << route << " " << time / std::chrono::milliseconds(1) << " ms\n";
  }
}
