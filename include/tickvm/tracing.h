// Ways to look into the engine: what it makes of each function, and where its JIT code gives up.
// The text is for people to read, and may change between versions.

#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace tickvm {

struct Tracing {
  // Lists each function of this name as it is compiled, or every function if the name is empty.
  // A method goes by its own name and by its whole name in profiles: `area` or `Disc.area`.
  std::optional<std::string> bytecode;
  std::optional<std::string> machine_code;
  // A line for each exit from JIT code, with its place and reason.
  bool exits = false;
  // Gets whole lines, and must not call the VM. Without it they go to standard output.
  std::function<void(std::string_view)> print;
};

}  // namespace tickvm
