// Runs a script under the profiler. Open the hello.html that it writes.
#include <iostream>

#include "tickvm/call_tree.h"
#include "tickvm/cpu_profiler.h"
#include "tickvm/vm.h"

int main() {
  auto vm = tickvm::Vm::Create().value();
  tickvm::CpuProfiler profiler;
  auto id = profiler.Start({.output_path = "hello.html"}).value();

  auto result = vm->RunScript(
      "function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2) } fib(35)", "fib.js");
  std::cout << vm->ToString(result.value()).value() << "\n";

  auto profile = profiler.Stop(id).value();
  auto tree = tickvm::CallTree::BottomUp(*profile);
  auto hottest = tree[tree.root().children.at(0)].function.value();
  std::cout << "hottest: " << (*profile)[hottest].name << "\n";
}
