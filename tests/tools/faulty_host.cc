// A host whose function reads freed memory and aborts, under JIT code that the collector has had
// the chance to move.

#include <cstdlib>

#include "tickvm/vm.h"

extern "C" {

[[gnu::noinline]] void FaultInHost() {
  int* volatile freed = new int;
  delete freed;
  [[maybe_unused]] const volatile int stale = *freed;  // NOLINT: this is what ASan should report.
  std::abort();
}

[[gnu::noinline]] void CallerOfScript(tickvm::Vm& vm) {
  vm.RunScript(R"(
    // Of the calls of `inner`, some are inlined and some are not.
    function inner(i, depth) { return (depth > 0 ? inner(i, depth - 1) : visit(i)) + 1; }
    function outer(n) { let sum = 0; for (let i = 0; i < n; i++) sum += inner(i, 5); return sum; }
    outer(100001);
  )")
      .IgnoreError();
}
}

int main() {
  const auto vm = tickvm::Vm::Create().value();
  const tickvm::Value visit = vm->NewFunction("visit", [&](const tickvm::HostCall& call) {
    if (call[0].AsNumber() == 90'000) vm->CollectGarbage();
    if (call[0].AsNumber() == 100'000) FaultInHost();
    return tickvm::Value(1);
  });
  vm->Set(vm->global(), "visit", visit).IgnoreError();
  CallerOfScript(*vm);
}
