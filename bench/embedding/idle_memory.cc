// Usage: idle_memory_bench LIBRARY SCRIPT. See ./run.
// Prints the resident kilobytes that each idle VM adds: as its script left it, and once collected.
#include <unistd.h>

#include <cstdio>
#include <fstream>
#include <iterator>
#include <memory>
#include <string>
#include <vector>

#include "tickvm/vm.h"

static double ResidentKilobytes() {
  double mapped = 0, resident = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident;
  return resident * static_cast<double>(sysconf(_SC_PAGESIZE)) / 1024;
}

int main(int, char** argv) {
  std::ifstream file(argv[1]);
  const std::string library(std::istreambuf_iterator<char>(file), {});
  std::vector<std::unique_ptr<tickvm::Vm>> vms;
  const auto add_vm = [&] {
    tickvm::Vm& vm = *vms.emplace_back(tickvm::Vm::Create().value());
    vm.RunScript(library, argv[1]).value();
    vm.RunScript(argv[2]).value();
  };
  // The first one pages in the program's own code.
  add_vm();
  vms.front()->CollectGarbage();
  const double before = ResidentKilobytes();
  constexpr int kCount = 20;
  for (int i = 0; i < kCount; ++i) add_vm();
  std::printf("%.0f\n", (ResidentKilobytes() - before) / kCount);
  for (const auto& vm : vms) vm->CollectGarbage();
  std::printf("%.0f\n", (ResidentKilobytes() - before) / kCount);
}
