// Bounds a script's memory, and stops it from another thread when its time is up.
#include <chrono>
#include <iostream>
#include <thread>

#include "tickvm/vm.h"

int main() {
  auto vm = tickvm::Vm::Create({.max_heap_bytes = 64 << 20}).value();
  const std::jthread watchdog([&vm] {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    vm->Terminate();
  });
  const auto result = vm->RunScript("for (;;) try { while (true); } catch {}");
  std::cout << "stopped: " << result.status().code() << "\n";
  std::cout << "still usable: " << vm->RunScript("1 + 1").value().AsNumber().value() << "\n";
}
