// Usage: embedding_bench SCRIPT CALLS. See ./run.
#include <cstdio>
#include <cstdlib>

#include "tickvm/vm.h"

int main(int, char** argv) {
  const auto vm = tickvm::Vm::Create().value();
  const auto add = [](const tickvm::HostCall& call) {
    return call[0].AsNumber().value_or(0) + call[1].AsNumber().value_or(0);
  };
  if (!vm->Set(vm->global(), "hostAdd", vm->NewFunction("hostAdd", add)).ok()) return 1;
  const tickvm::Value function = vm->RunScript(argv[1]).value();
  double sum = 0;
  for (int calls = std::atoi(argv[2]); calls > 0; --calls) {
    sum = vm->Call(function, {sum, 1}).value().AsNumber().value();
  }
  std::printf("%.0f\n", sum);
}
